"""Forecasting from the end of a series: the project's own, or one in a file. Any thread may call this."""

import math
import re
from collections.abc import Callable
from itertools import islice
from pathlib import Path

from core.arrays import Array
from core.data.formats.reading import grid_to_predict
from core.data.sequences.calendar import Calendar
from core.data.sequences.forecasting import run_on, span_of
from core.data.sequences.several_series import several_series
from core.data.sequences.time_series import TimeSeries, measurements, series_in, series_of
from core.data.sources.series import SeriesSource
from core.data.sources.source import some_names
from core.data.tables.guesses import with_roles
from core.data.tables.missing_codes import missing_code_uses
from core.data.tables.spelling import name_key
from core.data.tables.table import Table, Use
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
    series, span = (
        series_of(table, uses, _name_in(table, uses, meaning.target)),
        span_of(meaning.shape[0], meaning.of_changes),
    )
    if name_key(series.name) != name_key(meaning.target) and series.repeated > len(series.values) / 2:
        cause = _(
            "Many rows share a date, and nothing tells which are “{name}”. Keep the rows of one series."
        )
        raise Problem(_("The file holds several series."), cause.format(name=meaning.target))
    if len(series.values) < span:
        cause = _("Steps in the file: {count}. The network looks back over {span}.")
        cause = cause.format(count=number(len(series.values)), span=number(span))
        raise Problem(_("The series is too short."), cause)
    if isinstance(project.source, SeriesSource):
        _require_same_step(project.source.series.calendar, series.calendar)
    return series


def _name_in(table: Table, uses: tuple[Use, ...], learned: str) -> str:
    # One of several series is named as in “rain (Recife)”, and a file of it alone has a column “rain”.
    spellings = [learned, *(learned[: bracket.start()] for bracket in re.finditer(r" \(", learned))]
    named = (
        each.name for name in spellings for each in table.columns if name_key(each.name) == name_key(name)
    )
    several = several_series(table)
    others = [name for name in measurements(table, uses) if not several or name not in several.keys]
    columns = [*islice(named, 1)] or others
    if len(columns) != 1:
        headline = _("The column “{name}” is missing.").format(name=learned)
        raise Problem(headline, _("A forecast needs dates with values."))
    names = series_in(table, columns[0])
    if learned in names:
        return learned
    for name in names:
        if len(names) == 1 or name_key(name) == name_key(learned):
            return name
    cause = _("The network learned “{name}”, which is not among {names}. Keep the rows of one series.")
    raise Problem(_("The file holds several series."), cause.format(name=learned, names=some_names([*names])))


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
