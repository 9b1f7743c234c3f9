"""Preparing a drawing or a photo as MNIST was prepared: crop, fit to 20×20, centre by mass in 28×28."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

import numpy as np

from core.arrays import Array
from core.data.handwriting.pen import Strokes, Trail, size_of, steadied, without_strays

if TYPE_CHECKING:
    from PIL.Image import Image

SIDE = 28
BOX = 20
# Enough pixels to find a thin pen line in a photo of a whole page.
PAGE_DETAIL = 1024
# A common width of line in MNIST, in pixels, and fine enough to leave small loops open.
MNIST_PEN = 2.1
# MNIST's centre of mass is at pixel 14, counting from 0.
_CENTRE = 14
_PREVIEW = 56
# Shares of the canvas.
_DOT = 0.025
_USUAL_PEN = 0.05


@dataclass(frozen=True)
class Steps:
    crop: bool = True
    scale: bool = True
    centre: bool = True


ALL_STEPS = Steps()


@dataclass(frozen=True, eq=False)
class Prepared:
    # What the network gets: 28×28×1 bytes, light on dark.
    picture: Array
    # Square pictures of the ink: raw, cropped, scaled and centred.
    stages: tuple[Array, Array, Array, Array]


class Drawn(Protocol):
    @property
    def strokes(self) -> Strokes: ...


class Ink(Protocol):
    def bounds(self) -> tuple[Array, Array]:
        """The lowest and the highest (x, y) along the middle of its lines."""

    def paint(self, corner: Array, zoom: float, side: int, pen: float | None = None) -> Array:
        """A square picture from 0 to 1 that starts at `corner`, with lines `pen` pixels wide if given."""


def from_strokes(
    strokes: Strokes,
    steps: Steps = ALL_STEPS,
    canvas: float | None = None,
    pen: float | None = None,
    keeps_dots: bool = False,
) -> Prepared | None:
    """None for an empty pad or mere dots. `canvas` and `pen` are widths in the units of the strokes."""
    marks = _arrays(strokes)
    digit = _digit(marks, canvas, keeps_dots)
    if digit is None:
        return None
    everything = np.concatenate(marks)
    if canvas:
        corner = np.zeros(2)
    else:
        canvas = size_of(everything) * SIDE / BOX
        corner = (everything.min(axis=0) + everything.max(axis=0) - canvas) / 2
    pen = pen or _USUAL_PEN * canvas
    raw = Trail(np.concatenate(steadied(marks, min(canvas, size_of(everything)))), pen)
    return _prepare(raw, Trail(digit, pen), corner, canvas, steps)


def from_picture(image: "Image", steps: Steps = ALL_STEPS) -> Prepared | None:
    """None for a blank page."""
    from core.data.handwriting.scans import find_digit

    found = find_digit(image)
    if found is None:
        return None
    page, digit = found
    size = np.array(page.cover.shape[::-1])
    prepared = _prepare(page, digit, (size - size.max()) / 2, size.max(), steps)
    if steps == ALL_STEPS and _is_prepared(page.cover):
        # Doing it again would only blur it.
        return Prepared(_bytes(page.cover)[..., None], (*prepared.stages[:3], _bytes(page.cover)))
    return prepared


def picture_of(strokes: Strokes, pen: float = MNIST_PEN, keeps_dots: bool = False) -> Array:
    """The picture alone, after every step, with lines `pen` pixels wide. Blank for a dot."""
    digit = _digit(_arrays(strokes), None, keeps_dots)
    if digit is None:
        return np.zeros((SIDE, SIDE, 1), np.uint8)
    ink, zoom = Trail(digit, 0), (BOX - pen) / size_of(digit)
    corner = np.mean(ink.bounds(), axis=0) - SIDE / 2 / zoom
    return _bytes(_centred(ink, corner, zoom, pen))[..., None]


def pictures_of(drawings: Iterable[Drawn]) -> Array:
    pictures = [picture_of(drawing.strokes) for drawing in drawings]
    return np.array(pictures, np.uint8).reshape(-1, SIDE, SIDE, 1)


def _arrays(strokes: Strokes) -> list[Array]:
    return [np.asarray(stroke, float) for stroke in strokes if len(stroke)]


def _digit(marks: list[Array], canvas: float | None, keeps_dots: bool = False) -> Array | None:
    """The steadied points of the marks that belong to the digit, or None if there are only dots."""
    if not marks:
        return None
    strokes = marks if keeps_dots else without_strays(marks)
    points = np.concatenate(strokes)
    size = size_of(points) if keeps_dots else max(map(size_of, strokes))
    # With no canvas any size may be a digit, except a slip of two whole pixels well inside some screen.
    is_tap = size <= 2 and points.min() > 10 and not (points % 1).any()
    if size < _DOT * canvas if canvas else is_tap or size <= 1e-12 * max(np.abs(points).max(), 1e-12):
        return None
    return np.concatenate(steadied(strokes, size_of(points)))


def _prepare(raw: Ink, digit: Ink, corner: Array, canvas: float, steps: Steps) -> Prepared:
    """A step that is off leaves things as they were on the canvas: their frame, their size or their place."""
    ink = digit if steps.crop else raw
    low, high = digit.bounds() if steps.crop else (corner, corner + canvas)
    middle, size = (low + high) / 2, float((high - low).max())
    pen = MNIST_PEN if steps.crop and steps.scale else None
    zoom = (BOX - (pen or 0)) / size if steps.scale else SIDE / canvas

    def framed(scale: float, side: int, line: float | None = None) -> Array:
        return ink.paint(middle - side / 2 / scale, scale, side, line)

    if steps.centre:
        final = _centred(ink, middle - SIDE / 2 / zoom, zoom, pen)
    else:
        room = np.minimum(((high - low) * zoom + (pen or 0)) / 2, SIDE / 2)
        place = np.clip((middle - corner) * SIDE / canvas, room, SIDE - room)
        final = ink.paint(middle - place / zoom, zoom, SIDE, pen)
    whole = raw.paint(corner, _PREVIEW / canvas, _PREVIEW)
    cropped = framed((_PREVIEW * 0.85) / size, _PREVIEW) if steps.crop else whole
    scaled = framed(zoom, BOX if steps.scale else SIDE, pen)
    return Prepared(_bytes(final)[..., None], (_bytes(whole), _bytes(cropped), _bytes(scaled), _bytes(final)))


def _centred(ink: Ink, corner: Array, zoom: float, pen: float | None) -> Array:
    picture = ink.paint(corner, zoom, SIDE, pen)
    if not picture.any():
        return picture
    return ink.paint(corner + _off_centre(picture) / zoom, zoom, SIDE, pen)


def _off_centre(picture: Array) -> Array:
    mass: Array = np.array([picture.sum(axis=0), picture.sum(axis=1)]) @ np.arange(SIDE) / picture.sum()
    return mass - _CENTRE


def _is_prepared(picture: Array) -> bool:
    size = size_of(np.argwhere(picture > 0.1)) + 1
    return picture.shape == (SIDE, SIDE) and BOX - 2 <= size <= BOX and max(abs(_off_centre(picture))) < 1


def _bytes(picture: Array) -> Array:
    return np.asarray(picture * 255 + 0.5, np.uint8)
