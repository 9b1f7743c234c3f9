"""`layerlab train`."""

import itertools
import sys
from argparse import Namespace
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from core.atomic_write import require_writable
from core.cli import train_report
from core.cli.given_data import guess_notes_for, read_given
from core.cli.output import print_result, progress_bar, require_other, show_share, tell
from core.data.handwriting.strokes import merge, read_strokes
from core.files import project_file
from core.files.stamps import NO_FILE, ChangedElsewhere, stamp_at
from core.files.work import Work
from core.i18n import _, number
from core.jobs import experiments, training
from core.problems import Problem
from core.project.examples import example
from core.project.kept_weights import kept_stages
from core.project.project import Project
from core.project.stages import can_weigh_classes
from core.runs.run import Run
from core.samples import dataset, importing
from core.samples.drawing_classes import has_named_labels, with_drawings
from core.samples.input_kinds import suggested
from core.samples.suffixes import is_strokes_file
from core.samples.table_jobs import with_series
from core.settings import settings_of


def _work(options: Namespace) -> Work:
    if options.data and is_strokes_file(options.data):
        drawings = merge((), read_strokes(options.data))
        if has_named_labels(drawings):
            return Work(with_drawings(Project(), drawings))
        return Work(suggested(Project(drawings=drawings).with_source("drawings")))
    if options.data:
        data = read_given(options)
        project = importing.with_imported(Project(), data, options.target, options.job)
        project = with_series(project, options.series)
        tell(options, [*guess_notes_for(options, data), *project.source.notes])
        return Work(project)
    if options.job is not None:
        raise Problem(_("--as goes with --data."), _("A project or an example has its target already."))
    if options.series is not None:
        raise Problem(_("--series goes with --data."), _("A project or an example has its target already."))
    if options.target is not None:
        raise Problem(_("--target goes with --data."), _("A project or an example has its target already."))
    return project_file.load(options.file) if options.file else Work(example(options.example).project)


def _with_options(project: Project, options: Namespace) -> Project:
    for name in ("seed", "epochs"):
        value, setting = getattr(options, name), settings_of(type(project.training))[name]
        if value is not None and not setting.low <= value <= setting.high:
            cause = _("It must be from {low} to {high}.").format(
                low=number(setting.low), high=number(setting.high)
            )
            raise Problem(_("--{name} cannot be {value}.").format(name=name, value=value), cause)
    if options.class_weights:
        project = project.with_training(class_weights=True)
        if not can_weigh_classes(project):
            cause = _("It takes data with classes, and an optimizer other than the perceptron rule.")
            raise Problem(_("--class-weights does not fit this project."), cause)
    if options.seed is not None:
        # Kept weights keep their split.
        project = (
            project.with_training(seed=options.seed) if options.resume else project.with_seed(options.seed)
        )
    return project if options.epochs is None else project.with_training(epochs=options.epochs)


def _run_to_train(work: Work, project: Project, options: Namespace) -> Run:
    is_as_planned = work.run and options.epochs is None and not work.run.is_out_of_date(project)
    if options.resume and work.run and work.run.is_unfinished and is_as_planned:
        return work.run.resumed()
    run = Run(kept_layers=len(kept_stages(project)), project=project.for_training)
    if options.resume:
        if not (work.run and work.run.checkpoint and work.run.can_continue(project)):
            raise Problem(
                _("There is nothing to continue."), _("It takes a project saved with trained weights.")
            )
        run = work.run.child(run.project, work.run.kept_epoch, work.run.checkpoint)
    return replace(run, number=1 + max((other.number for other in work.runs), default=0))


def _with_run(work: Work, run: Run) -> tuple[Run, ...]:
    """A run that was finished takes the place of its unfinished self."""
    if work.run and work.run.number == run.number:
        return tuple(run if each is work.run else each for each in work.runs)
    return (*work.runs, run)


def _save(out: Path, work: Work, stamp: str) -> str:
    """If `out` was saved elsewhere during the training, neither that work nor ours is lost."""
    try:
        return project_file.save(out, work, stamp)
    except ChangedElsewhere as change:
        names = (out.with_stem(f"{out.stem}-{count}") for count in itertools.count(2))
        beside = next(name for name in names if not name.exists())
        project_file.save(beside, work)
        cause = _("It was left as it is. The new run is in “{name}”.").format(name=beside.name)
        raise Problem(change.headline, cause) from change


def train(options: Namespace) -> None:
    from core.engine import startup
    from core.project.checks import require_trainable

    if options.data and options.out:
        require_other(options.out, options.data)
    stamp = stamp_at(options.out) if options.out else NO_FILE
    work = _work(options)
    project = _with_options(work.project, options)
    run = _run_to_train(work, project, options)
    if options.out:
        require_writable(options.out)
    data = dataset.load(project)
    require_trainable(project)
    startup.load()
    with progress_bar() as bar:
        run = training.train(
            run,
            data,
            options.device,
            partial(show_share, bar),
            warn=lambda why: bar.write(why, sys.stderr),
        )
    if not project.source.why_no_score:
        run = replace(run, scores=training.scores(run, data, data.splits))
    assert run.checkpoint is not None
    hand_in = work.hand_in.with_look(project, run.checkpoint) if "test" in run.scores else work.hand_in
    if options.out:
        stamp = _save(options.out, Work(project, _with_run(work, run), run, hand_in), stamp)
    if folds := experiments.needed_folds(run):
        run = _cross_validated(run, folds, options.device)
        if options.out:
            _save(options.out, Work(project, _with_run(work, run), run, hand_in), stamp)
    print_result(options, train_report.fields(run, data), train_report.lines(run, data))


def _cross_validated(run: Run, folds: int, device: str) -> Run:
    """If the folds cannot be trained, the validation score stands."""
    with progress_bar(_("Cross-validation")) as bar:
        try:
            spread = experiments.cross_validate(run, folds, device, partial(show_share, bar))
        except Problem as problem:
            bar.write(f"{_('Cross-validation')}: {problem}", sys.stderr)
            return run
    return replace(run, cross_validation=spread)
