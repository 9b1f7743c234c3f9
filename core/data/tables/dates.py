"""The moment that each cell of a column of dates or times stands for."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from functools import lru_cache

import numpy as np

from core.arrays import Array
from core.data.tables.spelling import MONTHS, is_date, tidy

DAY = 86_400
_CLOCK = re.compile(r"(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))?(?: ?([ap])m)?", re.I)
# Day, month, year, and whether they are three bare numbers that could also come in another order.
_Day = tuple[float, float, float, bool]
_NO_DAY: _Day = (math.nan, math.nan, math.nan, False)
# A leap year, so that “29 Feb” is a date.
_ANY_YEAR = 2000


def month_number(text: str) -> float:
    """1 to 12 for the first month that is named in English or Portuguese, or else NaN."""
    return next(
        (n for n, month in enumerate(MONTHS, 1) if re.search(rf"\b(?:{month})", text, re.I)), math.nan
    )


def date_fields(texts: Sequence[str]) -> Array:
    """A row for each text: day, month, year, whether their order is open, and the seconds since midnight."""
    return np.array([_fields(text) for text in texts], float).reshape(len(texts), 5)


def _fields(text: str) -> tuple[float, ...]:
    if text[4:5] == "-":
        with suppress(ValueError):
            iso = datetime.fromisoformat(text)
            seconds = 3600 * iso.hour + 60 * iso.minute + iso.second + iso.microsecond / 1e6
            offset = iso.utcoffset()
            return (iso.day, iso.month, iso.year, False, seconds - (offset.total_seconds() if offset else 0))
    clock = _CLOCK.search(text)
    if not clock:
        return (*_day(text), 0)
    hour = int(clock[1])
    if clock[4]:
        hour = hour % 12 + (12 if clock[4] in "pP" else 0)
    seconds = 3600 * hour + 60 * int(clock[2]) + float((clock[3] or "0").replace(",", "."))
    day = text[: clock.start()].rstrip(" ,tT")
    return (*_day(day), seconds) if day else (1, 1, 1970, False, seconds)


@lru_cache(maxsize=4096)
def _day(text: str) -> _Day:
    if not is_date(text):
        return _NO_DAY
    digits = re.findall(r"\d+", text)
    numbers, month = list(map(int, digits)), month_number(text)
    match numbers:
        case [year, month, day] if len(digits[0]) == 4:
            return (day, month, year, False)
        case [first, second, third]:
            return (first, second, third, True)
        case [first, second] if math.isnan(month):
            return (1, min(numbers), max(numbers), False)
        case [day, year]:
            return (day, month, year, False)
        # Excel writes March 2024 as “mar/24” or “Mar-24”.
        case [year] if year > 31 or re.fullmatch(r"\D+[-/]\d\d", tidy(text)):
            return (1, month, year, False)
        case [day]:
            return (day, month, _ANY_YEAR, False)
    return _NO_DAY


def moments_of(fields: Array) -> Array:
    """Seconds since 1970, or since midnight for times of day, with NaN where there is no date.

    Whether 01/02/03 starts with the day is settled for the whole column: by the reading that fits most cells,
    then by the one that keeps the rows best in order, then by whether it makes a row of months. If nothing
    tells, the day comes first.
    """
    day, month, year, is_open, seconds = fields.T
    readings: list[Array] = [_midnights(day, month, year) + seconds]
    if is_open.any():
        for other in ((month, day, year), (year, month, day)):
            readings.append(_midnights(*np.where(is_open == 1, other, (day, month, year))) + seconds)
        # Some loggers write six in the evening as 18.00.00.
        is_clock = (is_open == 1) & (day < 24) & (month < 60) & (year < 60) & (seconds == 0)
        clock = np.where(is_clock, 3600 * day + 60 * month + year, np.nan)
        if np.isnan(clock).sum() < min(np.isnan(reading).sum() for reading in readings):
            return clock
    return min(
        readings, key=lambda reading: (np.isnan(reading).sum(), _disorder(reading), not _is_monthly(reading))
    )


def _is_monthly(moments: Array) -> bool:
    """01/01, 02/01, … 12/01, year after year, are months, and not the first twelve days of each January."""
    days = np.abs(np.diff(moments)) / DAY
    return len(days) > 12 and bool(((days >= 28) & (days <= 92)).mean() > 0.95)


def _disorder(moments: Array) -> float:
    """The share of steps that go against the rest. Rows that are in no order at all count as equally bad."""
    steps = np.diff(moments)
    forward, back = int((steps > 0).sum()), int((steps < 0).sum())
    return min(0.2, min(forward, back) / max(1, forward + back))


def _midnights(day: Array, month: Array, year: Array) -> Array:
    months = np.nan_to_num(12 * (_whole_years(year) - 1970) + month - 1).astype(np.int64)
    start, end = (
        (months + n).astype("datetime64[M]").astype("datetime64[D]").astype(np.int64) for n in (0, 1)
    )
    is_real = (month >= 1) & (month <= 12) & (day >= 1) & (day <= end - start)
    return np.where(is_real, (start + day - 1) * DAY, np.nan)


def _whole_years(year: Array) -> Array:
    """Two-digit years get the century that keeps them closest together: 98, 99, 00 runs on."""
    short = np.unique(year[year < 100])
    if not len(short):
        return year
    earliest = short[np.diff(short, prepend=short[-1] - 100).argmax()]
    start = earliest + (1900 if short[-1] >= 69 else 2000)
    return np.where(year < 100, start + (year - earliest) % 100, year)
