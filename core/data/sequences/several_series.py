"""Telling apart the series that share a table, as in one with a row for each date and city."""

import re
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from core.arrays import Array, Rows
from core.data.sequences.row_times import row_times
from core.data.tables.series import calendar_columns
from core.data.tables.spelling import name_words
from core.data.tables.table import MOST_CATEGORIES, Column, Table

# Names in English and Portuguese, as `name_words` gives them, of what counts the readings of one series.
_REPEAT = re.compile(r"(rep|repeat|replicate|repeticao|replica|reading|leitura|trial|tentativa)( \w{1,6})?")
_FEWEST_ROWS_EACH, _MANY_DATES = 5, 20
# A series is steady if it has this share of the table's dates from its first to its last.
_STEADY = 0.9
_SAMPLE = 2000


@dataclass(frozen=True, eq=False)
class SeveralSeries:
    # The columns that name a row's series.
    keys: tuple[str, ...]
    # The rows of each series, by its name, in the order of the file.
    rows: dict[str, Rows]


@lru_cache(maxsize=2)
def several_series(table: Table) -> SeveralSeries | None:
    """None if no column explains why dates repeat: they are then repeated readings of one series."""
    found = row_times(table)
    if found is None:
        return None
    dated = np.flatnonzero(np.isfinite(found.times))
    dates = _numbered(found.times[dated])
    if dates.max() + 1 == len(dates):
        return None
    clocks = {*found.names, *(column.name for column in calendar_columns(table.columns).values())}
    candidates = [column for column in table.columns if column.name not in clocks and _could_be_key(column)]
    keys, series = [], np.zeros(len(dated), np.int64)
    # Names first: a city's population would tell the same series apart.
    for column in sorted(candidates, key=lambda column: (not column.categories, -len(column.categories))):
        cells = column.values if column.keys is None else column.keys
        finer = _pairs(series, _numbered(cells[dated]))
        if _tells_apart(dates, series, finer, is_named=bool(column.categories)):
            keys.append(column)
            series = finer
    if not keys:
        return None
    members = np.split(dated[np.argsort(series, kind="stable")], np.bincount(series).cumsum()[:-1])
    listed = sorted(members, key=lambda rows: rows[0])[: MOST_CATEGORIES - 1]
    named = {", ".join(_name(column, rows[0]) for column in keys): rows for rows in listed}
    return SeveralSeries(tuple(column.name for column in keys), named)


def _could_be_key(column: Column) -> bool:
    if column.moments is not None or _REPEAT.fullmatch(" ".join(name_words(column.name))):
        return False
    first = column.values[:_SAMPLE]
    return bool(column.categories) or bool((first == np.round(first)).all())


def _numbered(values: Array) -> Rows:
    return np.unique(values, return_inverse=True)[1]


def _pairs(first: Rows, second: Rows) -> Rows:
    """A number for each different pair, from 0."""
    return _numbered(first * (second.max() + 1) + second)


def _tells_apart(dates: Rows, series: Rows, finer: Rows, is_named: bool) -> bool:
    """Whether the finer series share many dates. Numbers must be steady too, or they are measurements."""
    count = finer.max() + 1
    if count * _FEWEST_ROWS_EACH > len(dates):
        return False
    before, after = (_pairs(each, dates).max() + 1 for each in (series, finer))
    first, last = np.full(count, len(dates)), np.zeros(count, np.int64)
    np.minimum.at(first, finer, dates)
    np.maximum.at(last, finer, dates)
    is_steady, shared = after >= _STEADY * (last - first + 1).sum(), after - before
    return bool((shared >= before / 10 and (is_named or is_steady)) or (shared >= _MANY_DATES and is_steady))


def _name(column: Column, row: int) -> str:
    """It is stored in projects, so it is the same in every language."""
    cell = column.cell(row)
    if isinstance(cell, str):
        return cell
    return f"{column.name} {'?' if np.isnan(cell) else format(cell, '.15g')}"
