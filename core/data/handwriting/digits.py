"""Preparing a drawing or a photo as MNIST was prepared: crop, fit to 20×20, centre by mass in 28×28."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Protocol

import numpy as np

from core.arrays import Array
from core.data.handwriting.marks import Mark, joined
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


@dataclass(frozen=True, eq=False)
class Writing:
    """What is written on the pad or on a page, before anyone knows how many digits it is."""

    marks: list[Mark]
    # Marks that lie too far from the rest to be read with it.
    strays: list[Mark]
    # All the ink, and the ink that counts if it is one drawing.
    raw: Ink
    whole: Ink
    # The top left corner and the side of the square canvas, in the units of the marks.
    corner: Array
    canvas: float
    # The width of the pen that drew the strokes.
    pen: float = 0
    # The picture itself, if it came in MNIST's form. Preparing it again would only blur it.
    ready: Array | None = None
    # Whether lines or faint marks on the page were taken for print or shadows.
    has_background: bool = False

    def prepared(self, steps: Steps = ALL_STEPS, part: Mark | None = None) -> Prepared:
        """All of it as one drawing, or only a `part`."""
        ink = self.whole if part is None else self._ink(part)
        prepared = _prepare(self.raw, ink, self.corner, self.canvas, steps)
        if steps == ALL_STEPS and self.ready is not None:
            return Prepared(self.ready, (*prepared.stages[:3], self.ready[..., 0]))
        return prepared

    def picture(self, part: Mark | None = None) -> Array:
        """The picture alone, after every step."""
        if self.ready is not None:
            return self.ready
        return fitted(self.whole if part is None else self._ink(part))

    def _ink(self, mark: Mark) -> Ink:
        if mark.cover is None:
            return Trail(mark.points, self.pen)
        from core.data.handwriting.scans import Patch

        return Patch.of(mark)


def on_pad(
    strokes: Strokes, canvas: float | None = None, pen: float | None = None, keeps_dots: bool = False
) -> Writing | None:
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
    # In a number, each digit is about as large as its largest stroke.
    steady = steadied(marks, min(size_of(everything), 1.2 * max(map(size_of, marks))))
    raw = Trail(np.concatenate(steady), pen)
    return Writing([Mark(stroke) for stroke in steady], [], raw, Trail(digit, pen), corner, canvas, pen)


def on_page(image: "Image") -> Writing | None:
    """None for a blank page."""
    from core.data.handwriting.scans import Patch, find_writing

    scan = find_writing(image)
    if scan is None:
        return None
    cover, whole = scan.page.cover, Patch.of(joined(scan.marks))
    size = np.array(cover.shape[::-1])
    ready = _bytes(cover)[..., None] if _is_prepared(cover) else None
    corner = (size - size.max()) / 2
    writing = Writing(scan.marks, scan.strays, scan.page, whole, corner, float(size.max()))
    return replace(writing, ready=ready, has_background=scan.has_background)


def from_strokes(
    strokes: Strokes,
    steps: Steps = ALL_STEPS,
    canvas: float | None = None,
    pen: float | None = None,
    keeps_dots: bool = False,
) -> Prepared | None:
    """All the strokes as one drawing. None for an empty pad or mere dots."""
    writing = on_pad(strokes, canvas, pen, keeps_dots)
    return writing.prepared(steps) if writing else None


def from_picture(image: "Image", steps: Steps = ALL_STEPS) -> Prepared | None:
    """All the writing as one drawing. None for a blank page."""
    writing = on_page(image)
    return writing.prepared(steps) if writing else None


def picture_of(strokes: Strokes, pen: float = MNIST_PEN, keeps_dots: bool = False) -> Array:
    """The picture alone, after every step, with lines `pen` pixels wide. Blank for a dot."""
    digit = _digit(_arrays(strokes), None, keeps_dots)
    return np.zeros((SIDE, SIDE, 1), np.uint8) if digit is None else fitted(Trail(digit, 0), pen)


def fitted(ink: Ink, pen: float = MNIST_PEN) -> Array:
    """Cropped, scaled and centred, with lines `pen` pixels wide."""
    low, high = ink.bounds()
    zoom = (BOX - pen) / float((high - low).max())
    return _bytes(_centred(ink, (low + high) / 2 - SIDE / 2 / zoom, zoom, pen))[..., None]


def pictures_of(drawings: Iterable[Drawn]) -> Array:
    pictures = [picture_of(drawing.strokes) for drawing in drawings]
    return np.array(pictures, np.uint8).reshape(-1, SIDE, SIDE, 1)


def _arrays(strokes: Strokes) -> list[Array]:
    return [np.asarray(stroke, float) for stroke in strokes if len(stroke)]


def _digit(marks: list[Array], canvas: float | None, keeps_dots: bool) -> Array | None:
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
    if picture.shape != (SIDE, SIDE):
        return False
    size = size_of(np.argwhere(picture > 0.1)) + 1
    return BOX - 2 <= size <= BOX and max(abs(_off_centre(picture))) < 1


def _bytes(picture: Array) -> Array:
    return np.asarray(picture * 255 + 0.5, np.uint8)
