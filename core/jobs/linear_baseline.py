"""What a task's simple model, usually a linear one, scores on the samples that a network is scored on."""

import numpy as np

from core.arrays import Array, Rows
from core.jobs.experiments import folds_of
from core.project.project import Project
from core.project.stages import weighs_classes
from core.project.tasks.references import Between, Exam
from core.project.tasks.score import Score
from core.runs.run import Run
from core.samples.dataset import Dataset

# A fit on a smaller share of large data than this would say little.
_FEWEST_SAMPLES = 1000


def linear_score(project: Project, dataset: Dataset, split: str, between: Between) -> Score | None:
    """None where the data is too large. The score has no loss."""
    return _pooled(project, [(dataset, dataset.rows(split))], between)


def cross_validated_linear_score(run: Run, k: int, between: Between) -> Score | None:
    """On the same folds as the run."""
    return _pooled(run.project, [(fold, fold.test) for fold in folds_of(run, k)], between)


def _pooled(project: Project, trials: list[tuple[Dataset, Rows]], between: Between) -> Score | None:
    if any(_is_too_large(dataset) for dataset, _rows in trials):
        return None
    guesses = [_guesses(dataset, rows, weighs_classes(project), between) for dataset, rows in trials]
    truth = [dataset.labels[rows] for dataset, rows in trials]
    return trials[0][0].task.score_guesses(0.0, np.concatenate(guesses), np.concatenate(truth))


def samples_fitted(dataset: Dataset) -> int:
    """How many of the training samples the model has time for."""
    return min(len(dataset.train), dataset.task.reference.most_samples(dataset.samples))


def _is_too_large(dataset: Dataset) -> bool:
    return samples_fitted(dataset) < min(len(dataset.train), _FEWEST_SAMPLES)


def _guesses(dataset: Dataset, asked: Rows, weighs: bool, between: Between) -> Array:
    """Of a model that is fitted on the training split alone."""
    chosen = np.random.default_rng(0).choice(len(dataset.train), samples_fitted(dataset), replace=False)
    train = dataset.train[np.sort(chosen)]
    train = train[dataset.task.is_counted(dataset.labels[train])]
    exam = Exam(dataset.samples, dataset.preparation, train, asked, dataset.class_weights if weighs else None)
    return dataset.task.reference.guesses(exam, between)
