"""Rectangles on the page, in layout pixels from the top left."""

from typing import NamedTuple


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def center(self) -> float:
        return (self.left + self.right) / 2

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def corners(self) -> list[tuple[float, float]]:
        left, top, right, bottom = self
        return [(left, top), (right, top), (right, bottom), (left, bottom)]

    def inset(self, left: float = 0, top: float = 0, right: float = 0, bottom: float = 0) -> "Box":
        return Box(self.left + left, self.top + top, self.right - right, self.bottom - bottom)

    def grown(self, by: float) -> "Box":
        return self.inset(-by, -by, -by, -by)

    def contains(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom

    def meets(self, other: "Box") -> bool:
        return (
            self.left < other.right and other.left < self.right and self.top < other.bottom and other.top < self.bottom
        )

    def within(self, other: "Box") -> bool:
        return other.contains(self.left, self.top) and other.contains(self.right, self.bottom)

    def split_top(self, height: float, gap: float = 0) -> tuple["Box", "Box"]:
        """A strip off the top, and the rest."""
        cut = self.top + round(height)
        return self._replace(bottom=cut), self._replace(top=cut + gap)

    def split_bottom(self, height: float, gap: float = 0) -> tuple["Box", "Box"]:
        """The rest, and a strip off the bottom."""
        return self.split_top(self.height - round(height) - gap, gap)

    def grid(self, rows: int, columns: int, gap_x: float, gap_y: float = 0) -> list["Box"]:
        """Equal cells, row by row."""
        width, height = (self.width + gap_x) // columns, (self.height + gap_y) // rows
        first = Box(self.left, self.top, self.left + width - gap_x, self.top + height - gap_y)
        return [
            first.inset(c * width, r * height, -c * width, -r * height) for r in range(rows) for c in range(columns)
        ]
