"""Each setting's name, default, check and help, shared by the command line and Python.

Standard library only: `--help` is built from here and cannot afford numpy.
"""
