"""One module for each command, holding a function of the same name.

All of them are imported for `--help`, so each imports NumPy, the server and the like inside its function.
"""
