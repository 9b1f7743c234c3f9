"""Finding the rows of a table that are copies of each other, exactly or but for rounding and jitter."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from core.arrays import Array, Rows
from core.data.chains import connected
from core.data.tables.hashing import cell_hashes, mixed
from core.data.tables.table import FEWEST_IN_CLASS, Column, Layout, spread_rows

# An input with at most this many values is coarse, like an answer in a survey.
_COARSE = 12
# How far a near copy may differ in any input, as a share of that input's spread.
_TOLERANCES = (0.25, 0.1, 0.03, 0.01, 0.003, 0.001, 1e-4, 1e-5)
_GRIDS, _GRID_INPUTS = 6, 10


def copy_groups(used: Layout) -> Rows:
    """A number for each row, which it shares with the rows that have the same or nearly the same inputs."""
    rows = len(used.columns[0].values)
    if not used.inputs:
        return np.arange(rows)
    hashes = _row_hashes((cell_hashes(column, np.float64) for column in used.inputs), rows)
    _distinct, groups, sizes = np.unique(hashes, return_inverse=True, return_counts=True)
    if len(sizes) < rows and _are_separate_cases(used, sizes):
        groups = np.arange(rows)
    originals = np.empty(groups.max() + 1, np.int64)
    originals[groups] = np.arange(rows)
    return np.asarray(_near_groups(used.inputs, originals)[groups])


def _row_hashes(columns: Iterable[Array], rows: int) -> Array:
    hashes = np.zeros(rows, np.uint64)
    for cells in columns:
        hashes *= 0x9E3779B97F4A7C15
        hashes += cells
        hashes ^= hashes >> 29
    return hashes


def _count(hashes: Array) -> int:
    ordered = np.sort(hashes)
    return 1 + int((ordered[1:] != ordered[:-1]).sum())


def _is_coarse(column: Column) -> bool:
    return len(np.unique(column.values[spread_rows(len(column.values))])) <= _COARSE


def _are_separate_cases(used: Layout, sizes: Array) -> bool:
    """Whether equal rows only come from there being few combinations. `sizes` counts each different row."""
    rows, distinct = int(sizes.sum()), len(sizes)
    is_coarse = all(map(_is_coarse, used.inputs))
    classes = len(used.target.categories) if used.target else 0
    if is_coarse and distinct < FEWEST_IN_CLASS * max(2, classes):
        return True
    by_chance = _distinct_by_chance(used.inputs, rows)
    is_sparse = distinct < 0.8 * by_chance
    # Chance never makes every count a multiple of three. A whole truth table, repeated, is no copy though.
    is_truth_table = is_coarse and not is_sparse and sizes.min() == sizes.max()
    if distinct >= 20 and np.gcd.reduce(sizes) > 1 and not is_truth_table:
        return False
    # Answers in a survey go together, so they use fewer combinations than chance would.
    if by_chance <= rows / 3:
        return True
    repeats_by_chance = rows - by_chance
    return not is_sparse and rows - distinct <= repeats_by_chance + 3 * math.sqrt(repeats_by_chance)


def _distinct_by_chance(inputs: Sequence[Column], rows: int) -> int:
    """How many different rows there are once each column is shuffled on its own."""
    rng = np.random.default_rng(0)
    hashes = np.zeros(rows, np.uint64)
    for place, column in enumerate(inputs, 1):
        hashes = _row_hashes([hashes, rng.permutation(np.sort(cell_hashes(column, np.float64)))], rows)
        if place.bit_count() == 1 and _count(hashes) == rows:
            break
    return _count(hashes)


class _Measured:
    """An input's values in some rows, in units of its own spread."""

    def __init__(self, column: Column, rows: Rows) -> None:
        sample = column.values[spread_rows(len(column.values))]
        sample = sample[~np.isnan(sample)]
        # For a bell curve this is the standard deviation, but a wild value does not stretch it.
        low, high = np.quantile(sample, [0.16, 0.84])
        self._middle, self._spread = (low + high) / 2, (high - low) / 2 or sample.std()
        self._values, self._rows = column.values, rows

    def at(self, places: Rows | slice) -> Array:
        scaled = (self._values[self._rows[places]] - self._middle) / self._spread
        # A gap is equal to another gap, and far from any number.
        return np.asarray(np.nan_to_num(scaled, copy=False, nan=-1e9))


def _near_groups(inputs: Sequence[Column], rows: Rows) -> Rows:
    """A group for each of `rows`. Near copies are far closer together than any other rows are."""
    alone = np.arange(len(rows))
    fine = [column for column in inputs if not column.categories and not _is_coarse(column)]
    if not fine:
        return alone
    measured = [_Measured(column, rows) for column in fine]
    exact = _row_hashes((cell_hashes(c)[rows] for c in inputs if c not in fine), len(rows))
    first, second = _neighbours(measured, exact)
    distances = _distances(measured, first, second)
    for tolerance in _TOLERANCES:
        is_near = distances <= tolerance
        near = int((is_near & (distances > 0)).sum())
        # Among rows that are merely crowded, there are more pairs just beyond any distance than within it.
        beyond = int((~is_near & (distances <= 3 * tolerance)).sum())
        is_crowded = beyond > near / 5 or len(rows) * tolerance ** len(fine) > 1
        if is_crowded or near < (5 if tolerance > 0.001 else 1):
            continue
        groups = connected(len(rows), first[is_near], second[is_near])
        copies = np.flatnonzero(groups != alone)
        # Points along a line join up too, and so do tight clusters, but into long or large groups.
        is_tight = (_distances(measured, copies, groups[copies]) <= 2 * tolerance).mean() > 0.95
        if is_tight and len(rows) - len(copies) >= max(10, len(rows) / 50):
            return groups
    return alone


def _neighbours(measured: Sequence[_Measured], exact: Array) -> tuple[Rows, Rows]:
    """Pairs of rows that could be near: next to each other in one box of a few randomly shifted grids."""
    rng, rows = np.random.default_rng(0), len(exact)
    axes = [each.at(slice(None)) for each in measured[:: -(-len(measured) // _GRID_INPUTS)]]
    width = min(2.0, 8 / rows ** (1 / len(axes)))
    axes = [(axis / width).clip(-1e9, 1e9) for axis in axes]
    found: list[Rows] = []
    for _grid in range(_GRIDS):
        boxes, lean = exact.copy(), np.zeros(rows)
        for axis in axes:
            shifted = axis + rng.random()
            box = np.floor(shifted)
            boxes += box.astype(np.int64).view(np.uint64) * rng.integers(2**64, dtype=np.uint64)
            lean += (shifted - box) * rng.random()
        # The high bits sort the rows by box, and the low ones along a random direction inside it.
        keys = mixed(boxes) << 24 | (lean * (2**24 / len(axes))).astype(np.uint64)
        order = np.argsort(keys)
        boxes = keys[order] >> 24
        first, second = (side[boxes[1:] == boxes[:-1]] for side in (order[:-1], order[1:]))
        distances = _distances(measured, first, second)
        found.append((np.minimum(first, second) * rows + np.maximum(first, second))[np.isfinite(distances)])
        if len(found) > 1 and not any(map(len, found)):
            break
    pairs = np.sort(np.concatenate(found))
    return np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], rows)


def _distances(measured: Sequence[_Measured], first: Rows, second: Rows) -> Array:
    """Each pair's greatest difference in any input, or infinity once that is too great to matter."""
    distances, close = np.zeros(len(first)), np.arange(len(first))
    for each in measured:
        differences = np.abs(each.at(first[close]) - each.at(second[close]))
        is_close = differences <= 3 * _TOLERANCES[0]
        distances[close] = np.where(is_close, np.maximum(distances[close], differences), np.inf)
        close = close[is_close]
    return distances
