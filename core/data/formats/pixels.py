"""Knowing pictures among numbers: in arrays, or in a table with a column for each pixel."""

import math
import re
from collections.abc import Iterator, Sequence

import numpy as np

from core.arrays import Array, Rows
from core.data.formats.pixel_set import PixelSet
from core.data.identity import content_fingerprints
from core.data.images.image_set import LARGEST_SIZE, SMALLEST_SIZE
from core.data.tables.guesses import Draft
from core.data.tables.spelling import name_key
from core.data.tables.table import MOST_CATEGORIES, Column, Use, known_values, used_as, without_rare_classes
from core.data.tables.table_notes import rare_class_notes
from core.data.tables.target import is_whole
from core.i18n import _

_MNIST = (28, 28, 1)
_SAMPLES_TRIED, _ROWS_AT_ONCE = 200, 2048
# A table of pixels can have a label, an id and the like before or after them.
_MOST_OTHER_COLUMNS = 3


def as_pictures(values: Array, shape: tuple[int, ...] | None = None) -> Array | None:
    """As bytes, pictures × height × width × channels, or None if the numbers are not pictures.

    Given the `shape` that they should have, flat rows need not look like pictures too.
    """
    if values.dtype.kind not in "biuf":
        return None
    laid_out = _from_rows(values, shape) if values.ndim == 2 else _from_grids(values)
    if laid_out is None or (shape and laid_out.shape[1:] != shape):
        return None
    low, high = float(values.min()), float(values.max())
    # Pixels go from 0 to 255, from 0 to 16 as in the 8×8 digits, from 0 to 1, or from −1 to 1.
    if not (0 <= low <= high <= 255 or -1 <= low <= high <= 1):
        return None
    black, white = -1 if low < 0 else 0, next(top for top in (1, 16, 255) if high <= top)
    pictures = np.empty(laid_out.shape, np.uint8)
    for first in range(0, len(pictures), _ROWS_AT_ONCE):
        piece = laid_out[first : first + _ROWS_AT_ONCE].astype(np.float32)
        if white > 1 and not is_whole(piece):
            return None
        pictures[first : first + _ROWS_AT_ONCE] = np.round((piece - black) * (255 / (white - black)))
    return pictures


def _from_grids(values: Array) -> Array | None:
    if values.ndim == 3:
        values = values[..., None]
    if values.ndim == 4 and values.shape[1] in (1, 3):
        values = values.transpose(0, 2, 3, 1)
    if values.ndim != 4 or values.shape[3] not in (1, 3):
        return None
    short, long = sorted(values.shape[1:3])
    return values if short >= SMALLEST_SIZE and long <= min(LARGEST_SIZE, 2 * short) else None


def _square_shape(count: int) -> tuple[int, int, int] | None:
    shapes = ((math.isqrt(count // channels),) * 2 + (channels,) for channels in (1, 3))
    return next((s for s in shapes if math.prod(s) == count and SMALLEST_SIZE <= s[0] <= LARGEST_SIZE), None)


def _from_rows(values: Array, expected: tuple[int, ...] | None) -> Array | None:
    """A pixel is like the one under it, a whole line further on, and less like one half a line on."""
    shape = expected or _square_shape(values.shape[1])
    if shape is None or math.prod(shape) != values.shape[1]:
        return None
    height, width, channels = shape
    sample = values[:: 1 + len(values) // _SAMPLES_TRIED].astype(float)

    def change(step: int) -> float:
        return float(np.abs(sample[:, step:] - sample[:, :-step]).mean())

    # Colours come pixel by pixel, or as a whole red picture, a green one and a blue one.
    is_planar = change(width) < change(width * channels)
    depth = 1 if is_planar else channels
    if not (expected or shape == _MNIST or change(width * depth) < 0.85 * change(width // 2 * depth)):
        return None
    if is_planar:
        return values.reshape(-1, channels, height, width).transpose(0, 2, 3, 1)
    return values.reshape(-1, *shape)


def _is_pixel(column: Column, is_named: bool) -> bool:
    """In a table with names, those of pixels have a number."""
    is_numbered = not is_named or bool(re.search(r"\d", column.name))
    return is_numbered and not column.categories and column.values[0] <= 255


def _cuts(draft: Draft, counts: Sequence[int]) -> Iterator[tuple[Sequence[Column], list[Column]]]:
    """The ways to take one of `counts` columns for the pixels, each with the columns that are left."""
    columns = draft.table.columns
    for count in counts:
        for start in range(len(columns) - count + 1):
            end = start + count
            if all(map(_is_pixel, columns[start:end], draft.named[start:end])):
                yield columns[start:end], [*columns[:start], *columns[end:]]


def _class_count(column: Column) -> float:
    """How many classes it has, or infinity if it is no label. A corner pixel is nearly always the same."""
    known = known_values(column.values)
    counts = np.unique(known, return_counts=True)[1]
    could_be = 2 <= len(counts) < min(MOST_CATEGORIES, len(known) / 2 + 1) and is_whole(known)
    is_part = name_key(column.name) in ("usage", "split", "set")
    is_corner = could_be and not column.categories and counts.max() > 0.98 * len(known)
    return len(counts) if could_be and not is_part and not is_corner else math.inf


def _stacked(columns: Sequence[Column]) -> Array:
    return np.array([column.values for column in columns], np.float32).T


def pictures_in(
    draft: Draft, target: str | None = None, shape: tuple[int, ...] | None = None
) -> tuple[Array, Column | None] | None:
    """The table's pictures and its column of labels, if it is a table of pixels."""
    width = len(draft.table.columns)
    counts = range(width, width - _MOST_OTHER_COLUMNS - 1, -1)
    fitting = [n for n in counts if (n == math.prod(shape) if shape else n > 0 and _square_shape(n))]

    labels = {
        column.name
        for place, column in enumerate(draft.table.columns, 1)
        if target is None or name_key(target) in (name_key(column.name), str(place))
    }

    def label_among(others: list[Column]) -> tuple[float, Column | None]:
        counts = {column: _class_count(column) for column in others if column.name in labels}
        fewest = min(counts.values(), default=math.inf)
        return fewest, next((column for column in counts if counts[column] == fewest < math.inf), None)

    cuts = [(pixels, *label_among(others)) for pixels, others in _cuts(draft, fitting)]
    if not cuts:
        return None
    pixels, _count, label = min(cuts, key=lambda cut: cut[1])
    pictures = as_pictures(_stacked(pixels), shape)
    return None if pictures is None else (pictures, label)


def label_column(name: str, labels: Array) -> Column | None:
    """None if they are not classes."""
    if labels.dtype.kind == "U":
        names, places = np.unique(labels, return_inverse=True)
        column = Column(
            name=name,
            type="category",
            role="target",
            values=places.astype(float),
            categories=tuple(names.tolist()),
        )
    else:
        values = np.where(np.isfinite(labels), labels, np.nan).astype(float)
        column = Column(name=name, type="number", role="target", values=values)
    return column if _class_count(column) < math.inf else None


def pixel_set(
    name: str, pictures: Array, label: Column, split: Rows | None, notes: Sequence[str], unlabelled: str
) -> PixelSet:
    target, rare = without_rare_classes(used_as(label, Use(name=label.name, type="category")))
    is_kept = ~np.isnan(target.values)
    pictures = pictures if is_kept.all() else pictures[is_kept]
    _hashes, firsts, places = np.unique(content_fingerprints(pictures)[:, 0], True, True)
    note = _("The numbers were read as pictures of {width}×{height} pixels, with “{column}” as their class.")
    note = note.format(width=pictures.shape[2], height=pictures.shape[1], column=label.name)
    return PixelSet(
        name=name,
        classes=target.categories,
        pixels=pictures,
        labels=target.values[is_kept].astype(np.int64),
        original=firsts[places],
        split=np.zeros(len(pictures), np.int64) if split is None else split[is_kept],
        notes=(note, *notes, *rare_class_notes(rare)),
        target=label.name,
        unlabelled=unlabelled,
    )
