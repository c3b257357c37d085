import tax
assert 10 + tax.RATE == 12
