"""A file, DataFrame or built-in name, turned into the arrays that a scene needs."""
