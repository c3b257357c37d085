//! Specs, their file formats, and the SQLite file that keeps them and their runs.
