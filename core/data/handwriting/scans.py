"""Finding the digit in a photo or a scan."""

import math
from dataclasses import dataclass

import numpy as np
from PIL import Image

from core.arrays import Array
from core.data.handwriting.morphology import dilate, grow, pieces
from core.data.handwriting.paper import THUMBNAIL, brightness, centrality, darkness, without_ruling

# Shares of the paper's light: less is a stain or grain.
_FAINTEST_INK = 0.1
_SMALLEST_DIGIT = 0.03
# Lines are widened or narrowed at this many times the final size.
_FINE = 8
# Lines between these multiples of the wanted width stay as they are.
_THINNEST, _THICKEST = 0.85, 1.5


@dataclass(frozen=True, eq=False)
class Patch:
    """Ink as pixels: how much of each is covered, from 0 to 1."""

    cover: Array

    @property
    def pen(self) -> float:
        """The width of its lines: twice their area over the length of their outline."""
        down, across = np.gradient(np.pad(self.cover, 2))
        return float(2 * self.cover.sum() / np.hypot(down, across).sum())

    def bounds(self) -> tuple[Array, Array]:
        places = np.argwhere(self.cover > 0.25)[:, ::-1]
        low, high = places.min(axis=0), places.max(axis=0) + 1
        inset = min(self.pen / 2, (high - low).max() / 12)
        return low + inset, high - inset

    def paint(self, corner: Array, zoom: float, side: int, pen: float | None = None) -> Array:
        """A square picture from 0 to 1 that starts at `corner`. `pen` is in pixels and replaces our own."""
        span, start = side / zoom, np.floor(corner)
        left, top = start.astype(int).tolist()
        room = math.ceil(span) + 1
        piece = Image.fromarray(self.cover).crop((left, top, left + room, top + room))
        x, y = (corner - start).tolist()
        box: tuple[float, float, float, float] | None = (x, y, x + span, y + span)
        if pen:
            fine = np.asarray(piece.resize((side * _FINE, side * _FINE), Image.Resampling.BILINEAR, box))
            own = self.pen * zoom
            wanted = pen if own < _THINNEST * pen else min(own, _THICKEST * pen)
            fine = grow(fine, round((wanted - own) * _FINE / 2))
            piece, box = Image.fromarray(np.clip(3 * fine / max(fine.max(), 0.1) - 1, 0, 1)), None
        return np.asarray(piece.resize((side, side), Image.Resampling.BOX, box))


def find_digit(image: Image.Image) -> tuple[Patch, Patch] | None:
    """All the ink on the page, and the digit alone. None if nothing is written on it."""
    grey = brightness(image)
    is_thumbnail = max(grey.shape) <= THUMBNAIL
    ink = np.maximum(np.quantile(grey, 0.85) - grey, 0) if is_thumbnail else without_ruling(darkness(grey))
    # First whatever stands out from the grain, to learn how dark the pen is; then only what is that dark.
    grain = min(3.5 * float(np.quantile(ink, 0.7)), 0.3)
    rough = _main_marks(ink, max(_FAINTEST_INK, grain))
    if rough is None:
        return None
    full = float(np.quantile(ink[rough], 0.95))
    marks = _main_marks(ink, max(0.4 * full, 0.7 * _FAINTEST_INK, 0.7 * grain))
    if marks is None or full < 1.3 * _FAINTEST_INK:
        return None
    page = np.clip(ink / full if is_thumbnail else (ink / full - 0.25) / 0.35, 0, 1).astype(np.float32)
    return Patch(page), Patch(page * dilate(marks, 1))


def _main_marks(ink: Array, threshold: float) -> Array | None:
    """The weightiest mark near the middle, with the other strokes of the same digit."""
    if not (ink > threshold).any():
        return None
    marks = _Marks(ink, ink > threshold)
    scores = marks.total(ink * centrality(ink.shape)) ** 0.5 * marks.sizes
    scores *= np.where(marks.at_edge, 0.25, 1) * marks.could_be_digit()
    return marks.with_neighbours(int(scores.argmax())) if scores.any() else None


class _Marks:
    """The separate marks on a page. Its arrays have one entry for each."""

    def __init__(self, ink: Array, mask: Array) -> None:
        self._mask, self._side = mask, max(ink.shape)
        # Widened, so that the gaps left by a skipping pen do not part a stroke.
        self._numbers = pieces(dilate(mask, round(self._side / 300))) * mask
        self._owners, self._places = self._numbers[mask] - 1, np.argwhere(mask)
        self.masses = self.total(ink)
        self.lows = np.full((len(self.masses), 2), self._side)
        self.highs = np.zeros_like(self.lows)
        np.minimum.at(self.lows, self._owners, self._places)
        np.maximum.at(self.highs, self._owners, self._places + 1)
        self.sizes = (self.highs - self.lows).max(axis=1)
        self.at_edge = ((self.lows == 0) | (self.highs == ink.shape)).any(axis=1) & (self._side > THUMBNAIL)

    def total(self, picture: Array) -> Array:
        return np.bincount(self._owners, picture[self._mask])

    def could_be_digit(self) -> Array:
        shape, spans, areas = self._mask.shape, self.highs - self.lows, self.total(self._mask)
        is_speck = self.sizes < max(4, _SMALLEST_DIGIT * self._side)
        is_blot = (areas > 0.55 * self.sizes**2) & (self.sizes < self._side / 4)
        is_inner = (np.abs((self._places + 0.5) / shape - 0.5) < 0.35).all(axis=1)
        is_outer = np.bincount(self._owners, is_inner) < 0.03 * areas
        is_line = (spans.min(axis=1) < self.sizes / 5) & (self.sizes > self._side / 5)
        # The table round a page keeps out of the middle. So does a huge 0, but it leaves the corners free.
        is_ring = (spans == shape).all(axis=1) & ~self._mask[[0, 0, -1, -1], [0, -1, 0, -1]].any()
        likely: Array = ~(is_speck | is_blot | (is_outer & (self.at_edge | is_line) & ~is_ring))
        return likely

    def with_neighbours(self, main: int) -> Array:
        """The pixels of one mark and of those that are near and large enough to be part of its digit."""
        share = self.masses / self.masses[main]
        is_close_up = self.at_edge[main] or self.sizes[main] > 0.55 * self._side
        may_join = (share > 0.02) & (~self.at_edge | (is_close_up & (share < 1)))
        kept = np.arange(len(share)) == main
        for _round in range(3):
            low, high = self.lows[kept].min(axis=0), self.highs[kept].max(axis=0)
            size = (high - low).max()
            gaps = np.maximum(self.lows - high, low - self.highs).max(axis=1)
            kept |= may_join & (gaps < np.minimum(0.3 * size, 0.6 * self.sizes)) & (self.sizes > 0.1 * size)
        pixels: Array = np.append(False, kept)[self._numbers]
        return pixels
