"""Python's built-in functions and methods, written in the compiled subset. Only the translator reads it.

Each function is laid out wherever it is called, so a test of an argument's type costs nothing.
"""
