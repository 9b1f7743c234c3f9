"""Weka's ARFF files, dense or sparse."""

import re
from typing import TextIO

from core.data.tables.grid import ColumnHeading, Grid, Lines, cannot_read, listed_grid
from core.i18n import _, number

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
# To Weka, commas and blanks are alike, braces stand alone, and % starts a comment.
_TOKEN = re.compile(rf"{_QUOTED}|%.*|[{{}}]|[^\s,{{}}%]+")
_ATTRIBUTE = re.compile(rf"@attribute\s*({_QUOTED}|[^\s{{]+)\s*(.*)", re.I)
_NEEDS_CARE = re.compile(r"""['"%{]""")


def is_arff(start: str) -> bool:
    """`start` is the beginning of a text."""
    lines = (line.strip().lower() for line in start.split("\n"))
    first = next((line for line in lines if line and not line.startswith(("%", "#"))), "")
    return first.startswith(("@relation", "@attribute"))


def split_arff(name: str, file: TextIO) -> Grid:
    numbered = enumerate((line.strip().strip("\x1a") for line in file), 1)
    lines = ((place, line) for place, line in numbered if line and not line.startswith("%"))
    headings: list[ColumnHeading] = []
    # What each cell is that a sparse row leaves out.
    zeros: list[str] = []
    for _place, line in lines:
        if line.lower().startswith("@data"):
            break
        if found := _ATTRIBUTE.match(line):
            heading, zero = _attribute(name, _unquoted(found[1]), found[2])
            headings.append(heading)
            zeros.append(zero)
    data = list(lines)
    if not headings or not data:
        raise cannot_read(name, _("A Weka file needs @attribute lines, then @data, and then its rows."))

    def rows(which: slice) -> Lines:
        return [_row(name, place, line, zeros) for place, line in data[which]]

    return listed_grid(name, headings, rows, len(data), ends_in_target=True)


def _attribute(name: str, column: str, declared: str) -> tuple[ColumnHeading, str]:
    if declared.startswith("{"):
        first = [*_tokens(declared), ""][1]
        return ColumnHeading(column, "category"), _unquoted(first)
    if declared.lower().startswith("relational"):
        cause = _("The attribute “{column}” is relational: each of its cells holds a whole table.")
        raise cannot_read(name, cause.format(column=column))
    if declared.lower().startswith(("string", "date")):
        return ColumnHeading(column), ""
    return ColumnHeading(column, "number"), "0"


def _tokens(line: str) -> list[str]:
    return [token for token in _TOKEN.findall(line) if not token.startswith("%")]


def _unquoted(token: str) -> str:
    if len(token) < 2 or token[0] not in "'\"" or token[-1] != token[0]:
        return token
    return re.sub(r"\\(.)", lambda found: " " if found[1] in "nrt" else found[1], token[1:-1])


def _row(name: str, place: int, line: str, zeros: list[str]) -> list[str]:
    if not _NEEDS_CARE.search(line) and line.count(",") == len(zeros) - 1:
        return [cell.strip() for cell in line.split(",")]
    tokens = _tokens(line)
    # A number in braces at the end is the row's weight.
    if len(tokens) > 3 and tokens[-3] == "{":
        del tokens[-3:]
    cells = _sparse(tokens, zeros) if line.startswith("{") else list(map(_unquoted, tokens))
    if len(cells) != len(zeros):
        cause = _("Line {line} does not give one value to each of the {count} attributes: “{text}”.")
        raise cannot_read(name, cause.format(line=place, count=number(len(zeros)), text=line[:80]))
    return cells


def _sparse(tokens: list[str], zeros: list[str]) -> list[str]:
    """{1 X, 3 Y} gives the second and the fourth value. A damaged row has no cells."""
    pairs, cells = tokens[1:-1], zeros.copy()
    if tokens[-1] != "}" or len(pairs) % 2:
        return []
    for index, value in zip(pairs[::2], pairs[1::2], strict=True):
        if not re.fullmatch(r"\d{1,9}", index) or int(index) >= len(cells):
            return []
        cells[int(index)] = _unquoted(value)
    return cells
