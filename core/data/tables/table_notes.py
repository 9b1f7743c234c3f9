"""What the user should know about the rows and columns that a table's settings leave out."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from core.data.tables.giveaways import parts_of
from core.data.tables.table import FEWEST_IN_CLASS, Column, Layout, Table, Use, layout
from core.i18n import _, ngettext, number

_MOST_NAMED = 5


def table_notes(table: Table, uses: tuple[Use, ...]) -> list[str]:
    used = layout(table, uses)
    notes = [*table.notes, *missing_code_notes(uses)]
    if used.target is None:
        return notes
    dropped = int(np.isnan(used.target.values).sum()) - sum(used.rare_classes.values())
    if dropped:
        note = ngettext(
            "{count} row has no target and is left out.",
            "{count} rows have no target and are left out.",
            dropped,
        )
        notes.append(note.format(count=number(dropped)))
    return notes + rare_class_notes(used.rare_classes) + _giveaway_notes(used, used.target)


def _listed(names: Sequence[str]) -> str:
    return ", ".join([f"“{name}”" for name in names[:_MOST_NAMED]] + ["…"] * (len(names) > _MOST_NAMED))


def missing_code_notes(uses: tuple[Use, ...]) -> list[str]:
    codes = dict.fromkeys(use.missing_code for use in uses if use.missing_code is not None)
    return [_("{code} counts as a gap, not as a number.").format(code=number(code, ".10g")) for code in codes]


def rare_class_notes(rare: Mapping[str, int]) -> list[str]:
    if not rare:
        return []
    note = ngettext(
        "The class {names} is left out: it has fewer than the {fewest} rows that splitting takes.",
        "The classes {names} are left out: each has fewer than the {fewest} rows that splitting takes.",
        len(rare),
    )
    return [note.format(names=_listed(list(rare)), fewest=FEWEST_IN_CLASS)]


@lru_cache(maxsize=4)
def _parts(used: Layout, target: Column) -> dict[str, int]:
    return parts_of(target, [c for c in used.columns if c.role == "input" or c.left_out == "copy"])


def _giveaway_notes(used: Layout, target: Column) -> list[str]:
    notes = []
    if parts := _parts(used, target):
        terms = " ".join(f"{'+' if sign > 0 else '−'} {name}" for name, sign in parts.items())
        note = _("These columns add up to the target: {target} = {terms}.")
        notes.append(note.format(target=target.name, terms=terms.removeprefix("+ ")))
    if copies := [c.name for c in used.columns if c.role == "ignored" and c.left_out == "copy"]:
        note = ngettext(
            "{names} is left out, because it gives the answer away.",
            "{names} are left out, because they give the answer away.",
            len(copies),
        )
        notes.append(note.format(names=_listed(copies)))
    return notes
