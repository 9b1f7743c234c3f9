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
# In a header of one row, as in “cD#kind”: a small letter for the role and a capital for the type.
_PREFIXED = re.compile(r"(?=[^#])([cimw]?)([CDST]?)([cimw]?)#(.+)")


def with_orange_header(grid: Grid) -> Grid:
    """The grid as it is, unless it starts as Orange's tables do."""
    if len(grid.head) < 3:
        return grid
    names = grid.head[0]
    prefixed = [_PREFIXED.fullmatch(name.strip()) for name in names]
    if any(found and found[2] for found in prefixed):
        headings = [
            _heading(found[4], found[2].lower(), found[1] + found[3]) if found else ColumnHeading(name)
            for name, found in zip(names, prefixed, strict=True)
        ]
        return replace(grid, head=grid.head[1:], headings=headings)
    types, flags = ([cell.strip() for cell in row] + [""] * len(names) for row in grid.head[1:3])
    has_flags = _are_flags(flags)
    if not _are_types(types, grid.head[2:], has_flags and any(flags)):
        return grid
    headings = [
        _heading(name, type, flag if has_flags else "")
        for name, type, flag in zip(names, types, flags, strict=False)
    ]
    return replace(grid, head=grid.head[3 if has_flags else 2 :], headings=headings)


def _are_flags(cells: list[str]) -> bool:
    """Beside its role, a column can have remarks such as “unit=cm”."""
    return all(not cell or cell.split()[0] in _ROLES or "=" in cell or cell[:3] == "-dc" for cell in cells)


def _are_types(cells: list[str], below: Lines, is_flagged: bool) -> bool:
    """A list of values, as in “low high”, is a type too. But “c” and “d” can also be answers in a quiz."""
    if not all(not cell or cell in _TYPES or " " in cell for cell in cells):
        return False
    named = [place for place, cell in enumerate(cells) if cell in _TYPES]
    if is_flagged and any(cell.strip() in ("class", "meta") for cell in below[0]):
        return True
    recurs = any(row[place] in _TYPES for row in below[1:30] for place in named if place < len(row))
    return len(named) > len(below[-1]) / 2 and not recurs


def _heading(name: str, type: str, flags: str) -> ColumnHeading:
    role = next((_ROLES[flag] for flag in flags.split() if flag in _ROLES), None)
    return ColumnHeading(name, _TYPES.get(type, "category" if type else None), role)
