"""Splitting text into rows and cells, whichever separator it uses."""

import csv
import io
import re
from collections.abc import Iterator
from typing import TextIO

import numpy as np

from core.arrays import Array, Rows
from core.data.tables.grid import Block, Grid, Lines, cannot_read, require_room
from core.data.tables.packed import Packed, padded
from core.data.tables.separators import (
    find_separator,
    has_wrapped_rows,
    is_remark,
    is_well_quoted,
    split_rows,
    unwrapped,
    usual_width,
)
from core.data.tables.spelling import read_number
from core.i18n import _

# In characters. No step over one block holds Python's lock for long.
_HEAD, _SMALL, _BLOCK, _TAIL = 2**16, 2**18, 2**19, 2**12
_LONGEST_LINE = 2**20
_MOST_LINES_IN_CELL = 500
_NEWLINE, _QUOTE = ord("\n"), ord('"')
# A quotation mark opens a cell only at its start. Anywhere else it is an inch mark or the like.
_ALL_CLOSED = re.compile(r'(?:[^"]++|(?<=[^\n\t;,| ])"|"(?:[^"]++|"")*+")*+')

csv.field_size_limit(16 * _LONGEST_LINE)


def split_text(name: str, file: TextIO) -> Grid:
    """`file` must turn every kind of line end into a newline, as `open` does."""
    first, *others = _blocks(name, file)
    if has_wrapped_rows(first):
        first, *others = map(unwrapped, (first, *others))
    separator = find_separator(first)
    head = _lines(name, first, separator)
    line_ends = sum(text.count("\n") for text in (first, *others))
    require_room(name, line_ends - 1, usual_width(head)[0])

    def rest(width: int) -> Iterator[Block]:
        for text in others:
            packed = None if text is others[-1] else _packed(text, separator, width)
            yield packed or _lines(name, text, separator)

    return Grid(name, head, rest, separator, line_ends + 1)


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
    if _ends_inside_quotes(text + lines[0]):
        quotes = 1
        # A quote that stays open for longer was a slip, and hides no line ends.
        while quotes % 2 and len(lines) < _MOST_LINES_IN_CELL:
            lines.append(file.readline(_LONGEST_LINE))
            quotes += lines[-1].count('"')
    return text + "".join(lines)


def _ends_inside_quotes(text: str) -> bool:
    if '"' not in text:
        return False
    # Counting is much quicker than matching, and nearly always settles it.
    has_odd_part = any(part.count('"') % 2 for part in text.rsplit("\n", _MOST_LINES_IN_CELL))
    return has_odd_part and not _ALL_CLOSED.fullmatch(text)


def _lines(name: str, text: str, separator: str) -> Lines:
    rows = [row for row in split_rows(text, separator) if not is_remark(row, separator)]
    if '"' in text and separator != " ":
        width, is_closed = usual_width(rows)[0], is_well_quoted(text, separator)
        for cell in (cell for row in rows for cell in row if cell.count("\n") > 1):
            swallowed = cell.split("\n")[1:-1]
            # A review's paragraph can have as many commas as a row, but it has no number between them.
            is_prose = is_closed and not all(
                any(map(read_number, line.split(separator))) for line in swallowed
            )
            if width > 1 and not is_prose and all(line.count(separator) == width - 1 for line in swallowed):
                cause = _("A quotation mark before “{text}” is never closed, so it swallows the next rows.")
                raise cannot_read(name, cause.format(text=cell.split("\n")[0][:40]))
    return rows


def _packed(text: str, separator: str, width: int) -> Packed | None:
    """The fast way, or None for rows so irregular that they need the forgiving one."""
    if not separator.isascii() or ("#" in text and (text.startswith("# ") or "\n# " in text)):
        return None
    stored = padded(text.removesuffix("\n").encode(errors="replace") + b"\n")
    letters = np.frombuffer(stored, np.uint8)
    is_end = (letters == ord(separator)) | (letters == _NEWLINE)
    if separator == " ":
        is_end |= letters == ord("\t")
    has_quotes = '"' in text
    if has_quotes:
        is_quote = letters == _QUOTE
        if not _are_paired(np.flatnonzero(is_quote), is_end | is_quote):
            return None
        is_end &= ~np.logical_xor.accumulate(is_quote)
    ends = np.flatnonzero(is_end)
    starts = np.concatenate([[0], ends[:-1] + 1])
    lengths, is_last = ends - starts, letters[ends] == _NEWLINE
    if separator != " " and is_last.sum() * width == len(ends) and is_last[width - 1 :: width].all():
        starts, lengths = starts.reshape(-1, width).T, lengths.reshape(-1, width).T
    elif squared := _squared(starts, lengths, is_last, width, separator == " "):
        starts, lengths = squared
    else:
        return None
    if has_quotes:
        is_quoted = (letters[starts] == _QUOTE) & (lengths > 0)
        starts, lengths = starts + is_quoted, lengths - 2 * is_quoted
    return Packed(stored, starts, lengths, has_quotes)


def _are_paired(quotes: Rows, may_adjoin: Array) -> bool:
    """Whether every quotation mark opens a cell, closes it, or is one of two inside it."""
    opening, closing = quotes[::2], quotes[1::2]
    return len(opening) == len(closing) and bool(
        may_adjoin[opening[opening > 0] - 1].all() and may_adjoin[closing + 1].all()
    )


def _squared(
    starts: Rows, lengths: Rows, is_last: Array, width: int, skips_empty: bool
) -> tuple[Rows, Rows] | None:
    """Short rows are filled with empty cells. None if a long row has anything in its extra cells."""
    rows = is_last.cumsum() - is_last
    if skips_empty:
        starts, lengths, rows = starts[lengths > 0], lengths[lengths > 0], rows[lengths > 0]
    is_first = np.diff(rows, prepend=-1) > 0
    columns = np.arange(len(rows)) - np.flatnonzero(is_first)[is_first.cumsum() - 1]
    is_filled = lengths > 0
    if not is_filled.any() or (columns[is_filled] >= width).any():
        return None
    square = np.zeros((2, width, int(is_last.sum())), np.int64)
    square[:, columns[is_filled], rows[is_filled]] = starts[is_filled], lengths[is_filled]
    return square[0], square[1]
