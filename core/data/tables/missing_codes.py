"""Numbers such as −9999 that stand for a missing value."""

import re
from collections.abc import Sequence

import numpy as np

from core.arrays import Array
from core.data.tables.table import Column, Use, known_values

_CODE = re.compile(r"-?9{2,}(\.9+)?|-[1-9]0*")
_SMALLEST_SURE = 99


def likely_missing_code(values: Array) -> float | None:
    """A round number at one end of the column, far from all the others, such as −200 or 999."""
    for end in (np.fmin.reduce(values), np.fmax.reduce(values)):
        if not _CODE.fullmatch(f"{end:.10g}"):
            continue
        is_end = values == end
        others = np.unique(known_values(values[~is_end]))
        fewest_others = 2 if end <= -_SMALLEST_SURE else 4
        if len(others) < fewest_others or (is_end.sum() < 2 and abs(end) < _SMALLEST_SURE):
            continue
        distance = min(abs(others[0] - end), abs(others[-1] - end))
        if distance > others[-1] - others[0] or (end < 0 <= others[0] and len(others) > 10):
            return float(end)
    return None


def _is_sure(column: Column, code: float) -> bool:
    """−1 can be a cold day, −100 a loss, and 999 the dearest price."""
    if abs(code) < _SMALLEST_SURE:
        return False
    is_code = column.values == code
    if code < 0:
        return "99" in f"{code:g}" or is_code.sum() > 2
    others = known_values(column.values[~is_code])
    return bool(code - others.max() > 2 * np.ptp(others))


def missing_code_uses(columns: Sequence[Column]) -> tuple[Use, ...]:
    """What a table starts with: a code that is sure in one column is a gap wherever it is likely."""
    coded = [(column, code) for column in columns if (code := column.likely_missing_code) is not None]
    sure = {code for column, code in coded if not column.categories and _is_sure(column, code)}
    return tuple(
        Use(name=column.name, missing_code=code)
        for column, code in coded
        if code in sure and not column.categories
    )
