"""Judging a network's answers against the truth, and against guessing."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Array
from core.i18n import N_, _, number, percent, value_text
from core.project.tasks.score import Score
from core.runs.run import Run
from core.samples.dataset import Dataset

SPLIT_NAMES = {"train": N_("Training"), "validation": N_("Validation"), "test": N_("Test")}


def loss_text(loss: float) -> str:
    return number(loss, ".4f") if loss < 100 else value_text(loss)


def score_text(score: Score) -> str:
    if score.accuracy is not None:
        text = _("accuracy {accuracy}, loss {loss}")
        return text.format(accuracy=percent(score.accuracy), loss=loss_text(score.loss))
    return _("mean error {mae}, RMSE {rmse}, R² {r2}").format(
        mae=value_text(score.metric), rmse=value_text(score.rmse or 0), r2=number(score.r2 or 0, ".3f")
    )


def metric_text(value: float, is_regression: bool) -> str:
    """An accuracy, or a figure in the target's own units."""
    return value_text(value) if is_regression else percent(value)


def validation_text(run: Run) -> str:
    """Inside an epoch only a sample of the validation part is scored, and “≈” says so."""
    score = run.validation
    if score is None:
        return "–"
    is_estimate = bool(run.glimpses) and score is run.glimpses[-1].validation
    return "≈" * is_estimate + metric_text(score.metric, score.accuracy is None)


def baseline(dataset: Dataset, rows: Array) -> float:
    """The measure on `rows` of always answering the training part's commonest class, or its mean."""
    learned, truth = dataset.labels[dataset.train], dataset.labels[rows]
    if dataset.is_regression:
        return float(np.abs(truth - learned.mean()).mean())
    return float((truth == np.bincount(learned).argmax()).mean())


@dataclass(frozen=True, eq=False)
class Predictions:
    """A network's answers on some rows: a row of probabilities for each, or one value for regression."""

    rows: Array
    truth: Array
    answers: Array

    @property
    def guesses(self) -> Array:
        return self.answers.argmax(axis=1) if self.answers.ndim == 2 else self.answers

    @property
    def metric(self) -> float:
        if self.answers.ndim == 1:
            return float(np.abs(self.answers - self.truth).mean())
        return float((self.guesses == self.truth).mean())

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

    def worst(self) -> Array:
        """The places of the mistakes, the most confident (or the largest) first."""
        if self.answers.ndim == 1:
            return np.argsort(-np.abs(self.answers - self.truth), kind="stable")
        wrong = np.flatnonzero(self.guesses != self.truth)
        return wrong[np.argsort(-self.answers[wrong].max(axis=1), kind="stable")]

    def cell(self, truth: int, guess: int) -> Array:
        return np.flatnonzero((self.truth == truth) & (self.guesses == guess))
