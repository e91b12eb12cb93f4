"""Frames as the BT.709 planes that H.264 takes. Only what changed is converted, where ffmpeg would convert it all."""

import numpy as np

from gdviz.arrays import Array
from gdviz.draw.layer import Pixels

_LUMA = np.array([0.2126, 0.7152, 0.0722, 0])
_BLUE, _RED = ((np.eye(4)[channel] - _LUMA) / (2 - 2 * _LUMA[channel]) for channel in (2, 0))
# From the 16 bytes of a block of 2×2 pixels to its four lumas and its two chromas, in video range.
_MATRIX = np.column_stack(
    [np.kron(np.eye(4), _LUMA).T * 219 / 255, *(np.tile(chroma, 4) / 4 * 224 / 255 for chroma in (_BLUE, _RED))]
).astype(np.float32)
_OFFSETS = np.array([16.5] * 4 + [128.5] * 2, np.float32)  # with the half that rounds
_BLOCKS_AT_ONCE = 2048  # they stay in the cache


class Planes:
    def __init__(self, size: tuple[int, int]) -> None:
        width, height = self.size = size[0] + size[0] % 2, size[1] + size[1] % 2  # H.264 needs even sides
        self._drawn = np.zeros((height, width // 2), np.uint64)  # pairs of pixels; no opaque pair equals this
        self._bytes = np.empty(width * height * 3 // 2, np.uint8)
        self._luma_pairs = self._bytes[: width * height].view(np.uint16)
        self._blue, self._red = self._bytes[width * height :].reshape(2, -1)

    def of(self, pixels: Pixels) -> Array:
        """One frame of yuv420p. The array is reused by the next call."""
        rows, columns = pixels.shape[:2]
        if rows % 2 or columns % 2:  # padding keeps the picture sharp
            pixels = np.pad(pixels, ((0, rows % 2), (0, columns % 2), (0, 0)), "edge")
        pairs = pixels.reshape(len(pixels), -1).view(np.uint64)
        differs, across = pairs != self._drawn, pairs.shape[1]
        changed, drawn = np.flatnonzero(differs[::2] | differs[1::2]), self._drawn.ravel()
        for first in range(0, len(changed), _BLOCKS_AT_ONCE):
            blocks = changed[first : first + _BLOCKS_AT_ONCE]
            upper = blocks + blocks // across * across
            places = np.column_stack([upper, upper + across])
            drawn[places] = colours = pairs.take(places)
            converted = (colours.view(np.uint8).astype(np.float32) @ _MATRIX + _OFFSETS).astype(np.uint8)
            self._luma_pairs[places] = converted.view(np.uint16)[:, :2]
            self._blue[blocks], self._red[blocks] = converted[:, 4], converted[:, 5]
        return self._bytes
