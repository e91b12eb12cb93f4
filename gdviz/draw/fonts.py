"""Which fonts a text is set in, and what becomes of letters that no font on the machine has."""

import unicodedata
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from matplotlib.font_manager import FontEntry, FontProperties, findSystemFonts, fontManager, get_font, ttfFontProperty
from matplotlib.ft2font import FT2Font

from gdviz.errors import InputError, listing, quoted

MONO = ("DejaVu Sans Mono",)
_JAPANESE = "gdviz Japanese"
# For scripts that the bundled fonts lack, where the machine happens to have them.
_USUAL_CJK = ("Noto Sans CJK JP", "Apple SD Gothic Neo", "PingFang SC", "Malgun Gothic", "Microsoft YaHei")
_BOX = "□"
_CJK_SCRIPTS = ("HANGUL", "CJK", "BOPOMOFO", "HIRAGANA", "KATAKANA", "HALFWIDTH", "FULLWIDTH", "IDEOGRAPHIC")


class Lettering(NamedTuple):
    text: str  # as it is drawn
    families: tuple[str, ...]  # which between them have all of its letters
    missing: str = ""  # the letters that are drawn as boxes


def _register(entry: FontEntry, name: str) -> str:
    """Make one font file a family of its own, for regular and bold text alike."""
    fontManager.ttflist += [replace(entry, name=name, weight=weight) for weight in (400, 700)]
    return name


@cache
def _fallbacks() -> tuple[str, ...]:
    """Register the Japanese font. Importing its package would change the user's settings, so find the file."""
    spec: Any = find_spec("matplotlib_fontja")
    _register(ttfFontProperty(get_font(str(Path(spec.origin).parent / "fonts" / "ipaexg.ttf"))), _JAPANESE)
    installed = set(fontManager.get_font_names())
    return (_JAPANESE, *[name for name in _USUAL_CJK if name in installed][:1])


@lru_cache(maxsize=16)
def families(fonts: tuple[str, ...]) -> tuple[str, ...]:
    """A theme's own fonts, and then the built-in ones."""
    for name in fonts:
        if name not in fontManager.get_font_names():
            raise InputError(f"The theme's font {quoted(name)} is not installed. Install it or leave it out.")
    return (*fonts, "DejaVu Sans", *_fallbacks())


@cache
def _installed() -> list[FontEntry]:
    """The machine's fonts, plain ones first. matplotlib's own list would lack any installed since its first run."""
    entries = []
    for path in findSystemFonts():
        with suppress(OSError, RuntimeError):  # FreeType cannot read it, or it has bitmaps and no outlines
            entries.append(ttfFontProperty(FT2Font(path)))

    def oddness(entry: FontEntry) -> tuple[bool, bool, bool, str]:
        sans = "Sans" in entry.name or "Gothic" in entry.name
        return entry.style != "normal", entry.weight not in (400, "normal", "regular"), not sans, entry.fname

    # These claim letters that they draw as a placeholder, or in colours that matplotlib leaves blank.
    usable = [entry for entry in entries if not any(word in entry.name for word in ("Resort", "Color"))]
    return sorted(usable, key=oddness)


@cache
def _installed_family(index: int) -> str:
    return _register(replace(_installed()[index], style="normal"), f"gdviz installed {index}")


@cache
def _letters_in(path: str) -> frozenset[int]:
    return frozenset(FT2Font(path).get_charmap())


@cache
def _font_file(family: str, bold: bool) -> str:
    plain: dict[str, Any] = {"style": "normal", "variant": "normal", "stretch": "normal"}
    return fontManager.findfont(FontProperties(family=[family], weight="bold" if bold else "normal", **plain))


@lru_cache(maxsize=4096)
def _family_with(letter: str, preferred: tuple[str, ...], bold: bool) -> str | None:
    for family in (*preferred, *families(())):
        if get_font(_font_file(family, bold)).get_char_index(ord(letter)):
            return family
    holders = (index for index, entry in enumerate(_installed()) if ord(letter) in _letters_in(entry.fname))
    return next(map(_installed_family, holders), None)


@lru_cache(maxsize=4096)
def lettering(text: str, preferred: tuple[str, ...], bold: bool) -> Lettering:
    """The text and fonts to draw with, such that matplotlib is never asked for a letter that its fonts lack."""
    if text.isascii() and text.isprintable():
        return Lettering(text, preferred)
    drawn, used, missing = "", list(preferred), ""
    for letter in unicodedata.normalize("NFC", text):
        category = unicodedata.category(letter)
        if category == "Cc":
            drawn += letter if letter == "\n" else " "
        elif family := _family_with(letter, preferred, bold):
            drawn += letter
            used.append(family)
        elif category != "Cf":  # those only steer their neighbours, and have no shape to miss
            drawn += _BOX
            used.append("DejaVu Sans")
            missing += letter
    return Lettering(drawn, tuple(dict.fromkeys(used)), missing)


def _noto_font(letter: str) -> str:
    """The member of the free Noto family that has a letter."""
    script = unicodedata.name(letter, "").partition(" ")[0]
    if script in _CJK_SCRIPTS:
        return "Noto Sans CJK"
    if script and unicodedata.category(letter)[0] in "LM":
        return "Noto Sans Math" if script == "MATHEMATICAL" else f"Noto Sans {script.title()}"
    return "Noto Emoji" if unicodedata.east_asian_width(letter) == "W" else "Noto Sans Symbols"


def missing_note(letters: Collection[str]) -> str:
    fonts = sorted({_noto_font(letter) for letter in letters})
    return f"Some letters are drawn as boxes, because no font on this machine has them. Install {listing(fonts)}."
