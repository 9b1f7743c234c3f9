"""From one column's cells to its numbers, categories or dates."""

import math
import re
from collections import Counter

import numpy as np
from msgspec.structs import replace

from core.arrays import Array
from core.data.tables.cells import OTHER, Cells
from core.data.tables.dates import date_fields, moments_of
from core.data.tables.hashing import text_hashes
from core.data.tables.missing_codes import likely_missing_code
from core.data.tables.spelling import category_key, is_date, is_missing, name_words, tidy
from core.data.tables.table import MOST_CATEGORIES, MOST_INPUT_CATEGORIES, MOST_TEXTS, Column
from core.i18n import ngettext, number

_REMARKS = re.compile(r"comments?|comentarios?|remarks?|notes|obs|observac(ao|oes)|descri(ption|cao)")
# North America and sodium, each with how the codes in its company are spelled.
_NOT_GAPS = {"NA": re.compile(r"[A-Z]{2}|APAC|EMEA|LATAM"), "Na": re.compile(r"[A-Z][a-z]?")}


def numbers_in(cells: Cells, mark: str) -> Array:
    return cells.through(
        [
            math.nan
            if not found or text in cells.strays
            else found.with_comma
            if mark == ","
            else found.with_point
            for text, found in zip(cells.texts, cells.numbers, strict=True)
        ]
    )


def stray_note(cells: Cells) -> list[str]:
    if not cells.strays:
        return []
    count = sum(cells.strays.values())
    note = ngettext(
        "In “{column}”, {count} cell is not a number and counts as a gap: “{text}”.",
        "In “{column}”, {count} cells are not numbers and count as gaps, such as “{text}”.",
        count,
    )
    return [note.format(column=cells.name, count=number(count), text=tidy(next(iter(cells.strays)))[:40])]


def number_column(cells: Cells, mark: str) -> Column:
    values = numbers_in(cells, mark)
    missing_code = likely_missing_code(values)
    column = Column(name=cells.name, type="number", role="input", values=values)
    return replace(column, likely_missing_code=missing_code, decimal_mark=mark)


def _natural(key: str) -> list[str | tuple[int, str]]:
    """Sorts “room 2” before “room 10”."""
    return [(len(part), part) if i % 2 else part for i, part in enumerate(re.split(r"(\d+)", key))]


def _missing_texts(cells: Cells, may_name_na: bool) -> set[str]:
    missing = set(filter(is_missing, cells.texts))
    for code, spelling in _NOT_GAPS.items():
        if code not in map(str.strip, missing):
            continue
        others = {t: n for t, n in zip(cells.texts, cells.counts, strict=True) if t not in missing}
        alike = {text.strip(): n for text, n in others.items() if spelling.fullmatch(text.strip())}
        is_among_codes = len(alike) > 1 and sum(alike.values()) > 0.9 * sum(others.values())
        if is_among_codes and (may_name_na or "EU" in alike):
            return {text for text in missing if category_key(text) != "na"}
    return missing


def category_column(cells: Cells, may_name_na: bool) -> Column:
    """Spellings that differ only in case or spaces become one word, under the commonest of them."""
    missing = _missing_texts(cells, may_name_na)
    keys = ["" if text in missing else OTHER if text == OTHER else category_key(text) for text in cells.texts]
    spellings: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for place in sorted(range(len(keys)), key=lambda place: -cells.counts[place]):
        if keys[place] not in ("", OTHER) and cells.counts[place]:
            spellings.setdefault(keys[place], cells.texts[place])
            counts[keys[place]] += cells.counts[place]
    listed = sorted(list(spellings)[:MOST_CATEGORIES], key=_natural)
    places = {key: float(place) for place, key in enumerate(listed)} | {"": math.nan}
    values = cells.through([places.get(key, len(listed)) for key in keys])
    categories = tuple(tidy(spellings[key]) for key in listed)
    column = Column(name=cells.name, type="category", role="input", values=values, categories=categories)
    if len(spellings) > MOST_CATEGORIES or cells.unlisted:
        column = replace(column, keys=cells.read_each(text_hashes))
    filled = counts.total()
    if sum(map(is_date, categories[:100])) > 0.8 * len(categories[:100]):
        moments = moments_of(cells.read_each(date_fields))
        column = column if np.isnan(moments).all() else replace(column, moments=moments)
        return replace(column, type="date", role="ignored", left_out="date")
    is_prose = filled < len(values) / 2 and sum(category.count(" ") for category in categories) >= 3 * len(
        categories
    )
    is_remark = _REMARKS.fullmatch(" ".join(name_words(cells.name)))
    is_varied = len(counts) > min(MOST_INPUT_CATEGORIES, max(5, filled / 2)) or len(counts) == filled > 4
    if is_prose or is_remark or is_varied:
        is_code = all(" " not in category and re.search(r"\d", category) for category in categories)
        if not is_code and column.keys is not None and len(values) <= MOST_TEXTS:
            texts = cells.read_each(lambda texts: np.array(texts, object))
            column = replace(column, texts=tuple(np.where(np.isnan(values), "", texts).tolist()))
        return replace(column, type="text", role="ignored", left_out="id" if is_code else "text")
    return column
