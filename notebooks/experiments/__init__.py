"""The runs that are too long for a cell: a module for each study, and `__main__` to run them."""
