"""The runs that a report is about, and what is measured for it. Measure on the thread that owns Keras."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from msgspec.structs import replace

from core.files.work import Work
from core.i18n import _
from core.jobs.experiments import cross_validate, needed_folds
from core.jobs.training import dataset_of
from core.jobs.weights import Model, model_of
from core.problems import Problem
from core.project.project import Project
from core.runs.checkpoint import Checkpoint
from core.runs.datasets import data_key
from core.runs.hand_in import HandIn
from core.runs.run import Run
from core.samples.dataset import Dataset
from gui.panels.results.evaluation import Evaluation, evaluated


@dataclass(frozen=True)
class Findings:
    run: Run
    checkpoint: Checkpoint
    dataset: Dataset
    # For each split that can be scored, from training to test.
    evaluations: dict[str, Evaluation]
    others: list[Run]
    # With a look for each test score that the report can print.
    hand_in: HandIn
    # Slow work calls this between its pieces. It may raise to give up.
    between: Callable[[], None]

    @property
    def project(self) -> Project:
        return self.run.project

    @property
    def fairest(self) -> Evaluation | None:
        """That of the test part, if there is one."""
        return next(reversed(self.evaluations.values()), None)

    @property
    def model(self) -> Model:
        return model_of(self.project, self.checkpoint)


def run_to_report(work: Work) -> Run:
    if run := work.final_run:
        return run
    raise Problem(_("There is no trained run to report on."), _("Train the network first."))


def comparable(final: Run, runs: Iterable[Run]) -> list[Run]:
    """The other runs on the final run's data, the oldest first."""
    data = data_key(final.project)
    others = [run for run in runs if run.number != final.number and data_key(run.project) == data]
    return sorted(others, key=lambda run: run.number)


def measured(work: Work, compared: Iterable[Run], device: str, between: Callable[[], None]) -> Findings:
    run = run_to_report(work)
    project, checkpoint = run.project, run.checkpoint
    assert checkpoint is not None
    dataset = dataset_of(project, checkpoint)
    splits = [] if project.source.why_no_score else dataset.splits
    evaluations = {split: evaluated(project, checkpoint, split, between) for split in splits}
    run = replace(run, scores={split: each.score for split, each in evaluations.items()})
    run, *others = (_with_folds(each, device, between) for each in (run, *comparable(run, compared)))
    hand_in = work.hand_in.with_looks_of([*work.runs, run])
    return Findings(run, checkpoint, dataset, evaluations, others, hand_in, between)


def _with_folds(run: Run, device: str, between: Callable[[], None]) -> Run:
    """As in the window, little data is cross-validated. If that fails, the validation score stands."""
    if run.cross_validation or not (folds := needed_folds(run)):
        return run
    try:
        return replace(run, cross_validation=cross_validate(run, folds, device, lambda _share: between()))
    except Problem:
        return run
