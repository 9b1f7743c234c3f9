"""When each row of a table was measured, however the table says so."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from msgspec.structs import replace

from core.arrays import Array
from core.data.sequences.calendar import Unit
from core.data.tables.dates import DAY, moments_of
from core.data.tables.series import calendar_columns, calendar_numbers, clocks
from core.data.tables.table import Column, Layout, Table

# As in 2024Q1, 2024-T1, 2024M03 and 2024-W09; and in Q1 2024 and 1º trimestre 2024.
_YEAR_FIRST = re.compile(r"(?P<year>\d{4})\W*(?P<unit>[qtmw])(?P<count>\d\d?)", re.I)
_YEAR_LAST = re.compile(r"[qt]?(?P<count>[1-4])[º°]? ?(?:[qt][a-z.]*)?(?: de)?\W+(?P<year>\d{4})", re.I)
# Excel counts days from the end of 1899.
_EXCELS_1970 = 25_569
_DATED_SHARE = 0.8


@dataclass(frozen=True, eq=False)
class RowTimes:
    # The columns that tell the time.
    names: tuple[str, ...]
    # NaN for a row with no date.
    times: Array
    unit: Unit
    # Whether they are only numbers under a name such as “year” or “time”, which may as well be a measurement.
    is_counter: bool = False


@lru_cache(maxsize=2)
def row_times(table: Table) -> RowTimes | None:
    columns = tuple(replace(column, role="input") for column in table.columns)
    dated = tuple(column.name for column in columns if column.moments is not None)
    units = calendar_columns(columns)
    found = [each for column in columns[:3] if (each := _periods(column))]
    for column, times, is_counter in clocks(Layout(columns)):
        if column.moments is not None and is_counter:
            found.append(RowTimes(dated, _past_midnight(times), "time of day"))
        elif column.moments is not None:
            found.append(RowTimes(dated, times, "second"))
        elif not is_counter:
            found.append(RowTimes((column.name, *dated), _from_code(times), "second"))
        elif column in units.values():
            found.append(_from_calendar(units, times))
        else:
            found.append(RowTimes((column.name,), times, "number", is_counter=True))
    return next((each for each in found if np.isfinite(each.times).mean() >= _DATED_SHARE), None)


def _moments(year: Array, month: Array | float = 1, day: Array | float = 1) -> Array:
    return moments_of(np.column_stack(np.broadcast_arrays(day, month, year, 0, 0)).astype(float))


def _past_midnight(seconds: Array) -> Array:
    """A log with no dates runs on from 23:59 to the next day's 00:00."""
    known, unwrapped = ~np.isnan(seconds), seconds.copy()
    unwrapped[known] = np.unwrap(seconds[known], period=DAY)
    return unwrapped


def _from_code(codes: Array) -> Array:
    """Excel's day numbers, 202403, 20240331, or seconds or milliseconds since 1970."""
    usual = np.nanmedian(codes)
    if usual < 1e5:
        return np.asarray((codes - _EXCELS_1970) * DAY)
    if usual < 1e6:
        return _moments(codes // 100, codes // 1 % 100)
    if usual < 1e8:
        return np.asarray(_moments(codes // 10_000, codes // 100 % 100, codes // 1 % 100) + codes % 1 * DAY)
    return codes if usual < 1e11 else codes / 1000


def _from_calendar(units: dict[str, Column], order: Array) -> RowTimes:
    """From columns such as year and month. `order` grows with time, but not evenly."""
    names = tuple(column.name for column in units.values())
    numbers = {unit: calendar_numbers(column) for unit, column in units.items()}
    if len(units) == 1 and not _is_distinct(order) and "year" not in units:
        # The months start again each year, so only the file's order tells the time.
        return RowTimes(names, np.arange(1.0, len(order) + 1), "number", is_counter=True)
    if len(units) == 1:
        return RowTimes(names, order, "number", is_counter=True)
    if "year" not in units or "week" in units or ("day" in units and "month" not in units):
        ranks = np.unique(order, return_inverse=True)[1] + 1.0
        return RowTimes(names, np.where(np.isnan(order), np.nan, ranks), "number", is_counter=True)
    month = numbers.get("month", 3 * numbers.get("quarter", np.ones(len(order))) - 2)
    seconds = 3600 * numbers.get("hour", 0) + 60 * numbers.get("minute", 0)
    return RowTimes(names, _moments(numbers["year"], month, numbers.get("day", 1)) + seconds, "second", True)


def _is_distinct(times: Array) -> bool:
    return len(np.unique(times)) > 0.9 * len(times)


def _periods(column: Column) -> RowTimes | None:
    if column.moments is not None or not column.categories or np.isnan(_period(column.categories[0])):
        return None
    starts: Sequence[float] = [*map(_period, column.categories), np.nan]
    places = np.nan_to_num(column.values, nan=len(column.categories)).astype(int)
    return RowTimes((column.name,), np.array(starts)[places], "second")


def _period(text: str) -> float:
    """When a quarter, a month or a week starts."""
    found = _YEAR_FIRST.fullmatch(text) or _YEAR_LAST.fullmatch(text)
    if not found:
        return np.nan
    year, count = np.array([float(found["year"])]), int(found["count"])
    match found.groupdict().get("unit", "q").lower():
        case "w":
            # The first week is the one with 4 January in it, and 1970 began on a Thursday.
            fourth = float(_moments(year, 1, 4)[0]) / DAY
            return (fourth - (fourth + 3) % 7 + 7 * (count - 1)) * DAY
        case "m":
            return float(_moments(year, count)[0])
    return float(_moments(year, 3 * count - 2)[0])
