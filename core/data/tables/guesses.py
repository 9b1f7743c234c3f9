"""Guessing what a table's columns are for. The user can overrule every guess."""

import re
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from core.arrays import Array
from core.data.tables.spelling import name_words
from core.data.tables.subjects import named_subjects, subject_column
from core.data.tables.table import Column, Layout, Table, Use, layout, spread_rows, used_as
from core.data.tables.usable import FEWEST_IN_CLASS

# Names in English and Portuguese, as `name_words` gives them, with the most telling first.
_ANSWER = "target|alvo|label|rotulo|survived|sobreviveu|outcome|output|saida"
_CLASS = "class|classe|species|especie|diagnosis|diagnostico|variety|digit|digito"
_AMOUNT = "price|preco|mpg|quality|qualidade|salary|salario|sales|vendas|score|nota|rating"
_ID = re.compile(
    r"(.* )?(id|uuid|index|indice|cpf|cnpj|rg|matricula|cep|zip|zipcode|phone|telefone|code|number|no)"
    r"|(id|codigo|cod) .*|codigo|cod|numero|row|linha|rownames|unnamed \d+|"
)
_DATE = re.compile(r"(.* )?(date|datetime|timestamp)( .*)?|data( d[aeo] .*| hora)?")
_MISSING_CODE = re.compile(r"-?9{2,}|-[1-9]0*")


def _name(column: Column) -> str:
    return " ".join(name_words(column.name))


def _known(values: Array) -> Array:
    """The values that are not gaps, from rows spread over the whole table."""
    spread = values[spread_rows(len(values))]
    known = spread[~np.isnan(spread)]
    return known if len(known) else values[~np.isnan(values)]


def _is_whole(values: Array) -> bool:
    return bool((values == np.round(values)).all())


def likely_missing_code(values: Array) -> float | None:
    """A round number at one end of the column, far from all the others, such as −200 or 999."""
    for end in (np.fmin.reduce(values), np.fmax.reduce(values)):
        if not _MISSING_CODE.fullmatch(f"{end:.10g}"):
            continue
        is_end = values == end
        others = np.unique(_known(values[~is_end]))
        if len(others) < 4 or (is_end.sum() < 2 and abs(end) < 99):
            continue
        distance = min(abs(others[0] - end), abs(others[-1] - end))
        if distance > others[-1] - others[0] or (end < 0 <= others[0] and len(others) > 10):
            return float(end)
    return None


def _is_counter(values: Array) -> bool:
    """Row numbers, in order or shuffled."""
    rows = len(values)
    if rows < 5 or values.max() - values.min() != rows - 1 or not _is_whole(values):
        return False
    in_order = bool((np.diff(values) == 1).all())
    return in_order or (rows >= 20 and values.min() in (0, 1) and len(np.unique(values)) == rows)


def _is_id(column: Column, place: int, named: Sequence[bool]) -> bool:
    known = _known(column.values)
    if not _is_whole(known):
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
            not column.categories and _DATE.fullmatch(_name(column)) and _known(column.values).min() > 20_000
        ):
            columns[place] = replace(column, role="ignored", left_out="date")
    for place, column in enumerate(columns):
        # With no other input, 1, 2, 3… is the x of a curve.
        spare = sum(other.role == "input" for other in columns) > 2
        if column.role == "input" and not column.categories and _is_counter(column.values) and spare:
            columns[place] = replace(column, role="ignored", left_out="id")
    return columns


def is_class_code(column: Column) -> bool:
    """Whether a target's numbers name classes, like 2 and 4, or measure something, like marks from 3 to 8."""
    known = column.values[~np.isnan(column.values)]
    if column.categories or not len(known) or not _is_whole(known):
        return False
    codes, counts = np.unique(known, return_counts=True)
    words = name_words(column.name)
    if len(codes) <= 2 or (
        len(codes) <= 100 and any(re.fullmatch(f"{_CLASS}|label|rotulo", w) for w in words)
    ):
        return len(codes) <= max(2, len(known) / 2)
    counts_up = codes[0] in (0, 1) and codes[-1] - codes[0] == len(codes) - 1
    is_amount = any(re.fullmatch(_AMOUNT, word) for word in words)
    return bool(len(codes) <= 10 and counts_up and counts.min() >= FEWEST_IN_CLASS and not is_amount)


def _is_copy(column: Column, target: Column) -> bool:
    rows = spread_rows(len(target.values))
    pairs = np.stack([column.values[rows], target.values[rows]])
    own, wanted = pairs[:, ~np.isnan(pairs).any(axis=0)]
    if len(own) < 5 or own.min() == own.max() or wanted.min() == wanted.max():
        return False
    # In a handful of rows, a good input can match the target by chance, so the names must agree too.
    is_namesake = bool(set(name_words(column.name)) & set(name_words(target.name)))
    if target.categories:
        kinds = len(np.unique(wanted))
        is_paired = len(np.unique(own)) == kinds == len(np.unique(own + 1j * wanted))
        return is_paired and (is_namesake or len(own) >= max(30, 5 * kinds))
    return not column.categories and (
        np.array_equal(own, wanted) or (is_namesake and abs(np.corrcoef(own, wanted)[0, 1]) > 0.9999)
    )


def copies_of(target: Column, columns: Sequence[Column]) -> list[str]:
    """The inputs that only spell the target another way, unless there would be no input without them."""
    inputs = [column for column in columns if column.role == "input" and column.name != target.name]
    copies = [column.name for column in inputs if _is_copy(column, target)]
    return copies if len(copies) < len(inputs) else []


def _called(pattern: str, columns: Sequence[Column]) -> Column | None:
    return next((column for column in reversed(columns) if re.fullmatch(pattern, _name(column))), None)


def _target(columns: list[Column], has_header: bool) -> Column | None:
    """A column with a telling name, or else the last one that could be learned."""
    usable = [c for c in columns if c.role == "input"]
    if not usable:
        return None
    if told := _called(_ANSWER, usable) or _called(_CLASS, usable):
        return told
    varied = [c for c in usable if np.fmin.reduce(c.values) < np.fmax.reduce(c.values)] or usable
    first, last = varied[0], varied[-1]
    if last.categories or (is_class_code(last) and columns[-1].left_out != "text"):
        return last
    amount = f"(sale )?({_AMOUNT})" + ("" if _called("x", usable) else "|y")
    if told := _called(f"(.* )?({_AMOUNT})", [last]) or _called(amount, varied):
        return told
    if usable[-1].categories:  # Measurements and then one word throughout: a file with only one class.
        return usable[-1]
    if has_header:
        return last
    # Classic files that end with each row's name put the answer first, and so do those sorted by class.
    is_sorted = np.count_nonzero(np.diff(first.values)) < 30 < len(first.values)
    is_first = columns[-1].left_out == "text" or (is_sorted and (first.categories or is_class_code(first)))
    return first if is_first else last


def with_roles(columns: Sequence[Column], named: Sequence[bool]) -> tuple[Column, ...]:
    """Leave out ids, choose the target, and leave out what would give it away."""
    found = _without_ids(list(columns), named)
    # A last column called “name” can be the class, as in a list of fruit and their sizes.
    subjects = [column for column in found[:-1] if column.role == "input" and named_subjects(column)]
    if len(subjects) + 2 <= sum(column.role == "input" for column in found):
        found = [replace(c, role="ignored", left_out="id") if c in subjects else c for c in found]
    target = _target(found, any(named))
    if target is None:
        return tuple(found)
    use = Use(name=target.name, role="target", type="category" if is_class_code(target) else None)
    target = used_as(target, use)
    copies = copies_of(target, found)
    found = [replace(c, role="ignored", left_out="copy") if c.name in copies else c for c in found]
    used = Layout(tuple(target if column.name == target.name else column for column in found))
    subject = subject_column(used) if len(used.inputs) > 1 else None
    return tuple(
        replace(c, role="ignored", left_out="id") if c is subject and c.role == "input" else c
        for c in used.columns
    )


def with_use(table: Table, uses: tuple[Use, ...], name: str, **changes: object) -> tuple[Use, ...]:
    """Change how one column is used.

    A new target turns the earlier one into an input. As when the reader chooses it, codes such as 0 and 1
    become classes, and inputs that only repeat it are left out.
    """

    chosen = {use.name: use for use in uses}

    def change(column: str, **fields: object) -> None:
        chosen[column] = replace(chosen.get(column, Use(name=column)), **fields)

    earlier = layout(table, uses).target
    if changes.get("role") == "target" and earlier:
        change(earlier.name, role="input")
    change(name, **changes)
    if changes.get("role") == "target":
        columns = layout(table, tuple(chosen.values())).columns
        target = next(column for column in columns if column.name == name)
        if chosen[name].type is None and is_class_code(target):
            change(name, type="category")
            target = used_as(target, chosen[name])
        for copy in copies_of(target, columns):
            change(copy, role="ignored")
    return tuple(chosen.values())
