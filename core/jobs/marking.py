"""Marking: each project's final run, scored on its own test split or on data that was held back.

Call on the thread that owns Keras.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from core.files import project_file
from core.files.same_data import shared_with_earlier
from core.files.work import Work
from core.i18n import _
from core.jobs.training import dataset_of, evaluate
from core.problems import Problem, reading
from core.project.stages import parameters
from core.project.tasks.score import Score
from core.project.tasks.task import Metric
from core.runs import headline
from core.runs.datasets import data_title
from core.runs.hand_in import HandIn
from core.runs.run import Run
from core.samples.held_back import AllTrainedOn, LabelledFile, held_back


@dataclass(frozen=True)
class ProjectMark:
    """Plain values only, so that a class's worth of them holds no data and no weights."""

    file: Path
    hand_in: HandIn = HandIn()  # noqa: RUF009
    data: str = ""
    # The next four are of the final run, if there is one.
    run: int | None = None
    parameters: int | None = None
    seconds: float | None = None
    looks: int | None = None
    score: Score | None = None
    metric: Metric | None = None
    # How many of the held-back samples the weights had trained on. They are not in the score.
    trained_on: int | None = None
    notes: tuple[str, ...] = ()
    problem: str = ""


def projects_in(paths: Iterable[Path]) -> list[Path]:
    """A folder stands for the projects in it, at any depth, since schools' systems give each student one."""
    found = []
    for path in paths:
        if not path.is_dir():
            found.append(path)
            continue
        with reading(path):
            inside = sorted(path.rglob("*"), key=lambda file: str(file).casefold())
        projects = [file for file in inside if file.suffix.lower() == project_file.SUFFIX]
        # macOS puts a hidden twin beside each file in a zip.
        projects = [file for file in projects if not file.name.startswith(".")]
        if not projects:
            cause = _("Choose the folder that holds the .layerlab files.")
            raise Problem(_("There are no projects in “{name}”.").format(name=path.name), cause)
        found += projects
    return found


def mark(file: Path, data: LabelledFile | None, between: Callable[[], None] = lambda: None) -> ProjectMark:
    """A project that cannot be scored gets a mark that says why."""
    found = ProjectMark(file)
    try:
        # A class mostly hands in the same data, and finding its copies takes far longer than scoring it.
        work = project_file.load(file, shared_with_earlier)
        found = replace(found, hand_in=work.hand_in)
        if (run := work.final_run) is None:
            raise Problem(
                _("“{name}” has no trained weights.").format(name=file.name), _("Train it and save it first.")
            )
        found = _described(found, work, run)
        return _scored(found, run, data, between)
    except AllTrainedOn as problem:
        return replace(found, trained_on=problem.count, problem=str(problem))
    except Problem as problem:
        return replace(found, problem=str(problem))


def _described(found: ProjectMark, work: Work, run: Run) -> ProjectMark:
    notes = []
    if run.number != work.hand_in.final and len(work.runs) > 1:
        notes.append(_("No run is marked as final, so run {number} was scored.").format(number=run.number))
    if run.state == "failed":
        notes.append(_("The run failed, so these are its last sound weights."))
    if run.first_epoch:
        notes.append(_("It continues an earlier run, whose time is not counted."))
    if work.hand_in.has_uncounted_looks:
        notes.append(_("It began in an older LayerLab, which did not count looks at the test part."))
    if headline.may_have_seen_anything(run.checkpoint):
        notes.append(headline.trained_elsewhere_text())
    return replace(
        found,
        data=data_title(run.project),
        run=run.number,
        parameters=parameters(run.project),
        seconds=run.seconds,
        looks=work.hand_in.with_looks_of(work.runs).looks_at(run.project),
        notes=tuple(notes),
    )


def _scored(
    found: ProjectMark, run: Run, data: LabelledFile | None, between: Callable[[], None]
) -> ProjectMark:
    project, checkpoint = run.project, run.checkpoint
    assert checkpoint is not None
    dataset = dataset_of(project, checkpoint)
    if data:
        other = held_back(project, dataset, checkpoint.provenance.seen, data)
        dataset = other.dataset
        found = replace(found, trained_on=other.trained_on, notes=(*found.notes, *other.notes))
    elif not project.data.has_test:
        cause = _("It takes four takes of each class, in different places. Or score it on other photos.")
        raise Problem(_("This project has no test part yet."), project.source.why_no_score or cause)
    score = evaluate(project, checkpoint, dataset, "test", between)[1]
    return replace(found, score=score, metric=dataset.task.lead_metric(score))
