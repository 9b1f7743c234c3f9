"""What honest splits need to know about a table's rows. Any thread may call these."""

import numpy as np

from core.arrays import Array
from core.data.tables.copies import copy_groups
from core.data.tables.hashing import cell_hashes, mixed, text_hashes
from core.data.tables.series import time_order
from core.data.tables.spelling import name_key
from core.data.tables.subjects import subject_column, subject_keys
from core.data.tables.table import Layout, spread_rows

__all__ = ["copy_groups", "fingerprints", "subject_column", "subject_keys", "time_order"]

# Inputs tell which row it is when they allow this many combinations for each row of the table.
_COMBINATIONS_PER_ROW = 1000


def fingerprints(used: Layout) -> Array:
    """Five hashes for each row. Two rows are the same sample if they share any but 0, which means none.

    The first is of all its cells and the second of its inputs and target, whatever the columns' order and
    names. Those cannot tell “yes, no” from “no, yes”, so they are 0 where the table has both. The next two
    know such a row: one by the order of its inputs and target, and one by their names. The last is of its
    inputs alone, and knows it under another answer, as when a mark has been turned into “pass” or “fail”. It
    is 0 where unrelated rows could well have the same inputs, as in a truth table.
    """
    rows = len(used.columns[0].values)
    whole, in_use, by_place, by_name, inputs, inputs_by_place = np.zeros((6, rows), np.uint64)
    place, combinations = 0, 1
    for column in used.columns:
        hashes = cell_hashes(column)
        whole += hashes
        if column.role != "ignored":
            place += 1
            in_use += hashes
            salts = text_hashes([f"place {place}", f"name {name_key(column.name)}"]) | 1
            by_place += hashes * salts[0]
            by_name += hashes * salts[1]
            if column.role == "input":
                inputs += hashes
                inputs_by_place += hashes * salts[0]
                combinations *= len(np.unique(hashes[spread_rows(rows)]))
    for unordered in (whole, in_use):
        unordered[_is_shared(unordered, by_place)] = 0
    if combinations < _COMBINATIONS_PER_ROW * rows:
        inputs[:] = 0
    else:
        inputs[_is_shared(inputs, inputs_by_place)] = 0
    return mixed(np.column_stack([whole, in_use, by_place, by_name, inputs]))


def _is_shared(hashes: Array, rows: Array) -> Array:
    """Whether each hash also belongs to a row that is different."""
    order = np.argsort(hashes)
    ordered, rows = hashes[order], rows[order]
    clashes = (ordered[1:] == ordered[:-1]) & (rows[1:] != rows[:-1])
    return np.isin(hashes, np.unique(ordered[1:][clashes]))
