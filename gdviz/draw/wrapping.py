"""Breaking a text into lines: at spaces, and in Japanese or Chinese between letters where their rules allow it."""

import re
from collections.abc import Callable

WIDE = re.compile("[\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef]")
_NEVER_FIRST = (
    "、。，．・：；？！…‥ー〜ゝゞヽヾ々）〕］｝〉》」』】’”ぁぃぅぇぉっゃゅょゎァィゥェォッャュョヮヵヶ％℃,.:;?!)]}%"
)
_NEVER_LAST = "（〔［｛〈《「『【‘“￥([{"
_KATAKANA = re.compile("[\u30a1-\u30fa\u30fc]{2}")


def _may_break(before: str, after: str) -> bool:
    if before == " " or after == " ":
        return after != " "
    is_kept_together = after in _NEVER_FIRST or before in _NEVER_LAST or _KATAKANA.match(before + after)
    return bool(WIDE.search(before + after)) and not is_kept_together


def _lines(text: str, fits: Callable[[str], bool]) -> list[str]:
    lines = []
    while text:
        ends = [i for i in range(1, len(text)) if _may_break(text[i - 1], text[i])] + [len(text)]
        if not fits(text[: ends[0]].rstrip()):  # a word that is longer than a line
            ends = list(range(1, ends[0] + 1))
        end = ends[0]
        for further in ends[1:]:
            if not fits(text[:further].rstrip()):
                break
            end = further
        lines.append(text[:end].rstrip())
        text = text[end:]
    return lines


def wrapped(text: str, fits: Callable[[str], bool]) -> list[str]:
    """Lines that each fit. The text's own line breaks stay."""
    return [line for part in text.splitlines() for line in _lines(" ".join(part.split()), fits)]
