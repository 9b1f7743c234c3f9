"""Tables in JSON: a list of records, one record on each line, or any of the layouts that pandas writes."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any, TextIO

from core.data.tables.grid import ColumnHeading, Grid, Lines, cannot_read, listed_grid, require_room
from core.data.text import open_text
from core.i18n import _, number

# Python's objects take about ten times the room of their text.
MOST_CHARACTERS = 2**27
# Blanks, commas, comments and code fences, before a value or between two.
_BETWEEN = re.compile(r"(?:[\s,\ufeff\x1a]|(?://|#|```).*+)*+")
_START = re.compile(_BETWEEN.pattern + r'(\[\s*[\[{\]]|\{\s*["}])')
_MODEL = re.compile(r'"(keras_version|modelTopology|weightsManifest)"|"class_name"\s*:.{1,80}"config"', re.S)
_STROKES = re.compile(r'"(strokes|drawing)"\s*:\s*\[')
_DEEPEST = 6
_ENOUGH_TO_TELL = 2**16


def is_json(start: str) -> bool:
    """`start` is the beginning of a text."""
    return bool(_START.match(start))


def starts_with_records(path: Path) -> bool:
    """Whether it is JSON, and neither a model nor drawings."""
    with suppress(OSError, UnicodeError), path.open("rb") as file, open_text(file) as text:
        return _is_table(text.read(_ENOUGH_TO_TELL))
    return False


def _is_table(start: str) -> bool:
    return is_json(start) and not _MODEL.search(start) and not _STROKES.search(start)


def split_records(name: str, file: TextIO) -> Grid:
    text = file.read(MOST_CHARACTERS + 1)
    if len(text) > MOST_CHARACTERS:
        cause = _("A JSON file can hold up to {most} MB. Save it as CSV.")
        raise cannot_read(name, cause.format(most=number(MOST_CHARACTERS // 2**20)))
    if not _is_table(text[:_ENOUGH_TO_TELL]):
        raise cannot_read(name, _("It holds a model or drawings, not records."))
    try:
        values = list(_values(text))
    except (json.JSONDecodeError, RecursionError) as error:
        cause = _("It is not valid JSON. The first mistake is on line {line}.")
        raise cannot_read(name, cause.format(line=getattr(error, "lineno", 1))) from error
    rows = _rows_in(values[0]) if len(values) == 1 else values
    if rows and all(isinstance(row, list) for row in rows):
        return _headerless(name, rows)
    if not rows or not all(isinstance(row, dict) for row in rows):
        cause = _("It is JSON, but not a list of records such as {example}.")
        raise cannot_read(name, cause.format(example='[{"width": 5.4, "kind": "flint"}, …]'))
    records = [dict(_flattened("", row)) for row in rows]
    names = list(dict.fromkeys(chain.from_iterable(records)))

    def lines(which: slice) -> Lines:
        return [[record.get(column, "") for column in names] for record in records[which]]

    return listed_grid(name, [ColumnHeading(column) for column in names], lines, len(records))


def _values(text: str) -> Iterator[Any]:
    """One for a JSON file, and many for JSON lines. Numbers stay as they were written."""
    decoder = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False)
    place = 0
    while (gap := _BETWEEN.match(text, place)) and gap.end() < len(text):
        value, place = decoder.raw_decode(text, gap.end())
        yield value


def _rows_in(value: Any, depth: int = 0) -> list[Any]:
    if isinstance(value, list):
        return value
    if not isinstance(value, dict) or not value or depth > _DEEPEST:
        return []
    names, data = value.get("columns"), value.get("data")
    if isinstance(names, list) and isinstance(data, list) and all(isinstance(row, list) for row in data):
        return [dict(zip(map(str, names), row, strict=False)) for row in data]
    members = list(value.values())
    if len(members) > 1 and all(isinstance(each, list) and len(each) == len(members[0]) for each in members):
        return [dict(zip(value, row, strict=True)) for row in zip(*members, strict=True)]
    if len(members) > 1 and all(isinstance(m, dict) and m.keys() == members[0].keys() for m in members):
        # Either a record under each key or, as pandas has it by default, a column. Rows outnumber columns.
        if len(members[0]) <= len(members) and not all(map(str.isdigit, members[0])):
            return members
        return [{column: cells[row] for column, cells in value.items()} for row in members[0]]
    # The records are wrapped, as in {"count": 30, "results": […]}.
    inside = (_rows_in(each, depth + 1) for each in members)
    return max((rows for rows in inside if rows and isinstance(rows[0], dict | list)), key=len, default=[])


def _flattened(name: str, value: Any, depth: int = 0) -> Iterator[tuple[str, str]]:
    """{"size": {"width": 5}} has a column “size.width”, and {"x": [5, 6]} has “x.1” and “x.2”."""
    if isinstance(value, list) and any(isinstance(each, str) and each[:1].isalpha() for each in value):
        yield name, _text(", ".join(each for each in value if isinstance(each, str)))
    elif not isinstance(value, dict | list):
        yield name, _text(value)
    elif depth < _DEEPEST:
        for key, each in value.items() if isinstance(value, dict) else enumerate(value, 1):
            yield from _flattened(f"{name}.{_text(str(key))}" if name else _text(str(key)), each, depth + 1)


def _text(value: object) -> str:
    if isinstance(value, str):
        # JSON can spell half of an emoji, which is not text.
        return value if value.isascii() else value.encode(errors="replace").decode()
    return str(value).lower() if isinstance(value, bool) else ""


def _headerless(name: str, rows: list[list[Any]]) -> Grid:
    """Lists of cells are like the lines of a CSV file: the first may hold the names."""
    require_room(name, len(rows), max(map(len, rows)))
    lines = [[text for _name, text in _flattened("", dict(enumerate(row)))] for row in rows]
    return Grid(name, lines, lambda _width: iter(()), "", len(lines))
