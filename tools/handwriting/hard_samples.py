"""The pictures of the reader's second round: digits as they come off paper, and near misses to doubt."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from core.arrays import Array
from core.data.handwriting.candidates import WrittenLine
from core.data.handwriting.digits import on_page, picture_of
from core.data.handwriting.marks import Mark, lines_of
from core.data.handwriting.strokes import Drawing
from core.data.identity import each_alone
from core.project.tasks.classification import NO_CLASS
from core.samples.dataset import Dataset
from tools.handwriting.curves import Rng, trace
from tools.handwriting.forms import any_form
from tools.handwriting.hands import distorted
from tools.handwriting.samples import Drawings, Samples, painted
from tools.handwriting.written_numbers import GUARDS, Glyph, Hand, amount, bold_scan, on_paper, on_the_pad

Characters = dict[str, list[list[Array]]]

HELD_OUT_ALPHABETS = ("Greek", "Balinese")
CHEQUES, BOLD_SCANS, CHARACTERS, PAIRS = 3500, 5000, 26_000, 5000
# A character that the first round's reader gives this much of one digit really looks like that digit.
_LOOKALIKE = 0.8
# The four quarter turns, and each of them in a mirror.
_TURNS = [
    np.linalg.matrix_power([[0, 1], [-1, 0]], quarters) * [mirror, 1]
    for mirror in (1, -1)
    for quarters in range(4)
]


class Hands:
    """Digits to write numbers with: MNIST's pictures, pen strokes and generated forms."""

    def __init__(self, pictures: Array, labels: Array, drawings: Drawings, rng: Rng) -> None:
        self._pictures, self._rng = [pictures[labels == digit] for digit in range(10)], rng
        self._drawings = [[d for d in drawings if str(d.label) == str(digit)] for digit in range(10)]

    def mnist(self, digit: int) -> Glyph:
        picture: Array = self._pictures[digit][self._rng.integers(len(self._pictures[digit]))]
        return picture

    def pen(self, digit: int) -> list[Array]:
        drawing = self._drawings[digit][self._rng.integers(len(self._drawings[digit]))]
        return [np.array(stroke) for stroke in drawing.strokes]

    def made_up(self, digit: int) -> list[Array]:
        return distorted(
            self.pen(digit) if self._rng.random() < 0.4 else any_form(digit, self._rng), self._rng
        )

    def any(self) -> Hand:
        return self.mnist if self._rng.random() < 0.4 else self.made_up


def characters_in(path: Path) -> tuple[Characters, Characters]:
    """The drawings of each character: of the alphabets to teach, and of those that are held out."""
    taught: Characters = defaultdict(list)
    held_out: Characters = defaultdict(list)
    for drawing in map(json.loads, path.read_text("utf-8").splitlines()):
        chosen = held_out if drawing["label"].startswith(HELD_OUT_ALPHABETS) else taught
        chosen[drawing["label"]].append([np.array(stroke) for stroke in drawing["strokes"]])
    return taught, held_out


def label_of(ink: Mark, owners: Array, digits: list[int]) -> int | None:
    """The digit that a candidate is, NO_CLASS if it is clearly none, or None if that is a matter of taste."""
    shared = owners[:, ink.points[:, 1], ink.points[:, 0]].sum(axis=1)
    owner = int(shared.argmax())
    # How much of the owner's ink lies in the candidate's box, and how much of the candidate is the owner's.
    left, top, right, bottom = map(int, ink.box)
    whole = (
        owners[owner, max(top - 1, 0) : bottom + 1, max(left - 1, 0) : right + 1].sum() / owners[owner].sum()
    )
    pure = shared[owner] / max(owners[:, ink.points[:, 1], ink.points[:, 0]].any(axis=0).sum(), 1)
    if whole > 0.9 and pure > 0.88 and shared[owner] > 0.4 * owners[owner].sum():
        return digits[owner] if owner < len(digits) else NO_CLASS
    # A straight slice of any digit is a fair 1.
    across, along = np.linalg.eigvalsh(np.cov(ink.points.T, bias=True))
    is_straight = across < 0.06 * along and ink.height > 0.8 * ink.width
    return NO_CLASS if (pure < 0.72 or whole < 0.6) and not is_straight else None


def _from_cheque(hands: Hands, rng: Rng) -> Iterator[tuple[Array, int]]:
    """Candidates that the app itself cuts from a number: the right ones, and a few wrong ones."""
    digits = rng.integers(0, 10, 5).tolist() if rng.random() < 0.7 else amount(rng)
    paper = on_paper(digits, hands.any(), rng)
    if writing := on_page(paper.image):
        found = [each for line in lines_of(writing.marks) for each in WrittenLine(line).candidates]
        labelled = [(each, label_of(each.ink, paper.owners, digits)) for each in found if each.sign is None]
        # The wrong ones that matter are those that their shape does not rule out.
        labelled.sort(key=lambda pair: pair[0].cost + rng.exponential(3))
        right = [(each.ink, label) for each, label in labelled if label not in (None, NO_CLASS)]
        wrong = [(each.ink, label) for each, label in labelled if label == NO_CLASS]
        for ink, label in right[:7] + wrong[:5]:
            assert label is not None
            yield writing.picture(ink), label


def from_paper(hands: Hands, share: float, rng: Rng) -> Samples:
    found = [pair for _cheque in range(round(share * CHEQUES)) for pair in _from_cheque(hands, rng)]
    for row in range(round(share * BOLD_SCANS)):
        if writing := on_page(bold_scan(hands.any()(row % 10), rng)):
            found.append((writing.picture(), row % 10))
    pictures, labels = zip(*found, strict=True)
    return np.array(pictures), np.array(labels)


def near_misses(
    characters: Characters, hands: Hands, predict: Callable[[Array], Array], share: float, rng: Rng
) -> list[Samples]:
    """Characters and digits turned every way, which makes new ones, and two digits taken for one."""
    shapes = [*characters.values(), *([hands.pen(digit) for _each in range(40)] for digit in range(2, 10))]
    shapes += [[trace(guard, rng, 4) for _each in range(20)] for guard in GUARDS]
    kinds = [[[s @ turn for s in strokes] for strokes in shape] for shape in shapes for turn in _TURNS]
    pictures = np.array([picture_of(strokes) for kind in kinds for strokes in kind[:8]])
    likeness = predict(pictures).reshape(len(kinds), 8, -1).mean(axis=1).max(axis=1)
    kept = np.flatnonzero(likeness < _LOOKALIKE)
    # Those that it doubts already teach it little.
    chances = likeness[kept] / likeness[kept].sum()
    chosen = [kinds[kind] for kind in rng.choice(kept, round(share * CHARACTERS), p=chances)]

    def character(row: int) -> list[Array]:
        return distorted(chosen[row][rng.integers(len(chosen[row]))], rng)

    def pair(_row: int) -> list[Array]:
        return on_the_pad([hands.made_up(digit) for digit in rng.integers(0, 10, 2)], rng)

    return [
        painted(np.full(len(chosen), NO_CLASS), character, rng),
        painted(np.full(round(share * PAIRS), NO_CLASS), pair, rng),
    ]


def as_drawings(characters: Characters) -> Iterator[Drawing]:
    for drawings in characters.values():
        for strokes in drawings:
            yield Drawing(strokes=tuple(tuple((x, y) for x, y in stroke.tolist()) for stroke in strokes))


def added_to(data: Dataset, kinds: list[Samples]) -> Dataset:
    """With more pictures in its training part."""
    inputs, labels = (
        np.concatenate(arrays) for arrays in zip((data.inputs, data.labels), *kinds, strict=True)
    )
    train = np.concatenate([data.train, np.arange(len(data.labels), len(labels))])
    samples = replace(data.samples, inputs=inputs, labels=labels, identity=each_alone(inputs))
    return replace(data, samples=samples, train=train)
