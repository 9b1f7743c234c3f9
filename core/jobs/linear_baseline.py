"""What a linear model scores on the samples that a network is scored on."""

import math
from collections.abc import Callable

import numpy as np

from core.arrays import Array, Rows
from core.data.sequences.pieces import LONGEST_TEXT
from core.i18n import _
from core.jobs.experiments import folds_of
from core.project.project import Project
from core.project.stages import weighs_classes
from core.project.tasks.ngram_model import ngram_guesses
from core.project.tasks.score import Score
from core.runs.run import Run
from core.samples.dataset import Dataset

Between = Callable[[], None]
# Past any of these, a fit takes more than a few seconds.
_MOST_INPUT_VALUES = 4_000_000
_MOST_OUTPUT_VALUES = 500_000
_MOST_WEIGHTS = 200_000
_MOST_PRODUCTS = 20_000_000
# Counted once for each output.
_MOST_CHARACTERS = 2_500_000
_VALUES_AT_ONCE = 2**20
# A fit on a smaller share of large data than this would say little.
_FEWEST_SAMPLES = 1000


def linear_score(project: Project, dataset: Dataset, split: str, between: Between) -> Score | None:
    """None where the data is too large. The score has no loss."""
    return _pooled(project, [(dataset, dataset.rows(split))], between)


def cross_validated_linear_score(run: Run, k: int, between: Between) -> Score | None:
    """On the same folds as the run."""
    return _pooled(run.project, [(fold, fold.test) for fold in folds_of(run, k)], between)


def linear_model_text(dataset: Dataset) -> str:
    """With a place for the {value} that it scores."""
    if dataset.samples.texts:
        return _("A linear model (an SVM on pieces of 1 to 4 characters): {value}")
    return _(dataset.task.of_linear_model)


def _pooled(project: Project, trials: list[tuple[Dataset, Rows]], between: Between) -> Score | None:
    if any(_is_too_large(dataset) for dataset, _rows in trials):
        return None
    guesses = [_guesses(dataset, rows, weighs_classes(project), between) for dataset, rows in trials]
    truth = [dataset.labels[rows] for dataset, rows in trials]
    return trials[0][0].task.score_guesses(0.0, np.concatenate(guesses), np.concatenate(truth))


def samples_fitted(dataset: Dataset) -> int:
    """How many of the training samples the linear model has time for."""
    if dataset.task.has_own_reference:
        return len(dataset.train)
    if texts := dataset.samples.texts:
        classes = len(dataset.task.source.classes)
        length = np.mean([min(len(text), LONGEST_TEXT) for text in texts]) * (classes if classes > 2 else 1)
        return min(len(dataset.train), int(_MOST_CHARACTERS / length))
    inputs, outputs = dataset.inputs[0].size, max(1, len(dataset.task.source.classes))
    limits = (
        _MOST_INPUT_VALUES // inputs,
        _MOST_OUTPUT_VALUES // outputs,
        _MOST_PRODUCTS // (inputs * outputs),
    )
    return 0 if inputs * outputs > _MOST_WEIGHTS else int(min(len(dataset.train), *limits))


def _is_too_large(dataset: Dataset) -> bool:
    return samples_fitted(dataset) < min(len(dataset.train), _FEWEST_SAMPLES)


def _guesses(dataset: Dataset, asked: Rows, weighs: bool, between: Between) -> Array:
    """Of a model that is fitted, and whose inputs are standardised, on the training split alone."""
    if dataset.task.has_own_reference:
        return dataset.task.reference_guesses(dataset.inputs, dataset.labels, dataset.train, asked, between)

    def flat(rows: Rows) -> Array:
        return dataset.preparation.apply(dataset.inputs[rows]).reshape(len(rows), -1).astype(float)

    chosen = np.random.default_rng(0).choice(len(dataset.train), samples_fitted(dataset), replace=False)
    train = dataset.train[np.sort(chosen)]
    train = train[dataset.task.is_counted(dataset.labels[train])]
    if texts := dataset.samples.texts:
        labels, weights = dataset.labels[train], dataset.class_weights
        sample_weights = weights[labels] if weighs and weights is not None else np.ones(len(train))
        learned, new = ([texts[row] for row in rows.tolist()] for rows in (train, asked))
        return ngram_guesses(learned, labels, sample_weights, new, between)
    inputs = flat(train)
    mean, spread = inputs.mean(axis=0), np.where(np.ptp(inputs, axis=0) > 0, inputs.std(axis=0), 1)
    model = dataset.task.linear_model((inputs - mean) / spread, dataset.labels[train], weighs, between)
    pieces = np.array_split(asked, min(len(asked), math.ceil(len(asked) * len(mean) / _VALUES_AT_ONCE)))
    return np.concatenate([model.guesses((flat(piece) - mean) / spread) for piece in pieces])
