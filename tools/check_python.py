"""Say in one line if this Python cannot install gdviz, before anything is made. Any Python must be able to run it."""

# ruff: noqa: PTH118, PTH120, PTH123, UP031
import os
import re
import sys

with open(os.path.join(os.path.dirname(__file__), "..", "pyproject.toml"), "rb") as file:
    needed = re.search(r'requires-python = ">=([\d.]+)"', file.read().decode("utf-8")).group(1)

if sys.version_info < tuple(map(int, needed.split("."))):
    environment = sys.argv[1:]  # its folder, if this is the Python of an environment that make had made
    way_out = "Delete the folder %s, and name" % environment[0] if environment else "Name"
    sys.exit(
        "gdviz needs Python %s or later, and %s is %d.%d. %s a newer one, as in: make demo PYTHON=python%s"
        % (needed, sys.executable, sys.version_info[0], sys.version_info[1], way_out, needed)
    )

from importlib.util import find_spec

if not find_spec("ensurepip"):
    sys.exit("%s cannot make a virtual environment. On Debian or Ubuntu, install python3-venv." % sys.executable)
