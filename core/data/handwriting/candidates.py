"""Every way in which a line of writing might divide into digits, and how likely its shape makes each.

The line is broken into more parts than it has digits. Any run of neighbouring parts is a candidate.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from core.data.handwriting.cuts import parts_of
from core.data.handwriting.marks import Mark, digit_height, joined, slant

# Lengths are shares of the height of the line's digits.
_SPECK = 0.16
_NEAR = 0.1
_WIDEST, _WIDEST_ALONE = 1.7, 2.5
_LOWEST = 0.28
# Narrower marks are not cut. On the pad, digits that touch are still separate strokes.
_CUT_INK, _CUT_STROKE = 0.62, 1.5
_MOST_PARTS = 14


class Shape(NamedTuple):
    """What speaks against a candidate. Each is 0 for a well-formed digit that stands alone."""

    wide: float = 0
    very_wide: float = 0
    short: float = 0
    # The largest gap inside it.
    apart: float = 0
    # It has two marks side by side that are each as tall as a digit.
    pair: float = 0
    # At its right side: it is cut from the ink that follows, or reaches over it.
    cut: float = 0
    overlapping: float = 0
    # How far it is, together with the ink that follows, from being too wide for one digit.
    crowded: float = 0
    # It is a thin slice of a larger mark.
    sliver: float = 0
    # It is taken for a separator, or for a dash or a stray mark.
    separator: float = 0
    stray: float = 0
    # It is one more digit; it is the first part of a line that is divided at all.
    digit: float = 0
    split: float = 0


# In nats, like the network's log-probabilities that they are added to. From tools/fit_costs.py.
PAD_COSTS = Shape(
    wide=2.9,
    very_wide=4.5,
    short=12.3,
    apart=12.7,
    pair=2.7,
    cut=4.0,
    overlapping=2.8,
    crowded=2.8,
    sliver=1.6,
    separator=0.4,
    stray=1.9,
    digit=0.9,
    split=3.8,
)
PAPER_COSTS = Shape(
    wide=3.2,
    very_wide=3.2,
    short=10.7,
    apart=11.0,
    pair=1.6,
    cut=2.0,
    overlapping=0.0,
    crowded=2.9,
    sliver=0.5,
    separator=0.7,
    stray=0.9,
    digit=-0.2,
    split=3.8,
)


@dataclass(frozen=True, eq=False)
class Candidate:
    # It holds the line's parts from `start` up to `end`.
    start: int
    end: int
    ink: Mark
    shape: Shape
    # None for a digit. Otherwise what it is written as: ".", ",", "-", or "" for a stray mark.
    sign: str | None = None

    @property
    def cost(self) -> float:
        return float(np.dot(PAD_COSTS if self.ink.cover is None else PAPER_COSTS, self.shape))


@dataclass(frozen=True, eq=False)
class _Fragment:
    ink: Mark
    # Which of the line's marks it is, or was cut from.
    source: int
    # Its extent once the writing is stood upright.
    left: float
    right: float
    place: float


class WrittenLine:
    def __init__(self, marks: Sequence[Mark]) -> None:
        largest = max(mark.size for mark in marks)
        self.height = max(digit_height(marks), largest / 12)
        self._slant = slant(marks, self.height)
        beside = [mark for mark in marks if self._is_beside(mark, marks)]
        self._marks, specks = self._without_specks([mark for mark in marks if mark not in beside])
        self._tall = [mark for mark in self._marks if mark.height > 0.55 * self.height] or self._marks
        # Dots and specks that belong to no digit, with what each is written as.
        self.specks = [(speck, "." if self._depth(speck) > 0.7 else "") for speck in specks]
        self.specks += [(mark, "") for mark in beside]
        self._parts = sorted(self._cut(), key=lambda part: part.place)
        self._distance = cache(lambda one, other: self._parts[one].ink.distance(self._parts[other].ink))
        self.length = len(self._parts)

    @cached_property
    def candidates(self) -> list[Candidate]:
        return [found for start in range(self.length) for found in self._starting_at(start)]

    def _is_beside(self, mark: Mark, marks: Sequence[Mark]) -> bool:
        """Whether it is an underline, or a small mark well above or below the digits."""
        tall = [other for other in marks if other.height > 0.55 * self.height]
        if mark in tall or not tall:
            return False
        nearest = min(tall, key=lambda other: abs(other.middle - mark.middle))
        away = max(mark.box[1] - nearest.box[3], nearest.box[1] - mark.box[3]) / self.height
        is_long = (
            mark.width > (_WIDEST if len(tall) == 1 else 1.3) * self.height and mark.height < 0.2 * mark.width
        )
        return away > 0.4 or (is_long and mark.box[1] > nearest.box[3] - 0.2 * self.height)

    def _without_specks(self, marks: Sequence[Mark]) -> tuple[list[Mark], list[Mark]]:
        """A speck right beside a larger mark is a crumb of it, left by a pen that skipped."""
        smallest = min(_SPECK * self.height, max(mark.size for mark in marks))
        groups, specks = [[mark] for mark in marks if mark.size >= smallest], []
        for speck in (mark for mark in marks if mark.size < smallest):
            distances = [speck.distance(group[0]) for group in groups]
            if min(distances) < _NEAR * self.height:
                groups[int(np.argmin(distances))].append(speck)
            else:
                specks.append(speck)
        return [joined(group) for group in groups], specks

    def _cut(self) -> Iterator[_Fragment]:
        for source, mark in enumerate(self._marks):
            whole = self._part(mark, source)
            narrowest = (_CUT_STROKE if mark.cover is None else _CUT_INK) * self.height
            if whole.right - whole.left > narrowest and mark.height > 0.4 * self.height:
                yield from (self._part(part, source) for part in parts_of(mark, self.height, self._slant))
            else:
                yield whole

    def _part(self, ink: Mark, source: int) -> _Fragment:
        upright = ink.points @ np.array([1, -self._slant])
        left, right = float(upright.min()), float(upright.max())
        # The cap of a 5 starts on its own digit, and may end over the next.
        is_flat = ink.height < 0.5 * ink.width
        return _Fragment(
            ink, source, left, right, 0.8 * left + 0.2 * right if is_flat else float(upright.mean())
        )

    def _depth(self, mark: Mark) -> float:
        """Where a mark starts beside the nearest digit: 0 is that digit's top, and 1 its foot."""
        others = [other for other in self._tall if other is not mark] or self._tall
        beside = min(others, key=lambda other: abs(other.middle - mark.middle))
        return (mark.box[1] - beside.box[1]) / max(beside.height, 0.5 * self.height)

    def _starting_at(self, start: int) -> Iterator[Candidate]:
        ends = list(range(start + 1, min(start + _MOST_PARTS, self.length) + 1))
        # However many strokes it is sketched in, the whole line may be one digit.
        for end in sorted({*ends, self.length}) if start == 0 else ends:
            parts = self._parts[start:end]
            width = (max(part.right for part in parts) - min(part.left for part in parts)) / self.height
            if len(parts) > 1 and width > (_WIDEST if len(parts) < self.length else _WIDEST_ALONE):
                continue
            ink = joined([part.ink for part in parts])
            if len(parts) == 1 and (sign := self._as_sign(start)):
                yield sign
            elif len(parts) == 1 and ink.height < _LOWEST * self.height:
                # The stroke that joins two digits belongs to neither.
                yield Candidate(start, end, ink, self._border(start, end)._replace(stray=1), "")
            if ink.height >= _LOWEST * self.height:
                yield Candidate(start, end, ink, self._shape(start, end, ink, width))

    def _as_sign(self, index: int) -> Candidate | None:
        ink = self._parts[index].ink
        if ink is not self._marks[self._parts[index].source] or self.length == 1:
            return None
        height, width, depth = ink.height / self.height, ink.width / self.height, self._depth(ink)
        border = self._border(index, index + 1)._replace(crowded=0)
        if depth > 0.62 and width < 0.4 and height < 0.75:
            sign = "," if height > 0.2 else "."
            return Candidate(index, index + 1, ink, border._replace(separator=1), sign)
        if height < 0.3 and width > 1.5 * height and depth > 0.25:
            return Candidate(index, index + 1, ink, border._replace(stray=0.6), "-" if depth < 0.8 else "")
        if height < 0.45:
            # The higher it is, the likelier it is a small 0.
            return Candidate(index, index + 1, ink, border._replace(stray=0.7 + 18 * height**2), "")
        return None

    def _shape(self, start: int, end: int, ink: Mark, width: float) -> Shape:
        parts = self._parts[start:end]
        sources = {part.source for part in parts}
        is_slice = sum(part.source in sources for part in self._parts) > len(parts)
        tall = [part for part in parts if part.ink.height > 0.7 * self.height]
        is_pair = len({part.source for part in tall}) > 1
        return self._border(start, end)._replace(
            digit=1,
            wide=max(0, width - 0.75),
            very_wide=max(0, width - 1.15),
            short=max(0, 0.75 - ink.height / self.height),
            apart=max(0, min(self._largest_gap(start, end), 0.6) - 0.04),
            pair=min(1, (tall[-1].place - tall[0].place) / (0.35 * self.height)) if is_pair else 0,
            sliver=float(is_slice and width < 0.35),
        )

    def _largest_gap(self, start: int, end: int) -> float:
        """The longest jump that is needed to reach all its parts, as in a minimum spanning tree."""
        gaps, largest = {other: self._gap(start, other) for other in range(start + 1, end)}, 0.0
        while gaps:
            nearest = min(gaps, key=gaps.__getitem__)
            largest = max(largest, gaps.pop(nearest))
            gaps = {other: gap and min(gap, self._gap(nearest, other)) for other, gap in gaps.items()}
        return largest

    def _gap(self, one: int, other: int) -> float:
        if self._parts[one].source == self._parts[other].source:
            return 0
        return self._distance(min(one, other), max(one, other)) / self.height

    def _border(self, start: int, end: int) -> Shape:
        if end == self.length:
            return Shape()
        own, later = self._parts[start:end], self._parts[end : end + 3]
        left, right = min(part.left for part in own), max(part.right for part in own)
        following = min(later, key=lambda part: part.left)
        narrower = max(min(right - left, following.right - following.left), 0.25 * self.height)
        is_cut = any(part.source == other.source for part in own for other in later)
        return Shape(
            split=float(start == 0),
            cut=float(is_cut),
            overlapping=0 if is_cut else min(max(0, right - following.left) / narrower, 1.5),
            crowded=0 if is_cut else max(0, 0.9 - (max(right, later[0].right) - left) / self.height),
        )
