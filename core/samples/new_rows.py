"""Turning a typed row, or a table of new rows, into a trained project's raw inputs.

Any thread may call this. A project with categories has its data loaded, to see which ones it trained on.
"""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from core.arrays import Array, Floats
from core.data.sources.plane import PlaneSource
from core.data.sources.tables import TableSource
from core.data.tables import table_reader
from core.data.tables.body import Body
from core.data.tables.cells import Cells
from core.data.tables.spelling import (
    category_key,
    is_missing,
    is_missing_among_numbers,
    name_key,
    read_number,
    tidy,
)
from core.data.tables.table import LARGEST, Column, Layout, Table, category_of
from core.i18n import _, current_language, number
from core.problems import Problem
from core.project.project import Project
from core.samples.loading import split_samples

# A longer number that is no input may be a code, such as a phone number.
_DIGITS = 7


def encode_row(project: Project, cells: Mapping[str, str | float | None]) -> tuple[Floats, list[str]]:
    """One row of raw inputs, and what the user should know about it. None or empty text is a gap."""
    used, names = _layout(project), list(cells)
    values: list[Array] = []
    notes: list[str] = []
    for column, place in zip(used.inputs, _by_name(project, used, names), strict=True):
        cell = cells[names[place]]
        if column.categories:
            text = "" if cell is None else cell if isinstance(cell, str) else category_of(cell)
            values.append(np.array(_categories(project, column, [text], notes)))
        else:
            values.append(_without_missing_code(project, column, _typed(column, cell, notes), notes))
    return used.encode(values), notes


def encode_table(project: Project, path: Path) -> tuple[Table, Floats, list[str]]:
    """The file's table with every cell kept, to write beside the answers; its raw inputs; and notes."""
    used, grid = _layout(project), table_reader.open_grid(path)
    body = Body(grid, [column.name for column in used.columns])
    sample = body.sample()
    places = _by_place(project, used, body, sample)
    numeric = {p: sample[p] for column, p in zip(used.inputs, places, strict=True) if not column.categories}
    found = body.columns(table_reader.bulk_marks(grid, numeric), math.inf)
    marks = table_reader.decimal_marks(grid, [cells for cells in found if cells.is_numeric])
    values: list[Array] = []
    notes = table_reader.footer_notes(body)
    for column, place in zip(used.inputs, places, strict=True):
        cells = found[place]
        if column.categories:
            texts = [text if count else "" for text, count in zip(cells.texts, cells.counts, strict=True)]
            values.append(cells.through(_categories(project, column, texts, notes)))
        elif cells.is_numeric:
            notes += table_reader.stray_note(cells)
            numbers = table_reader.numbers_in(cells, marks[cells.name])
            values.append(_without_missing_code(project, column, numbers, notes))
        else:
            raise _not_a_number(column, next(iter(cells.strays)))
    shown = [_as_written(cells, marks.get(cells.name), p in numeric) for p, cells in enumerate(found)]
    kept = [c for p, c in enumerate(shown) if body.named[p] or p in places or not np.isnan(c.values).all()]
    return Table(name=grid.name, columns=tuple(kept), has_header=any(body.named)), used.encode(values), notes


def _layout(project: Project) -> Layout:
    """Points and curves are tables too, of x₁ and x₂ or of x."""
    if project.layout:
        return project.layout
    source, none = project.source, np.zeros(0)
    if not source.features:
        raise Problem(_("This network takes pictures, not a table."), _("Give it a picture file."))
    inputs = [Column(name=name, type="number", role="input", values=none) for name in source.features]
    return Layout((*inputs, Column(name="y", type="number", role="target", values=none)))


def _by_name(project: Project, used: Layout, names: Sequence[str]) -> list[int]:
    """Where each input is among `names`."""
    wanted = [column.name for column in used.inputs]
    if isinstance(project.source, PlaneSource) and {"x", "y"} <= set(map(name_key, names)):
        wanted = ["x", "y"]
    places: dict[str, int] = {}
    for index, name in enumerate(wanted):
        # From the strictest match to the loosest, so that “pH” and “PH”, or “rain” and “rain %”, stay apart.
        matches = (
            p for key in (str, category_key, name_key) for p, own in enumerate(names) if key(own) == key(name)
        )
        place = next((p for p in matches if names[p] == name or names[p] not in wanted), None)
        if place is None or place in places.values():
            cause = _("The network needs these columns: {names}.").format(names=", ".join(wanted[:50]))
            raise Problem(_("The column “{name}” is missing.").format(name=wanted[index]), cause)
        places[name] = place
    return list(places.values())


def _by_place(project: Project, used: Layout, body: Body, sample: list[Cells]) -> list[int]:
    """By name if both tables have names. Otherwise the number of columns tells which ones are there."""
    source = project.source
    known = {name_key(column.name) for column in used.inputs}
    has_names = (
        not isinstance(source, TableSource)
        or source.table.has_header
        or known & set(map(name_key, body.names))
    )
    if any(body.named) and has_names:
        return _by_name(project, used, body.names)
    filled = max(place + 1 for place, cells in enumerate(sample) if any(map(str.strip, cells.texts)))
    for width in range(body.width, filled - 1, -1):
        for absent in ((), ("target",), ("target", "ignored"), ("ignored",)):
            present = [column for column in used.columns if column.role not in absent]
            if len(present) == width:
                return [place for place, column in enumerate(present) if column.role == "input"]
    cause = _("Columns in the file: {count}. The network needs these, in this order or by name: {names}.")
    names = ", ".join(column.name for column in used.inputs[:50])
    raise Problem(_("The columns do not match."), cause.format(count=number(filled), names=names))


def _not_a_number(column: Column, text: str) -> Problem:
    headline = _("“{text}” is not a number.").format(text=tidy(text)[:40])
    return Problem(headline, _("The column “{name}” takes numbers.").format(name=column.name))


def _typed(column: Column, cell: str | float | None, notes: list[str]) -> Array:
    """A lone 1.234 has no other cells to settle it, so the user's language does."""
    if cell is None or (isinstance(cell, str) and is_missing_among_numbers(cell)):
        value = math.nan
    elif not isinstance(cell, str):
        value = cell
    elif found := read_number(cell):
        value = found.with_comma if current_language().decimal_mark == "," else found.with_point
        if found.ambiguous and abs(value) >= 1000:
            notes.append(_("{text} was read as {value}.").format(text=tidy(cell), value=number(value, ".0f")))
    else:
        raise _not_a_number(column, cell)
    if abs(value) > LARGEST:
        raise _not_a_number(column, str(cell))
    return np.array([value], float)


def _missing_code(project: Project, column: Column) -> float | None:
    return next(
        (use.missing_code for use in project.data.setting("columns") or () if use.name == column.name), None
    )


def _without_missing_code(project: Project, column: Column, values: Array, notes: list[str]) -> Array:
    if (code := _missing_code(project, column)) is not None:
        values = np.where(values == code, np.nan, values)
    if np.isnan(values).any():
        note = _("Where “{name}” is missing, its middle value in the training part is used.")
        notes.append(note.format(name=column.name))
    return values


@lru_cache(maxsize=1)
def _trained_categories(project: Project) -> dict[str, dict[str, int]]:
    """For each input, the place of every word that the training part has."""
    samples, used = split_samples(project), _layout(project)
    in_training = np.zeros((len(samples.inputs), 1), bool)
    in_training[samples.splits.train] = True
    is_seen = iter(np.any(samples.inputs, axis=0, where=in_training).tolist())
    return {
        column.name: {
            category_key(category): place
            for place, category in enumerate(column.categories or [""])
            if next(is_seen)
        }
        for column in used.inputs
    }


def _categories(project: Project, column: Column, texts: Sequence[str], notes: list[str]) -> list[float]:
    """Each text's place among the column's words. One that training never saw counts as none of them."""
    trained, missing_code = (
        _trained_categories(project.data_only)[column.name],
        _missing_code(project, column),
    )
    places: list[float] = []
    unseen: dict[str, str] = {}
    for text in texts:
        key, found = category_key(text), read_number(text)
        if found and key not in trained and abs(found.with_point) <= LARGEST:
            key = category_of(min(found.with_point, found.with_comma, key=abs))
        places.append(math.nan if is_missing(text) else trained.get(key, math.nan))
        if key not in trained and not is_missing(text) and not (found and found.with_point == missing_code):
            unseen.setdefault(key, tidy(text)[:40])
    if unseen:
        note = _("In “{name}”, the network never saw {words} in training, so it answers without that input.")
        categories = [f"“{category}”" for category in list(unseen.values())[:5]] + ["…"] * (len(unseen) > 5)
        notes.append(note.format(name=column.name, words=", ".join(categories)))
    return places


def _as_written(cells: Cells, mark: str | None, is_input: bool) -> Column:
    """Ids and long numbers stay text, so that they keep their punctuation and their leading zeros."""
    texts = [text.strip() for text in cells.texts]
    is_exact = all(sum(map(str.isdigit, text)) <= _DIGITS for text in texts)
    is_padded = any(len(text) > 1 and text.isdigit() and text.startswith("0") for text in texts)
    if mark and (is_input or (is_exact and not is_padded and not cells.strays)):
        return Column(
            name=cells.name, type="number", role="input", values=table_reader.numbers_in(cells, mark)
        )
    values = cells.through([place if text else math.nan for place, text in enumerate(texts)])
    return Column(name=cells.name, type="text", role="ignored", values=values, categories=tuple(texts))
