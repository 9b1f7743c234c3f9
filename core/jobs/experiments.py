"""Training several times over, to tell a real difference from luck. The test part is never touched."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from msgspec import structs

from core.data.identity import Seen
from core.i18n import _
from core.jobs.replay import replay
from core.jobs.training import dataset_of, evaluate
from core.problems import Problem
from core.project.provenance import Provenance
from core.project.tasks.intervals import effective_count, student_t
from core.project.tasks.score import Score
from core.runs.metrics import Predictions, with_doubt
from core.runs.run import Run
from core.runs.spread import Spread
from core.samples.dataset import Dataset
from core.samples.folds import SPARE_GROUPS, cut_down, folds

SEEDS = FOLDS = 5
# With fewer validation groups, a perfect score could be truly under 82%. The Iris examples have 20.
_FEWEST_TO_JUDGE_BY = 18
# With more training samples, five more trainings take too long to start unasked.
_MOST_IN_LITTLE_DATA = 2000
# Given the share of the work that is done; raises to cancel.
ShareDone = Callable[[float], None]
# What each of several trainings answered and scored.
Trials = list[tuple[Predictions, Score]]


def can_repeat(run: Run) -> bool:
    return bool(run.checkpoint and run.checkpoint.provenance.legs)


def _provenance(run: Run) -> Provenance:
    if not (run.checkpoint and can_repeat(run)):
        cause = _("Its weights were not made by training here. Press Train, and try again with that run.")
        raise Problem(_("Run {number} cannot be repeated.").format(number=run.number), cause)
    return run.checkpoint.provenance


def _evaluations(
    trials: list[tuple[Run, Dataset, int]], split: str, device: str, progress: ShareDone, found: Trials
) -> Trials:
    """A trial is a run, the data to repeat it on, and what to add to its seeds. Each is added to `found`."""

    def report(share: float) -> None:
        progress((len(found) + share) / len(trials))

    for run, given, seed_shift in trials[len(found) :]:
        dataset = _as_fold(run, given) if split == "test" else given
        checkpoint = replay(run.project, _provenance(run), dataset, device, seed_shift, report)
        found.append(evaluate(run.project, checkpoint, dataset, split, lambda: report(1.0)))
    return found


def _as_fold(run: Run, fold: Dataset) -> Dataset:
    """With its own vocabulary, unless weights that the run started from already say which token is which."""
    if _provenance(run).origin:
        return fold
    return replace(fold, samples=run.project.source.as_learned_from(fold.samples, fold.train))


def may_need_folds(run: Run) -> bool:
    """What can be told without loading the data."""
    project = run.project
    if project.source.is_generated or run.state == "failed" or not can_repeat(run):
        return False
    if not project.data.has_validation:
        return False
    size = project.source.training_size(project.data, project.drawings)
    # A limit leaves the validation part at its full size.
    return size <= _MOST_IN_LITTLE_DATA and not 0 < project.data.limit < size


def needed_folds(run: Run) -> int:
    """How many folds should give the run's score. 0 if its validation part is large enough to."""
    if not may_need_folds(run):
        return 0
    dataset = dataset_of(run.project, run.checkpoint)
    groups, validation = dataset.identity.groups, dataset.validation
    informative = validation[dataset.task.is_informative(dataset.labels[validation])]
    if effective_count(groups[informative]) >= _FEWEST_TO_JUDGE_BY:
        return 0
    rows = np.concatenate([dataset.train, validation])
    fresh = rows[~dataset.identity.is_seen(_seen_at_first(run))[rows]]
    possible = len(np.unique(groups[fresh])) - SPARE_GROUPS * (1 + 2 * dataset.samples.overlap)
    return min(FOLDS, possible) if possible >= 2 else 0


def _seen_at_first(run: Run) -> Seen:
    origin = _provenance(run).origin
    return origin.seen if origin else Seen()


def folds_of(run: Run, k: int) -> list[Dataset]:
    """Each one's `test` is the fold held out of the training and validation rows."""
    dataset = dataset_of(run.project, run.checkpoint)
    made = folds(run.project, dataset, k, _seen_at_first(run))
    if not any(leg.training.patience for leg in _provenance(run).legs):
        # Validation then decides nothing, and rows set aside for it would only make each fold learn less.
        made = [replace(f, train=np.append(f.train, f.validation), validation=f.test) for f in made]
    if limit := run.project.data.limit:
        # The validation part joins the folds, and must not give them more to learn from than the run had.
        made = [cut_down(run.project, fold, max(limit, len(dataset.train))) for fold in made]
    return [replace(fold, task=dataset.task) for fold in made]


def cross_validate(run: Run, k: int, device: str, progress: ShareDone, done: Trials | None = None) -> Spread:
    """`done` collects the folds. After a cancellation, give the same list again to go on from there."""
    dataset, trials = dataset_of(run.project, run.checkpoint), [(run, fold, 0) for fold in folds_of(run, k)]
    found = _evaluations(trials, "test", device, progress, [] if done is None else done)
    values = tuple(score.lead for _predictions, score in found)
    return Spread(values, _pooled(found, dataset), leads=needed_folds(run) > 0)


def _pooled(found: Trials, dataset: Dataset) -> Score:
    rows = np.concatenate([predictions.rows for predictions, _score in found])
    answers = np.concatenate([predictions.answers for predictions, _score in found])
    terms = [dataset.task.loss_terms(predictions.truth).sum() for predictions, _score in found]
    loss = float(np.average([score.loss for _predictions, score in found], weights=terms))
    truth = np.concatenate([predictions.truth for predictions, _score in found])
    together = Predictions(dataset.task, rows, truth, answers)
    pooled = with_doubt(dataset.task.score_guesses(loss, together.guesses, together.truth), together, dataset)
    if not dataset.samples.is_chronological:
        return pooled
    # Guessing must not know the future either.
    guessing = sum((score.baseline or 0) * len(predictions.rows) for predictions, score in found)
    return structs.replace(pooled, baseline=guessing / len(rows))


def repeat(first: Run, second: Run, device: str, progress: ShareDone) -> tuple[Spread, Spread]:
    """Validation scores of both, each trained as it was, under the same SEEDS seeds."""
    trials = []
    for run in (first, second):
        dataset = dataset_of(run.project, run.checkpoint)
        to_first_seed = first.project.training.seed - run.project.training.seed
        trials += [(run, dataset, to_first_seed + step) for step in range(SEEDS)]
    found = _evaluations(trials, "validation", device, progress, [])
    values = tuple(score.lead for _predictions, score in found)
    return Spread(values[:SEEDS]), Spread(values[SEEDS:])


def is_more_than_luck(first: Spread, second: Spread) -> bool:
    """Welch's test, with its most cautious degrees of freedom."""
    error = np.sqrt((first.deviation**2 + second.deviation**2) / SEEDS)
    return bool(abs(first.mean - second.mean) > student_t(SEEDS - 1) * error + 1e-9)
