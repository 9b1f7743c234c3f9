"""Nearest neighbours among many vectors, without comparing each with all the others."""

import numpy as np

from core.arrays import Floats, Rows
from core.data.images.thumbnails import batches

_CELL_SIZE = 300
_CELLS_SEARCHED = 6


def nearest(queries: Floats, references: Floats, count: int) -> tuple[Rows, Floats]:
    """For each query, the rows of `count` references and their squared distances, nearest first.

    The references are sorted into cells round a few of them, and a query searches the cells nearest to it, so
    past 1,800 references a neighbour can be missed. Where there are too few, the distance is infinite.
    """
    centres = references[::_CELL_SIZE]
    home = _compare_all(references, centres, 1)[0][:, 0]
    searched = _compare_all(queries, centres, _CELLS_SEARCHED)[0]
    rows = np.zeros((len(queries), count), np.int64)
    distances = np.full((len(queries), count), np.inf, np.float32)
    for cell in np.unique(home):
        members = np.flatnonzero(home == cell)
        asking = np.flatnonzero(searched == cell) // searched.shape[1]
        found, apart = _compare_all(queries[asking], references[members], count)
        found = np.hstack([rows[asking], members[found]])
        apart = np.hstack([distances[asking], apart])
        best = apart.argsort(axis=1, kind="stable")[:, :count]
        rows[asking] = np.take_along_axis(found, best, axis=1)
        distances[asking] = np.take_along_axis(apart, best, axis=1)
    return rows, distances


def _compare_all(queries: Floats, references: Floats, count: int) -> tuple[Rows, Floats]:
    count = min(count, len(references))
    rows = np.empty((len(queries), count), np.int64)
    distances = np.empty((len(queries), count), np.float32)
    references = references.astype(np.float32)
    lengths = (references**2).sum(axis=1)
    for batch in batches(len(queries), len(references)):
        asking = queries[batch].astype(np.float32)
        apart = (-2 * asking) @ references.T
        apart += lengths
        each = np.arange(len(apart))
        for place in range(count):
            rows[batch, place] = best = apart.argmin(axis=1)
            distances[batch, place] = apart[each, best]
            apart[each, best] = np.inf
        distances[batch] += (asking**2).sum(axis=1, keepdims=True)
    return rows, distances.clip(0)
