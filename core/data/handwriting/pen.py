"""Pen strokes as ink: freed of stray dots, speed and jitter, and painted at any size."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Array

Strokes = Sequence[Sequence[Sequence[float]] | Array]

# Lengths are shares of the digit's size.
_SPACING = 0.015
_SMALL_MARK = 0.15
_STRAY_DISTANCE = 0.15
# Smoothing shortens even a steady stroke by up to this factor, at its corners.
_CALM = 1.1
# However long a scribble is, it is painted with about this many dabs at most.
_MOST_DABS = 4000


@dataclass(frozen=True, eq=False)
class Trail:
    """Closely spaced (x, y) points along the middle of the strokes, and the width of the pen."""

    points: Array
    pen: float

    def paint(self, corner: Array, zoom: float, side: int, pen: float | None = None) -> Array:
        """A square picture from 0 to 1 that starts at `corner`. `pen` is in pixels and replaces our own."""
        radius = min(max((pen or self.pen * zoom) / 2, 0.4), side / 4)
        picture: Array = painted((self.points[None] - corner) * zoom, radius, side)[0]
        return picture

    def bounds(self) -> tuple[Array, Array]:
        return self.points.min(axis=0), self.points.max(axis=0)


def painted(trails: Array, radius: float, side: int) -> Array:
    """A square picture from 0 to 1 for each row of (x, y) points, which are in pixels."""
    places = np.clip(trails.reshape(-1, 2) - 0.5, -side, 2 * side).astype(np.float32)
    reach = math.ceil(radius + 0.5)
    # Each point darkens the pixels round it by how far inside the pen's tip they are.
    pixels = np.floor(places)[:, :, None] + np.arange(1 - reach, reach + 1, dtype=np.float32)
    squares = np.square(pixels - places[:, :, None])
    cover = radius + 0.5 - np.sqrt(squares[:, 1, :, None] + squares[:, 0, None, :])
    # What falls outside a picture lands on a border that is then cut off.
    cells, framed = np.clip(pixels, -1, side).astype(np.intp) + 1, side + 2
    first_rows = np.repeat(np.arange(len(trails)) * framed, trails.shape[1])
    rows, columns = cells[:, 1] + first_rows[:, None], cells[:, 0]
    pictures = np.zeros((len(trails), framed, framed), np.float32)
    np.maximum.at(pictures.ravel(), (rows[:, :, None] * framed + columns[:, None, :]).ravel(), cover.ravel())
    return np.minimum(pictures[:, 1:-1, 1:-1], 1)


def size_of(points: Array) -> float:
    return float((points.max(axis=0) - points.min(axis=0)).max())


def without_strays(strokes: list[Array]) -> list[Array]:
    """Drop the small marks that lie away from the digit, which would otherwise spoil the crop."""
    lows = np.array([stroke.min(axis=0) for stroke in strokes])
    highs = np.array([stroke.max(axis=0) for stroke in strokes])
    sizes = (highs - lows).max(axis=1)
    kept = sizes >= _SMALL_MARK * sizes.max()
    while not kept.all():
        low, high = lows[kept].min(axis=0), highs[kept].max(axis=0)
        near = np.maximum(lows - high, low - highs).max(axis=1) <= _STRAY_DISTANCE * (high - low).max()
        if (near == kept).all():
            break
        kept = near
    return [stroke for stroke, keep in zip(strokes, kept, strict=True) if keep]


def steadied(strokes: list[Array], size: float) -> list[Array]:
    """The strokes as if drawn at an even speed by a steady hand."""
    travelled = [distances(stroke) for stroke in strokes]
    spacing = max(_SPACING * size, sum(along[-1] for along in travelled) / _MOST_DABS)
    steady = []
    for stroke, along in zip(strokes, travelled, strict=True):
        smooth = _smooth(stroke, along, spacing, 1)
        calmer = distances(smooth)
        # Jitter shows as length that smoothing takes away. The more there is, the harder it is smoothed.
        jitter = along[-1] / max(calmer[-1], spacing)
        if jitter > _CALM:
            smooth = _smooth(stroke, along, spacing, min(jitter / _CALM, 3) ** 3)
            calmer = distances(smooth)
        steady.append(_smooth(smooth, calmer, spacing, 1))
    return steady


def distances(stroke: Array) -> Array:
    """How far the pen has travelled at each point."""
    steps = stroke[1:] - stroke[:-1]
    return np.concatenate([[0], np.hypot(steps[:, 0], steps[:, 1]).cumsum()])


def _smooth(stroke: Array, along: Array, spacing: float, spread: float) -> Array:
    """Evenly spaced points, each the mean of its neighbours under a bell curve `spread` points wide."""
    count, margin = max(1, math.ceil(along[-1] / spacing)), math.ceil(2 * spread)
    bell = np.exp(-0.5 * (np.arange(-margin, margin + 1) / spread) ** 2)
    bell /= bell.sum()
    # Places before the start and past the end repeat the end points, which pads the filter.
    places = np.arange(-margin, count + margin + 1) * (along[-1] / count)
    return np.array([np.convolve(np.interp(places, along, axis), bell, "valid") for axis in stroke.T]).T
