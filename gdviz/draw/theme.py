"""Colours and fonts."""

from dataclasses import dataclass, fields, replace
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.colors import is_color_like, to_hex, to_rgb

from gdviz.errors import InputError, quoted

CLASS_MARKERS = "o^sDvPX*p<>hdH8"
RUN_MARKERS = "hXDvoPs^>"  # no star, which is a minimum
CONFIDENCES = (0.6, 0.8, 0.95)
_AS_TEXT = {"#0072B2": "#005A8E", "#D98E00": "#8F5B00", "#009E73": "#00694D"}


@lru_cache(maxsize=4096)
def mix(base: str, colour: str, share: float) -> str:
    return to_hex(tuple((1 - share) * a + share * b for a, b in zip(to_rgb(base), to_rgb(colour))))  # type: ignore[arg-type]


def see_through(colour: str, opacity: float) -> str:
    return to_hex((*to_rgb(colour), opacity), keep_alpha=True)


@lru_cache(maxsize=4096)
def contrast(one: str, other: str) -> float:
    """The WCAG contrast ratio, from 1 to 21."""
    rgb = np.array([to_rgb(one), to_rgb(other)])
    light = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4) @ [0.2126, 0.7152, 0.0722] + 0.05
    return float(light.max() / light.min())


@dataclass(frozen=True)
class Theme:
    """`Theme()` is the light theme and `Theme.dark()` the dark one; keywords change either."""

    page: str = "#FFFFFF"
    ink: str = "#1F2430"
    secondary: str = "#5F6775"
    rule: str = "#B9BFC9"
    grid: str = "#E7E9ED"
    card: str = "#F4F5F7"
    classes: tuple[str, ...] = ("#0072B2", "#D98E00", "#009E73", "#AA1026", "#73315D", "#AAAA5D", "#C07EF7", "#D694B5")
    tints: tuple[float, ...] = (0.08, 0.16, 0.25, 0.35)  # of a class's colour, as confidence grows
    optimizers: tuple[str, ...] = (
        "#1F2430",
        "#CC4A92",
        "#6247C9",
        "#B8400F",
        "#739F68",
        "#7E3C3C",
        "#9F89D6",
        "#73267E",
        "#109431",
    )
    surface: str = "#4A7396"
    right: str = "#0072B2"
    near: str = "#B9C0CB"
    far: str = "#D98E00"
    exact: str = "#00795A"
    fonts: tuple[str, ...] = ()  # installed families to use ahead of the built-in ones

    def __post_init__(self) -> None:
        for setting in fields(self):
            value = getattr(self, setting.name)
            if isinstance(setting.default, tuple):
                value = (value,) if isinstance(value, str) else tuple(value)
                object.__setattr__(self, setting.name, value)
            if setting.name not in ("tints", "fonts"):
                for colour in (value or [None]) if isinstance(setting.default, tuple) else [value]:
                    if not (isinstance(colour, str) and is_color_like(colour)):
                        raise InputError(
                            f'A theme\'s {setting.name} takes colours like "#0072B2", not {quoted(colour)}.'
                        )
        if len(self.tints) != len(CONFIDENCES) + 1:
            raise InputError(f"A theme's tints are {len(CONFIDENCES) + 1} shares, one for each band of confidence.")

    @classmethod
    def dark(cls, **changes: Any) -> "Theme":
        dark = cls(
            page="#14171F",
            ink="#ECEFF4",
            secondary="#A3ACBB",
            rule="#535C6C",
            grid="#2A303C",
            card="#1F242F",
            classes=("#4AA8F0", "#F2B134", "#35C99A", "#E14747", "#AA689F", "#C0D673", "#9FE1F7", "#C06810"),
            tints=(0.09, 0.16, 0.24, 0.33),
            optimizers=(
                "#ECEFF4",
                "#F07AB8",
                "#9C8CFF",
                "#FF7F50",
                "#52F79F",
                "#AA7E68",
                "#479426",
                "#E1D647",
                "#94D6B5",
            ),
            surface="#6FA3CF",
            right="#4AA8F0",
            near="#606A7B",
            far="#F2B134",
            exact="#35C99A",
        )
        return replace(dark, **changes)

    @classmethod
    def of(cls, theme: Any) -> "Theme":
        return theme if isinstance(theme, Theme) else cls.dark() if theme == "dark" else cls()

    def tint(self, colour: str, share: float) -> str:
        return mix(self.page, colour, share)

    def legible(self, colour: str, on: str | None = None) -> str:
        """The colour, moved toward the ink until text in it is easy to read."""
        shades = [_AS_TEXT.get(colour, colour)] + [mix(colour, self.ink, step / 10) for step in range(1, 11)]
        return next((shade for shade in shades if contrast(shade, on or self.card) >= 4.5), self.ink)

    def class_look(self, index: int) -> tuple[str, str]:
        """A class's colour and marker."""
        return self.classes[index % len(self.classes)], CLASS_MARKERS[index % len(CLASS_MARKERS)]

    def run_look(self, index: int) -> tuple[str, str]:
        """An optimizer's colour and marker."""
        return self.optimizers[index % len(self.optimizers)], RUN_MARKERS[index % len(RUN_MARKERS)]

    @property
    def accent(self) -> str:
        """The colour of a run that is alone."""
        return self.run_look(2)[0]

    @property
    def colours(self) -> list[str]:
        """Those that a file's palette keeps exact."""
        plain = [value for value in vars(self).values() if isinstance(value, str)]
        bands = [self.tint(colour, share) for colour in self.classes for share in self.tints]
        return [*plain, *self.classes, *self.optimizers, *bands]
