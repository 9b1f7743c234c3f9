"""Turning raw samples into the numbers that a network gets."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from core.arrays import Array, Floats
from core.data.hand_made import InputName, derive
from core.settings import Frozen


class Preparation(Frozen, frozen=True, kw_only=True):
    """Fitted on the training part, with one value for each column of a table or channel of a picture."""

    offset: tuple[float, ...]
    factor: tuple[float, ...]
    # The medians that fill gaps. Empty for pictures, which have none.
    fill: tuple[float, ...] = ()
    # The inputs that are made from a point once its gaps are filled. They are what is scaled.
    derived: tuple[InputName, ...] = ()
    # A regression network learns (target − target_offset) / target_spread.
    target_offset: float = 0.0
    target_spread: float = 1.0

    def apply(self, inputs: Array) -> Floats:
        prepared = inputs.astype(np.float32)
        if self.fill:
            np.copyto(prepared, np.array(self.fill, np.float32), where=np.isnan(prepared))
        prepared = derive(prepared, self.derived)
        prepared -= np.array(self.offset, np.float32)
        prepared *= np.array(self.factor, np.float32)
        return prepared


def fit(inputs: Array, rows: Array, scaling: str, fills_missing: bool) -> Preparation:
    """Measure on `rows`, which must be the training part."""
    rows, width = np.sort(rows), inputs.shape[-1]
    fill = tuple(_medians(inputs, rows)) if fills_missing else ()
    if scaling == "none":
        return Preparation(offset=(0.0,) * width, factor=(1.0,) * width, fill=fill)
    offset, spread = (_range if scaling == "min-max" else _moments)(_pieces(inputs, rows, fill), width)
    # A column that never varied taught nothing, so it always enters as 0.
    factor = np.divide(1, spread, out=np.zeros(width), where=spread > 1e-7 * np.abs(offset) + 1e-30)
    return Preparation(offset=tuple(offset.tolist()), factor=tuple(factor.tolist()), fill=fill)


def _pieces(inputs: Array, rows: Array, fill: tuple[float, ...]) -> Iterator[Array]:
    """Flat samples with their gaps filled, a few at a time, so that they are never all copied at once."""
    step = max(1, 2**20 // inputs[0].size)
    for first in range(0, len(rows), step):
        piece = inputs[rows[first : first + step]].reshape(-1, inputs[0].size)
        if fill:
            np.copyto(piece, np.array(fill, piece.dtype), where=np.isnan(piece))
        yield piece


def _range(pieces: Iterator[Array], width: int) -> tuple[Array, Array]:
    lows, highs = np.inf, -np.inf
    for piece in pieces:
        lows, highs = np.minimum(lows, piece.min(axis=0)), np.maximum(highs, piece.max(axis=0))
    low = np.reshape(lows, (-1, width)).min(axis=0).astype(float)
    return low, np.reshape(highs, (-1, width)).max(axis=0) - low


def _moments(pieces: Iterator[Array], width: int) -> tuple[Array, Array]:
    """The mean and the standard deviation."""
    first = next(pieces)
    # Measured from one sample, so that a small spread about a large mean is not lost in rounding.
    origin = first[0, :width].astype(float)
    count, sums = 0, np.zeros((2, first.shape[1]))
    origins = np.tile(origin, first.shape[1] // width).astype(np.float32 if first.itemsize == 1 else float)
    for piece in chain([first], pieces):
        away = piece - origins
        sums += away.sum(axis=0), np.einsum("ij,ij->j", away, away)
        count += len(piece)
    mean, square = (sums / count).reshape(2, -1, width).mean(axis=1)
    return origin + mean, np.sqrt(np.maximum(square - mean**2, 0))


def _medians(inputs: Array, rows: Array) -> Iterator[float]:
    # Neighbouring columns share a line of the processor's cache, so they are fetched together.
    for first in range(0, inputs.shape[1], 16):
        pieces = [inputs[rows[i : i + 4096], first : first + 16].T.copy() for i in range(0, len(rows), 4096)]
        for column in zip(*pieces, strict=True):
            values = np.sort(np.concatenate(column))
            known = len(values) - np.count_nonzero(np.isnan(values))  # Gaps sort last.
            yield (float(values[(known - 1) // 2]) + float(values[known // 2])) / 2 if known else 0.0
