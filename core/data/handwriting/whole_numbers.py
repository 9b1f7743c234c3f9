"""Reading a number of any length with a network that reads one digit.

Of all the ways to divide a line into digits, the cheapest wins. A candidate costs more the odder its shape
is and the more the network doubts it. A network that is sure of everything leaves the choice to the shapes.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Array
from core.data.handwriting.candidates import Candidate, WrittenLine
from core.data.handwriting.digits import ALL_STEPS, Steps, Writing
from core.data.handwriting.marks import Mark, joined, lines_of

# Pictures in, a row of ten probabilities for each out.
Classifier = Callable[[Array], Array]

# Of strokes or pieces of ink, before and after they are cut. Time grows with each.
MOST_PARTS = 300
# The weight of the network's doubt, from tools/fit_costs.py.
DOUBT_COST = 2.3
# The network is not asked about a division that costs this much more than the best.
_MARGIN = 4.0
_RIVALS = 6
# Below this, the network takes a mark for no digit at all.
_NO_DIGIT = 0.3


@dataclass(frozen=True, eq=False)
class Digit:
    ink: Mark
    # Counted from 0.
    line: int
    # What the network got, and what it said.
    picture: Array
    probabilities: Array
    # Whether it is all that was written.
    is_alone: bool = False

    @property
    def part(self) -> Mark | None:
        """As `Writing.prepared` takes it."""
        return None if self.is_alone else self.ink

    @property
    def label(self) -> str:
        return str(self.probabilities.argmax())


@dataclass(frozen=True, eq=False)
class WholeNumber:
    digits: list[Digit]
    # Its separators, with {} for each digit and a newline between lines.
    pattern: str = "{}"
    # The probability that the ink divides into these digits and no others.
    division: float = 1
    # The ink that was read as neither a digit nor a separator, and whether any is large enough for a digit.
    left_out: Sequence[Mark] = ()
    may_lack_digits: bool = False
    # There was too much writing to divide, and it was read as one digit.
    is_too_long: bool = False
    # As `Writing` has it.
    has_background: bool = False

    @property
    def label(self) -> str:
        return "".join(digit.label for digit in self.digits)

    @property
    def text(self) -> str:
        return self.pattern.format(*self.label)

    @property
    def confidence(self) -> float:
        """For one digit, its probability. For more, that of getting the division and every digit right."""
        each = math.prod(float(digit.probabilities.max()) for digit in self.digits)
        return each * self.division if len(self.digits) > 1 else each


def sure_of_everything(pictures: Array) -> Array:
    """Stands in for a network where only the division into digits is wanted."""
    return np.eye(10)[np.zeros(len(pictures), int)]


def read_number(writing: Writing, classify: Classifier, steps: Steps = ALL_STEPS) -> WholeNumber:
    """The digits are found with every step on, and then read with `steps`. Uncropped, all is one digit."""
    if not steps.crop:
        return _as_one(writing, writing.prepared(steps).picture, classify)
    read = read_numbers([writing], classify)[0]
    if steps == ALL_STEPS:
        return read
    pictures = np.array([writing.prepared(steps, digit.part).picture for digit in read.digits])
    answers = zip(read.digits, pictures, classify(pictures), strict=True)
    digits = [replace(digit, picture=picture, probabilities=answer) for digit, picture, answer in answers]
    return replace(read, digits=digits)


def read_numbers(writings: Sequence[Writing], classify: Classifier) -> list[WholeNumber]:
    """The network is asked in a few rounds, each time about the candidates that could still win."""
    searches = [[_Search(writing, line) for line in _lines(writing)] for writing in writings]
    waiting = [search for lines in searches for search in lines]
    while asked := [(search, each) for search in waiting for each in search.promising()]:
        pictures = np.array([search.picture(each) for search, each in asked])
        for (search, each), picture, answer in zip(asked, pictures, classify(pictures), strict=True):
            search.learn(each, picture, answer)
        waiting = list(dict.fromkeys(search for search, _each in asked))
    return [_number(writing, lines, classify) for writing, lines in zip(writings, searches, strict=True)]


def _lines(writing: Writing) -> list[WrittenLine]:
    """Empty for a digit that is prepared already, and for too much writing."""
    if writing.ready is not None or len(writing.marks) > MOST_PARTS:
        return []
    lines = [WrittenLine(marks) for marks in lines_of(writing.marks)]
    return lines if sum(line.length for line in lines) <= MOST_PARTS else []


def _digitness(probabilities: Array) -> float:
    """A network that learned to doubt spreads its doubt evenly, even over the digits that fit worst."""
    return float(np.nan_to_num(1 - 10 * np.sort(probabilities)[:7].mean()))


def doubt(probabilities: Array) -> float:
    """In nats."""
    return -math.log(max(0.1, float(probabilities.max())))


class _Search:
    """The cheapest path through one line's candidates."""

    def __init__(self, writing: Writing, line: WrittenLine) -> None:
        self._writing, self.line = writing, line
        self.answers: dict[Candidate, tuple[Array, Array]] = {}
        # Until the network has answered, a candidate costs the least that it can.
        self._costs = {each: each.cost for each in line.candidates}

    def is_everything(self, candidate: Candidate) -> bool:
        return len(candidate.ink.points) == sum(len(mark.points) for mark in self._writing.marks)

    def picture(self, candidate: Candidate) -> Array:
        return self._writing.picture(None if self.is_everything(candidate) else candidate.ink)

    def learn(self, candidate: Candidate, picture: Array, probabilities: Array) -> None:
        self.answers[candidate] = picture, probabilities
        self._costs[candidate] += DOUBT_COST * doubt(probabilities)

    def _contenders(self) -> list[Candidate]:
        """Those on a path that costs little more than the cheapest."""
        before, after = ([math.inf] * (self.line.length + 1) for _way in range(2))
        before[0] = after[-1] = 0
        for each, cost in self._costs.items():
            before[each.end] = min(before[each.end], before[each.start] + cost)
        for each, cost in reversed(self._costs.items()):
            after[each.start] = min(after[each.start], cost + after[each.end])
        most = after[0] + _MARGIN
        return [
            each for each, cost in self._costs.items() if before[each.start] + cost + after[each.end] <= most
        ]

    def promising(self) -> list[Candidate]:
        return [each for each in self._contenders() if each.sign is None and each not in self.answers]

    def best(self) -> tuple[list[Candidate], float]:
        """The best path to the likeliest digits, and the share of all paths that give those digits."""
        # For each place in the line and the digits so far: the cost of each path that gets there.
        reached: dict[int, dict[str, list[tuple[float, list[Candidate]]]]] = defaultdict(
            lambda: defaultdict(list)
        )
        reached[0][""].append((0, []))
        for each in self._contenders():
            label = "" if each.sign is not None else str(self.answers[each][1].argmax())
            for cost, digits, path in _likeliest(reached[each.start]):
                reached[each.end][digits + label].append((cost + self._costs[each], [*path, each]))
        rivals = _likeliest(reached[self.line.length])
        cheapest, _digits, path = rivals[0]
        return path, 1 / sum(math.exp(cheapest - cost) for cost, _digits, _path in rivals)


def _likeliest(
    paths: dict[str, list[tuple[float, list[Candidate]]]],
) -> list[tuple[float, str, list[Candidate]]]:
    """Paths that give the same digits count as one, and the cheapest of them stands for all."""
    merged = []
    for digits, ways in paths.items():
        cheapest, path = min(ways, key=lambda way: way[0])
        together = sum(math.exp(cheapest - cost) for cost, _path in ways)
        merged.append((cheapest - math.log(together) / 2, digits, path))
    return sorted(merged, key=lambda found: found[0])[:_RIVALS]


def _number(writing: Writing, searches: list[_Search], classify: Classifier) -> WholeNumber:
    digits: list[Digit] = []
    texts: list[str] = []
    left_out, division, may_lack_digits = list(writing.strays), 1.0, False
    for search in searches:
        path, share = search.best()
        found = _without_guards([each for each in path if each.sign is None], search)
        signs = [*search.line.specks, *((each.ink, each.sign or "") for each in path if each not in found)]
        own = [
            Digit(each.ink, len(texts), *search.answers[each], search.is_everything(each)) for each in found
        ]
        text, unread = _spelled(own, signs)
        digits += own
        texts += [text] if own else []
        left_out += unread
        may_lack_digits |= any(mark.height > 0.4 * search.line.height for mark in (*unread, *writing.strays))
        division *= share
    if not digits:
        read = _as_one(writing, writing.picture(), classify)
        return replace(read, is_too_long=not searches and writing.ready is None)
    return WholeNumber(
        digits, "\n".join(texts), division, left_out, may_lack_digits, has_background=writing.has_background
    )


def _as_one(writing: Writing, picture: Array, classify: Classifier) -> WholeNumber:
    only = Digit(joined(writing.marks), 0, picture, classify(picture[None])[0], is_alone=True)
    return WholeNumber([only], left_out=writing.strays, has_background=writing.has_background)


def _without_guards(found: list[Candidate], search: _Search) -> list[Candidate]:
    """On paper, an amount may stand between signs such as $ and #."""
    is_digit = [not _is_guard(each, search) for each in found]
    if sum(is_digit) < 2:
        return found
    return found[0 if is_digit[0] else 1 : None if is_digit[-1] else -1]


def _is_guard(candidate: Candidate, search: _Search) -> bool:
    """A doubted mark that is low or wide is more likely a hasty 0, or two digits that touch."""
    ink, height, probabilities = candidate.ink, search.line.height, search.answers[candidate][1]
    has_the_shape = ink.cover is not None and ink.height > 0.8 * height and ink.width < 1.4 * ink.height
    return has_the_shape and _digitness(probabilities) < _NO_DIGIT


def _spelled(digits: list[Digit], signs: list[tuple[Mark, str]]) -> tuple[str, list[Mark]]:
    """A line's pattern, and its marks that have no place in it. A separator needs a digit on each side."""
    middles = [digit.ink.middle for digit in digits]
    before, unread = [""] * len(digits), []
    for mark, sign in signs:
        place = sum(middle < mark.middle for middle in middles)
        if sign and place < len(digits) and (place or sign == "-") and not before[place]:
            before[place] = sign
        else:
            unread.append(mark)
    return "".join(sign + "{}" for sign in before), unread
