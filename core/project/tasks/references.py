"""The simple models whose score stands beside a network's."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from core.arrays import Array, Floats, Rows
from core.data.preparation import Preparation
from core.data.sequences import ngrams
from core.data.sequences.pieces import LONGEST_TEXT
from core.data.sources.source import Samples
from core.i18n import N_
from core.project.tasks.linear_models import LinearModel
from core.project.tasks.ngram_model import ngram_guesses

Between = Callable[[], None]
# Past any of these, a fit takes more than a few seconds.
_MOST_INPUT_VALUES = 4_000_000
_MOST_OUTPUT_VALUES = 500_000
_MOST_WEIGHTS = 200_000
_MOST_PRODUCTS = 20_000_000
# Counted once for each output.
_MOST_CHARACTERS = 2_500_000
_VALUES_AT_ONCE = 2**20


@dataclass(frozen=True, eq=False)
class Exam:
    """The rows that a model learns from, and those that it is then asked about."""

    samples: Samples
    preparation: Preparation
    train: Rows
    asked: Rows
    # None unless the network weighs its classes.
    class_weights: Floats | None


@dataclass(frozen=True)
class Reference(ABC):
    # In English, as is `text`, which has a place for the {value} that it scores.
    waiting_text: ClassVar[str] = N_("Fitting a linear model…")

    text: str

    @abstractmethod
    def most_samples(self, samples: Samples) -> int:
        """How many it has time to learn from."""

    @abstractmethod
    def guesses(self, exam: Exam, between: Between) -> Array:
        """As the task's `score_guesses` takes them. `between` may raise to give up."""


@dataclass(frozen=True)
class LinearReference(Reference):
    """On the network's inputs, flattened and standardised."""

    fit: Callable[[Array, Array, bool, Between], LinearModel]
    outputs: int

    def most_samples(self, samples: Samples) -> int:
        inputs = samples.inputs[0].size
        weights = inputs * self.outputs
        limits = _MOST_INPUT_VALUES // inputs, _MOST_OUTPUT_VALUES // self.outputs, _MOST_PRODUCTS // weights
        return 0 if weights > _MOST_WEIGHTS else int(min(limits))

    def guesses(self, exam: Exam, between: Between) -> Array:
        def flat(rows: Rows) -> Array:
            return exam.preparation.apply(exam.samples.inputs[rows]).reshape(len(rows), -1).astype(float)

        inputs, labels, asked = flat(exam.train), exam.samples.labels[exam.train], exam.asked
        mean, spread = inputs.mean(axis=0), np.where(np.ptp(inputs, axis=0) > 0, inputs.std(axis=0), 1)
        model = self.fit((inputs - mean) / spread, labels, exam.class_weights is not None, between)
        pieces = np.array_split(asked, min(len(asked), math.ceil(len(asked) * len(mean) / _VALUES_AT_ONCE)))
        return np.concatenate([model.guesses((flat(piece) - mean) / spread) for piece in pieces])


@dataclass(frozen=True)
class TextReference(Reference):
    """A support vector machine on the texts as they were written."""

    classes: int

    def most_samples(self, samples: Samples) -> int:
        length = np.mean([min(len(text), LONGEST_TEXT) for text in samples.texts])
        return int(_MOST_CHARACTERS / (length * (self.classes if self.classes > 2 else 1)))

    def guesses(self, exam: Exam, between: Between) -> Array:
        labels, texts = exam.samples.labels[exam.train], exam.samples.texts
        weights = np.ones(len(labels)) if exam.class_weights is None else exam.class_weights[labels]
        learned, new = ([texts[row] for row in rows.tolist()] for rows in (exam.train, exam.asked))
        return ngram_guesses(learned, labels, weights, new, between)


@dataclass(frozen=True)
class CountingReference(Reference):
    """Counts of what follows each few characters."""

    waiting_text = N_("Scoring…")

    tokens: int

    def most_samples(self, samples: Samples) -> int:
        return len(samples.labels)

    def guesses(self, exam: Exam, between: Between) -> Array:
        """Only its losses are worked out, and not its likeliest characters."""
        inputs, labels = exam.samples.inputs, exam.samples.labels
        learned, wanted = ((inputs[rows], labels[rows]) for rows in (exam.train, exam.asked))
        nats = ngrams.ngram_losses(learned, wanted, self.tokens, between)
        return np.stack([np.zeros_like(nats), nats], axis=-1)
