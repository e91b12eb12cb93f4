"""Objectives, optimizers and batches, turned into frames. No matplotlib, no pandas."""
