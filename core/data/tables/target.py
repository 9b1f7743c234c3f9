"""Guessing which column a table is meant to predict. Each clue gives a column points."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import Array
from core.data.tables.spelling import name_words
from core.data.tables.table import FEWEST_IN_CLASS, MOST_CATEGORIES, Column, known_values

# Names in English and Portuguese, as `name_words` gives them.
_ANSWER = "targets?|alvo|labels?|rotulos?|survived|sobreviveu|sobrevivente|outcome|output|saida|desfecho"
_CLASS = (
    "class|classes?|classification|classificacao|species|especies?|diagnosis|diagnostico|variety|variedade"
    "|cultivar|digit|digito|letter|lettr|letra|prognosis|sentiment|sentimento"
)
# What happens to some rows and not to others.
_EVENT = (
    "churn(ed)?|exited|attrition|left|cancell?ed|cancelou|evasao|evadiu|dropout|fraud(ulent|e)?|default(ed)?"
    "|inadimplen(te|cia)|bankrupt|stroke|avc|diabetes|diabetic|disease|doenca|chd|cardio|cancer|malignant"
    "|death|died|obito|survival|alive|spam|purchased?|bought|comprou|clicked|converted|subscribed|deposit"
    "|approved|aprovad[oa]|admit(ted)?|passed|accepted|response|satisfaction|satisfied|potability|failure"
    "|falha|edible|poisonous|transported|tomorrow|play|jogar|winner|risk|risco|drug|recurrence|legendary"
)
_GROUP = "type|tipo|kind|category|categoria|group|grupo|cluster|segment|status|situacao|result|resultado"
_AMOUNT = (
    "price|preco|mpg|quality|qualidade|salary|salario|sales|vendas|charges|expenses|medv|rings|profit|lucro"
    "|per gallon|strength|cnt|tip|aluguel|rent|house (value|val)|chance of admit|life expectancy|g3"
)
# These are as often inputs as answers.
_MEASURE = "score|nota|rating|grade|count|total|value|valor|cost|custo|income|renda|revenue|yield|consumo"
# Questionnaires number their answers from 1, and keep these for “unknown” and “refused”.
_OTHER_ANSWERS = (7, 8, 9, 77, 88, 97, 98, 99, 999)
# A guess is sure with this many points, if no other column comes this near.
_SURE, _LEAD = 4, 2
_MOST_RUNNERS_UP = 3


def is_whole(values: Array) -> bool:
    return bool((values == np.round(values)).all())


def are_answer_codes(known: Array) -> bool:
    """Whether the values are like 1 for yes, 2 for no and 9 for unknown."""
    if not len(known) or known.max() not in (9, 99, 999) or not is_whole(known):
        return False
    answers = np.setdiff1d(known, _OTHER_ANSWERS)
    is_repeated = np.count_nonzero(known == known.max()) >= max(2, len(known) / 200)
    return 2 <= len(answers) <= 5 and _counts_up(answers) and bool(is_repeated)


def _counts_up(codes: Array) -> bool:
    return bool(codes[0] in (-1, 0, 1) and codes[-1] - codes[0] == len(codes) - 1)


def _has(pattern: str, name: str) -> bool:
    return bool(re.search(rf"\b({pattern})\b", name))


def is_class_code(name: str, values: Array) -> bool:
    """Whether a target's numbers name classes, like 2 and 4, or measure something, like marks from 3 to 8."""
    known = values[~np.isnan(values)]
    if not len(known) or not is_whole(known):
        return False
    codes, counts = np.unique(known, return_counts=True)
    name = " ".join(name_words(name))
    most = (
        MOST_CATEGORIES - 1 if _has(f"{_CLASS}|labels?|rotulos?", name) else 30 if _has(_GROUP, name) else 2
    )
    if len(codes) <= most:
        # Weka's files call their target “class” even when it is an amount.
        is_scattered = len(codes) > 20 and np.median(counts) < FEWEST_IN_CLASS
        return len(codes) <= max(2, len(known) / 2) and not is_scattered
    if _has(f"{_AMOUNT}|score|nota|rating", name):
        return False
    is_numbering = len(codes) <= 10 and _counts_up(codes) and counts.min() >= FEWEST_IN_CLASS
    # Many classes of about the same size, where a measure would thin out towards its ends.
    is_balanced = _has("targets?|y", name) and _counts_up(codes) and counts.min() >= max(5, counts.max() / 2)
    return bool(is_numbering or (is_balanced and len(codes) < MOST_CATEGORIES) or are_answer_codes(known))


@dataclass(eq=False)
class _PossibleTarget:
    column: Column

    @cached_property
    def name(self) -> str:
        return " ".join(name_words(self.column.name))

    @cached_property
    def known(self) -> Array:
        return known_values(self.column.values)

    @cached_property
    def is_whole(self) -> bool:
        return not self.column.categories and is_whole(self.known)

    @cached_property
    def classes(self) -> int:
        """How many it has, or 0 if it is an amount."""
        if self.column.categories:
            return len(self.column.categories)
        is_coded = self.is_whole and is_class_code(self.column.name, self.known)
        return len(np.unique(self.known)) if is_coded else 0

    @property
    def varies(self) -> bool:
        return bool(np.fmin.reduce(self.column.values) < np.fmax.reduce(self.column.values))

    @property
    def is_sorted(self) -> bool:
        """Whether the rows come class by class."""
        values = self.column.values
        changes = int(np.count_nonzero(np.diff(values)))
        return len(values) > max(30, 3 * self.classes) and changes < self.classes

    @property
    def could_be_learned(self) -> bool:
        """A column with too many classes to be an input can still be the target."""
        if self.column.left_out not in ("text", "id"):
            return self.column.role == "input"
        repeats = 1 < self.classes <= len(self.known) / FEWEST_IN_CLASS
        is_named = _has(f"{_ANSWER}|{_CLASS}", self.name)
        return repeats and self.classes < MOST_CATEGORIES and (is_named or self.column.left_out == "text")


def _name_points(each: _PossibleTarget, has_x: bool) -> float:
    name, has_classes = each.name, each.classes > 0
    is_short = name.count(" ") < 4
    clues = (
        (12, re.fullmatch(_ANSWER, name)),
        (9, re.fullmatch(_CLASS, name) and has_classes),
        (7, name == "y" and not has_x),
        (7, re.search(rf"\b({_AMOUNT})$", name) and not has_classes),
        (6, is_short and _has(_EVENT, name) and 0 < each.classes <= 10),
        (5.5, is_short and _has(_AMOUNT, name) and not has_classes),
        (4, _has(_ANSWER, name) or (_has(_CLASS, name) and has_classes) or re.fullmatch(_CLASS, name)),
        (2, _has(_AMOUNT, name) or _has(_GROUP if has_classes else _MEASURE, name)),
        (1, re.match("(is|has|had|will|was|tem|teve) ", name) and each.classes == 2),
    )
    return next((points for points, holds in clues if holds), 0)


def _place_points(
    candidates: Sequence[_PossibleTarget], has_header: bool, ends_in_names: bool
) -> dict[_PossibleTarget, float]:
    first, last = candidates[0], candidates[-1]
    points = dict.fromkeys(candidates, 0.0)
    if ends_in_names and not has_header:
        # Classic files that end with each row's name put the answer first.
        points[first] += 6
    else:
        points[last] += 5 if last.classes == 2 else 4 if last.classes or len(candidates) == 2 else 3
    if last.column.left_out and len(candidates) > 2:
        # Hundreds of different words may only be a remark after the answer.
        points[candidates[-2]] += 4.5 if candidates[-2].classes else 3
    points[first] += (1 if has_header else 1.5) if first.classes else 0.5
    classes = [each for each in candidates if each.classes]
    words = [each for each in candidates if each.column.categories]
    yes_or_no = [each for each in classes if each.classes == 2]
    # The answer is often unlike every other column.
    odd = [group[0] for group in (classes, words) if len(group) == 1]
    for each in set(odd) if has_header else odd:
        points[each] += 1.25
    if len(yes_or_no) == 1 and has_header:
        points[yes_or_no[0]] += 0.25
    if last.is_whole and sum(each.is_whole for each in candidates) == 1:
        points[last] += 1.5
    for each in classes:
        # Under a header, words that come in runs are more often shops or countries.
        is_class_by_class = each in (first, last) and not (has_header and each in words) and each.is_sorted
        points[each] += 2 if is_class_by_class else 0.1
    if has_header and not last.classes and _is_one_of_a_series(last, candidates):
        points[last] -= 2
    is_lettered = all(each.column.categories and len(each.column.categories[0]) == 1 for each in candidates)
    if is_lettered and not has_header and first.classes == 2 < last.classes:
        points[first] += 3
    if not has_header and last.column.categories and first.column.categories:
        # As with votes, where every column but the party says y or n.
        alike = sum(each.column.categories == last.column.categories for each in candidates)
        points[first] += 4 if 2 < alike == len(candidates) - 1 else 0
    return points


def _is_one_of_a_series(last: _PossibleTarget, candidates: Sequence[_PossibleTarget]) -> bool:
    """As “V28” is, after “V27”."""
    stems = {re.sub(r"\d+", "", each.name) for each in candidates[-5:]}
    return len(candidates) > 5 and len(stems) == 1 and last.name not in stems


def likely_targets(
    columns: Sequence[Column], has_header: bool, favoured: Collection[str] = (), favour: float = 0
) -> list[Column]:
    """The best guess, followed by its runners-up unless it is sure.

    The `favoured` columns, which something outside the cells points to, start with `favour` points.
    """
    usable = [each for each in map(_PossibleTarget, columns) if each.could_be_learned]
    if not usable:
        return []
    varied = [each for each in usable if each.varies] or usable
    ends_in_names = columns[-1].left_out == "text" and usable[-1].column is not columns[-1]
    points = dict.fromkeys(usable, 0.0) | _place_points(varied, has_header, ends_in_names)
    if usable[-1] not in varied and usable[-1].column.categories:
        # Measurements and then one word throughout: a file with only one class.
        points[usable[-1]] = 3.9
    has_x = any(each.name == "x" for each in usable)
    for each in usable:
        named = _name_points(each, has_x) if has_header else 0
        points[each] += named if each.varies or named > 7 else 0
        points[each] += favour if each.column.name in favoured else 0
    places = {each: place for place, each in enumerate(usable)}
    best, *others = sorted(usable, key=lambda each: (points[each], places[each]), reverse=True)
    others = [each for each in others if each.varies]
    is_sure = not others or points[best] >= max(_SURE, points[others[0]] + _LEAD)
    return [each.column for each in [best, *([] if is_sure else others[:_MOST_RUNNERS_UP])]]
