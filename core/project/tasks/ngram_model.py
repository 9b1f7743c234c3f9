"""A linear support vector machine on the character n-grams of texts: what a text classifier has to beat."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from core.arrays import Array, Rows
from core.data.sequences.pieces import tokenized
from core.project.tasks.linear_models import minimum

_MOST_STEPS = 60


@dataclass(frozen=True)
class _Sparse:
    """A matrix of texts × n-grams, as its entries that are not 0."""

    texts: Rows
    grams: Rows
    values: Array
    shape: tuple[int, int]

    def times(self, kernel: Array) -> Array:
        """Both it and `kernel` have a row for each output."""
        return np.array(
            [np.bincount(self.texts, self.values * row[self.grams], self.shape[0]) for row in kernel]
        )

    def transposed(self) -> "_Sparse":
        return _Sparse(self.grams, self.texts, self.values, (self.shape[1], self.shape[0]))


def _tf_idf(found: list[list[int]], rarity: Array) -> _Sparse:
    """A rare n-gram weighs more, and each text's row has length 1."""
    texts = np.repeat(np.arange(len(found)), [len(each) for each in found])
    grams = np.fromiter(chain.from_iterable(found), np.int64)
    lengths = np.sqrt(np.bincount(texts, rarity[grams] ** 2))
    return _Sparse(texts, grams, rarity[grams] / lengths[texts], (len(found), len(rarity)))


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
    inputs, classes = _tf_idf(known, rarity), np.unique(labels)
    signs = np.where(labels == classes[:, None], 1.0, -1.0)[-1 if len(classes) == 2 else 0 :]

    def objective(weights: Array) -> tuple[float, Array]:
        between()
        shortfalls = np.maximum(0, 1 - signs * (inputs.times(weights[:, :-1]) + weights[:, -1:]))
        errors = -2 * signs * shortfalls * sample_weights
        gradient = np.column_stack([inputs.transposed().times(errors), errors.sum(axis=1)]) + weights
        loss = np.sum(sample_weights * shortfalls**2) + np.sum(weights**2) / 2
        return float(loss / len(labels)), gradient / len(labels)

    weights = minimum(objective, np.zeros((len(signs), len(rarity) + 1)), _MOST_STEPS)
    outputs = _tf_idf(new, rarity).times(weights[:, :-1]) + weights[:, -1:]
    return np.asarray(classes[(outputs[0] > 0).astype(int) if len(classes) == 2 else outputs.argmax(axis=0)])
