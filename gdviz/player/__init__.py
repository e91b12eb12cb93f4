"""The live window and its controls."""
