"""Finding the digit in a photo or a scan."""

import math
from dataclasses import dataclass

import numpy as np
from PIL import Image

from core.data.morphology import dilate, grow, pieces
from core.data.paper import brightness, centrality, darkness, without_ruling
from core.data.preparation import Array

# Shares of the paper's light: less is a stain or grain.
_FAINTEST_INK = 0.1
_SMALLEST_DIGIT = 0.03
# Up to this side a picture is already a cut-out digit, whose grey edges are worth keeping.
_THUMBNAIL = 64
# Lines are widened or narrowed at this many times the final size.
_FINE = 8
# Lines between these multiples of the wanted width stay as they are.
_THINNEST, _THICKEST = 0.85, 1.5


@dataclass(frozen=True, eq=False)
class Patch:
    """Ink as pixels: how much of each is covered, from 0 to 1."""

    cover: Array
    # A picture that has MNIST's size and margins, and is moved by whole pixels only so that it stays sharp.
    is_mnist: bool = False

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
        if self.is_mnist and pen:
            corner, zoom, pen = np.rint(corner + side / 2 * (1 / zoom - 1)), 1, None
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
        return np.clip(np.asarray(piece.resize((side, side), Image.Resampling.BOX, box)), 0, 1)


def find_digit(image: Image.Image) -> tuple[Patch, Patch] | None:
    """All the ink on the page, and the digit alone. None if nothing is written on it."""
    grey = brightness(image)
    is_thumbnail = max(grey.shape) <= _THUMBNAIL
    ink = np.maximum(np.quantile(grey, 0.7) - grey, 0) if is_thumbnail else without_ruling(darkness(grey))
    # First whatever stands out from the grain, to learn how dark the pen is; then only what is that dark.
    grain = 5 * float(np.quantile(ink, 0.5))
    rough = _main_marks(ink, max(_FAINTEST_INK, grain))
    if rough is None:
        return None
    full = float(np.quantile(ink[rough], 0.95))
    marks = _main_marks(ink, max(0.4 * full, 0.7 * _FAINTEST_INK, 0.7 * grain))
    if marks is None or full < 1.3 * _FAINTEST_INK:
        return None
    page = np.clip(ink / full if is_thumbnail else (ink / full - 0.25) / 0.35, 0, 1).astype(np.float32)
    digit = page * dilate(marks, 1)
    height = np.ptp(np.argwhere(digit > 0), axis=0).max() + 1
    return Patch(page), Patch(digit, is_mnist=grey.shape == (28, 28) and 19 <= height <= 20)


def _main_marks(ink: Array, threshold: float) -> Array | None:
    """The weightiest mark near the middle, with the other strokes of the same digit."""
    mask, side = ink > threshold, max(ink.shape)
    if not mask.any():
        return None
    # Widened, so that the gaps left by a skipping pen do not part a stroke.
    numbers = pieces(dilate(mask, round(side / 300))) * mask
    places, owners = np.argwhere(mask), numbers[mask] - 1
    lows, highs = np.full((owners.max() + 1, 2), side), np.zeros((owners.max() + 1, 2), int)
    np.minimum.at(lows, owners, places)
    np.maximum.at(highs, owners, places + 1)
    sizes, masses = (highs - lows).max(axis=1), np.bincount(owners, ink[mask])
    at_edge = ((lows == 0) | (highs == ink.shape)).any(axis=1)
    is_inner = (np.abs((places + 0.5) / ink.shape - 0.5) < 0.35).all(axis=1)
    # The table round a page reaches the edge of the picture and keeps out of its middle.
    is_table = at_edge & (np.bincount(owners, is_inner) < 0.03 * np.bincount(owners))
    is_blot = (np.bincount(owners) > 0.55 * sizes**2) & (sizes < side / 4)
    scores = np.bincount(owners, (ink * centrality(ink.shape))[mask]) ** 0.5 * sizes
    scores *= np.where(at_edge, 0.1, 1) * ~is_table * ~is_blot * (sizes >= max(4, _SMALLEST_DIGIT * side))
    main = scores.argmax()
    if not scores[main]:
        return None
    kept = np.arange(len(scores)) == main
    may_join = (at_edge[main] | ~at_edge) & (masses > 0.02 * masses[main])
    for _round in range(3):
        low, high = lows[kept].min(axis=0), highs[kept].max(axis=0)
        size = (high - low).max()
        gaps = np.maximum(lows - high, low - highs).max(axis=1)
        kept |= may_join & (gaps < np.minimum(0.3 * size, 0.6 * sizes)) & (sizes > 0.1 * size)
    marks: Array = np.append(False, kept)[numbers]
    return marks
