"""Turning a typed row, or a table of new rows, into a trained project's raw inputs.

Any thread may call this. A project with categories has its data loaded, to see which ones it trained on.
"""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from core.arrays import Array, Floats
from core.data.formats.reading import grid_to_predict, holds_numbers, pictures_to_predict
from core.data.sources.plane import PlaneSource
from core.data.sources.tables import TableSource
from core.data.tables import table_reader
from core.data.tables.body import Body
from core.data.tables.cells import Cells
from core.data.tables.columns import numbers_in, stray_note
from core.data.tables.row_inputs import (
    CategoryInput,
    MissingColumn,
    NotANumber,
    number_in,
    places_by_name,
    text_of,
)
from core.data.tables.spelling import is_missing, name_key, read_number, tidy
from core.data.tables.table import Column, Layout, Table
from core.i18n import _, current_language, number
from core.problems import Problem
from core.project.project import Project
from core.samples.labelled import class_numbers
from core.samples.loading import split_samples

# A longer number that is no input may be a code, such as a phone number.
_DIGITS = 7


def encode_row(project: Project, cells: Mapping[str, str | float | None]) -> tuple[Floats, list[str]]:
    """One row of raw inputs, and what the user should know about it. None or empty text is a gap."""
    used, names = _layout(project), list(cells)
    values: list[Array] = []
    notes: list[str] = []
    for column, place in zip(used.inputs, _by_name(project, used.inputs, names), strict=True):
        cell = cells[names[place]]
        if column.categories:
            values.append(np.array(_categories(project, column, [text_of(cell)], notes)))
        else:
            values.append(_without_missing_code(project, column, _typed(column, cell, notes), notes))
    return used.encode(values), notes


def encode_table(project: Project, path: Path) -> tuple[Table, Floats, list[str]]:
    """The file's table with every cell kept, to write beside the answers; its raw inputs; and notes."""
    if not project.source.features and holds_numbers(path):
        pictures = pictures_to_predict(path, project.source.shape)
        row_numbers = np.arange(1.0, len(pictures) + 1)
        numbered = Column(name=_("sample"), type="number", role="ignored", values=row_numbers)
        return Table(name=path.name, columns=(numbered,)), pictures, []
    used = _layout(project)
    table, values, notes = read_columns(project, path, used.inputs)
    return table, used.encode(values), notes


def read_columns(project: Project, path: Path, wanted: list[Column]) -> tuple[Table, list[Array], list[str]]:
    """The file's table; its values for each of the project's `wanted` columns; and notes.

    A class that the network lacks has the value −1.
    """
    used, grid = _layout(project), grid_to_predict(path)
    body = Body(grid, [column.name for column in used.columns])
    sample = body.sample()
    places = _by_place(project, used, wanted, body, sample)
    numeric = {p: sample[p] for column, p in zip(wanted, places, strict=True) if not column.categories}
    found = body.columns(table_reader.bulk_marks(grid, numeric), math.inf)
    marks = table_reader.decimal_marks(grid, [cells for cells in found if cells.is_numeric])
    values: list[Array] = []
    notes = table_reader.footer_notes(body)
    for column, place in zip(wanted, places, strict=True):
        cells = found[place]
        if column.categories:
            texts = [text if count else "" for text, count in zip(cells.texts, cells.counts, strict=True)]
            is_input = column.role == "input"
            own = _categories(project, column, texts, notes) if is_input else _classes(project, texts)
            values.append(cells.through(own))
        elif cells.is_numeric:
            notes += stray_note(cells)
            numbers = numbers_in(cells, marks[cells.name])
            values.append(_without_missing_code(project, column, numbers, notes))
        else:
            raise _not_a_number(column, next(iter(cells.strays)))
    shown = [as_written(cells, marks.get(cells.name), p in numeric) for p, cells in enumerate(found)]
    kept = [c for p, c in enumerate(shown) if body.named[p] or p in places or not np.isnan(c.values).all()]
    return Table(name=grid.name, columns=tuple(kept), has_header=any(body.named)), values, notes


def _layout(project: Project) -> Layout:
    """Points and curves are tables too, of x₁ and x₂ or of x."""
    if project.layout:
        return project.layout
    source, none = project.source, np.zeros(0)
    if not source.features:
        raise Problem(_("This network takes pictures, not a table."), _("Give it a picture file."))
    inputs = [Column(name=name, type="number", role="input", values=none) for name in source.features]
    return Layout((*inputs, Column(name="y", type="number", role="target", values=none)))


def _by_name(project: Project, columns: list[Column], names: Sequence[str]) -> list[int]:
    """Where each of the columns is among `names`."""
    wanted = [column.name for column in columns]
    if isinstance(project.source, PlaneSource) and {"x", "y"} <= set(map(name_key, names)):
        wanted = ["x", "y"]
    try:
        return places_by_name(wanted, names)
    except MissingColumn as error:
        cause = _("The network needs these columns: {names}.").format(names=", ".join(wanted[:50]))
        raise Problem(_("The column “{name}” is missing.").format(name=error.args[0]), cause) from error


def _by_place(
    project: Project, used: Layout, wanted: list[Column], body: Body, sample: list[Cells]
) -> list[int]:
    """By name if both tables have names. Otherwise the number of columns tells which ones are there."""
    source = project.source
    known = {name_key(column.name) for column in used.inputs}
    has_names = (
        not isinstance(source, TableSource)
        or source.table.has_header
        or known & set(map(name_key, body.names))
    )
    if any(body.named) and has_names:
        return _by_name(project, wanted, body.names)
    filled = max(place + 1 for place, cells in enumerate(sample) if any(map(str.strip, cells.texts)))
    for width in range(body.width, filled - 1, -1):
        for absent in ((), ("target",), ("target", "ignored"), ("ignored",)):
            present = [column.name for column in used.columns if column.role not in absent]
            if len(present) == width and all(column.name in present for column in wanted):
                return [present.index(column.name) for column in wanted]
    cause = _("Columns in the file: {count}. The network needs these, in this order or by name: {names}.")
    names = ", ".join(column.name for column in wanted[:50])
    raise Problem(_("The columns do not match."), cause.format(count=number(filled), names=names))


def _not_a_number(column: Column, text: str) -> Problem:
    headline = _("“{text}” is not a number.").format(text=tidy(text)[:40])
    return Problem(headline, _("The column “{name}” takes numbers.").format(name=column.name))


def _typed(column: Column, cell: str | float | None, notes: list[str]) -> Array:
    """A lone 1.234 has no other cells to settle it, so the user's language does."""
    try:
        value = number_in(cell, current_language().decimal_mark)
    except NotANumber as error:
        raise _not_a_number(column, str(cell)) from error
    if isinstance(cell, str) and (found := read_number(cell)) and found.ambiguous and abs(value) >= 1000:
        notes.append(_("{text} was read as {value}.").format(text=tidy(cell), value=number(value, ".0f")))
    return np.array([value], float)


def missing_code_of(project: Project, name: str) -> float | None:
    return next((use.missing_code for use in project.data.setting("columns") or () if use.name == name), None)


def _without_missing_code(project: Project, column: Column, values: Array, notes: list[str]) -> Array:
    if (code := missing_code_of(project, column.name)) is not None:
        values = np.where(values == code, np.nan, values)
    if column.role == "input" and np.isnan(values).any():
        note = _("Where “{name}” is missing, its middle value in the training part is used.")
        notes.append(note.format(name=column.name))
    return values


@lru_cache(maxsize=1)
def category_inputs(project: Project) -> dict[str, CategoryInput]:
    """Each input of categories by its name, knowing which of them the training split has."""
    used, is_seen = _layout(project), iter(_features_in_training(project))
    inputs = {}
    for column in used.inputs:
        unseen = [category for category in column.categories or [""] if not next(is_seen)]
        if column.categories:
            inputs[column.name] = CategoryInput(column.name, column.categories, unseen)
    return inputs


def _features_in_training(project: Project) -> list[bool]:
    used = project.layout
    # One row is only the outline that an exported model keeps, which names no unseen category.
    if used and len(used.columns[0].values) == 1:
        return [True] * len(used.features)
    samples = split_samples(project)
    in_training = np.zeros((len(samples.inputs), 1), bool)
    in_training[samples.splits.train] = True
    return list(np.any(samples.inputs, axis=0, where=in_training).tolist())


def _categories(project: Project, column: Column, texts: Sequence[str], notes: list[str]) -> list[float]:
    """Each text's place among the column's words. One that training never saw counts as none of them."""
    trained, code = category_inputs(project.data_only)[column.name], missing_code_of(project, column.name)
    places = [trained.place_of(text) for text in texts]
    unseen: dict[str, str] = {}
    for text, place in zip(texts, places, strict=True):
        found = read_number(text)
        if math.isnan(place) and not is_missing(text) and not (found and found.with_point == code):
            unseen.setdefault(trained.key_of(text), tidy(text)[:40])
    if unseen:
        note = _("In “{name}”, the network never saw {words} in training, so it answers without that input.")
        categories = [f"“{category}”" for category in list(unseen.values())[:5]] + ["…"] * (len(unseen) > 5)
        notes.append(note.format(name=column.name, words=", ".join(categories)))
    return places


def _classes(project: Project, texts: Sequence[str]) -> list[float]:
    numbers = zip(texts, class_numbers(project, texts).tolist(), strict=True)
    return [math.nan if place < 0 and is_missing(text) else place for text, place in numbers]


def as_written(cells: Cells, mark: str | None, is_input: bool) -> Column:
    """Ids and long numbers stay text, so that they keep their punctuation and their leading zeros."""
    texts = [text.strip() for text in cells.texts]
    is_exact = all(sum(map(str.isdigit, text)) <= _DIGITS for text in texts)
    is_padded = any(len(text) > 1 and text.isdigit() and text.startswith("0") for text in texts)
    if mark and (is_input or (is_exact and not is_padded and not cells.strays)):
        return Column(name=cells.name, type="number", role="input", values=numbers_in(cells, mark))
    values = cells.through([place if text else math.nan for place, text in enumerate(texts)])
    return Column(name=cells.name, type="text", role="ignored", values=values, categories=tuple(texts))
