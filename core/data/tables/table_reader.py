"""Reading a table from a file or the clipboard, and guessing how to use it. Any thread may call this."""

import io
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import BinaryIO, TextIO

import numpy as np
from msgspec.structs import replace

from core.data.tables.arff import is_arff, split_arff
from core.data.tables.body import Body
from core.data.tables.cells import Cells
from core.data.tables.columns import category_column, number_column, stray_note
from core.data.tables.data_file import first_bytes, on_disk
from core.data.tables.delimited import split_text
from core.data.tables.grid import ColumnHeading, Grid, cannot_read, require_bytes
from core.data.tables.guesses import Draft, with_roles
from core.data.tables.orange import with_orange_header
from core.data.tables.pairs import Parts
from core.data.tables.records import is_json, split_records
from core.data.tables.spelling import tidy
from core.data.tables.table import MOST_CATEGORIES, Table
from core.data.tables.unread import require_known_format
from core.data.text import open_text
from core.i18n import _, number

# How xlsx and ods files begin, and how xls files do.
_WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# In characters. Some Weka files start with pages of comments.
_ENOUGH_TO_TELL = 2**17


def read_table(path: Path) -> Table:
    """Only this one file, whatever lies beside it."""
    return with_roles(draft_of(open_grid(path)))


def read_pasted(text: str) -> Table:
    """A range copied from a spreadsheet, or any text that `read_table` would take."""
    name = _("Pasted table")
    require_bytes(name, len(text))
    return with_roles(draft_of(_text_grid(name, io.StringIO(text.removeprefix("\ufeff"), newline=None))))


def read_shipped_table(path: Path) -> Table:
    """One that ships with LayerLab. The start page waits for these, so their encoding is not looked into."""
    with path.open(encoding="utf-8") as text:
        return with_roles(draft_of(_text_grid(path.name, text)))


def open_grid(path: Path) -> Grid:
    source = on_disk(path)
    with source.open() as file:
        return grid_in(source.name, file)


def grid_in(name: str, file: BinaryIO) -> Grid:
    """The format is told by the contents, whatever the file is called."""
    require_known_format(name, file)
    if first_bytes(file).startswith(_WORKBOOK):
        from core.data.tables.workbook import split_workbook

        return split_workbook(name, file)
    try:
        with open_text(file) as text:
            return _text_grid(name, text)
    except UnicodeError as error:
        cause = _("It is not text in an encoding that LayerLab knows. Save it as CSV UTF-8.")
        raise cannot_read(name, cause) from error


def _text_grid(name: str, text: TextIO) -> Grid:
    start = text.read(_ENOUGH_TO_TELL)
    text.seek(0)
    if is_arff(start):
        return split_arff(name, text)
    if is_json(start):
        return split_records(name, text)
    return with_orange_header(split_text(name, text))


def draft_of(grid: Grid, others: Mapping[int, Grid] | None = None) -> Draft:
    """`others` are the validation and test files that came with it, by their split."""
    body = Body(grid)
    parts = Parts(body, _all_cells(body), footer_notes(body))
    for split, other in sorted((others or {}).items()):
        other_body = Body(other, body.names if any(body.named) else ())
        parts.add(split, other_body, _all_cells(other_body))
    found = parts.columns
    headings = grid.headings or [ColumnHeading("")] * body.width
    marks = decimal_marks(grid, [cells for cells in found if cells.is_numeric])
    # R writes NA for every gap, so in its files NA is no category.
    may_name_na = not any(cells.is_numeric and "NA" in cells.texts for cells in found)
    columns, named, notes = [], [], []
    for is_named, heading in zip(body.named, headings, strict=True):
        cells = found.pop(0)  # One at a time, so that a large table is never in memory twice.
        if cells.is_numeric and not (heading.holds_words and cells.spelled.all() and not cells.is_empty):
            column = number_column(cells, marks[cells.name])
            notes += stray_note(cells)
        else:
            column = category_column(cells, may_name_na)
        if np.isnan(column.values).all():
            if not is_named:
                continue
            column = replace(column, role="ignored", left_out="empty")
        elif heading.role == "ignored":
            column = replace(column, role="ignored", left_out="declared")
        columns.append(column)
        named.append(is_named)
    if not columns:
        raise cannot_read(grid.name, _("It is empty."))
    table = Table(
        name=valid_text(grid.name),
        columns=tuple(columns),
        has_header=any(named),
        notes=tuple(map(valid_text, notes + parts.notes)),
        split=parts.split,
        unlabelled=valid_text(parts.unlabelled),
    )
    filled = {column.name for column in columns if column.left_out != "empty"}
    declared = [n for n, h in zip(body.names, headings, strict=True) if h.role == "target" and n in filled]
    amounts = {n for n, h in zip(body.names, headings, strict=True) if h.type == "number"}
    return Draft(table, named, declared, parts.absent, amounts, grid.ends_in_target)


def valid_text(text: str) -> str:
    """A file's name need not be valid text, but what is saved must be."""
    return text.encode(errors="replace").decode()


def bulk_marks(grid: Grid, sample: Mapping[int, Cells]) -> dict[int, str]:
    """The decimal mark of each column, as far as the first rows prove it."""
    usual = _usual_mark(grid, list(sample.values()))
    return {
        place: cells.mark or usual or ("." if grid.separator == "," else "")
        for place, cells in sample.items()
    }


def _all_cells(body: Body) -> list[Cells]:
    most_texts = 5 * MOST_CATEGORIES
    words = {c for c, heading in enumerate(body.grid.headings) if heading.holds_words}
    numeric = {c: cells for c, cells in enumerate(body.sample()) if cells.is_numeric and c not in words}
    marks = bulk_marks(body.grid, numeric)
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
    if not doubts or grid.headings:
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


def footer_notes(body: Body) -> list[str]:
    return [
        _("The row “{text}” under the table was left out.").format(text=text[:40]) for text in body.footer
    ]
