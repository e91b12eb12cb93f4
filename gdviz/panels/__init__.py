"""A module for each thing on screen, named as in `--panels` and listed in options/catalog.py.

Each has `slot(page, result, timeline, settings)`. The Slot that it returns draws the fixed parts once, and adds a
painter for the rest.
"""
