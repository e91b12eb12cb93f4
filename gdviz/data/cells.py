"""What a typed cell means: a number in any common spelling, a gap, or a word."""

import math
import re
import unicodedata
from collections.abc import Iterable
from itertools import islice

# In a column of numbers these are gaps. In a column of classes most can be names too; see `labels`.
GAPS = frozenset(
    {"", "na", "n/a", "n.a.", "nan", "null", "none", "<na>", "?", "-", "--", "–", "—", "."}
    | {"#n/a", "#div/0!", "#value!", "#num!"}
)
_MARKED_CELLS = 2_000  # enough to tell the decimal mark
_PLAIN = re.compile(r"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|inf|infinity)", re.IGNORECASE | re.ASCII)
_DRESSING = re.compile(r"^'|(?<![\d.,])[$€£¥] ?| ?[$€£¥%円]$")
_GROUPED = r"[-+]?[1-9]\d{0,2}(?:[%s '’]\d{3})+(?:[%s]\d*)?"
_GROUPED_BY_DECIMAL = {".": re.compile(_GROUPED % (",", ".")), ",": re.compile(_GROUPED % (".", ","))}
_UNIT = re.compile(
    r"°.?|[%$€£¥]|([kcmµμn]?([mgsLl]|Hz|Pa|mol)|in|ft|lbs?|h|min|years?|days?)[23²³]?(/.+)?"
    r"|[千万億]?円|歳|秒|[㎜-㎥㎏℃％]|(平方|キロ|センチ|ミリ)?(メートル|グラム)"
)


def tidy(text: str) -> str:
    """Without stray spaces or full-width forms."""
    return " ".join(unicodedata.normalize("NFKC", text).split())


def number_in(text: str, decimal: str) -> float | None:
    """The number that a cell spells when `decimal` is the decimal mark; NaN for a gap, None for a word."""
    if decimal == "." and _PLAIN.fullmatch(text):
        return float(text)
    text = tidy(text).lower()
    if text in GAPS:
        return math.nan
    text = _DRESSING.sub("", text.replace("−", "-"))
    if text[:1] == "(" and text[-1:] == ")":  # an accountant's minus
        text = f"-{text[1:-1]}"
    if _GROUPED_BY_DECIMAL[decimal].fullmatch(text):
        text = re.sub(f"[^-\\d{decimal}]", "", text)
    elif decimal == "," and "." in text:
        return None
    text = text.replace(decimal, ".")
    return float(text) if _PLAIN.fullmatch(text) else None


def is_gap(text: str) -> bool:
    return text.strip().lower() in GAPS


def is_number(text: str) -> bool:
    return not is_gap(text) and any(number_in(text, decimal) is not None for decimal in ".,")


def is_unit(text: str) -> bool:
    """Whether it is one of the usual units of measure."""
    return bool(_UNIT.fullmatch(text))


def is_code(text: str) -> bool:
    """Digits that a number would not keep: `007`, or more than a float holds."""
    return bool(re.fullmatch(r"0\d+|\d{16,}", text.strip()))


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark under which more of the cells are numbers; None if they do not tell."""
    marked = islice((cell for cell in cells if "," in cell or "." in cell), _MARKED_CELLS)
    lead = sum((number_in(cell, ",") is not None) - (number_in(cell, ".") is not None) for cell in marked)
    return None if lead == 0 else "," if lead > 0 else "."
