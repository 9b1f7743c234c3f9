"""Where a mark might be cut, if it is several digits that touch."""

import numpy as np

from core.arrays import Array
from core.data.handwriting.marks import Mark

# A digit is this many cells high while cuts are looked for.
_ROWS = 24
# In cells: between two cuts, and from a cut to the end of the mark.
_SPACING, _MARGIN = 3.5, 3
# What a cell costs a cut, where ink costs 1: one with ink above and below it, and a step to the side.
_INSIDE, _SIDESTEP = 0.5, 0.12


def parts_of(mark: Mark, height: float, slant: float) -> list[Mark]:
    """The mark from left to right, cut at every narrow place. Most of these cuts will not be used."""
    x, y = mark.points.T
    # Cells smaller than pixels would leave holes in the ink.
    cell = height / _ROWS if mark.cover is None else max(height / _ROWS, 1)
    upright = x - slant * y
    columns, rows = (((along - along.min()) / cell).astype(int) for along in (upright, y))
    ink = np.zeros((rows.max() + 1, columns.max() + 1))
    ink[rows, columns] = 1
    is_inside = (ink.cumsum(axis=0) > 0) & (ink[::-1].cumsum(axis=0)[::-1] > 0)
    seams = _seams(np.maximum(ink, _INSIDE * is_inside), height / cell / _ROWS)
    sides = (columns > seams[:, rows]).sum(axis=0)
    return [mark.only(sides == side) for side in np.unique(sides)]


def _seams(cost: Array, scale: float) -> Array:
    """The cheapest paths from top to bottom, well apart: a column for each row."""
    middle, width = len(cost) // 2, cost.shape[1]
    above, upwards = _cheapest(cost[: middle + 1])
    below, downwards = _cheapest(cost[middle:][::-1])
    paths = np.vstack([upwards, downwards[-2::-1]]).T
    totals = above + below - cost[middle]
    # A path that slips round the end of the mark cuts nothing off.
    left = cost.cumsum(axis=1)[np.arange(len(cost)), paths].sum(axis=1)
    is_open = np.minimum(left, cost.sum() - left) > 8 * scale
    margin = round(_MARGIN * scale)
    is_open[:margin] = is_open[width - margin :] = False
    chosen = []
    for column in np.argsort(totals, kind="stable"):
        if is_open[column]:
            chosen.append(column)
            is_open &= np.abs(paths - paths[column]).mean(axis=1) >= _SPACING * scale
    seams: Array = paths[chosen]
    return seams


def _cheapest(cost: Array) -> tuple[Array, Array]:
    """For each column of the last row, the cost of the cheapest path from the first row, and that path."""
    columns = np.arange(cost.shape[1])
    neighbours = np.clip(columns + np.array([[0], [-1], [1]]), 0, len(columns) - 1)
    totals, came_from = cost[0], []
    for row in cost[1:]:
        options = totals[neighbours] + np.array([[0], [_SIDESTEP], [_SIDESTEP]])
        came_from.append(neighbours[options.argmin(axis=0), columns])
        totals = options.min(axis=0) + row
    path = [columns]
    for earlier in reversed(came_from):
        path.append(earlier[path[-1]])
    return totals, np.array(path[::-1])
