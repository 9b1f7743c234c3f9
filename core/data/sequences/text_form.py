"""Telling a long text or a list of names from a table, by how its first lines look."""

import re
from statistics import median
from typing import Literal

from core.data.tables.arff import is_arff
from core.data.tables.records import is_json
from core.data.tables.separators import find_separator, split_rows, usual_width
from core.data.tables.spelling import read_number

TextForm = Literal["table", "list", "book"]
_LINES_TRIED = 400
# Prose puts a space or a closing quote after its commas, and has no tabs or bars inside a line.
_BETWEEN_CELLS = re.compile(r"""\S *[\t|] *\S|[,;](?!["'”’»_*)]*(\s|$|-|—))""")
_ENDS_A_PHRASE = re.compile(r"""[.,;:!?…—。，、！？]["”’»」]?$""")
_LONGEST_NAME, _MOST_WORDS_IN_A_NAME = 48, 4
_FEWEST_NAMES = 3


def form_of(start: str) -> TextForm:
    lines = _first_lines(start)
    if not lines or is_arff(start) or is_json(start) or _is_table(lines):
        return "table"
    return "list" if is_list(start) else "book"


def is_list(start: str) -> bool:
    lines = _first_lines(start)
    # A spreadsheet's empty second column leaves its separator after each name.
    if _share([line.endswith((",", ";")) for line in lines]) > 0.95:
        lines = [line.rstrip(",;") for line in lines]
    return (
        len(lines) >= _FEWEST_NAMES
        and _share([len(line) <= _LONGEST_NAME for line in lines]) >= 0.9
        and median(len(line.split()) for line in lines) <= _MOST_WORDS_IN_A_NAME
        and _share([bool(_ENDS_A_PHRASE.search(line)) for line in lines]) < 0.2
    )


def _first_lines(start: str) -> list[str]:
    """Spread over all of `start`, since a book can open with pages of contents."""
    lines = [line.strip() for line in start.split("\n") if line.strip()]
    return lines[:: 1 + len(lines) // _LINES_TRIED]


def _share(answers: list[bool]) -> float:
    return sum(answers) / max(1, len(answers))


def _is_table(lines: list[str]) -> bool:
    words = [word for line in lines for word in line.split()[:50]]
    has_letters = [any(map(str.isalpha, word)) for word in words if any(map(str.isalnum, word))]
    if has_letters and _share(has_letters) < 0.6:
        return True
    if _share([_has_cells(line) for line in lines]) >= 0.6:
        return True
    return _has_regular_columns("\n".join(line[:2000].replace("\r", " ") for line in lines))


def _has_cells(line: str) -> bool:
    """A whole paragraph on one line can hold a “1,000” or a slip, among many words."""
    return len(_BETWEEN_CELLS.findall(line[:2000])) > len(line[:2000].split()) // 100


def _has_regular_columns(text: str) -> bool:
    """Verse and full names can be regular too, but no column of theirs is numbers or a few categories."""
    separator = find_separator(text)
    rows = list(split_rows(text, separator))
    width, count = usual_width(rows)
    if width < 2 or count < max(3, 0.9 * len(rows)):
        return False
    columns = list(zip(*(row for row in rows[1:] if len(row) == width), strict=True))
    if any(_share([read_number(cell) is not None for cell in cells]) > 0.8 for cells in columns):
        return True
    if _ENDS_A_PHRASE.match(separator) and not separator.isascii():
        return False
    if separator == " " and width == 2:
        # Surnames repeat too, but less than labels do.
        return any(len(set(cells)) <= min(5, len(cells) / 3) for cells in columns)
    return any(any(cells) and len(set(cells)) <= len(cells) / 2 for cells in columns)
