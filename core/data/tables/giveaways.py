"""Inputs that give the answer away: other spellings of the target, finer or coarser ones, and its parts."""

from collections.abc import Sequence

import numpy as np

from core.arrays import Array
from core.data.tables.spelling import name_words
from core.data.tables.table import Column, spread_rows

# A column with more values, under each of which the target is fixed, names subjects.
_MOST_FINER_CLASSES = 19
_MOST_PARTS_TRIED, _ROWS_TRIED = 100, 1000
# Words that names share without saying the same thing.
_EMPTY_WORDS = {"column", "coluna", "col", "x", "v", "var", "of", "de", "do", "da", "is", "has", "n", "num"}


def giveaways(target: Column, columns: Sequence[Column]) -> list[str]:
    """The names of those to leave out. None are, if there would be no input without them."""
    inputs = [column for column in columns if column.role == "input" and column.name != target.name]
    names = [column.name for column in inputs if _is_copy(column, target)]
    names += parts_of(target, [column for column in inputs if column.name not in names])
    return names if len(names) < len(inputs) else []


def parts_of(target: Column, columns: Sequence[Column]) -> dict[str, int]:
    """The columns that add up to the target, each with its sign."""
    numbers = [column for column in columns if not column.categories]
    if target.categories or not 2 <= len(numbers) <= _MOST_PARTS_TRIED:
        return {}
    rows = slice(None, None, 1 + len(target.values) // _ROWS_TRIED)
    numbers = [column for column in numbers if np.isnan(column.values[rows]).mean() < 0.2]
    cells = np.column_stack([column.values[rows] for column in [*numbers, target]])
    cells = cells[~np.isnan(cells).any(axis=1)]
    if len(cells) < 2 * len(numbers) + 5:
        return {}
    inputs, wanted = cells[:, :-1], cells[:, -1]
    signs: Array = np.rint(np.linalg.lstsq(inputs, wanted)[0])
    # The parts and the total may each have been rounded, and a row or two mistyped.
    adds_up = np.mean(np.abs(inputs @ signs - wanted) < 0.01 * wanted.std()) > 0.95
    if not adds_up or np.abs(signs).max() > 1 or np.count_nonzero(signs) < 2:
        return {}
    return {column.name: int(sign) for column, sign in zip(numbers, signs, strict=True) if sign}


def _is_copy(column: Column, target: Column) -> bool:
    rows = spread_rows(len(target.values))
    own, wanted = column.values[rows], target.values[rows]
    is_known = ~np.isnan(own + wanted)
    own, wanted = own[is_known], wanted[is_known]
    if len(own) < 5 or own.min() == own.max() or wanted.min() == wanted.max():
        return False
    # A good input can match the target by chance or by nature, so in doubt the names must agree too.
    words, target_words = (_telling_words(each) for each in (column, target))
    is_namesake = bool(words & target_words)
    is_derived = is_namesake and (words <= target_words or target_words <= words) and len(own) >= 20
    if target.categories:
        if column.categories or is_namesake or len(np.unique(own[:200])) <= len(target.categories):
            return _settles_class(column, own, wanted, is_namesake, is_derived)
        return False
    if column.categories:
        return is_derived and len(np.unique(own)) < len(own) / 3 and _are_bands(own, wanted)
    if np.array_equal(own, wanted) or (is_namesake and abs(np.corrcoef(own, wanted)[0, 1]) > 0.9999):
        return True
    # Rounded, or its logarithm.
    return is_derived and bool((np.diff(own[np.lexsort((own, wanted))]) >= 0).all())


def _telling_words(column: Column) -> set[str]:
    return {word for word in name_words(column.name) if word not in _EMPTY_WORDS and not word.isdigit()}


def _settles_class(column: Column, own: Array, classes: Array, is_namesake: bool, is_derived: bool) -> bool:
    _values, places, sizes = np.unique(own, return_inverse=True, return_counts=True)
    kinds, pairs = len(np.unique(classes)), len(np.unique(places + len(sizes) * classes))
    has_enough_rows = len(own) >= max(30, 5 * len(sizes))
    if pairs == len(sizes) == kinds:
        return is_namesake or has_enough_rows
    if pairs == len(sizes) and (is_namesake or (column.categories and len(sizes) <= _MOST_FINER_CLASSES)):
        # A value that only one row has agrees with any class.
        repeats = sizes[places] > 1
        is_proven = repeats.mean() > 0.8 and len(np.unique(classes[repeats])) > 1
        if is_proven and (is_namesake or has_enough_rows):
            return True
    is_coarser = pairs == kinds and len(own) >= 3 * kinds
    return is_derived and (is_coarser or (not column.categories and _are_bands(classes, own)))


def _are_bands(classes: Array, amounts: Array) -> bool:
    """Whether the classes were made by cutting the amounts into ranges."""
    order = np.lexsort((classes, amounts))
    changes = np.diff(classes[order]) != 0
    return bool(changes.sum() == len(np.unique(classes)) - 1 and np.diff(amounts[order])[changes].all())
