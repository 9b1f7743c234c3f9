"""Forecasting from the end of a series: the project's own, or one in a file. Any thread may call this."""

import math
from collections.abc import Callable
from pathlib import Path

from core.arrays import Array
from core.data.formats.reading import grid_to_predict
from core.data.sequences.calendar import Calendar
from core.data.sequences.forecasting import run_on, span_of
from core.data.sequences.time_series import TimeSeries, forecastable, series_of
from core.data.sources.series import SeriesSource
from core.data.tables.guesses import with_roles
from core.data.tables.missing_codes import missing_code_uses
from core.data.tables.spelling import name_key
from core.data.tables.table_reader import draft_of
from core.i18n import _, number
from core.problems import Problem
from core.project.project import Project

FARTHEST = 1000


def read_series(project: Project, path: Path) -> TimeSeries:
    """The column with the name that the network learned, or else the file's only series."""
    table, meaning = with_roles(draft_of(grid_to_predict(path))), project.source.meaning
    own = {use.name: use for use in project.data.setting("columns") or () if use.missing_code is not None}
    found = {use.name: use for use in missing_code_uses(table.columns)}
    uses = tuple((found | own).values())
    names = [column.name for column in table.columns if name_key(column.name) == name_key(meaning.target)]
    if len(names := names or forecastable(table, uses)) != 1:
        headline = _("The column “{name}” is missing.").format(name=meaning.target)
        raise Problem(headline, _("A forecast needs dates with values."))
    series, span = series_of(table, uses, names[0]), span_of(meaning.shape[0], meaning.of_changes)
    if len(series.values) < span:
        cause = _("Steps in the file: {count}. The network looks back over {span}.")
        cause = cause.format(count=number(len(series.values)), span=number(span))
        raise Problem(_("The series is too short."), cause)
    if isinstance(project.source, SeriesSource):
        _require_same_step(project.source.series.calendar, series.calendar)
    return series


def _require_same_step(learned: Calendar, given: Calendar) -> None:
    if (
        learned.seconds_apart
        and given.seconds_apart
        and not math.isclose(learned.seconds_apart, given.seconds_apart, rel_tol=0.2)
    ):
        cause = _("The network learned steps such as {learned}, and the file has steps such as {given}.")
        own, other = (f"{each.text(0)} → {each.text(1)}" for each in (learned, given))
        raise Problem(_("The dates are another distance apart."), cause.format(learned=own, given=other))


def forecast(project: Project, history: Array, ahead: int, answers: Callable[[Array], Array]) -> list[float]:
    """`answers` is that of the project's model."""
    meaning = project.source.meaning
    return run_on(
        history, ahead, meaning.shape[0], meaning.of_changes, lambda window: float(answers(window[None])[0])
    )
