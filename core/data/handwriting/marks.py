"""Marks, which are pen strokes or connected pieces of ink, and the lines of writing that they form."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import Array
from core.data.chains import connected

# How many points stand for a mark when distances are measured.
_OUTLINE = 96


@dataclass(frozen=True, eq=False)
class Mark:
    # (x, y) along the middle of a stroke, or of each inked pixel.
    points: Array
    # How much of each pixel is inked. None for a stroke.
    cover: Array | None = None

    @cached_property
    def box(self) -> tuple[float, float, float, float]:
        """Left, top, right and bottom."""
        left, top = self.points.min(axis=0).tolist()
        right, bottom = (self.points.max(axis=0) + (self.cover is not None)).tolist()
        return left, top, right, bottom

    @property
    def width(self) -> float:
        return self.box[2] - self.box[0]

    @property
    def height(self) -> float:
        return self.box[3] - self.box[1]

    @property
    def middle(self) -> float:
        """From left to right."""
        return (self.box[0] + self.box[2]) / 2

    @property
    def size(self) -> float:
        return max(self.width, self.height)

    @cached_property
    def _outline(self) -> Array:
        count = len(self.points)
        # Steps of the golden ratio never fall in with the rows of pixels.
        rows = (np.arange(_OUTLINE) * 0.6180339887 % 1 * count).astype(int)
        few: Array = (self.points[rows] if count > _OUTLINE else self.points) @ np.array([1, 1j])
        return few

    def distance(self, other: "Mark") -> float:
        return float(np.abs(self._outline[:, None] - other._outline).min())

    def only(self, kept: Array) -> "Mark":
        return Mark(self.points[kept], None if self.cover is None else self.cover[kept])


def joined(marks: Sequence[Mark]) -> Mark:
    if len(marks) == 1:
        return marks[0]
    covers = [mark.cover for mark in marks if mark.cover is not None]
    return Mark(np.concatenate([mark.points for mark in marks]), np.concatenate(covers) if covers else None)


def overlaps(marks: Sequence[Mark]) -> tuple[Array, Array]:
    """How far each pair's boxes overlap, across and down. A gap is negative."""
    left, top, right, bottom = np.array([mark.box for mark in marks]).T
    across = np.minimum.outer(right, right) - np.maximum.outer(left, left)
    return across, np.minimum.outer(bottom, bottom) - np.maximum.outer(top, top)


def lines_of(marks: Sequence[Mark]) -> list[list[Mark]]:
    """From top to bottom. A line may slope, because each mark need only be level with its neighbour."""
    heights, widths = np.array([(mark.height, mark.width) for mark in marks]).T
    usual = np.quantile(heights, 0.75, weights=heights + 1e-9, method="inverted_cdf")
    if usual < 0.01 * widths.max() or usual == 0:
        return [list(marks)]  # Only dots and dashes.
    is_tall = (heights >= 0.5 * usual) & ((heights >= 0.15 * widths) | (heights >= usual))
    across, down = overlaps(marks)
    gaps = np.hypot(np.minimum(across, 0), 2 * np.minimum(down, 0))
    middles = np.array([mark.middle for mark in marks])
    links = []
    for index in range(len(marks)):
        if not is_tall[index]:
            links.append((index, int(np.where(is_tall, gaps[index], np.inf).argmin())))
            continue
        is_level = is_tall & (down[index] > 0.4 * np.minimum(heights, heights[index]))
        is_level[index] = False
        for side in (middles <= middles[index], middles >= middles[index]):
            if (is_level & side).any():
                away = np.where(is_level & side, np.abs(middles - middles[index]), np.inf)
                links.append((index, int(away.argmin())))
    first, second = np.array([(0, 0), *links]).T
    groups = connected(len(marks), first, second)
    lines = [
        [marks[index] for index in np.flatnonzero(groups == group).tolist()] for group in np.unique(groups)
    ]
    lines.sort(key=lambda line: float(joined(line).points[:, 1].mean()))
    whole = lines[:1]
    for line in lines[1:]:
        if _are_halves(whole[-1], line):
            whole[-1] = whole[-1] + line
        else:
            whole.append(line)
    return whole


def _are_halves(above: list[Mark], below: list[Mark]) -> bool:
    """Whether two lines are the halves of one, like the two rings of an 8."""
    upper, lower = joined(above), joined(below)
    across, down = (float(overlap[0, 1]) for overlap in overlaps([upper, lower]))
    height = max(upper.height, lower.height)
    are_rings = len(above) == len(below) == 1 and all(
        half.width > 0.9 * half.height for half in (upper, lower)
    )
    widest, farthest = (3, 0.4) if are_rings else (1.4, 0.25)
    if max(upper.width, lower.width) < widest * height:
        return down > -farthest * height and across > -0.3 * height
    return down > -0.03 * height and across > 0 and upper.distance(lower) < 0.1 * height


def digit_height(line: Sequence[Mark]) -> float:
    """How high the digits of a line are. Marks that stand over one another count as one."""
    across, _down = overlaps(line)
    _left, top, _right, bottom = np.array([mark.box for mark in line]).T
    widths = np.array([mark.width for mark in line])
    stacked = across >= 0.5 * np.minimum.outer(widths, widths)
    heights = np.where(stacked, bottom, -np.inf).max(axis=1) - np.where(stacked, top, np.inf).min(axis=1)
    weights = np.array([mark.size for mark in line]) * heights + 1e-30
    return float(np.quantile(heights, 0.6, weights=weights, method="inverted_cdf"))


def slant(line: Sequence[Mark], height: float) -> float:
    """How far the writing leans, as x for each y. Upright writing puts its ink into the fewest columns."""
    points = np.concatenate([mark.points for mark in line])
    x, y = (points[:: 1 + len(points) // 2000] - points.mean(axis=0)).T * 16 / height
    slants = np.linspace(-0.7, 0.3, 11)
    columns = np.clip(x - np.outer(slants, y), -1000, 1000)
    peaks = [np.square(np.bincount((row - row.min()).astype(int))).sum() for row in columns]
    return float(slants[np.argmax(peaks * (1 - 0.15 * np.abs(slants)))])
