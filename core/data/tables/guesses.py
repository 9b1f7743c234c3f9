"""Guessing what a table's columns are for. The user can overrule every guess."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from core.arrays import Array
from core.data.tables.giveaways import giveaways
from core.data.tables.missing_codes import missing_code_uses
from core.data.tables.spelling import name_words
from core.data.tables.subjects import named_subjects, subject_column
from core.data.tables.table import (
    MOST_INPUT_CATEGORIES,
    Column,
    Layout,
    LeftOut,
    Table,
    Use,
    known_values,
    layout,
    used_as,
)
from core.data.tables.target import are_answer_codes, is_class_code, is_whole, likely_targets

# Names in English and Portuguese, as `name_words` gives them.
_ID = re.compile(
    r"(.* )?(id|uuid|index|indice|cpf|cnpj|rg|matricula|cep|zip|zipcode|phone|telefone|code|number|no)"
    r"|(id|codigo|cod) .*|codigo|cod|numero|row|linha|rownames|unnamed \d+|"
)
_DATE = re.compile(r"(.* )?(date|datetime|timestamp)( .*)?|data( d[aeo] .*| hora)?")
# The points towards being the target that a column gets from the file's word, from its absence in the test
# file, and from the custom of its format.
_DECLARED, _ABSENT, _CUSTOMARY = 100, 12, 4


@dataclass(frozen=True)
class Draft:
    """A table whose columns have no roles yet, and the clues that its files gave."""

    table: Table
    # For each column, whether the file names it.
    named: Sequence[bool]
    # The columns that the file calls targets, and those that the test file lacks.
    declared: Collection[str] = ()
    absent: Collection[str] = ()
    # Those that the file declares to be numbers.
    amounts: Collection[str] = ()
    ends_in_target: bool = False


def _name(column: Column) -> str:
    return " ".join(name_words(column.name))


def _is_counter(values: Array) -> bool:
    """Row numbers, in order or shuffled."""
    rows = len(values)
    if rows < 5 or values.max() - values.min() != rows - 1 or not is_whole(values):
        return False
    in_order = bool((np.diff(values) == 1).all())
    return in_order or (rows >= 20 and values.min() in (0, 1) and len(np.unique(values)) == rows)


def _is_id(column: Column, place: int, named: Sequence[bool]) -> bool:
    known = known_values(column.values)
    if not is_whole(known):
        return False
    distinct = len(np.unique(known))
    if named[place]:
        return bool(_ID.fullmatch(_name(column))) and (distinct > 20 or distinct == len(known))
    if place or len(named) < 3:
        return False
    if any(named):  # pandas and R leave the name above their row numbers empty.
        return distinct == len(known) or distinct > 20
    is_long = np.median(known) >= 100_000
    counts_up = len(known) >= 20 and bool((np.diff(known) > 0).all())
    return not column.categories and distinct > 0.8 * len(known) and bool(is_long or counts_up)


def _without_ids(columns: list[Column], named: Sequence[bool]) -> list[Column]:
    for place, column in enumerate(columns):
        if column.left_out in ("empty", "date"):
            continue
        if _is_id(column, place, named):
            columns[place] = replace(column, role="ignored", left_out="id")
        elif (
            not column.categories
            and _DATE.fullmatch(_name(column))
            and known_values(column.values).min() > 20_000
        ):
            columns[place] = replace(column, role="ignored", left_out="date")
    for place, column in enumerate(columns):
        # With no other input, 1, 2, 3… is the x of a curve.
        spare = sum(other.role == "input" for other in columns) > 2
        if column.role == "input" and not column.categories and _is_counter(column.values) and spare:
            columns[place] = replace(column, role="ignored", left_out="id")
    return columns


def _left_out(columns: Sequence[Column], names: Collection[str], why: LeftOut) -> list[Column]:
    return [
        replace(c, role="ignored", left_out=why) if c.name in names and c.role == "input" else c
        for c in columns
    ]


def _without_subjects(columns: list[Column]) -> list[Column]:
    # A last column called “name” can be the class, as in a list of fruit and their sizes.
    subjects = [column.name for column in columns[:-1] if column.role == "input" and named_subjects(column)]
    has_others = len(subjects) + 2 <= sum(column.role == "input" for column in columns)
    return _left_out(columns, subjects, "id") if has_others else columns


def _with_answer_codes(column: Column) -> Column:
    is_coded = not column.categories and are_answer_codes(known_values(column.values))
    return used_as(column, Use(name=column.name, type="category")) if is_coded else column


def _target_use(column: Column) -> Use:
    has_classes = column.type == "text" or (
        not column.categories and is_class_code(column.name, column.values)
    )
    return Use(name=column.name, role="target", type="category" if has_classes else None)


def _likely_targets(draft: Draft, columns: Sequence[Column]) -> list[Column]:
    has_header = draft.table.has_header
    if draft.declared:
        # The file's word holds even for a column that looks like an id.
        columns = [replace(c, role="input", left_out="") if c.name in draft.declared else c for c in columns]
        return likely_targets(columns, has_header, draft.declared, _DECLARED)
    if draft.absent:
        return likely_targets(columns, has_header, draft.absent, _ABSENT)
    return likely_targets(columns, has_header, [columns[-1].name] if draft.ends_in_target else [], _CUSTOMARY)


def with_roles(draft: Draft) -> Table:
    """Leave out ids, choose the target, and leave out what would give it away."""
    columns = [c if c.name in draft.amounts else _with_answer_codes(c) for c in draft.table.columns]
    columns = _without_subjects(_without_ids(columns, draft.named))
    # The codes for gaps stay in the table, so that the user can have them back, but must not sway a guess.
    codes = {use.name: use for use in missing_code_uses(columns)}
    clean = [used_as(c, codes[c.name]) if c.name in codes else c for c in columns]
    likely = _likely_targets(draft, clean)
    if not likely:
        return replace(draft.table, columns=tuple(columns))
    use = replace(_target_use(likely[0]), left_out="")
    if use.name in draft.amounts and len(np.unique(known_values(likely[0].values))) > 2:
        use = replace(use, type=None)
    target = used_as(likely[0], use)
    columns = [c if c.name != use.name else target if target.categories else used_as(c, use) for c in columns]
    columns = _left_out(columns, giveaways(target, clean), "copy")
    columns = _left_out(columns, draft.declared, "declared")
    columns = _left_out(columns, draft.absent if target.name in draft.absent else (), "absent")
    used = Layout(tuple(columns))
    if len(used.inputs) > 1 and (subject := subject_column(used)):
        columns = _left_out(columns, [subject.name], "id")
    return replace(draft.table, columns=tuple(columns), runners_up=tuple(c.name for c in likely[1:]))


def with_use(table: Table, uses: tuple[Use, ...], name: str, **changes: object) -> tuple[Use, ...]:
    """Change how one column is used.

    A new target turns the earlier one into an input, and those that gave it away too. As when the reader
    chooses it, codes such as 0 and 1 become classes, and inputs that give it away are left out.
    """
    chosen = {use.name: use for use in uses}

    def change(column: str, **fields: object) -> None:
        chosen[column] = replace(chosen.get(column, Use(name=column)), **fields)

    def columns() -> tuple[Column, ...]:
        return layout(table, tuple(chosen.values())).columns

    if changes.get("role") != "target":
        change(name, **changes)
        return tuple(chosen.values())
    for column in columns():
        if column.role == "target" and len(column.categories) > MOST_INPUT_CATEGORIES:
            change(column.name, role="ignored")
        elif column.role == "target" or (column.role == "ignored" and column.left_out == "copy"):
            change(column.name, role="input", left_out="" if column.left_out else None)
    change(name, **changes)
    target = next(column for column in columns() if column.name == name)
    if chosen[name].type is None and (type := _target_use(target).type):
        change(name, type=type)
        target = used_as(target, chosen[name])
    for giveaway in giveaways(target, columns()):
        change(giveaway, role="ignored", left_out="copy")
    return tuple(chosen.values())
