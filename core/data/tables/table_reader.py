"""Reading a table from a file or the clipboard, and guessing how to use it. Any thread may call this."""

import io
import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from core.arrays import Array
from core.data.tables import guesses
from core.data.tables.body import Body
from core.data.tables.cells import OTHER, Cells
from core.data.tables.dates import date_fields, moments_of
from core.data.tables.delimited import split_text
from core.data.tables.grid import Grid, cannot_read, require_bytes
from core.data.tables.hashing import text_hashes
from core.data.tables.spelling import category_key, is_date, is_missing, name_words, tidy
from core.data.tables.table import MOST_CATEGORIES, Column, Table
from core.data.text import open_text
from core.i18n import _, ngettext, number
from core.problems import reading

# How xlsx and ods files begin, and how xls files do.
_WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# An input with more categories than this is left out: each one becomes an input of its own.
_MOST_INPUT_CATEGORIES = 100
_REMARKS = re.compile(r"comments?|comentarios?|remarks?|notes|obs|observac(ao|oes)|descri(ption|cao)")


def read_table(path: Path) -> Table:
    return _table(open_grid(path))


def read_pasted(text: str) -> Table:
    """A range copied from a spreadsheet, or any text that `read_table` would take."""
    name = _("Pasted table")
    require_bytes(name, len(text))
    return _table(split_text(name, io.StringIO(text.removeprefix("\ufeff"), newline=None)))


def open_grid(path: Path) -> Grid:
    with reading(path), path.open("rb") as file:
        require_bytes(path.name, path.stat().st_size)
        if file.peek(4).startswith(_WORKBOOK):
            from core.data.tables.workbook import split_workbook

            return split_workbook(path)
        try:
            with open_text(file) as text:
                return split_text(path.name, text)
        except UnicodeError as error:
            cause = _("It is not text in an encoding that LayerLab knows. Save it as CSV UTF-8.")
            raise cannot_read(path.name, cause) from error


def _table(grid: Grid) -> Table:
    body = Body(grid)
    found = _all_cells(body)
    marks = decimal_marks(grid, [cells for cells in found if cells.is_numeric])
    columns, named, notes = [], [], []
    for is_named in body.named:
        cells = found.pop(0)  # One at a time, so that a large table is never in memory twice.
        column = _number_column(cells, marks[cells.name]) if cells.is_numeric else _category_column(cells)
        if np.isnan(column.values).all():
            if not is_named:
                continue
            column = replace(column, role="ignored", left_out="empty")
        columns.append(column)
        named.append(is_named)
        notes.extend(stray_note(cells) if cells.is_numeric else [])
    if not columns:
        raise cannot_read(grid.name, _("It is empty."))
    notes += footer_notes(body)
    # A file's name need not be valid text, but what is saved must be.
    name = grid.name.encode(errors="replace").decode()
    return Table(
        name=name, columns=guesses.with_roles(columns, named), has_header=any(named), notes=tuple(notes)
    )


def bulk_marks(grid: Grid, sample: Mapping[int, Cells]) -> dict[int, str]:
    """The decimal mark of each column, as far as the first rows prove it."""
    usual = _usual_mark(grid, list(sample.values()))
    return {
        place: cells.mark or usual or ("." if grid.separator == "," else "")
        for place, cells in sample.items()
    }


def _all_cells(body: Body) -> list[Cells]:
    most_texts = 5 * MOST_CATEGORIES
    marks = bulk_marks(body.grid, {c: cells for c, cells in enumerate(body.sample()) if cells.is_numeric})
    found = body.columns(marks, most_texts)
    # The first rows can mislead, as in a column that is empty until far down and then holds words.
    kept = {c: mark for c, mark in marks.items() if found[c].is_numeric or found[c].spelled.all()}
    return found if kept == marks else body.columns(kept, most_texts)


def _usual_mark(grid: Grid, columns: Sequence[Cells]) -> str:
    marks = {cells.mark for cells in columns if cells.mark}
    # A workbook has no separator, and its own numbers always reach us with a point.
    return marks.pop() if len(marks) == 1 else "" if grid.separator else "."


def decimal_marks(grid: Grid, columns: Sequence[Cells]) -> dict[str, str]:
    """Settle what 1.234 means in each column: by its other cells, or else by the other columns."""
    usual = _usual_mark(grid, columns)
    return {cells.name: cells.mark or usual or _unproven_mark(grid, cells) for cells in columns}


def _unproven_mark(grid: Grid, cells: Cells) -> str:
    doubts = [
        (t, found) for t, found in zip(cells.texts, cells.numbers, strict=True) if found and found.ambiguous
    ]
    if not doubts:
        return "."
    text, found = doubts[0]
    # Whoever separates with commas or spaces writes decimal points, unless 1.234 stands among hundreds.
    has_hundreds = any(re.fullmatch(r"\d{3}", other.strip()) for other in cells.texts)
    if "." in text and grid.separator in ", " and not has_hundreds:
        return "."
    low, high = sorted((found.with_point, found.with_comma), key=abs)
    cause = _(
        "In the column “{column}”, {text} could be about {low} or about {high}, and no other number shows "
        "which. Save it as xlsx or ods, without thousands separators, or with another number of decimals."
    )
    fields = {"low": number(low, ".0f"), "high": number(high, ".0f")}
    raise cannot_read(grid.name, cause.format(column=cells.name, text=tidy(text), **fields))


def numbers_in(cells: Cells, mark: str) -> Array:
    return cells.through(
        [
            math.nan
            if not found or text in cells.strays
            else found.with_comma
            if mark == ","
            else found.with_point
            for text, found in zip(cells.texts, cells.numbers, strict=True)
        ]
    )


def footer_notes(body: Body) -> list[str]:
    return [
        _("The row “{text}” under the table was left out.").format(text=text[:40]) for text in body.footer
    ]


def stray_note(cells: Cells) -> list[str]:
    if not cells.strays:
        return []
    count = sum(cells.strays.values())
    note = ngettext(
        "In “{column}”, {count} cell is not a number and counts as a gap: “{text}”.",
        "In “{column}”, {count} cells are not numbers and count as gaps, such as “{text}”.",
        count,
    )
    return [note.format(column=cells.name, count=number(count), text=tidy(next(iter(cells.strays)))[:40])]


def _number_column(cells: Cells, mark: str) -> Column:
    values = numbers_in(cells, mark)
    missing_code = guesses.likely_missing_code(values)
    column = Column(name=cells.name, type="number", role="input", values=values)
    return replace(column, likely_missing_code=missing_code, decimal_mark=mark)


def _natural(key: str) -> list[str | tuple[int, str]]:
    """Sorts “room 2” before “room 10”."""
    return [(len(part), part) if i % 2 else part for i, part in enumerate(re.split(r"(\d+)", key))]


def _category_column(cells: Cells) -> Column:
    """Spellings that differ only in case or spaces become one word, under the commonest of them."""
    keys = [
        "" if is_missing(text) else OTHER if text == OTHER else category_key(text) for text in cells.texts
    ]
    spellings: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for place in sorted(range(len(keys)), key=lambda place: -cells.counts[place]):
        if keys[place] not in ("", OTHER) and cells.counts[place]:
            spellings.setdefault(keys[place], cells.texts[place])
            counts[keys[place]] += cells.counts[place]
    listed = sorted(list(spellings)[:MOST_CATEGORIES], key=_natural)
    places = {key: float(place) for place, key in enumerate(listed)} | {"": math.nan}
    values = cells.through([places.get(key, len(listed)) for key in keys])
    categories = tuple(tidy(spellings[key]) for key in listed)
    column = Column(name=cells.name, type="category", role="input", values=values, categories=categories)
    if len(spellings) > MOST_CATEGORIES or cells.unlisted:
        column = replace(column, keys=cells.read_each(text_hashes))
    filled = counts.total()
    if sum(map(is_date, categories[:100])) > 0.8 * len(categories[:100]):
        moments = moments_of(cells.read_each(date_fields))
        column = column if np.isnan(moments).all() else replace(column, moments=moments)
        return replace(column, type="date", role="ignored", left_out="date")
    is_prose = filled < len(values) / 2 and sum(category.count(" ") for category in categories) >= 3 * len(
        categories
    )
    is_remark = _REMARKS.fullmatch(" ".join(name_words(cells.name)))
    is_varied = len(counts) > min(_MOST_INPUT_CATEGORIES, max(5, filled / 2)) or len(counts) == filled > 4
    if is_prose or is_remark or is_varied:
        is_code = all(" " not in category and re.search(r"\d", category) for category in categories)
        return replace(column, type="text", role="ignored", left_out="id" if is_code else "text")
    return column
