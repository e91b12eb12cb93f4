"""Dates and times, in their usual spellings, as numbers."""

import re
from collections.abc import Sequence
from datetime import datetime

import numpy as np
import pandas as pd

from gdviz.arrays import Array
from gdviz.data.cells import is_gap, tidy
from gdviz.data.columns import Column
from gdviz.errors import InputError, quoted

_GLANCE = 200  # cells enough to tell whether a column holds dates
_DATED = 0.9  # the share of dates that makes any other word in a column a fault
_EPOCH, _DAY = datetime(1970, 1, 1), 86_400
_TIME = re.compile(
    r"(?:(?<=\d)T|\s)(\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?|(?<=T)\d{6})( ?[AP]M)? ?(Z|UTC|GMT)?([-+]\d\d(?::?\d\d)?)?",
    re.IGNORECASE,
)
_ORNAMENT = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(?:st|nd|rd|th)\b|\(.\)$", re.IGNORECASE)
_SEPARATOR = re.compile(r"[-/.,\s年月日년월일]+")
_VERSION = re.compile(r"(?!\d\d\D\d\d\D\d\d$)\d{1,2}[-.]\d{1,2}[-.]\d{1,2}")  # 1.2.10 is no date, but 01.02.10 is
_NAMED_MONTH = ("%d %b %Y", "%b %d %Y", "%Y %b %d", "%b %Y", "%d %b %y", "%b %d %y")
# Formats for a date whose parts have spaces between them: those that can mean only one day, and then those of
# each custom of writing dates.
_PLAIN = ("%Y %m %d", "%Y %m", "%m %Y", *_NAMED_MONTH, *(form.replace("%b", "%B") for form in _NAMED_MONTH))
_CUSTOMS = (("%d %m %Y", "%d %m %y"), ("%m %d %Y", "%m %d %y"), ("%y %m %d",))


def _day(text: str, formats: Sequence[str]) -> float:
    """Days since 1970 by the first of the formats that fits; NaN if none does."""
    if _VERSION.fullmatch(text):
        return np.nan
    spaced = _SEPARATOR.sub(" ", _ORNAMENT.sub("", text)).strip().replace("Sept ", "Sep ")
    for form in formats:
        try:
            return (datetime.strptime(re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1 \2 \3", spaced), form) - _EPOCH).days
        except ValueError:
            continue
    return np.nan


def _readings(words: Sequence[str]) -> Array:
    """Days since 1970, in UTC, with a row for each word and a column for each custom; NaN where it is no date."""
    dates, times = [], []
    for word in map(tidy, words):
        time = _TIME.search(word)
        dates.append(word.replace(time[0], " ").strip() if time else word)
        times.append(f"1970-01-01 {time[1]}{time[2] or ''}{time[4] or ''}" if time else "1970-01-01")
    codes, distinct = pd.factorize(pd.Series(dates, dtype=object))
    days = np.array([[_day(date, (*_PLAIN, *custom)) for custom in _CUSTOMS] for date in distinct])
    clock = pd.to_datetime(pd.Series(times, dtype=object), format="mixed", utc=True, errors="coerce")
    seconds = (clock.dt.tz_localize(None) - _EPOCH).dt.total_seconds().to_numpy()
    return days.reshape(-1, len(_CUSTOMS))[codes] + seconds[:, None] / _DAY


def _words(cells: pd.Series) -> tuple[Array, list[str]]:
    """The distinct cells as text, and each row's position among them; −1 for a gap."""
    codes, distinct = pd.factorize(cells)
    words = list(map(str, distinct))
    real = np.array([not is_gap(word) and word != "NaT" for word in words] + [False])
    return np.where(real[codes], real.cumsum()[codes] - 1, -1), [word for word, kept in zip(words, real) if kept]


def holds_dates(column: Column) -> bool:
    """Whether nearly all of a column's first cells, or of the different ones among them, are dates."""
    if column.is_numeric:
        return False
    codes, words = _words(column.cells.dropna().iloc[:_GLANCE])
    dated = np.isfinite(_readings(words)).sum(axis=1) > 0
    return bool(dated.any() and max(dated.mean(), dated[codes[codes >= 0]].mean()) >= _DATED)


def days_in(columns: Sequence[Column]) -> list[Array]:
    """Each column's dates as days since 1970, with NaN for gaps. All the columns are read by one custom.

    Day-first and month-first are told apart by the cells that only one of them can read. If both read every cell
    and put the rows in different orders, the columns are refused.
    """
    # A column of numbers here is one of dates written as 20210413, perhaps with gaps that made them floats.
    codes, words = _words(pd.concat([c.cells.convert_dtypes().astype(object) for c in columns], ignore_index=True))
    starts = np.cumsum([0, *(len(column.cells) for column in columns)])

    def refusal(word: int, fault: str) -> InputError:
        row = int((codes == word).argmax())
        which = int(starts.searchsorted(row, "right")) - 1
        column = columns[which]
        return InputError(
            f"{column.place(row - int(starts[which]))}: {quoted(words[word])} in column {quoted(column.name)} {fault}"
        )

    readings = _readings(words)
    unread = np.isnan(readings)
    if (strays := unread.all(axis=1)).any():
        raise refusal(int(strays.argmax()), "is not a date. Write it as YYYY-MM-DD or leave the cell empty.")
    possible = readings[:, ~unread.any(axis=0)]
    if not possible.size:
        odd = int(unread[:, unread.sum(axis=0).argmin()].argmax())
        raise refusal(odd, "has its day and month in another order than other dates. Write them all as YYYY-MM-DD.")
    if np.ptp(possible.argsort(axis=0, kind="stable"), axis=1).any():
        unclear = int((np.ptp(possible, axis=1) > 0).argmax())
        raise refusal(unclear, "does not show which part is the day, nor do the others. Write dates as YYYY-MM-DD.")
    return np.split(np.append(possible[:, 0], np.nan)[codes], starts[1:-1])
