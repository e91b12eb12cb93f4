"""One small palette for a whole file, with the theme's colours exact."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.colors import to_rgb
from numpy.typing import NDArray

from gdviz.arrays import Array
from gdviz.draw.layer import Pixels

Packed = Array  # of uint32, as 0xBBGGRR
MOST_COLOURS = 255  # one more entry stands for "unchanged"
_MOST_FLAT = 32
_FLAT_SHARE = 0.003  # a colour that covers this much of a frame is an area, not an edge
_MOST_FITTED = 3_000
_WORTH_SORTING = 1_000  # pixels of colours not yet met
_FINER = 4.0  # decibels


def packed(pixels: Pixels) -> Packed:
    """Each pixel as one number, alpha included."""
    return pixels.view("<u4").ravel()


def channels(colours: Packed) -> Array:
    return np.ascontiguousarray(colours, "<u4").view(np.uint8).reshape(-1, 4)[:, :3].astype(np.float32)


def _pack(rgb: Array) -> Packed:
    return (np.round(rgb).reshape(-1, 3) @ [1, 1 << 8, 1 << 16]).astype(np.uint32)


def _nearest(points: Array, centres: Array) -> Array:
    """In parts that stay in the cache."""
    lengths, doubled = (centres**2).sum(axis=1), 2 * centres.T
    step = 50_000 // len(centres)
    parts = range(0, len(points), step)
    return np.concatenate([(lengths - points[first : first + step] @ doubled).argmin(axis=1) for first in parts])


def squared_errors(colours: Packed, others: Packed) -> Array:
    """The mean over the channels, for each pair."""
    differences = (colours.view(np.uint8).astype(np.float32) - others.view(np.uint8)) ** 2
    return (differences[0::4] + differences[1::4] + differences[2::4]) / 3


class Census(NamedTuple):
    colours: Packed  # the distinct ones
    shares: Array  # of each sample frame, that each covers

    @classmethod
    def of(cls, samples: Iterable[Packed], frame_size: int) -> "Census":
        """A sample is a frame, or some of its pixels."""
        found = []
        for sample in samples:
            starts = np.concatenate([[0], np.flatnonzero(sample[1:] != sample[:-1]) + 1])
            found.append((sample[starts] & 0xFFFFFF, np.diff(starts, append=len(sample)) / frame_size))
        colours, index = np.unique(np.concatenate([runs for runs, _ in found]), return_inverse=True)
        parts = np.split(index, np.cumsum([len(runs) for runs, _ in found])[:-1])
        return cls(
            colours, np.array([np.bincount(part, share, len(colours)) for part, (_, share) in zip(parts, found)])
        )

    def flat(self, exact: Packed) -> Array:
        """The colours that cover areas, and those of `exact` that occur, commonest first."""
        peak = self.shares.max(axis=0)
        wanted = np.isin(self.colours, exact)
        wanted[np.argsort(-peak)[: np.clip((peak > _FLAT_SHARE).sum(), 1, _MOST_FLAT)]] = True
        return self.colours[wanted][np.argsort(-peak[wanted])[: MOST_COLOURS - 64]]

    def thinned(self) -> "Census":
        """The common colours, and a share of the rest that stands for them all."""
        if len(self.colours) <= _MOST_FITTED:
            return self
        order, half = np.argsort(-self.shares.max(axis=0), kind="stable"), _MOST_FITTED // 2
        stride = -(-(len(order) - half) // half)
        common, rare = order[:half], order[half::stride]
        shares = np.hstack([self.shares[:, common], stride * self.shares[:, rare]])
        return Census(self.colours[np.concatenate([common, rare])], shares)


def _allowed_error(decibels: float) -> float:
    return 255**2 / 10 ** (decibels / 10)


def _fitted(census: Census, pinned: Packed, decibels: float, growth: float) -> tuple[Packed, float]:
    """The pinned colours, with as few more as keep each sample at that PSNR; and the mean squared error to expect."""
    colours, shares = census.thinned()
    points, weights, centres = channels(colours), shares.sum(axis=0), channels(pinned)
    while True:
        nearest = _nearest(points, centres)
        errors = squared_errors(colours, _pack(centres)[nearest])
        error = float((shares * errors).sum(axis=1).max())
        if error <= _allowed_error(decibels) or len(centres) == MOST_COLOURS:
            return _pack(centres), max(error, _allowed_error(decibels))
        # Each of the cells that err most gets a new centre, and then the free centres settle.
        blame = errors * weights
        cells = np.bincount(nearest, blame, len(centres))
        worst = np.argsort(-cells)[: min(1 + int(growth * len(centres)), MOST_COLOURS - len(centres))]
        fresh = [np.argmax(blame * (nearest == cell)) for cell in worst if cells[cell] > 0]
        centres = np.concatenate([centres, points[fresh]])
        nearest = _nearest(points, centres)
        mass = np.bincount(nearest, weights, len(centres))
        free = np.flatnonzero(mass[len(pinned) :]) + len(pinned)
        for axis in range(3):
            moments = np.bincount(nearest, weights * points[:, axis], len(centres))
            centres[free, axis] = np.round(moments[free] / mass[free])


class _Lookup:
    """The entry of the nearest among some colours."""

    def __init__(self, colours: Packed) -> None:
        self._centres = channels(colours)
        self.table = np.zeros(1 << 24, np.uint8)  # filled as colours turn up; untouched pages cost nothing

    def __call__(self, colours: Packed) -> NDArray[np.uint8]:
        entries = self.table.take(colours)
        if not entries.all():
            missing = np.flatnonzero(entries == 0)
            unseen = colours[missing] if len(missing) < _WORTH_SORTING else np.unique(colours[missing])
            self.table[unseen] = _nearest(channels(unseen), self._centres) + 1
            entries[missing] = self.table.take(colours[missing])
        return entries


class Palette:
    """Entry 0 is no colour.

    The first entries are as few as keep what moves at `decibels` of PSNR, since that is paid for in every frame.
    The rest serve the first frame, which is paid for once and so can be finer.
    """

    def __init__(self, first: Packed, moving: Sequence[Packed], exact: Sequence[str], decibels: float) -> None:
        """`moving` holds, for some sample frames, the pixels that have changed since the first."""
        wanted = _pack(255 * np.array([to_rgb(colour) for colour in ("white", *exact)]))
        whole = Census.of([first], len(first))
        changes = Census.of(moving, len(first)) if moving else whole
        colours, self.error = _fitted(changes, changes.flat(wanted), decibels, growth=0.1)
        self.coarse_index = _Lookup(colours)
        if moving:
            flat = whole.flat(wanted)
            pinned = np.concatenate([colours, flat[~np.isin(flat, colours)]])[:MOST_COLOURS]
            colours, error = _fitted(whole, pinned, decibels + _FINER, growth=0.4)
            self.error = max(self.error, error)
        self.index = _Lookup(colours)
        self.colours = np.concatenate([np.array([0xFFFFFFFF], np.uint32), colours])

    @property
    def rgb(self) -> bytes:
        return channels(self.colours).astype(np.uint8).tobytes()

    def add(self, colour: int) -> None:
        """Give one more colour an entry of its own, if there is room."""
        if len(self.colours) <= MOST_COLOURS:
            self.index.table[colour] = self.coarse_index.table[colour] = len(self.colours)
            self.colours = np.append(self.colours, np.uint32(colour))
