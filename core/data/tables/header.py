"""Telling a table's rows from the titles, column names, units and totals around them."""

import re
from collections.abc import Collection
from itertools import count
from statistics import median_high

from core.data.tables.grid import Lines
from core.data.tables.spelling import (
    category_key,
    is_date,
    is_missing_among_numbers,
    name_key,
    read_number,
    tidy,
)
from core.i18n import _

_SUM = r"(grand |sub-? ?|valor )?tota(l|is|ls)|sum|soma|mean|average|m[ée]dia"
# “Total Recall” is a film, so after the word must come “of”, a bracket or, in the end, a colon.
_SUMMARY = re.compile(
    rf"({_SUM})( (geral|general|global|final)| (d[aeo]s?|of|for|n[oa]) .*| ?\(.*|\b.*:)?", re.I
)
_LOOK_AT = 60


def _filled(row: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _is_value(cell: str) -> bool:
    return read_number(cell) is not None or is_date(cell)


def _is_word(cell: str) -> bool:
    return not is_missing_among_numbers(cell) and not _is_value(cell)


def find_header(rows: Lines, expected: Collection[str] = ()) -> tuple[list[str] | None, int]:
    """The row of names, if there is one, and where the data starts. `expected` names settle any doubt."""
    rows = rows[:_LOOK_AT]
    usual = median_high(map(_filled, rows[len(rows) // 2 :]))
    top = next(i for i, row in enumerate(rows) if _filled(row) > usual / 2)
    body = rows[top + 1 :][-30:]
    columns = [[row[c] for row in body if c < len(row)] for c in range(len(rows[top]))]
    valued = [c for c, cells in enumerate(columns) if sum(map(_is_value, cells)) > sum(map(_is_word, cells))]

    def is_heading(row: list[str]) -> bool:
        cells = [row[c] for c in valued if c < len(row)]
        return any(map(_is_word, cells)) and not any(map(_is_value, cells))

    keys = set(map(name_key, expected))
    matches = [len(keys & set(map(name_key, filter(_is_word, row)))) for row in rows[: top + 3] if keys]
    if max(matches, default=0) > 1:
        top = matches.index(max(matches))
    elif not _has_names(rows[top], rows[top + 1 :], valued, bool(keys) and not matches[top]):
        return None, next((i for i, row in enumerate(rows[:top]) if any(map(_is_value, row))), top)
    start = top + 1
    while start < len(rows) and (is_heading(rows[start]) or not "".join(rows[start]).strip("- ")):
        start += 1
    # Of several heading rows, groups above and units below have fewer different cells than the names.
    return max(rows[top:start], key=lambda row: len({cell for cell in row if cell.strip()})), start


def _has_names(first: list[str], body: Lines, valued: list[int], is_unexpected: bool) -> bool:
    words, values = (sum(kind(first[c]) for c in valued) for kind in (_is_word, _is_value))
    if words and 2 * words >= values:
        return True
    numbers = [found.with_point for found in map(read_number, first) if found]
    if len(numbers) > 2 and numbers == [numbers[0] + step for step in range(len(numbers))]:
        # Years, or the 0, 1, 2… that pandas writes for columns without names.
        has_fractions = any(re.search(r"\d[.,]\d", cell) for row in body for cell in row)
        return 1900 <= numbers[0] <= 2100 or (numbers[0] == 0 and (has_fractions or len(numbers) > 5))
    if any(map(_is_value, first)) or is_unexpected:
        return False
    # Among words alone, a name is known by never coming up again in its column.
    return not any(
        cell.strip() and category_key(cell) == category_key(other)
        for row in body
        if row != first
        for cell, other in zip(first, row, strict=False)
    )


def column_names(header: list[str] | None, width: int) -> list[str]:
    """A different name for each column."""
    given = [tidy(cell).removeprefix("# ") for cell in header or []] + [""] * width
    names: dict[str, str] = {}
    for place in range(width):
        name = given[place] or _("Column {number}").format(number=place + 1)
        options = (name if copy == 1 else f"{name} ({copy})" for copy in count(1))
        name = next(option for option in options if option not in names)
        names[name] = name
    return list(names)


def find_footer(rows: Lines, width: int) -> int:
    """Where the totals and remarks under a table begin."""
    end = len(rows)
    while end > max(1, len(rows) - 10):
        row = rows[end - 1]
        place, first = next((c, tidy(cell)) for c, cell in enumerate(row) if cell.strip())
        above = [other[place] for other in rows[: end - 1][-200:] if place < len(other)]
        is_new = category_key(first) not in map(category_key, above)
        # “Média” is a size as well as a mean, so among words only a total is taken for one.
        is_summary = _SUMMARY.fullmatch(first) and (
            "tota" in first.lower() or len(set(above)) > len(above) / 2 or not _is_word(above[-1])
        )
        is_remark = _filled(row) == 1 and _is_word(first) and (width > 2 or " " in first)
        if not (is_new and (is_summary or is_remark)):
            break
        end -= 1
    return end
