"""Setting a table: rules above and below, numbers to the right, and its header again on each page."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtGui import QPainter

from gui.report.blocks import PrintedTable
from gui.report.strips import WIDTH, Strip, draw_rule
from gui.report.typeface import FACES, Face, SetLine, set_lines
from gui.style import theme

_GAP, _PADDING = 16, 3
# A longer word is broken, rather than widen its column.
_WIDEST_WORD = 130
# A table of up to this many rows is never split. A longer one keeps two rows together at each end.
_SHORT = 12
_CELL, _STRONG, _HEADER = FACES["cell"], FACES["cell"]._replace(bold=True), FACES["label"]


def table_strips(table: PrintedTable) -> Iterator[Strip]:
    table = _narrowed(table)
    widths, last = _widths(table), len(table.rows) - 1
    header = _row(table, table.headers, widths, _HEADER, theme.LIGHT.text, keeps_next=True)
    header[0].above = 10
    yield from header
    for place, cells in enumerate(table.rows):
        keeps_next = place < last and (last < _SHORT or place in (0, last - 1))
        for strip in _row(table, cells, widths, _face(table, place), theme.LIGHT.line, keeps_next):
            strip.header = header
            yield strip


def _face(table: PrintedTable, row: int) -> Face:
    return _STRONG if row in table.strong else _CELL


def _column(table: PrintedTable, column: int) -> list[tuple[Face, str]]:
    cells = [(_face(table, place), row[column]) for place, row in enumerate(table.rows)]
    return [(_HEADER, table.headers[column]), *cells]


def _least_width(table: PrintedTable, column: int) -> float:
    words = {(face, word) for face, text in _column(table, column) for word in text.split()}
    return min(_WIDEST_WORD, max((face.width(word) for face, word in words), default=0))


def _narrowed(table: PrintedTable) -> PrintedTable:
    """A column of “…” stands for those that the page has no room for."""
    used = 0.0
    for column in range(len(table.headers)):
        used += _least_width(table, column) + _GAP
        room = WIDTH + _GAP if column == len(table.headers) - 1 else WIDTH - _HEADER.width("…")
        if used > room:
            headers, *rows = ([*cells[:column], "…"] for cells in (table.headers, *table.rows))
            return replace(table, headers=headers, rows=rows)
    return table


def _widths(table: PrintedTable) -> list[float]:
    """Each column gets its longest word. The rest goes first to those that need little more."""
    columns = range(len(table.headers))
    widths = [_least_width(table, column) for column in columns]
    wanted = [max(face.width(text) for face, text in _column(table, column)) for column in columns]
    spare = WIDTH - _GAP * (len(columns) - 1) - sum(widths)
    for served, column in enumerate(sorted(columns, key=lambda column: wanted[column] - widths[column])):
        given = min(wanted[column] - widths[column], spare / (len(columns) - served))
        widths[column] += given
        spare -= given
    return [width + spare * (width + _GAP) / (sum(widths) + _GAP * len(columns)) for width in widths]


def _row(
    table: PrintedTable,
    cells: Sequence[str],
    widths: Sequence[float],
    face: Face,
    rule: str,
    keeps_next: bool,
) -> list[Strip]:
    """A strip for each line, so that even a row that is taller than a page loses nothing."""
    columns = [
        (sum(widths[:place]) + _GAP * place, list(set_lines(text, face, width, place in table.numeric)))
        for place, (text, width) in enumerate(zip(cells, widths, strict=True))
    ]
    count, strips = max(len(lines) for _left, lines in columns), []
    for place in range(count):
        is_last, top = place == count - 1, 0 if place else _PADDING
        height = top + face.leading + (_PADDING if is_last else 0)
        pieces = [(left, lines[place]) for left, lines in columns if place < len(lines)]
        draw = partial(_draw_line, pieces, top, height, rule if is_last else "")
        strips.append(Strip(height, draw, keeps_next=keeps_next or not is_last))
    return strips


def _draw_line(
    pieces: Sequence[tuple[float, SetLine]], top: float, height: float, rule: str, painter: QPainter
) -> None:
    for left, line in pieces:
        line.draw(painter, left, top)
    if rule:
        draw_rule(painter, height, rule)
