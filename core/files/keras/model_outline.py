"""The outline of the user's own table, with which an exported model answers when that table is not open."""

import numpy as np

from core.data.shared import Shared
from core.data.sources import Source
from core.data.sources.source import Meaning
from core.data.sources.tables import OwnTable
from core.data.tables.table import Column, Role, Table, Use
from core.project.project import Project
from core.samples.new_rows import category_inputs, missing_code_of
from core.settings import Frozen

# Stands for a category that training never met. No cell is spelled like this.
_UNSEEN = "\ue000"


class NotedColumn(Frozen, frozen=True, kw_only=True, omit_defaults=True):
    """Only the inputs list their categories, so nothing is told of a column of names."""

    name: str
    role: Role
    categories: tuple[str, ...] = ()
    unseen: tuple[str, ...] = ()
    missing_code: float | None = None


class NotedTable(Frozen, frozen=True, kw_only=True):
    columns: tuple[NotedColumn, ...]
    has_header: bool = True


def noted_table(project: Project) -> NotedTable | None:
    source = project.source
    if not isinstance(source, OwnTable):
        return None
    inputs = category_inputs(project.data_only)
    columns = tuple(
        NotedColumn(
            name=column.name,
            role=column.role,
            categories=column.categories if column.name in inputs else (),
            unseen=tuple(inputs[column.name].unseen) if column.name in inputs else (),
            missing_code=missing_code_of(project, column.name),
        )
        for column in source.layout.columns
    )
    return NotedTable(columns=columns, has_header=source.table.has_header)


def table_from_features(meaning: Meaning, uses: tuple[Use, ...]) -> NotedTable:
    """Version 1 noted only the inputs' names, with “island = Dream” for each category."""
    categories: dict[str, list[str]] = {}
    for feature in meaning.features:
        name, equals, category = feature.partition(" = ")
        categories.setdefault(name, []).extend([category] if equals else [])
    codes = {use.name: use.missing_code for use in uses}
    inputs = [
        NotedColumn(name=name, role="input", categories=tuple(own), missing_code=codes.get(name))
        for name, own in categories.items()
    ]
    return NotedTable(columns=(*inputs, NotedColumn(name=meaning.target, role="target")))


def outline_of_table(name: str, noted: NotedTable, classes: tuple[str, ...]) -> Source:
    """It has the columns, and one empty row."""
    columns = []
    for column in noted.columns:
        inputs = tuple(_UNSEEN + each if each in column.unseen else each for each in column.categories)
        categories = classes if column.role == "target" else inputs
        columns.append(
            Column(
                name=column.name,
                type="category" if categories else "number",
                role=column.role,
                values=np.array([np.nan]),
                categories=categories,
            )
        )
    table = Table(name=name, columns=tuple(columns), has_header=noted.has_header)
    uses = tuple(Use(name=column.name, missing_code=column.missing_code) for column in noted.columns)
    return OwnTable(contents=Shared(table), columns=uses)
