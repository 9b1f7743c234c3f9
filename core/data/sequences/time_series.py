"""One column of a table as a series: a value for each step in time."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from core.arrays import Array
from core.data.sequences.calendar import Calendar, calendar_of
from core.data.sequences.row_times import row_times
from core.data.sequences.several_series import several_series
from core.data.tables.table import Column, Table, Use, layout
from core.i18n import _, ngettext, number
from core.problems import Problem

FEWEST_VALUES = 20
MOST_STEPS = 1_000_000


@dataclass(frozen=True, eq=False)
class TimeSeries:
    # Its column's, and which of several series it is, as in “rain (Recife)”.
    name: str
    column: str
    # NaN where a value is missing. The first and the last are known.
    values: Array
    calendar: Calendar
    # The column that gave the order. Empty if the file's own order did.
    clock: str
    # How many rows had no date, and how many shared theirs with an earlier row.
    undated: int
    repeated: int

    @cached_property
    def decimals(self) -> int:
        """Enough to show three digits of a usual step. Three decimals would look like thousands."""
        steps = np.abs(np.diff(self.values[~np.isnan(self.values)]))
        decimals = int(np.clip(2 - np.floor(np.log10(steps.mean())), 0, 12)) if steps.any() else 2
        return 2 if decimals == 3 else decimals

    def text(self, value: float) -> str:
        """All with the same decimals, so that a column of them lines up."""
        return number(value, f",.{self.decimals}f" if abs(value) < 1e15 else ".6g")

    @property
    def notes(self) -> list[str]:
        notes = []
        if not self.clock:
            notes.append(_("No column has dates, so the first row is taken to be the oldest."))
        if not self.calendar.is_even:
            notes.append(_("The dates are uneven, so each reading counts as one step."))
        missing = int(np.isnan(self.values).sum())
        without_date = ngettext(
            "{count} row has no date and is left out.",
            "{count} rows have no date and are left out.",
            self.undated,
        )
        with_same_date = ngettext(
            "{count} row repeats a date. The values of one date are averaged.",
            "{count} rows repeat a date. The values of one date are averaged.",
            self.repeated,
        )
        without_value = ngettext(
            "{count} step has no value. It is never scored, and in a window the value before stands in.",
            "{count} steps have no value. They are never scored, and in a window the value before stands in.",
            missing,
        )
        counted = ((without_date, self.undated), (with_same_date, self.repeated), (without_value, missing))
        return notes + [note.format(count=number(count)) for note, count in counted if count]


def _measured(table: Table, uses: tuple[Use, ...]) -> list[Column]:
    """The columns that vary and do not tell the time, with the codes for gaps taken out."""
    found = row_times(table)
    codes = tuple(Use(name=use.name, missing_code=use.missing_code) for use in uses)
    return [
        column
        for column in layout(table, codes).columns
        if column.name not in (found.names if found else ())
        and np.fmin.reduce(column.values) < np.fmax.reduce(column.values)
    ]


def _is_row_number(column: Column) -> bool:
    return bool(
        (np.abs(np.diff(column.values)) == 1).all() and np.ptp(column.values) == len(column.values) - 1
    )


@lru_cache(maxsize=2)
def forecastable(table: Table, uses: tuple[Use, ...]) -> list[str]:
    """The names of the columns that could be a series."""
    numeric = [column for column in _measured(table, uses) if not column.categories]
    return [column.name for column in [each for each in numeric if not _is_row_number(each)] or numeric]


def measurements(table: Table, uses: tuple[Use, ...]) -> list[str]:
    """Of the `forecastable` columns, those that do not merely number the series."""
    names, several = forecastable(table, uses), several_series(table)
    return [name for name in names if not several or name not in several.keys] or names


def series_in(table: Table, column: str) -> dict[str, str]:
    """For each series in the column, its full name and what tells it from the others, if there are any."""
    several = several_series(table)
    if several is None or column in several.keys:
        return {column: ""}
    return {f"{column} ({which})": which for which in several.rows}


def fullest_series(table: Table, column: str) -> str:
    """The name of the first of the column's series with the most values."""
    names, several = series_in(table, column), several_series(table)
    if several is None or column in names:
        return column
    is_known = ~np.isnan(next(each.values for each in table.columns if each.name == column))
    return max(names, key=lambda name: is_known[several.rows[names[name]]].sum())


def column_of(table: Table, name: str) -> str | None:
    """The column with this name, or that holds the series with this name."""
    names = [column.name for column in table.columns]
    if name in names:
        return name
    return next((each for each in names if name.startswith(each) and name in series_in(table, each)), None)


def lone_series(table: Table, uses: tuple[Use, ...]) -> str | None:
    """The column to forecast, if the table holds nothing but it and its dates."""
    found = row_times(table)
    names = forecastable(table, uses) if found or len(table.columns) == 1 else []
    if len(names) != 1:
        return None
    if found is None:
        return names[0] if table.rows >= FEWEST_VALUES else None
    if any(column.categories and column.role != "ignored" for column in _measured(table, uses)):
        return None
    if not found.is_counter:
        return names[0]
    # A duration called “time” is no clock, and many cars share a year.
    series = series_of(table, uses, names[0])
    is_clock = series.calendar.is_even and series.repeated < 0.05 * table.rows
    return names[0] if is_clock and table.rows >= FEWEST_VALUES else None


@lru_cache(maxsize=4)
def series_of(table: Table, uses: tuple[Use, ...], name: str) -> TimeSeries:
    column = column_of(table, name) or name
    uses = tuple(
        Use(name=column, type="number", missing_code=use.missing_code) for use in uses if use.name == column
    ) or (Use(name=column, type="number"),)
    values = next(each.values for each in layout(table, uses).columns if each.name == column)
    found = row_times(table)
    times = found.times if found else np.arange(1.0, len(values) + 1)
    if name != column and (several := several_series(table)):
        rows = several.rows[series_in(table, column)[name]]
        values, times = values[rows], times[rows]
    has_value = ~np.isnan(values)
    is_known = has_value & np.isfinite(times)
    if not is_known.any():
        raise Problem(
            _("“{name}” has no numbers.").format(name=name), _("A forecast needs dates with values.")
        )
    moments, which, counts = np.unique(times[is_known], return_inverse=True, return_counts=True)
    calendar, places = calendar_of(moments, found.unit if found else "number")
    if not found:
        # Rows are steps, however many of them are empty.
        calendar = Calendar("number", np.arange(moments[0], moments[-1] + 1), 1, is_even=True)
        places = (moments - moments[0]).astype(np.int64)
    steps = np.full(len(calendar.ticks), np.nan)
    steps[places] = np.bincount(which, values[is_known]) / counts
    undated, repeated = int((has_value & ~is_known).sum()), int((counts - 1).sum())
    return TimeSeries(name, column, steps, calendar, found.names[0] if found else "", undated, repeated)


def require_forecastable(series: TimeSeries) -> None:
    known = series.values[~np.isnan(series.values)]
    if len(known) < FEWEST_VALUES:
        cause = _("Dates with a value: {count}. Training, validating and testing take at least {fewest}.")
        raise Problem(_("The series is too short."), cause.format(count=len(known), fewest=FEWEST_VALUES))
    if len(series.values) > MOST_STEPS:
        cause = _("It has {count} steps, and the limit is {most}. Keep the latest, or average them.")
        cause = cause.format(count=number(len(series.values)), most=number(MOST_STEPS))
        raise Problem(_("The series is too long."), cause)


def series_value_text(value: float) -> str:
    """With six digits, since a series often moves only in its last few."""
    return number(value, ",.0f" if 1e5 <= abs(value) < 1e15 else ",.6g")
