"""Seeded tables of any size."""

import numpy as np
import pandas as pd


def blobs(classes=3, rows=150, features=2, seed=0, names=None):
    """Overlapping classes around a circle."""
    random = np.random.RandomState(seed)
    y = np.arange(rows) % classes
    X = random.normal(0, 1.5 / classes, (rows, features))
    X[:, :2] += np.column_stack([np.cos(2 * np.pi * y / classes), np.sin(2 * np.pi * y / classes)])[:, :features]
    names = names or [f"class {i:02}" for i in range(classes)]
    return pd.DataFrame(X).add_prefix("f").assign(label=np.array(names)[y])


def predictions(grades=5, rows=2000, seed=0):
    """True grades from 0, and scores that shrink toward the mean as a regressor's do."""
    random = np.random.RandomState(seed)
    y = np.concatenate([np.arange(grades), (random.beta(3, 3, rows - grades) * grades).astype(int)])
    return y, y.mean() + 0.6 * (y - y.mean()) + random.normal(0, grades / 10, rows)


def through_layers(X, ws, bs):
    """The (rows, neurons) output of each layer of a tanh network."""
    outputs = [np.asarray(X)]
    for w, b in zip(ws, bs):
        sums = outputs[-1] @ np.transpose(w) + b
        outputs.append(np.tanh(sums) if len(outputs) < len(ws) else sums)
    return outputs[1:]


def yes_or_no(rows, share, seed=0, margins=False, apart=1.8):
    """Two classes with normal readings, as calibrated probabilities or their log odds."""
    random = np.random.RandomState(seed)
    y = (random.rand(rows) < share).astype(int)
    log_odds = apart * (random.normal(apart * y) - apart / 2) + np.log(share / (1 - share))
    return y, log_odds if margins else 1 / (1 + np.exp(-log_odds))
