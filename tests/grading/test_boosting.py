"""What the cross-validation may and may not depend on."""

import lightgbm
import numpy as np

from gdviz.grading import boosting

RANDOM = np.random.RandomState(0)
X = np.column_stack([RANDOM.randint(0, 6, 300), RANDOM.normal(size=(300, 5))])
Y = (X[:, 0] % 3 + X[:, 1] + RANDOM.normal(size=300)).round().clip(0, 3).astype(int)
FOLDS = np.arange(300) % 2


def out_of_fold(y=Y):
    return boosting.CrossValidation(X, [0], y, 4, FOLDS, None, 0).run()


def test_a_folds_own_grades_have_no_effect_on_its_predictions():
    held = FOLDS == 0
    one, other = out_of_fold(), out_of_fold(np.where(held, 3 - Y, Y))
    assert np.array_equal(one.scores[held], other.scores[held])
    assert np.array_equal(one.classes[held], other.classes[held])


def test_a_small_table_trains_on_one_thread_and_more_give_the_same(monkeypatch):
    alone, train, asked = out_of_fold(), lightgbm.train, set()

    def on_two_threads(params, *rest, **keywords):
        asked.add(params["num_threads"])
        return train(params | {"num_threads": 2}, *rest, **keywords)

    monkeypatch.setattr(lightgbm, "train", on_two_threads)
    together = out_of_fold()
    assert asked == {1}
    assert np.array_equal(alone.scores, together.scores) and np.array_equal(alone.classes, together.classes)
