"""Finding the column that says whom a row is about, when a student or a patient has several rows."""

import math
import re
from collections.abc import Sequence

import numpy as np

from core.arrays import Array, Rows
from core.data.tables.hashing import cell_hashes
from core.data.tables.spelling import name_words
from core.data.tables.table import Column, Layout

# Names in English and Portuguese, as `name_words` gives them.
_WHO = (
    "student|pupil|alun[oa]|estudante|patient|paciente|subject|subj|sujeito|participante?|respondente?"
    "|person|pessoa|individual|individuo|user|usuario|customer|cliente?|employee|funcionario|volunteer"
    "|voluntario|speaker|writer|player|jogador|athlete|atleta|child|crianca|matricula|cpf|rg|ra|prontuario"
    "|e ?mail|name|nome|username|id|uuid"
)
_LABEL = "id|code|codigo|cod|name|nome|number|numero|num|no|nr|n|d[aeo]|of|full|completo"
_SUBJECT = re.compile(rf"(({_LABEL}) )*({_WHO})( ?({_LABEL}))*")
_SOME_ID = re.compile(r".* (id|uuid)|id .*")
_ORDINARY = re.compile(
    r"\b(city|cidade|municipio|state|estado|uf|country|pais|region|regiao|district|bairro|island|origin|origem"
    r"|zip|zipcode|cep|type|tipo|category|categoria|class|classe|species|especie|breed|raca|brand|marca|make"
    r"|occupation|profissao|job|age|idade|year|ano|month|mes|week|semana|day|dia|hour|hora|time|tempo)\b"
)
# Even in a shuffled table of millions, this many rows hold hundreds of pairs with the same subject.
_ROWS, _PAIRS = 50_000, 2000
_MOST_COMPARED = 12
_MANY = 20
_Pairs = tuple[Rows, Rows]


def subject_keys(column: Column) -> Array:
    """A hash for each row's subject, or 0 where it is missing."""
    return cell_hashes(column, np.float64)


def subject_column(used: Layout) -> Column | None:
    """The column whose repeating values name subjects. Of several, the one with the fewest subjects."""
    columns = [column for column in used.columns if column.role != "target"]
    counts = {column: count for column in columns if (count := named_subjects(column))}
    if counts:
        return min(counts, key=counts.__getitem__)
    # In a wide table, a key stands at one end.
    ends = columns if len(columns) <= 60 else columns[:10] + columns[-10:]
    return next((column for column in ends if _is_unnamed_key(column, used)), None)


def named_subjects(column: Column) -> int:
    """How many subjects it has, or 0 if its name does not speak of subjects or they do not repeat."""
    name = _name(column)
    is_some_id = bool(_SOME_ID.fullmatch(name)) and not _ORDINARY.search(name)
    if not (_SUBJECT.fullmatch(name) or is_some_id) or not _could_be_key(column):
        return 0
    keys = subject_keys(column)
    keys = np.sort(keys[keys != 0])
    repeats = int((keys[1:] == keys[:-1]).sum())
    subjects = len(keys) - repeats
    # Two people can share a name, and “student” can be a question with a few answers.
    fewest_repeats = len(keys) / 10 if name in ("name", "nome") else 1
    fewest = 5 if _SUBJECT.fullmatch(name) else _MANY
    return subjects if repeats >= fewest_repeats and subjects >= fewest else 0


def _name(column: Column) -> str:
    return " ".join(name_words(column.name))


def _could_be_key(column: Column) -> bool:
    values = column.values[:_ROWS]
    known = values[~np.isnan(values)]
    is_date = "date" in (column.type, column.left_out)
    return not is_date and len(known) > len(values) / 10 and bool((known == np.round(known)).all())


def _is_unnamed_key(column: Column, used: Layout) -> bool:
    """Whether it has many values, under each of which most other inputs, or the target, hardly vary."""
    others = [other for other in used.inputs if other is not column]
    if (
        not others
        or column.left_out == "copy"
        or _ORDINARY.search(_name(column))
        or not _could_be_key(column)
    ):
        return False
    keys = (column.values if column.keys is None else column.keys)[:_ROWS]
    rows = np.flatnonzero(~np.isnan(column.values[:_ROWS]))
    shuffled = np.random.default_rng(0).permutation(rows)
    rows = shuffled[np.argsort(keys[shuffled])]
    is_same = keys[rows[1:]] == keys[rows[:-1]]
    sizes = np.diff(np.flatnonzero(np.concatenate([[True], ~is_same, [True]])))
    if len(sizes) < _MANY or is_same.sum() < _MANY or sizes.max() > len(rows) / 8:
        return False
    within, between = (_pairs(rows, np.flatnonzero(which)) for which in (is_same, ~is_same))
    others = others[:: -(-len(others) // _MOST_COMPARED)]
    anyhow = _pairs(shuffled, np.arange(len(rows) - 1))
    shares = [_variation_share(other, within, between, anyhow) for other in others]
    if not column.categories and not _is_numbering(column, used, keys[rows], len(sizes), shares):
        return False
    is_target_fixed = (
        used.target is not None and _variation_share(used.target, within, between, anyhow) <= 0.1
    )
    return is_target_fixed or sum(share <= 0.3 for share in shares) >= len(shares) / 2


def _is_numbering(column: Column, used: Layout, ordered: Array, count: int, shares: Sequence[float]) -> bool:
    """Whether whole numbers look handed out, as 1, 2, 3… or long codes are, and not measured."""
    if column.left_out == "id":
        return True
    low, high = ordered[0], ordered[-1]
    if len(column.values) > _ROWS:
        count = len(np.unique(column.values))
    is_code = column is used.columns[0] and low >= 1000 and high < 2 * low and max(shares) > 0
    return bool(high - low < 1.5 * count or is_code)


def _pairs(rows: Rows, places: Rows) -> _Pairs:
    places = places[:: -(-len(places) // _PAIRS)]
    return rows[places], rows[places + 1]


def _variation_share(column: Column, within: _Pairs, between: _Pairs, anyhow: _Pairs) -> float:
    """How much the column differs under one key, as a share of how much it does between any two rows."""

    def variation(first: Rows, second: Rows) -> float:
        steps = column.values[first] - column.values[second]
        steps = steps[~np.isnan(steps)]
        return float(np.mean(steps != 0 if column.categories else steps**2)) if len(steps) else math.nan

    usual = variation(*anyhow)
    # What also changes little from one key to the next only follows an amount, as price follows size.
    return variation(*within) / usual if variation(*between) > usual / 4 > 0 else 1
