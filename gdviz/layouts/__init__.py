"""The scenes. Each command here computes its runs, places panels and returns a Scene."""
