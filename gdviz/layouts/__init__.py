"""The kinds of scene: which panels each has, and its words."""
