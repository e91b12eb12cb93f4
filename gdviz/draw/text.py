"""Text: as a stock artist, measured, cut to fit, and as pixels that are drawn once and pasted."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patheffects import Normal, Stroke
from matplotlib.text import Text
from matplotlib.transforms import IdentityTransform

from gdviz.draw.fonts import MONO, Lettering, families, lettering
from gdviz.draw.layer import Pixels, pixels_of

BASELINE = 0.36  # below the middle of a line, in font sizes
_MONO_ADVANCE = 0.602
_WIDE_SCRIPT = re.compile("[\u2e80-\uffef]")


class Style(NamedTuple):
    size: float
    colour: str
    bold: bool = False
    mono: bool = False
    halo: str | None = None
    fonts: tuple[str, ...] = ()


@lru_cache(maxsize=256)
def _font(size: float, bold: bool, family: tuple[str, ...]) -> FontProperties:
    return FontProperties(
        family=list(family), weight="bold" if bold else "normal", size=size, math_fontfamily="dejavuserif"
    )


def _is_stroked(text: str, style: Style) -> bool:
    """The Japanese font has no bold face, so bold text that holds Japanese is regular text with an outline."""
    return style.bold and bool(_WIDE_SCRIPT.search(text))


def _has_bold_face(text: str, style: Style) -> bool:
    return style.bold and not _is_stroked(text, style)


def lettering_of(text: str, style: Style) -> Lettering:
    return lettering(text, MONO if style.mono else families(style.fonts), _has_bold_face(text, style))


def typeset(text: str, style: Style) -> tuple[str, FontProperties]:
    """The text as it is drawn, and its font."""
    letters = lettering_of(text, style)
    return letters.text, _font(style.size, _has_bold_face(text, style), letters.families)


def text_artist(x: float, y: float, text: str, style: Style, **more: Any) -> Text:
    """Stock text with its baseline at y."""
    effects: list[Any] = [Stroke(linewidth=4, foreground=style.halo)] if style.halo else []
    if _is_stroked(text, style):
        effects.append(Stroke(linewidth=style.size / 26, foreground=style.colour))
    drawn, font = typeset(text, style)
    artist = Text(x, y, drawn, color=style.colour, fontproperties=font, rotation_mode="anchor", **more)
    artist.set_path_effects([*effects, Normal()] if effects else [])
    return artist


@lru_cache(maxsize=8)
def _ruler(dpi: float) -> RendererAgg:
    return RendererAgg(1, 1, dpi)


@lru_cache(maxsize=4096)
def _measure(text: str, font: FontProperties, dpi: float, math: bool) -> float:
    return _ruler(dpi).get_text_width_height_descent(text, font, math)[0] if text else 0.0


def _advance(style: Style, dpi: float) -> int:
    return round(_MONO_ADVANCE * style.size * dpi / 72)


def width_of(text: str, style: Style, dpi: float, math: bool = False) -> float:
    """In layout pixels."""
    pixels = len(text) * _advance(style, dpi) if style.mono else _measure(*typeset(text, style), dpi, math)
    return pixels * 72 / dpi


def shortened(text: str, style: Style, dpi: float, room: float, tail: float = 0.0) -> str:
    """The text on one line, with an ellipsis if it must be cut. `tail` of what is kept comes from its end."""
    text = " ".join(text.split())
    full = width_of(text[:400], style, dpi)
    if full <= room:
        return text
    for kept in range(min(len(text), int(min(len(text), 400) * room / full) + 2), 0, -1):
        last = int(kept * tail)
        cut = f"{text[: kept - last].rstrip()}…{text[len(text) - last :].lstrip()}"
        if width_of(cut, style, dpi) <= room:
            return cut
    return ""


def shortened_apart(texts: Sequence[str], style: Style, dpi: float, room: float) -> list[str]:
    """Names cut so that they still differ, where a cut in the middle or at the start can do that."""
    cuts = ([shortened(text, style, dpi, room, tail) for text in texts] for tail in (0.0, 0.5, 1.0))
    return max(cuts, key=lambda names: len(set(names)))


class Sprite(NamedTuple):
    image: Pixels  # bottom row first, as Agg takes it
    margin: int  # columns before the text starts
    descent: int  # rows below the baseline


@lru_cache(maxsize=8)
def _blank_figure(dpi: float) -> Figure:
    return Figure(dpi=dpi)


@lru_cache(maxsize=2048)
def _drawn(text: str, style: Style, dpi: float) -> Sprite:
    size = style.size * dpi / 72
    margin, descent = 0 if style.mono else round(size / 4), round(size / 2)
    width = round(width_of(text, style, dpi) * dpi / 72) + 2 * margin
    sheet = RendererAgg(max(1, width), round(1.7 * size), dpi)
    artist = text_artist(margin, descent, text, style, transform=IdentityTransform())
    artist.set_figure(_blank_figure(dpi))
    artist.draw(sheet)
    return Sprite(pixels_of(sheet)[::-1].copy(), margin, descent)


@lru_cache(maxsize=512)
def sprite_of(text: str, style: Style, dpi: float) -> Sprite:
    """Monospace text is put together from its glyphs, so a number that changes costs no drawing."""
    if not style.mono:
        return _drawn(text, style, dpi)
    glyphs = [_drawn(character, style, dpi) for character in text]
    return glyphs[0]._replace(image=np.concatenate([glyph.image for glyph in glyphs], axis=1))
