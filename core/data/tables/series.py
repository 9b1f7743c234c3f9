"""Telling whether a table's rows form a series in time, whose future must not be trained on."""

import math
import re
from collections.abc import Iterator, Sequence

import numpy as np

from core.arrays import Array, Rows
from core.data.tables.dates import DAY, month_number
from core.data.tables.spelling import name_words
from core.data.tables.table import Column, Layout, spread_rows

# Names in English and Portuguese, as `name_words` gives them. The calendar's units go from large to small.
_CALENDAR = {
    "year": "year|yr|ano",
    "quarter": "quarter|trimestre",
    "month": "month|mes",
    "week": "week|semana",
    "day": "day|dia",
    "hour": "hour|hora",
    "minute": "minut[eo]",
}
_COUNTER = re.compile(
    r"(t|time|tempo|step|passo|time ?step|tick|period|periodo|instante?|date|data|timestamp|seconds|segundos)"
    r"( (s|ms|sec|seg|min|h|index|idx))?"
)
_BIRTH = re.compile(r"\b(birth\w*|born|dob|nasc\w*)\b")
_FEWEST_MOMENTS = 10
# A split by time trains on about this share of the rows.
_TRAINING_SHARE = 0.7


def time_order(used: Layout) -> tuple[Column, Array] | None:
    """The column that orders a series, and a number for each row that grows with time, or NaN."""
    target = used.target
    if target is None:
        return None
    rows = np.flatnonzero(~np.isnan(target.values))
    for column, times, is_counter in clocks(used):
        dated = rows[~np.isnan(times[rows])]
        if len(dated) < 0.8 * len(rows) or len(np.unique(times[dated])) < _FEWEST_MOMENTS:
            continue
        if _is_series(used, target, times, dated, is_counter) and _trains_every_class(target, times, dated):
            return column, times
    return None


def _name(column: Column) -> str:
    return " ".join(name_words(column.name))


def clocks(used: Layout) -> Iterator[tuple[Column, Array, bool]]:
    """Each column that could tell the time, its times, and whether they are only numbers with such a name."""
    columns = [c for c in used.columns if c.role != "target" and not _BIRTH.search(_name(c))]
    dated = [(c, c.moments) for c in columns if c.moments is not None]
    of_day = [(c, moments) for c, moments in dated if np.nanmin(moments) >= 0 and np.nanmax(moments) <= DAY]
    seconds = np.nan_to_num(of_day[0][1]) if of_day else 0
    for column, moments in dated:
        if all(column is not other for other, _moments in of_day):
            yield column, moments + (0 if (moments % DAY > 0).any() else seconds), False
    for column in columns:
        if column.left_out == "date" and not column.categories:
            yield column, column.values + seconds / DAY, False
    for column, moments in of_day:
        yield column, moments, True
    if units := list(calendar_columns(columns).values()):
        yield units[0], _calendar(units), True
    for column in columns:
        if _COUNTER.fullmatch(_name(column)) and not column.categories:
            yield column, column.values, True


def calendar_columns(columns: Sequence[Column]) -> dict[str, Column]:
    """By their unit, from the year down."""
    named = {_name(column): column for column in columns if column.moments is None}
    return {
        unit: column
        for unit, pattern in _CALENDAR.items()
        for name, column in named.items()
        if re.fullmatch(pattern, name)
    }


def calendar_numbers(column: Column) -> Array:
    """A month's name becomes its number."""
    if not column.categories:
        return column.values
    numbers = [float(text) if text.isdecimal() else month_number(text) for text in column.categories]
    return np.asarray(
        np.array([*numbers, np.nan])[np.nan_to_num(column.values, nan=len(numbers)).astype(int)]
    )


def _calendar(units: list[Column]) -> Array:
    """One number from columns such as year, month and day."""
    times = np.zeros(len(units[0].values))
    for column in units:
        values = calendar_numbers(column)
        if not np.isnan(values).all():
            times = times * (np.nanmax(values) + 1) + values
    return times


def _is_series(used: Layout, target: Column, times: Array, rows: Rows, is_counter: bool) -> bool:
    times, answers = times[rows], target.values[rows]
    # Many cars share a year without being a series. Dates can repeat, as in a list of sales.
    if not is_counter or _is_one_each(np.zeros(len(rows)), times):
        if _is_in_order(np.diff(times)):
            return True
        # The order of the file must not count among rows of the same moment.
        order = np.random.default_rng(0).permutation(len(rows))
        order = order[np.argsort(times[order])]
        # A duration called “time” can drive the target too, but only a clock ticks evenly.
        if not is_counter or _ticks_evenly(times[order]):
            is_step = np.diff(times[order]) > 0
            if _is_autocorrelated(target, answers[order], is_step, np.zeros(len(rows), int)):
                return True
    elif _is_stacked(times):
        return True
    for panels in _panels(used, rows):
        if _is_one_each(panels, times):
            in_file = np.argsort(panels, kind="stable")
            order = np.lexsort((times, panels))
            is_step = np.diff(panels[order]) == 0
            return _is_in_order(np.diff(times[in_file])[is_step]) or _is_autocorrelated(
                target, answers[order], is_step, panels[order]
            )
    return False


def _panels(used: Layout, rows: Rows) -> Iterator[Rows]:
    """For each column that could name several series, such as a shop or a country, each row's series."""
    for column in used.columns[:10]:
        sample = column.values[spread_rows(len(column.values))]
        if column.role != "target" and column.moments is None and (sample == np.round(sample)).all():
            names, panels = np.unique(
                (column.values if column.keys is None else column.keys)[rows], False, True
            )
            if 1 < len(names) <= len(rows) / _FEWEST_MOMENTS:
                yield panels


def _is_one_each(panels: Array, times: Array) -> bool:
    """Whether hardly any series has two rows for one moment, though the series share their moments."""
    moments, ticks = np.unique(times, return_inverse=True)
    cells = np.sort(panels * len(moments) + ticks)
    is_shared = not panels.any() or len(moments) <= 0.6 * len(times)
    return is_shared and bool((np.diff(cells) == 0).mean() < 0.02)


def _is_in_order(steps: Array) -> bool:
    """Forwards or backwards. A few steps the other way are slips, or the start of another series."""
    forward, back = int((steps > 0).sum()), int((steps < 0).sum())
    share = 0.85 if forward + back >= 20 else 1
    return max(forward, back) >= max(_FEWEST_MOMENTS - 1, share * (forward + back))


def _is_stacked(times: Array) -> bool:
    steps = np.diff(times)
    return bool((steps == 0).mean() < 0.02) and _is_in_order(steps)


def _ticks_evenly(ordered: Array) -> bool:
    steps = np.diff(ordered)
    return bool((steps < 1.5 * np.median(steps)).mean() > 0.75)


def _is_autocorrelated(target: Column, answers: Array, is_step: Array, panels: Rows) -> bool:
    """Whether an answer resembles the one before it in its series, far more than chance would have it."""
    if target.categories:
        classes = answers.astype(int) + panels * len(target.categories)
        sizes = np.bincount(panels)[panels]
        usual = 1 - np.mean((np.bincount(classes)[classes] - 1) / np.maximum(1, sizes - 1))
        steps = np.diff(answers) != 0
    else:
        # Ranks, so that one wild value does not decide.
        ranks = np.unique(answers, return_inverse=True)[1]
        means = np.bincount(panels, ranks) / np.bincount(panels)
        usual = 2 * np.sum((ranks - means[panels]) ** 2) / (len(ranks) - len(means))
        steps = np.diff(ranks) ** 2
    if not usual or not is_step.any():
        return False
    correlation = 1 - steps[is_step].mean() / usual
    return bool(correlation > max(0.3, min(0.8, 4 / math.sqrt(is_step.sum()))))


def _trains_every_class(target: Column, times: Array, rows: Rows) -> bool:
    if not target.categories:
        return True
    early = rows[times[rows] < np.quantile(times[rows], _TRAINING_SHARE)]
    return len(np.unique(target.values[early])) == len(np.unique(target.values[rows]))
