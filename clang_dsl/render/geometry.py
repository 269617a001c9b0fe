"""Rectangles in the figure. Units are points, and y grows upwards."""

from __future__ import annotations

from typing import NamedTuple

INCH = 72.0
Point = tuple[float, float]


def inches(points: float) -> float:
    """For a node's `width` or `height`."""
    return round(points / INCH, 3)


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @classmethod
    def around(cls, x: float, y: float, width: float, height: float) -> Box:
        return cls(x - width / 2, y - height / 2, x + width / 2, y + height / 2)

    @classmethod
    def below(cls, left: float, top: float, width: float, height: float) -> Box:
        """The box with this top left corner."""
        return cls(left, top - height, left + width, top)

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def centre(self) -> Point:
        return (self.left + self.right) / 2, (self.bottom + self.top) / 2

    @property
    def corners(self) -> list[Point]:
        left, bottom, right, top = self
        return [(left, bottom), (right, bottom), (right, top), (left, top)]

    def grown(self, by: float) -> Box:
        return Box(self.left - by, self.bottom - by, self.right + by, self.top + by)

    def moved(self, dx: float, dy: float) -> Box:
        return Box(self.left + dx, self.bottom + dy, self.right + dx, self.top + dy)
