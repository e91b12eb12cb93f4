"""Tables held in Python are read with their names, whichever library made them."""

import polars
import pyarrow
import pytest
from sklearn.datasets import load_wine

import gdviz


@pytest.mark.parametrize(
    "convert", [polars.from_pandas, polars.LazyFrame, pyarrow.Table.from_pandas, pyarrow.RecordBatch.from_pandas]
)
def test_polars_and_arrow(iris, convert):
    assert gdviz.load(convert(iris)).to_dict("list") == iris.to_dict("list")


@pytest.mark.parametrize("convert", [polars.from_pandas, pyarrow.Table.from_pandas])
def test_polars_and_arrow_in_a_pair(iris, convert):
    table = gdviz.load((convert(iris.iloc[:, :4]), convert(iris)["Species"]))
    assert list(table)[:4] == list(iris)[:4]
    assert table.to_numpy().tolist() == iris.to_numpy().tolist()


@pytest.mark.parametrize("as_frame", [False, True])
def test_a_bunch(as_frame):
    wine = load_wine(as_frame=as_frame)
    summary = gdviz.boundary(wine, features="all", steps=1).summary
    assert (summary["rows"], summary["label"]) == (178, "target")
    assert (summary["features"], summary["classes"]) == (wine.feature_names, list(wine.target_names))


def test_tensors_that_need_gradients():
    tensor = pytest.importorskip("torch").tensor
    table = gdviz.load((tensor([[1.5, 2], [3, 4]], requires_grad=True), tensor([[0.0], [1]], requires_grad=True)))
    assert table.to_dict("list") == {"x1": [1.5, 3], "x2": [2, 4], "y": [0, 1]}


@pytest.mark.parametrize(("data", "message"), [({"a": [1, 2], "b": [1]}, "same length"), (3, "not a int")])
def test_what_is_no_table(data, message):
    with pytest.raises(gdviz.InputError, match=message):
        gdviz.load(data)
