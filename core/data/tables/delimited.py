"""Splitting text into rows and cells, whichever separator it uses."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import TextIO

from core.data.tables.grid import Block, Grid, Lines, cannot_read, require_room
from core.data.tables.spelling import read_number
from core.i18n import _

# In the order that wins a tie. A space stands for any run of blanks; the last is for a single column.
_SEPARATORS = ("\t", ";", ",", "|", " ", "\x1f")
# In characters. No step over one block holds Python's lock for long.
_HEAD, _SMALL, _BLOCK, _TAIL = 2**16, 2**18, 2**23, 2**12
_LONGEST_LINE = 2**20
_SPACED_CELL = r'"[^"\n]*"|[^ \t\r\n]+'
_UNSPLIT = re.compile(r'[\t;|]|",|,"|^"|^\s*[-+\d.,?]+( +[-+\d.,?]+)+\s*$')
_REMARK = re.compile(r"\s*(#(\s|$)|```|sep=.?$|\| *:?-{3,})")

csv.field_size_limit(2 * _BLOCK)


def split_text(name: str, file: TextIO) -> Grid:
    """`file` must turn every kind of line end into a newline, as `open` does."""
    first, *others = _blocks(name, file)
    separator = max(_SEPARATORS, key=lambda candidate: _fit(first, candidate))
    head = _lines(name, first, separator)
    require_room(name, sum(text.count("\n") for text in (first, *others)) - 1, _usual_width(head)[0])

    def rest(width: int) -> Iterator[Block]:
        for text in others:
            frame = None if text is others[-1] else _frame(text, separator, width)
            yield _lines(name, text, separator) if frame is None else frame

    return Grid(name, head, rest, separator)


def _blocks(name: str, file: TextIO) -> list[str]:
    """A small table as one block; a large one as a short first and last block, with long ones between."""
    blocks = []
    while text := file.read(_BLOCK):
        blocks.append(_to_row_end(name, text, file))
    if not blocks or len(blocks[0]) <= _SMALL:
        return blocks or [""]
    blocks[:1] = _cut(name, blocks[0], max(_HEAD, 12 * blocks[0].find("\n")))
    if len(blocks[-1]) < _TAIL:
        blocks[-2:] = ["".join(blocks[-2:])]
    blocks[-1:] = _cut(name, blocks[-1], len(blocks[-1]) - _TAIL)
    return list(filter(None, blocks))


def _cut(name: str, text: str, near: int) -> list[str]:
    first = _to_row_end(name, text[:near], io.StringIO(text[near : near + 2 * _LONGEST_LINE]))
    return [first, text[len(first) :]]


def _to_row_end(name: str, text: str, file: TextIO) -> str:
    """`text`, continued to the first end of a line that is not inside quotes."""
    lines = [file.readline(_LONGEST_LINE)]
    if len(lines[0]) == _LONGEST_LINE:
        raise cannot_read(name, _("One of its lines is over a million characters long."))
    quotes = (text.count('"') if '"' in text else 0) + lines[0].count('"')
    # A quote that stays open for longer is an inch mark or the like, and hides no line ends.
    while quotes % 2 and len(lines) < 100:
        lines.append(file.readline())
        quotes += lines[-1].count('"')
    return text + "".join(lines)


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    lines = io.StringIO(text)
    if separator == " ":
        rows = ([cell.strip('"') for cell in re.findall(_SPACED_CELL, line)] for line in lines)
        return (row for row in rows if row)
    return (row for row in csv.reader(lines, delimiter=separator, skipinitialspace=True) if row)


def _is_remark(row: list[str], separator: str) -> bool:
    """A comment, a code fence, Excel's “sep=;” or the rule under a Markdown header. “#” can name a column."""
    is_name = separator != " " and row[0].strip() == "#" and any(row[1:])
    is_names = row[0].startswith("# ") and separator != " " and len(row) > 2 and all(row)
    return not is_name and not is_names and bool(_REMARK.match(separator.join(row[:2])))


def _lines(name: str, text: str, separator: str) -> Lines:
    rows = [row for row in _rows(text, separator) if not _is_remark(row, separator)]
    if '"' in text and separator != " ":
        width = _usual_width(rows)[0]
        for cell in (cell for row in rows for cell in row if cell.count("\n") > 1):
            swallowed = cell.split("\n")[1:-1]
            if width > 1 and all(line.count(separator) == width - 1 for line in swallowed):
                cause = _("A quotation mark before “{text}” is never closed, so it swallows the next rows.")
                raise cannot_read(name, cause.format(text=cell.split("\n")[0][:40]))
    return rows


def _usual_width(rows: Lines) -> tuple[int, int]:
    """The commonest number of cells, and how many rows have it."""
    widths = Counter(map(len, rows))
    return max(widths.items(), key=lambda pair: (pair[1], pair[0]), default=(0, 0))


def _fit(text: str, separator: str) -> float:
    """1 if the separator gives every row the same width and leaves no cell that looks like several."""
    rows = [row for row in islice(_rows(text, separator), 60) if "".join(row).strip()]
    rows = [row for row in rows if not _is_remark(row, separator)]
    width, count = _usual_width(rows)
    is_single = separator == _SEPARATORS[-1]
    if not rows:
        return 1
    if width < 2 and not is_single:
        return 0
    cells = [cell for row in rows for cell in row[:20]]
    suspects = (cell for cell in cells if _UNSPLIT.search(cell) or (separator in " \x1f" and "," in cell))
    unsplit = sum(read_number(cell) is None for cell in suspects)
    if is_single:
        # Any text fits one column, so it only wins for numbers under a name, such as 1,5 under “x”.
        return 1 if not unsplit and all(read_number(row[0]) for row in rows[1:]) else 0.01
    regular = (count + sum(1 < len(row) != width for row in rows) / 2) / len(rows)
    return regular * (1 - unsplit / len(cells))


def _frame(text: str, separator: str, width: int) -> "Block | None":
    """The fast way, or None for rows so irregular that they need the forgiving one."""
    import polars as pl

    if separator == " ":
        lines = pl.Series(text.split("\n")).str.extract_all(_SPACED_CELL)
        text, separator = lines.list.join("\x1f").str.join("\n").item(), "\x1f"
    if '"' in text and (f'{separator} "' in text or text.count('"') % 2):
        return None
    if "#" in text and (text.startswith("# ") or "\n# " in text):
        return None
    # One column more than the table has, since many programs end each row with a separator.
    schema = {str(column): pl.String for column in range(width + 1)}
    with suppress(pl.exceptions.PolarsError):
        frame = pl.read_csv(
            text.encode(), has_header=False, separator=separator, schema=schema, missing_columns="insert"
        )
        return None if frame[:, width].count() else frame[:, :width]
    return None
