"""A small product catalogue, shown a page at a time."""
