"""QWK, the exact best thresholds, searches for them, and LightGBM. No matplotlib, no pandas."""
