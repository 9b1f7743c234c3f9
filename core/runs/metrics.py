"""Judging a network's answers against the truth, and against guessing."""

from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from core.arrays import Array
from core.i18n import N_
from core.project.tasks.score import Score
from core.project.tasks.task import Task
from core.samples.dataset import Dataset

SPLIT_NAMES = {"train": N_("Training"), "validation": N_("Validation"), "test": N_("Test")}


def same_as_last_score(dataset: Dataset, rows: Array) -> Score | None:
    """None unless the samples are of a series."""
    answers = dataset.samples.same_as_last
    return None if answers is None else dataset.task.score_guesses(0.0, answers[rows], dataset.labels[rows])


def baseline(dataset: Dataset, rows: Array) -> float:
    """The leading metric on `rows` of a network that ignores its input, or of a forecast that repeats it."""
    if repeating := same_as_last_score(dataset, rows):
        return repeating.lead
    return dataset.task.baseline(dataset.labels[dataset.train], dataset.labels[rows])


@dataclass(frozen=True, eq=False)
class Predictions:
    """A network's answers on some rows, as its task reads them."""

    task: Task
    rows: Array
    truth: Array
    answers: Array

    @property
    def guesses(self) -> Array:
        return self.task.guesses(self.answers)

    @property
    def confusion(self) -> Array:
        """Counts, with a row for each true class and a column for each guess."""
        classes = self.answers.shape[1]
        return np.bincount(self.truth * classes + self.guesses, minlength=classes**2).reshape(
            classes, classes
        )

    def precision_and_recall(self) -> tuple[Array, Array]:
        """NaN for a class that was never guessed, or that never occurs."""
        counts = self.confusion
        with np.errstate(invalid="ignore"):
            return counts.diagonal() / counts.sum(axis=0), counts.diagonal() / counts.sum(axis=1)

    def f1(self) -> Array:
        """The harmonic mean of precision and recall. NaN for a class that neither occurs nor was guessed."""
        counts = self.confusion
        with np.errstate(invalid="ignore"):
            return np.asarray(2 * counts.diagonal() / (counts.sum(axis=0) + counts.sum(axis=1)))

    def counted(self) -> "Predictions":
        """Without the samples that the metric does not count, such as scribbles among digits."""
        kept = self.task.is_counted(self.truth)
        return Predictions(self.task, self.rows[kept], self.truth[kept], self.answers[kept])

    def worst(self) -> Array:
        """The places of the mistakes, the most confident (or the largest) first."""
        return self.task.worst(self.truth, self.answers)

    def cell(self, truth: int, guess: int) -> Array:
        return np.flatnonzero((self.truth == truth) & (self.guesses == guess))


def with_doubt(score: Score, predictions: Predictions, dataset: Dataset) -> Score:
    """`score` with what it takes to judge it: how many samples it counts, its interval and its baseline."""
    task, groups = predictions.task, dataset.identity.groups[predictions.rows]
    distinct = len(np.unique(groups))
    return replace(
        score,
        count=task.counted(predictions.truth),
        groups=distinct if distinct < len(groups) else None,
        interval=task.interval(predictions.truth, predictions.answers, groups),
        baseline=baseline(dataset, predictions.rows),
    )
