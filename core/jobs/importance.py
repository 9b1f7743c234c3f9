"""Which columns of a table a network relies on: how much worse it does when one of them is shuffled."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core.arrays import Array
from core.data.splits import strata_of, subsample
from core.i18n import _, number
from core.problems import Problem
from core.project.project import Project
from core.runs.checkpoint import Checkpoint
from core.samples.dataset import Dataset

SHUFFLES = 10
_MOST_ROWS = 2000
_MOST_COLUMNS = 200


@dataclass(frozen=True)
class Importance:
    column: str
    # By how much the leading metric got worse: the mean over the shuffles, and their standard deviation.
    mean: float
    deviation: float


def importances(
    project: Project, checkpoint: Checkpoint, dataset: Dataset, split: str, between: Callable[[], None]
) -> tuple[list[Importance], int]:
    """The most important first, and how many rows were used. Call on the thread that owns Keras."""
    from core.engine.predictor import Predictor

    assert project.layout is not None
    columns = project.layout.inputs
    if len(columns) > _MOST_COLUMNS:
        text = _("Shuffling each column would take too long with more than {count} columns.")
        raise Problem(text.format(count=number(_MOST_COLUMNS)), "")
    shuffler = np.random.default_rng(0)
    task, rows = dataset.task, dataset.rows(split)
    if len(rows) > _MOST_ROWS:
        rows = subsample(rows, strata_of(dataset.labels), _MOST_ROWS, shuffler)
    predictor, inputs, truth = Predictor(project, checkpoint), dataset.inputs[rows], dataset.labels[rows]

    def goodness(samples: Array) -> float:
        between()
        answers = task.decode(predictor.predict(samples), checkpoint.preparation)
        score = task.score_guesses(0.0, task.guesses(answers), truth)
        return score.lead if task.lead_metric(score).is_share else -score.lead

    unshuffled, found, start = goodness(inputs), [], 0
    for column in columns:
        # The one-hot inputs of a category move together, so that every row still has just one.
        own = slice(start, start + (len(column.categories) or 1))
        shuffled, losses = inputs.copy(), []
        for _shuffle in range(SHUFFLES):
            shuffled[:, own] = shuffler.permutation(inputs[:, own])
            losses.append(unshuffled - goodness(shuffled))
        found.append(Importance(column.name, float(np.mean(losses)), float(np.std(losses))))
        start = own.stop
    return sorted(found, key=lambda each: -each.mean), len(rows)
