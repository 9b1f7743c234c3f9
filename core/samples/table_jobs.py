"""What a user's table can be for: predicting a column from the others, forecasting one, or sorting texts."""

from typing import Literal

from msgspec.structs import replace

from core.data.sequences.autoregression import suited_window
from core.data.sequences.messages import classifiable, lone_text
from core.data.sequences.row_times import row_times
from core.data.sequences.time_series import (
    FEWEST_VALUES,
    column_of,
    forecastable,
    fullest_series,
    lone_series,
    measurements,
    series_in,
    series_of,
)
from core.data.shared import Shared
from core.data.sources import Source
from core.data.sources.messages import OwnMessages
from core.data.sources.series import OwnSeries
from core.data.sources.source import Meaning
from core.data.sources.tables import OwnTable
from core.data.tables.spelling import name_key
from core.data.tables.table import MOST_TEXTS, Role, Table, Use, layout
from core.i18n import N_, _, number
from core.problems import Problem
from core.project.data import Data
from core.project.project import Project
from core.samples.input_kinds import suggested

Job = Literal["table", "series", "messages"]
JOB_NAMES: dict[Job, str] = {
    "table": N_("Predict from the other columns"),
    "series": N_("Forecast over time"),
    "messages": N_("Classify a text"),
}
TableHolder = OwnTable | OwnSeries | OwnMessages


def source_for(table: Table, uses: tuple[Use, ...], job: Job | None = None, column: str = "") -> TableHolder:
    """Without a `job`, the one that the table is plainly for. `column` is the target, if one was chosen."""
    if job == "series":
        return _series(table, uses, column or _likeliest_series(table, uses))
    if job == "messages":
        return _messages(table, uses, next(iter(classifiable(table, uses)), ""))
    if job is None and (text := lone_text(table, uses)):
        return _messages(table, uses, text)
    if job is None and (lone := lone_series(table, uses)) and column in ("", lone):
        return _series(table, uses, lone)
    return OwnTable(contents=Shared(table), columns=uses)


def uses_in(source: TableHolder) -> tuple[Use, ...]:
    """The part that each column plays in the source's job."""
    if isinstance(source, OwnTable):
        return source.columns
    if isinstance(source, OwnMessages):
        roles: dict[str, Role] = {source.text: "input", source.target: "target"}
        return tuple(
            Use(
                name=name,
                role=roles.get(name, "ignored"),
                type="category" if name == source.target else None,
                left_out="" if name in roles else None,
            )
            for name in (column.name for column in source.table.columns)
        )
    codes = {use.name: use.missing_code for use in source.columns}
    return tuple(
        Use(name=name, role="target", type="number", missing_code=codes.get(name))
        if name == source.series.column
        else Use(name=name, role="ignored", left_out="date" if name == source.series.clock else None)
        for name in (column.name for column in source.table.columns)
    )


def other_jobs(source: Source) -> list[Job]:
    """What else the source's table could be used for."""
    if not isinstance(source, TableHolder):
        return []
    table, uses = source.table, source.columns
    possible: dict[Job, object] = {
        # The table's own page is also where another target is chosen for the texts.
        "table": isinstance(source, OwnMessages)
        or (layout(table, uses).target and layout(table, uses).inputs),
        "series": table.rows >= FEWEST_VALUES and row_times(table) and forecastable(table, uses),
        "messages": classifiable(table, uses),
    }
    return [job for job, is_possible in possible.items() if is_possible and job != source.kind]


def columns_for(source: Source) -> tuple[list[str], str]:
    """The columns that the source's job could work on, and the one that it does."""
    if isinstance(source, OwnSeries):
        return measurements(source.table, source.columns), source.series.column
    if isinstance(source, OwnMessages):
        return classifiable(source.table, source.columns), source.text
    return [], ""


def series_for(source: Source) -> tuple[dict[str, str], str]:
    """As `series_in` gives them, the series in the column that the source forecasts, and the chosen one."""
    if isinstance(source, OwnSeries):
        return series_in(source.table, source.series.column), source.forecast
    return {}, ""


def with_series(project: Project, wanted: str | None) -> Project:
    """Forecast another of the table's series, such as “Recife”, however that is spelled. None keeps it."""
    if wanted is None:
        return project
    names = series_for(project.source)[0]
    for key in (str, name_key):
        if name := next((name for name, which in names.items() if which and key(which) == key(wanted)), None):
            return with_job(project, "series", name)
    if len(names) > 1:
        cause = _("The series are: {names}.").format(names="; ".join([*names.values()][:50]))
    else:
        cause = _("It takes a table of several series, read with --as series.")
    raise Problem(_("There is no series called “{name}”.").format(name=wanted), cause)


def with_job(project: Project, job: Job, column: str = "") -> Project:
    """The same table, with the split and the network that suit the job."""
    assert isinstance(project.source, TableHolder)
    table, uses = project.source.table, project.source.columns
    source = (
        _messages(table, uses, column)
        if job == "messages" and column
        else source_for(table, uses, job, column)
    )
    return suggested(replace(project, data=Data.of(source, split_seed=project.data.split_seed)))


def set_up_as(source: Source, kind: str, meaning: Meaning, uses: tuple[Use, ...]) -> Source:
    """The user's data, set up as it was for an exported model, as far as that can be done."""
    if not isinstance(source, TableHolder):
        return source
    if kind == "series" and _holds_series(source.table, uses, meaning.target):
        learns = "changes" if meaning.of_changes else "values"
        return OwnSeries(
            contents=source.contents,
            columns=uses,
            forecast=meaning.target,
            window=meaning.shape[0],
            learns=learns,
        )
    if kind == "messages" and meaning.text_column in classifiable(source.table, uses):
        return OwnMessages(
            contents=source.contents, columns=uses, text=meaning.text_column, tokens=meaning.tokens
        )
    return OwnTable(contents=source.contents, columns=uses)


def _holds_series(table: Table, uses: tuple[Use, ...], name: str) -> bool:
    column = column_of(table, name) or name
    return column in forecastable(table, uses) and name in series_in(table, column)


def _messages(table: Table, uses: tuple[Use, ...], column: str) -> OwnMessages:
    if not column:
        cause = _("It takes a column of free text and a column of classes, in at most {most} rows.")
        raise Problem(_("There are no texts to classify."), cause.format(most=number(MOST_TEXTS)))
    return OwnMessages(contents=Shared(table), columns=uses, text=column)


def _likeliest_series(table: Table, uses: tuple[Use, ...]) -> str:
    names, target = measurements(table, uses), layout(table, uses).target
    if target and target.name in names:
        return target.name
    if not names:
        raise Problem(_("No column can be forecast."), _("A forecast needs dates with values."))
    return names[0]


def _series(table: Table, uses: tuple[Use, ...], name: str) -> OwnSeries:
    """`name` is that of a column, or of one series in it."""
    if name in forecastable(table, uses):
        name = fullest_series(table, name)
    if not _holds_series(table, uses, name):
        cause = _("A forecast needs a column of numbers that change, besides the dates.")
        raise Problem(_("“{name}” cannot be forecast.").format(name=name), cause)
    window, of_changes = suited_window(series_of(table, uses, name).values)
    learns = "changes" if of_changes else "values"
    return OwnSeries(contents=Shared(table), columns=uses, forecast=name, window=window, learns=learns)
