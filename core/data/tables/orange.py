"""The headers of Orange's tables, which give each column's type and role besides its name."""

import re
from dataclasses import replace

from core.data.tables.grid import ColumnHeading, Grid, Lines
from core.data.tables.table import Role, Type

_TYPES: dict[str, Type | None] = {
    **dict.fromkeys(("c", "continuous", "numeric"), "number"),
    **dict.fromkeys(("t", "time", "basket"), None),
    **dict.fromkeys(("d", "discrete", "categorical"), "category"),
    **dict.fromkeys(("s", "string", "text"), "text"),
}
_ROLES: dict[str, Role] = {
    **dict.fromkeys(("c", "class", "multiclass"), "target"),
    **dict.fromkeys(("i", "ignore", "m", "meta", "w", "weight"), "ignored"),
}
_MOST_TITLES, _ROWS_TRIED = 3, 30
# In a header of one row, as in “cD#kind”: a small letter for the role and a capital for the type.
_PREFIXED = re.compile(r"(?=[^#])([cimw]?)([CDST]?)([cimw]?)#(.+)")


def with_orange_header(grid: Grid) -> Grid:
    """The grid as it is, unless it starts as Orange's tables do."""
    rows = [row for row in grid.head if "".join(row).strip()]
    for top in range(min(_MOST_TITLES + 1, len(rows) - 2)):
        if found := _three_rows(rows[top : top + _ROWS_TRIED]) or (not top and _prefixed(rows[0])):
            headings, height = found
            return replace(grid, head=rows[top + height :], headings=headings)
    return grid


def _prefixed(names: list[str]) -> tuple[list[ColumnHeading], int] | None:
    prefixed = [_PREFIXED.fullmatch(name.strip()) for name in names]
    if not any(found and found[2] and found[4][0].isalpha() for found in prefixed):
        return None
    return [
        _heading(found[4], found[2].lower(), found[1] + found[3]) if found else ColumnHeading(name)
        for name, found in zip(names, prefixed, strict=True)
    ], 1


def _three_rows(rows: Lines) -> tuple[list[ColumnHeading], int] | None:
    """Names, types and roles. An empty row of roles is gone by now."""
    names = rows[0]
    types, flags = ([cell.strip() for cell in row] + [""] * (len(names) - len(row)) for row in rows[1:3])
    typed = [place for place, cell in enumerate(types) if cell in _TYPES]
    # A list of values, as in “low high”, is a type too.
    listed = sum(" " in cell or not cell for cell in types)
    names_role = "class" in flags or "meta" in flags
    if not (names_role and len(typed) + listed > len(names) / 2 and "" in flags):
        # “c” and “d” can also be answers in a quiz, and then they come up again.
        recurs = any(row[place] in _TYPES for row in rows[3:] for place in typed if place < len(row))
        if recurs or len(typed) <= len(names) / 2 or len(typed) + listed < len(types):
            return None
    has_flags = names_role or all(map(_is_flag, flags))
    columns = zip(names, types, flags if has_flags else [""] * len(names), strict=False)
    return [_heading(*column) for column in columns], 3 if has_flags else 2


def _is_flag(cell: str) -> bool:
    """Beside its role, a column can have remarks such as “unit=cm”."""
    return not cell or cell.split()[0] in _ROLES or "=" in cell or cell.startswith("-dc")


def _heading(name: str, type: str, flags: str) -> ColumnHeading:
    role = next((_ROLES[flag] for flag in flags.split() if flag in _ROLES), None)
    return ColumnHeading(name, _TYPES.get(type, "category" if " " in type else None), role)
