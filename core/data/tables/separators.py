"""Finding the character that separates a text's cells."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Iterator
from itertools import islice

from core.data.tables.grid import Lines
from core.data.tables.spelling import read_number

# A space stands for any run of blanks, and this for no separator, in a table of one column.
_NONE = "\x1f"
# In the order that wins a tie.
_USUAL = ("\t", ";", ",", "|", " ", _NONE)
# Any other sign can separate cells, unless it belongs inside names and numbers.
_OTHER_SIGN = re.compile(r"[^\w\s.,;|\"'()\[\]{}+\-−–\0]")
_ROWS_TRIED = 60
_SPACED_CELL = r'"[^"\n]*"|[^ \t\r\n]+'
_UNSPLIT = re.compile(r'[\t;|]|",|,"|^"|^\s*[-+\d.,?]+( +[-+\d.,?]+)+\s*$')
_REMARK = re.compile(r"\s*(#(\s|$)|```|sep=.?$|\| *:?-{3,})")
_WRAPPED_ROW = re.compile(r'^"((?:[^"\n]++|"")*+)";*$', re.M)


def find_separator(text: str) -> str:
    fits = {candidate: _fit(text, candidate) for candidate in _USUAL}
    usual = max(fits, key=fits.__getitem__)
    if fits[usual] == 1 and usual != " ":
        return usual
    least_width = usual_width(_first_rows(text, usual))[0] if fits[usual] > 0.5 else 2
    for sign in _other_signs(text):
        rows = _first_rows(text, sign)
        # In “5%” and “$5” the sign has a cell on one side only.
        stands_between = any(row[0].strip() for row in rows[1:]) and any(row[-1].strip() for row in rows[1:])
        if stands_between and usual_width(rows)[0] >= least_width and _fit(text, sign) >= fits[usual]:
            return sign
    return usual


def _other_signs(text: str) -> list[str]:
    """Those on nearly every line, with the commonest first."""
    lines = [line for line in text[: 2**16].split("\n")[:_ROWS_TRIED] if line.strip()]
    signs = Counter(_OTHER_SIGN.findall("".join(lines))).most_common(3)
    return [sign for sign, _count in signs if sum(sign in line for line in lines) > max(1, 0.8 * len(lines))]


def unwrapped(text: str) -> str:
    """Without the quotes that a spreadsheet puts round a whole row, when it took the row for one cell."""
    return _WRAPPED_ROW.sub(lambda found: found[1].replace('""', '"'), text)


def has_wrapped_rows(text: str) -> bool:
    wrapped = [found[0] for found in islice(_WRAPPED_ROW.finditer(text), _ROWS_TRIED)]
    if not wrapped:
        return False
    plain = unwrapped(text)
    separator = find_separator(plain)
    width = usual_width(_first_rows(plain, separator))[0]
    widths = [len(row) for row in split_rows(unwrapped("\n".join(wrapped)), separator)]
    return separator not in (" ", _NONE) and widths.count(width) > max(1, 0.8 * len(widths))


def split_rows(text: str, separator: str) -> Iterator[list[str]]:
    lines = io.StringIO(text)
    if separator == " ":
        rows = ([cell.strip('"') for cell in re.findall(_SPACED_CELL, line)] for line in lines)
        return (row for row in rows if row)
    if separator == "\t" and '"' in text and not is_well_quoted(text, separator):
        # Files of messages often quote nothing, so a message may well begin with a quotation mark.
        unquoted = [line.split("\t") for line in text.split("\n") if line]
        if len(set(map(len, unquoted))) == 1:
            return iter(unquoted)
    return (row for row in csv.reader(lines, delimiter=separator, skipinitialspace=True) if row)


def is_well_quoted(text: str, separator: str) -> bool:
    try:
        deque(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True), 0)
    except csv.Error:
        return False
    return True


def is_remark(row: list[str], separator: str) -> bool:
    """A comment, a code fence, Excel's “sep=;” or the rule under a Markdown header. “#” can name a column."""
    is_name = separator != " " and row[0].strip() == "#" and any(row[1:])
    is_names = row[0].startswith("# ") and separator != " " and len(row) > 2 and all(row)
    return not is_name and not is_names and bool(_REMARK.match(separator.join(row[:2])))


def usual_width(rows: Lines) -> tuple[int, int]:
    """The commonest number of cells, and how many rows have it."""
    widths = Counter(map(len, rows))
    return max(widths.items(), key=lambda pair: (pair[1], pair[0]), default=(0, 0))


def _first_rows(text: str, separator: str) -> Lines:
    rows = [row for row in islice(split_rows(text, separator), _ROWS_TRIED) if "".join(row).strip()]
    return [row for row in rows if not is_remark(row, separator)]


def _fit(text: str, separator: str) -> float:
    """1 if the separator gives every row the same width and leaves no cell that looks like several."""
    rows = _first_rows(text, separator)
    width, count = usual_width(rows)
    if not rows:
        return 1
    if width < 2 and separator != _NONE:
        return 0
    cells = [cell for row in rows for cell in row[:20]]
    suspects = (cell for cell in cells if _UNSPLIT.search(cell) or (separator not in "\t;,|" and "," in cell))
    unsplit = sum(read_number(cell) is None for cell in suspects)
    if separator == _NONE:
        # Any text fits one column, so it only wins for numbers under a name, such as 1,5 under “x”.
        return 1 if not unsplit and all(read_number(row[0]) for row in rows[1:]) else 0.01
    regular = (count + sum(1 < len(row) != width for row in rows) / 2) / len(rows)
    return regular * (1 - unsplit / len(cells))
