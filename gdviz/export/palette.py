"""One small palette for a whole file, with the theme's colours exact."""

from collections.abc import Iterable, Sequence

import numpy as np
from matplotlib.colors import to_rgb
from numpy.typing import NDArray

from gdviz.arrays import Array
from gdviz.draw.layer import Pixels

Packed = Array  # of uint32, as 0xBBGGRR
MOST_COLOURS = 255  # one more entry stands for "unchanged"
_MOST_FLAT = 32
_FLAT_SHARE = 0.003  # a colour that covers this much of a frame is an area, not an edge
_MOST_FITTED = 6_000


def packed(pixels: Pixels) -> Packed:
    """Each pixel as one number, alpha included."""
    return pixels.view("<u4").ravel()


def channels(colours: Packed) -> Array:
    return np.ascontiguousarray(colours, "<u4").view(np.uint8).reshape(-1, 4)[:, :3].astype(np.float32)


def _pack(rgb: Array) -> Packed:
    return (np.round(rgb).reshape(-1, 3) @ [1, 1 << 8, 1 << 16]).astype(np.uint32)


def _nearest(points: Array, centres: Array) -> Array:
    return ((centres**2).sum(axis=1) - points @ (2 * centres.T)).argmin(axis=1)


def _census(frames: Iterable[Pixels]) -> tuple[Packed, Array]:
    """The distinct colours, and the share of each frame that each covers."""
    found = []
    for frame in frames:
        flat = packed(frame)
        starts = np.concatenate([[0], np.flatnonzero(flat[1:] != flat[:-1]) + 1])
        found.append((flat[starts] & 0xFFFFFF, np.diff(starts, append=len(flat)) / len(flat)))
    colours, index = np.unique(np.concatenate([runs for runs, _ in found]), return_inverse=True)
    parts = np.split(index, np.cumsum([len(runs) for runs, _ in found])[:-1])
    return colours, np.array([np.bincount(part, share, len(colours)) for part, (_, share) in zip(parts, found)])


class Palette:
    """As few colours as keep every sample frame at `decibels` of PSNR. Entry 0 is no colour."""

    def __init__(self, samples: Iterable[Pixels], exact: Sequence[str], decibels: float) -> None:
        colours, shares = _census(samples)
        peak = shares.max(axis=0)
        wanted = np.isin(colours, _pack(255 * np.array([to_rgb(colour) for colour in ("white", *exact)])))
        wanted[np.argsort(-peak)[: np.clip((peak > _FLAT_SHARE).sum(), 1, _MOST_FLAT)]] = True
        centres = channels(colours[wanted][np.argsort(-peak[wanted])[: MOST_COLOURS - 64]])
        pinned = len(centres)
        if len(colours) > _MOST_FITTED:  # common colours, and a share of the rest that stands for them all
            order = np.argsort(-peak, kind="stable")
            half = _MOST_FITTED // 2
            stride = -(-(len(colours) - half) // half)
            shares[:, order[half:]] *= stride
            kept = np.concatenate([order[:half], order[half::stride]])
            colours, shares = colours[kept], shares[:, kept]
        points, weights = channels(colours), shares.sum(axis=0)
        allowed = 255**2 / 10 ** (decibels / 10)
        while True:
            nearest = _nearest(points, centres)
            errors = ((points - centres[nearest]) ** 2).mean(axis=1)
            self.error = max(allowed, float((shares @ errors).max()))
            if self.error == allowed or len(centres) == MOST_COLOURS:
                break
            # Each of the cells that err most gets a new centre, and then the free centres settle.
            blame = errors * weights
            cells = np.bincount(nearest, blame, len(centres))
            worst = np.argsort(-cells)[: min(1 + len(centres) // 10, MOST_COLOURS - len(centres))]
            fresh = [np.argmax(blame * (nearest == cell)) for cell in worst if cells[cell] > 0]
            centres = np.concatenate([centres, points[fresh]])
            nearest = _nearest(points, centres)
            mass = np.bincount(nearest, weights, len(centres))
            free = np.flatnonzero(mass[pinned:]) + pinned
            for axis in range(3):
                centres[free, axis] = np.round(
                    np.bincount(nearest, weights * points[:, axis], len(centres))[free] / mass[free]
                )
        self._centres = centres
        self.colours = np.concatenate([np.array([0xFFFFFFFF], np.uint32), _pack(centres)])
        self._table = np.zeros(1 << 24, np.uint8)  # filled as colours turn up; untouched pages cost nothing

    @property
    def rgb(self) -> bytes:
        return channels(self.colours).astype(np.uint8).tobytes()

    def index(self, colours: Packed) -> NDArray[np.uint8]:
        """The nearest entry to each colour."""
        entries = self._table.take(colours)
        if not entries.all():
            unseen = np.unique(colours[entries == 0])
            for part in np.array_split(unseen, len(unseen) // 20_000 + 1):
                self._table[part] = _nearest(channels(part), self._centres) + 1
            entries = self._table.take(colours)
        return entries
