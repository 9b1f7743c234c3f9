"""Training several times over, to tell a real difference from luck. The test part is never touched."""

from collections.abc import Callable

import numpy as np

from core.jobs.training import scores, train
from core.project.project import LARGEST_SEED, Project
from core.runs.run import Run
from core.runs.spread import Spread
from core.samples.dataset import Dataset, load
from core.samples.folds import folds

SEEDS = 5
# Student's t for 95% on both sides, with SEEDS − 1 degrees of freedom.
_T_95 = 2.776
# Given the share of the work that is done; raises to cancel.
ShareDone = Callable[[float], None]


def _metric(
    trials: list[tuple[Project, Dataset]], split: str, device: str, progress: ShareDone
) -> list[float]:
    def one(done: int, project: Project, dataset: Dataset) -> float:
        def report(share: float) -> None:
            progress((done + share) / len(trials))

        run = train(Run(project=project), dataset, device, report)
        return scores(run, dataset, [split], lambda: report(1.0))[split].metric

    return [one(done, *trial) for done, trial in enumerate(trials)]


def cross_validate(project: Project, k: int, device: str, progress: ShareDone) -> Spread:
    splits = folds(load(project), project.data.scaling, k, project.data.split_seed)
    # Each fold's `test` is the fold held out of the training and validation rows.
    return Spread(tuple(_metric([(project, fold) for fold in splits], "test", device, progress)))


def repeat(first: Project, second: Project, device: str, progress: ShareDone) -> tuple[Spread, Spread]:
    """Validation scores of both, from fresh weights under SEEDS seeds."""
    trials = [
        (project.with_training(seed=(first.training.seed + step) % LARGEST_SEED), load(project))
        for project in (first, second)
        for step in range(SEEDS)
    ]
    values = _metric(trials, "validation", device, progress)
    return Spread(tuple(values[:SEEDS])), Spread(tuple(values[SEEDS:]))


def is_more_than_luck(first: Spread, second: Spread) -> bool:
    """Welch's test, with its most cautious degrees of freedom."""
    error = np.sqrt((first.deviation**2 + second.deviation**2) / SEEDS)
    return bool(abs(first.mean - second.mean) > _T_95 * error + 1e-9)
