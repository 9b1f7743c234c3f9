"""A linear support vector machine on the character n-grams of texts: what a text classifier has to beat."""

from collections.abc import Callable, Sequence
from itertools import chain

import numpy as np

from core.arrays import Array, Rows
from core.data.sequences.pieces import tokenized
from core.project.tasks.linear_models import minimum

_MOST_STEPS = 60


class _TfIdf:
    """A matrix of texts × n-grams, in which a rare n-gram weighs more and each text's row has length 1.

    An entry is its n-gram's rarity over its text's length, so only the places of the entries are kept.
    """

    def __init__(self, found: list[list[int]], rarity: Array) -> None:
        self._grams = np.fromiter(chain.from_iterable(found), np.int64)
        self._counts, self._rarity = np.array([len(each) for each in found], np.int64), rarity
        self._lengths = np.where(self._counts, np.sqrt(self._sums(rarity**2)), 1)

    def _sums(self, values: Array) -> Array:
        """For each text, the sum of its n-grams' values."""
        sums, has_any = np.zeros(len(self._counts)), self._counts > 0
        starts = self._counts.cumsum() - self._counts
        sums[has_any] = np.add.reduceat(values.take(self._grams), starts[has_any])
        return sums

    def times(self, kernel: Array) -> Array:
        """Both it and `kernel` have a row for each output."""
        return np.array([self._sums(row * self._rarity) / self._lengths for row in kernel])

    def transposed_times(self, errors: Array) -> Array:
        spread = (np.repeat(row / self._lengths, self._counts) for row in errors)
        return np.array([self._rarity * np.bincount(self._grams, row, len(self._rarity)) for row in spread])


def ngram_guesses(
    learned: Sequence[str],
    labels: Rows,
    sample_weights: Array,
    asked: Sequence[str],
    between: Callable[[], None],
) -> Array:
    """Each class against the rest, with the squared hinge loss and half the sum of the squared weights."""
    numbers: dict[str, int] = {}
    known, new = [], []
    for text in learned:
        between()
        known.append([numbers.setdefault(gram, len(numbers)) for gram in tokenized(text, "pieces")])
    for text in asked:
        between()
        new.append([numbers[gram] for gram in tokenized(text, "pieces") if gram in numbers])
    counts = np.bincount(np.fromiter(chain.from_iterable(known), np.int64))
    rarity = 1 + np.log((1 + len(learned)) / (1 + counts))
    inputs, classes = _TfIdf(known, rarity), np.unique(labels)
    signs = np.where(labels == classes[:, None], 1.0, -1.0)[-1 if len(classes) == 2 else 0 :]

    def objective(weights: Array) -> tuple[float, Array]:
        between()
        shortfalls = np.maximum(0, 1 - signs * (inputs.times(weights[:, :-1]) + weights[:, -1:]))
        errors = -2 * signs * shortfalls * sample_weights
        gradient = np.column_stack([inputs.transposed_times(errors), errors.sum(axis=1)]) + weights
        loss = np.sum(sample_weights * shortfalls**2) + np.sum(weights**2) / 2
        return float(loss / len(labels)), gradient / len(labels)

    weights = minimum(objective, np.zeros((len(signs), len(rarity) + 1)), _MOST_STEPS)
    outputs = _TfIdf(new, rarity).times(weights[:, :-1]) + weights[:, -1:]
    return np.asarray(classes[(outputs[0] > 0).astype(int) if len(classes) == 2 else outputs.argmax(axis=0)])
