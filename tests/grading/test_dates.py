"""Dates as features, against pandas's own arithmetic."""

import numpy as np
import pandas as pd
import pytest

import gdviz
from gdviz.data.dates import days_in, holds_dates
from gdviz.data.table import table_of
from gdviz.options.settings import Tabled

MOMENTS = pd.Series(pd.date_range("2019-12-25 15:30", periods=40, freq="11D"))


def column(cells):
    return table_of(pd.DataFrame({"when": cells, "x": 1}), Tabled()).column("when")


def days(moments):
    return ((moments - pd.Timestamp(0)) / pd.Timedelta(days=1)).tolist()


@pytest.mark.parametrize(
    "form",
    [
        *("%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%m/%d/%y", "%d-%b-%y", "%B %d, %Y"),
        *("%a, %d %b %Y", "%Y年%m月%d日", "%Y-%m-%dT%H:%M:%SZ", "%m/%d/%Y %I:%M %p", "%Y%m%dT%H%M%S"),
        *("%a %b %d %H:%M:%S %Y", "%Y-%m-%d %H:%M:%S.%f"),
    ],
)
def test_usual_spellings(form):
    dates = column([*(moment.strftime(form) for moment in MOMENTS), "NA", None])
    expected = days(MOMENTS if "%M" in form else MOMENTS.dt.normalize())
    assert holds_dates(dates)
    assert days_in([dates])[0] == pytest.approx([*expected, np.nan, np.nan], abs=1e-6, nan_ok=True)


def test_time_zones_are_read_as_utc():
    dates = column(MOMENTS.dt.tz_localize("UTC").dt.tz_convert("America/New_York"))
    assert days_in([dates])[0] == pytest.approx(days(MOMENTS), abs=1e-6)


@pytest.mark.parametrize("cells", [["May", "June"], ["1.2.10", "1.3.11"], ["10-20", "20-30"], ["9:30", "10:15"]])
def test_other_text_is_no_date(cells):
    assert not holds_dates(column(cells))


def test_an_ambiguity_that_leaves_the_order_alone_is_no_fault():
    assert (np.diff(days_in([column(["01/01/2021", "01/02/2021", "01/03/2021"])])[0]) > 0).all()


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["01/02/2021", "02/01/2021"], "row 1.*which part is the day"),
        (["13/01/2021", "14/01/2021", "01/15/2021"], "row 3.*another order"),
        (["2021-02-28", "2021-02-30"], "row 2.*not a date"),
    ],
)
def test_what_cannot_be_read_for_sure_is_refused(cells, message):
    with pytest.raises(gdviz.InputError, match=message):
        days_in([column(cells)])
