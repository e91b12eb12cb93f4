import numpy as np
import pytest

from gdviz.draw.plot import Scale, y_ticks
from gdviz.wording.numbers import percent, significant


def read(label):
    return float(label.replace("−", "-").replace("k", "e3").replace("M", "e6").replace("B", "e9"))


def test_ticks_are_distinct_and_true_at_any_size_and_offset():
    random = np.random.RandomState(0)
    for _ in range(400):
        span = random.uniform(1, 10) * 10.0 ** random.randint(-9, 14)
        low = span * random.normal() * 10.0 ** random.randint(0, 7)
        values, labels = y_ticks(Scale(low, low + span), 400)
        assert len(set(labels)) == len(labels) > 1
        assert list(map(read, labels)) == pytest.approx(values, abs=span * 1e-3, rel=0)


def test_readouts_keep_three_digits():
    assert [significant(v) for v in (0.0000359, -0.99996, 12.34, 98765.4, 0)] == [
        "3.59e−5",
        "−1.00",
        "12.3",
        "98,765",
        "0.00",
    ]
    assert [percent(v) for v in (0.99999, 1)] == ["99.9%", "100%"]
