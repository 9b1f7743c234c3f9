"""Texts with a class each, and finding them in a table."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from core.arrays import Rows
from core.data.identity import Identity
from core.data.sequences.text_copies import key_fingerprints, near_copy_groups, text_key
from core.data.tables.spelling import name_words
from core.data.tables.table import (
    FEWEST_IN_CLASS,
    MOST_CATEGORIES,
    Column,
    Table,
    Use,
    known_values,
    layout,
    used_as,
    without_rare_classes,
)
from core.data.tables.target import is_whole

# Names in English and Portuguese, as `name_words` gives them.
_TEXT = re.compile(r"(.* )?(texto?|message|mensagem|sms|tweet|review|resenha|sentence|frase)")
_FEWEST_TEXTS = 6
# Stars from 1 to 5, or marks from 0 to 10.
_MOST_MARKS = 11


@dataclass(frozen=True, eq=False)
class Messages:
    texts: tuple[str, ...]
    labels: Rows
    classes: tuple[str, ...]
    # The names of the two columns.
    column: str
    target: str
    # Where each is in its table, which may have rows with no text or no class too.
    rows: Rows

    @cached_property
    def keys(self) -> list[str]:
        return [text_key(text) for text in self.texts]

    @cached_property
    def identity(self) -> Identity:
        return Identity(key_fingerprints(self.keys)[:, None], near_copy_groups(self.keys))

    @property
    def classes_of_few_patterns(self) -> tuple[str, ...]:
        """Those that cannot be in every part, once near copies count as one."""
        groups = self.identity.groups
        return tuple(
            name
            for label, name in enumerate(self.classes)
            if len(np.unique(groups[self.labels == label])) < FEWEST_IN_CLASS
        )


def texts_in(column: Column) -> list[str]:
    """An empty text for a gap."""
    if column.texts:
        return list(column.texts)
    listed = [*column.categories, ""]
    return [listed[place] for place in np.nan_to_num(column.values, nan=-1).astype(int).tolist()]


def _length(column: Column) -> float:
    return float(np.mean([len(text) for text in column.categories]) * np.isfinite(column.values).mean())


def text_columns(table: Table) -> list[Column]:
    """Those that could be the texts to classify, the likeliest first."""
    found = [
        column
        for column in table.columns
        if len(column.categories) >= _FEWEST_TEXTS
        and (column.texts or column.keys is None)
        and ((column.type == "text" and column.left_out != "id") or _is_named_text(column))
        and np.isfinite(column.values).mean() > 0.5
    ]
    return sorted(found, key=lambda column: (not _is_named_text(column), -_length(column)))


def _is_named_text(column: Column) -> bool:
    return bool(_TEXT.fullmatch(" ".join(name_words(column.name))))


def class_column(table: Table, uses: tuple[Use, ...]) -> Column | None:
    """The table's target, if it holds classes or a few marks, such as stars."""
    target = layout(table, uses).target
    if target is None or len(target.categories) >= MOST_CATEGORIES:
        return None
    if target.categories:
        return target
    marks = np.unique(known_values(target.values))
    if len(marks) > _MOST_MARKS or not is_whole(marks):
        return None
    return without_rare_classes(used_as(target, Use(name=target.name, type="category")))[0]


def classifiable(table: Table, uses: tuple[Use, ...]) -> list[str]:
    """The names of the columns of text that the target could be predicted from."""
    columns = text_columns(table)
    target = class_column(table, uses) if columns else None
    return [column.name for column in columns if target and column.name != target.name]


def lone_text(table: Table, uses: tuple[Use, ...]) -> str | None:
    """The column to read, if the table is plainly one of texts and their classes."""
    names = classifiable(table, uses)
    if not names:
        return None
    column = next(each for each in table.columns if each.name == names[0])
    inputs = [each for each in layout(table, uses).inputs if np.isfinite(each.values).mean() > 0.5]
    others = sum(each.name != column.name for each in inputs)
    is_prose = np.mean([text.count(" ") for text in column.categories]) >= 3
    return column.name if not others or (others <= 2 and is_prose and _is_named_text(column)) else None


@lru_cache(maxsize=2)
def messages_of(table: Table, uses: tuple[Use, ...], name: str) -> Messages:
    target = class_column(table, uses)
    assert target is not None
    texts = texts_in(next(column for column in table.columns if column.name == name))
    rows = np.flatnonzero(np.isfinite(target.values) & np.array([bool(text.strip()) for text in texts]))
    labels = target.values[rows].astype(np.int64)
    return Messages(
        tuple(texts[row] for row in rows.tolist()), labels, target.categories, name, target.name, rows
    )
