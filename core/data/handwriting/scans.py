"""Finding the writing in a photo or a scan."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PIL import Image

from core.arrays import Array
from core.data.handwriting.blots import Blots
from core.data.handwriting.box_lines import without_box_lines
from core.data.handwriting.marks import Mark, joined
from core.data.handwriting.morphology import dilate, grow
from core.data.handwriting.paper import THUMBNAIL, brightness, darkness, without_ruling

# Shares of the paper's light: less is a stain or grain.
_FAINTEST_INK = 0.1
# A picture with a side of no more pixels has no room for a box round its digit.
_NO_BOX = 32
# Lines are widened or narrowed at this many times the final size.
_FINE = 5
# Lines between these multiples of the wanted width stay as they are.
_THINNEST, _THICKEST = 0.85, 1.5


@dataclass(frozen=True, eq=False)
class Patch:
    """Ink as pixels: how much of each is covered, from 0 to 1."""

    cover: Array
    # Where its first pixel is on the page.
    origin: tuple[int, int] = (0, 0)

    @classmethod
    def of(cls, mark: Mark) -> "Patch":
        left, top, right, bottom = map(int, mark.box)
        cover = np.zeros((bottom - top, right - left), np.float32)
        cover[mark.points[:, 1] - top, mark.points[:, 0] - left] = mark.cover
        return cls(cover, (left, top))

    @cached_property
    def pen(self) -> float:
        """The width of its lines: twice their area over the length of their outline."""
        down, across = np.gradient(np.pad(self.cover, 2))
        return float(2 * self.cover.sum() / np.hypot(down, across).sum())

    def bounds(self) -> tuple[Array, Array]:
        places = np.argwhere(self.cover > 0.25 * self.cover.max())[:, ::-1] + self.origin
        low, high = places.min(axis=0), places.max(axis=0) + 1
        inset = min(self.pen / 2, (high - low).max() / 12)
        return low + inset, high - inset

    def paint(self, corner: Array, zoom: float, side: int, pen: float | None = None) -> Array:
        """A square picture from 0 to 1 that starts at `corner`. `pen` is in pixels and replaces our own."""
        corner = corner - self.origin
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


@dataclass(frozen=True, eq=False)
class Scan:
    # All the ink.
    page: Patch
    # The writing, and the marks elsewhere that are large enough to be missed.
    marks: list[Mark]
    strays: list[Mark]
    # Whether lines or faint marks that are large enough to be missed were taken for print or shadows.
    has_background: bool


def find_writing(image: Image.Image) -> Scan | None:
    """None if nothing is written on the page."""
    grey = brightness(image)
    is_thumbnail = max(grey.shape) <= THUMBNAIL
    everything = np.maximum(np.quantile(grey, 0.85) - grey, 0) if is_thumbnail else darkness(grey)
    ink = everything if is_thumbnail else without_ruling(everything)
    # First whatever stands out from the grain, to learn how dark the pen is; then only what is that dark.
    grain = min(3.5 * float(np.quantile(ink, 0.7)), 0.3)
    rough = max(_FAINTEST_INK, grain)
    if min(grey.shape) > _NO_BOX:
        # A dark line shows best against a pattern, and a pale one only on clean paper.
        for share in (0.35, 0.13):
            ink = without_box_lines(ink, max(0.6 * rough, share * float(ink.max())))
    blots = Blots(ink, ink > rough)
    if blots.main is None:
        return None
    full = float(np.quantile(ink[blots.pixels(blots.writing())], 0.95))
    if full < 1.3 * _FAINTEST_INK:
        return None
    if is_thumbnail:
        page, mask = np.clip(ink / full, 0, 1), ink > max(0.4 * full, 0.7 * rough)
    else:
        page = _cover(ink, full)
        mask = page > 0.4
    blots = Blots(ink, mask)
    if blots.main is None:
        return None
    writing = blots.writing()
    marks, strays = (blots.marks(page, chosen) for chosen in (writing, blots.strays(writing)))
    height = max(mark.height for mark in marks)
    has_background = _has_more_than([*marks, *strays], everything > rough, height)
    return Scan(Patch(page.astype(np.float32)), marks, strays, has_background)


def _has_more_than(marks: list[Mark], is_dark: Array, height: float) -> bool:
    """Whether anything else stands out from the paper, and is half as long as a digit is high."""
    is_marked = np.zeros_like(is_dark)
    x, y = joined(marks).points.T
    is_marked[y, x] = True
    rest = is_dark & ~dilate(is_marked, 2)
    return bool(rest.any()) and Blots(rest.astype(np.float32), rest).has_any_as_long_as(height / 2)


def _cover(ink: Array, full: float) -> Array:
    """How much of each pixel is inked. A faint stroke is measured against itself, if the paper is clean."""
    reach, is_dark = max(2, max(ink.shape) // 160), ink > 0.45 * full
    is_paper = ~dilate(is_dark, reach)
    pattern = float(np.quantile(ink[is_paper], 0.9)) if is_paper.any() else 0
    faintest = min(max(0.4 * full, 4.5 * pattern, 1.8 * _FAINTEST_INK), 1.1 * full)
    # Faint marks well above and below the writing are print or shadows, so those among it may be too.
    dark = Blots(ink, is_dark)
    written = is_dark if dark.main is None else dark.pixels(dark.writing())
    rows = written.max(axis=1, keepdims=True)
    is_far = ~dilate(rows, int(rows.sum()) // 2)
    if (is_paper & is_far & (ink > 0.42 * faintest)).sum() > 0.3 * written.sum():
        faintest = max(faintest, full)
    nearby = np.clip(dilate(ink, reach), faintest, max(faintest, full))
    cover: Array = np.clip((ink / nearby - 0.28) / 0.35, 0, 1)
    return cover
