"""Training several times over, to tell a real difference from luck. The test part is never touched."""

from collections.abc import Callable

import numpy as np

from core.data.identity import Seen
from core.i18n import _
from core.jobs.replay import replay
from core.jobs.training import dataset_of, scores
from core.problems import Problem
from core.project.provenance import Provenance
from core.runs.run import Run
from core.runs.spread import Spread
from core.samples.dataset import Dataset
from core.samples.folds import folds

SEEDS = 5
# Student's t for 95% on both sides, with SEEDS − 1 degrees of freedom.
_T_95 = 2.776
# Given the share of the work that is done; raises to cancel.
ShareDone = Callable[[float], None]


def can_repeat(run: Run) -> bool:
    return bool(run.checkpoint and run.checkpoint.provenance.legs)


def _provenance(run: Run) -> Provenance:
    if not (run.checkpoint and can_repeat(run)):
        cause = _("Its weights were not made by training here. Press Train, and try again with that run.")
        raise Problem(_("Run {number} cannot be repeated.").format(number=run.number), cause)
    return run.checkpoint.provenance


def _metrics(
    trials: list[tuple[Run, Dataset, int]], split: str, device: str, progress: ShareDone
) -> tuple[float, ...]:
    """A trial is a run, the data to repeat it on, and what to add to its seeds."""

    def one(done: int, run: Run, dataset: Dataset, seed_shift: int) -> float:
        def report(share: float) -> None:
            progress((done + share) / len(trials))

        checkpoint = replay(run.project, _provenance(run), dataset, device, seed_shift, report)
        repeated = Run(project=run.project, checkpoint=checkpoint)
        return scores(repeated, dataset, [split], lambda: report(1.0))[split].metric

    return tuple(one(done, *trial) for done, trial in enumerate(trials))


def cross_validate(run: Run, k: int, device: str, progress: ShareDone) -> Spread:
    origin = _provenance(run).origin
    made = folds(run.project, dataset_of(run.project, run.checkpoint), k, origin.seen if origin else Seen())
    # Each fold's `test` is the fold held out of the training and validation rows.
    return Spread(_metrics([(run, fold, 0) for fold in made], "test", device, progress))


def repeat(first: Run, second: Run, device: str, progress: ShareDone) -> tuple[Spread, Spread]:
    """Validation scores of both, each trained as it was, under the same SEEDS seeds."""
    trials = []
    for run in (first, second):
        dataset = dataset_of(run.project, run.checkpoint)
        to_first_seed = first.project.training.seed - run.project.training.seed
        trials += [(run, dataset, to_first_seed + step) for step in range(SEEDS)]
    values = _metrics(trials, "validation", device, progress)
    return Spread(values[:SEEDS]), Spread(values[SEEDS:])


def is_more_than_luck(first: Spread, second: Spread) -> bool:
    """Welch's test, with its most cautious degrees of freedom."""
    error = np.sqrt((first.deviation**2 + second.deviation**2) / SEEDS)
    return bool(abs(first.mean - second.mean) > _T_95 * error + 1e-9)
