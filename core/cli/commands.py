"""What each command of the command line does, and prints."""

import itertools
import json
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from msgspec.structs import replace

from core.arrays import Array
from core.atomic_write import require_writable
from core.cli import generating, train_report
from core.cli.forecasts import forecasts
from core.cli.written_numbers import Printed, numbers_in
from core.data.handwriting.strokes import merge, read_strokes
from core.files import project_file
from core.files.keras.other_formats import is_other_model
from core.files.stamps import NO_FILE, ChangedElsewhere, stamp_at
from core.files.work import Work
from core.i18n import _, number
from core.jobs import digit_reader, experiments, explaining, training
from core.jobs.weights import Model, model_of
from core.problems import Problem, reading
from core.project.examples import example
from core.project.examples import examples as all_examples
from core.project.kept_weights import kept_stages
from core.project.project import Project
from core.project.stages import can_weigh_classes
from core.runs.run import Run
from core.samples import dataset, importing
from core.samples.drawing_classes import has_named_labels, with_drawings
from core.samples.input_kinds import input_kind, suggested
from core.samples.suffixes import MODEL_SUFFIXES, is_strokes_file
from core.samples.wording import LEFT_OUT, ROLES, TYPES, split_method_text
from core.settings import settings_of

_NOTHING_READ: dict[str, Any] = {"label": None, "confidence": 0.0, "unsure": True}


def _print(options: Namespace, result: object, lines: Iterable[str]) -> None:
    # Through msgspec, which writes NaN as null; through json, which escapes what a console cannot show.
    print(json.dumps(json.loads(msgspec.json.encode(result))) if options.json else "\n".join(lines))


def examples(options: Namespace) -> None:
    found = [{"name": each.name, "title": _(each.title)} for each in all_examples()]
    _print(options, found, (f"{each['name']:22}{each['title']}" for each in found))


def _read(options: Namespace) -> importing.OwnData:
    if options.job == "text":
        from core.data.sequences.text_reader import read_text

        return read_text(options.data)
    return importing.read_data(
        options.data, options.size, not options.grey, target=options.target, may_be_text=not options.job
    )


def _guess(options: Namespace, data: importing.OwnData) -> list[str]:
    return importing.guess_notes(data, options.job) if options.target is None else []


def _tell(options: Namespace, notes: Iterable[str]) -> None:
    for note in notes:
        print(note, file=sys.stderr if options.json else sys.stdout)


def _work(options: Namespace) -> Work:
    if options.data and is_strokes_file(options.data):
        drawings = merge((), read_strokes(options.data))
        if has_named_labels(drawings):
            return Work(with_drawings(Project(), drawings))
        return Work(suggested(Project(drawings=drawings).with_source("drawings")))
    if options.data:
        data = _read(options)
        project = importing.with_imported(Project(), data, options.target, options.job)
        _tell(options, [*_guess(options, data), *project.source.notes])
        return Work(project)
    if options.job is not None:
        raise Problem(_("--as goes with --data."), _("A project or an example has its target already."))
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


def _require_other(out: Path, given: Path, option: str = "--out") -> None:
    if out.exists() and given.exists() and out.samefile(given):
        raise Problem(
            _("That would overwrite “{name}”.").format(name=given.name),
            _("Give {option} another name.").format(option=option),
        )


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
        _require_other(options.out, options.data)
    stamp = stamp_at(options.out) if options.out else NO_FILE
    work = _work(options)
    project = _with_options(work.project, options)
    run = _run_to_train(work, project, options)
    if options.out:
        require_writable(options.out)
    data = dataset.load(project)
    require_trainable(project)
    startup.load()
    with _progress_bar() as bar:
        run = training.train(
            run,
            data,
            options.device,
            partial(_show_share, bar),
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
    _print(options, train_report.fields(run, data), train_report.lines(run, data))


def _cross_validated(run: Run, folds: int, device: str) -> Run:
    """If the folds cannot be trained, the validation score stands."""
    with _progress_bar(_("Cross-validation")) as bar:
        try:
            spread = experiments.cross_validate(run, folds, device, partial(_show_share, bar))
        except Problem as problem:
            bar.write(f"{_('Cross-validation')}: {problem}", sys.stderr)
            return run
    return replace(run, cross_validation=spread)


def _progress_bar(title: str = "") -> Any:
    from tqdm import tqdm

    return tqdm(desc=title, total=100, bar_format="{l_bar}{bar}| {elapsed}<{remaining}", disable=None)


def _show_share(bar: Any, share: float) -> None:
    bar.update(int(100 * share) - bar.n)


def _trained(options: Namespace) -> Run:
    path: Path | None = options.model
    if path and (path.suffix.lower() in MODEL_SUFFIXES or is_other_model(path)):
        from core.cli.keras_model import keras_run

        run = keras_run(path, options)
    elif options.data or options.scaling:
        raise Problem(_("--data and --scaling go with a Keras model."), _("A project has both already."))
    elif path is None:
        return digit_reader.shipped()[1]
    else:
        run = project_file.load(path).run
    if not (run and run.checkpoint):
        raise Problem(
            _("“{name}” has no trained weights.").format(name=path.name), _("Train it and save it first.")
        )
    return run


def predict(options: Namespace) -> None:
    from core.data.images.listing import pictures_in_folder

    run = _trained(options)
    if input_kind(run.project).runs_on:
        _print(options, *forecasts(run, options.inputs, options.ahead))
        return
    if options.ahead != 1:
        raise Problem(_("--ahead goes with a forecast."), _("This network was not trained on a series."))
    checkpoint = run.checkpoint
    assert checkpoint is not None
    # Built when it is first asked, so that a bad file is refused before TensorFlow loads.
    model = cache(lambda: model_of(run.project, checkpoint))
    samples: list[Array | Printed | None] = []
    # The file of each sample that was found in a folder, by its place.
    named: dict[int, Path] = {}
    for given in options.inputs:
        pictures = pictures_in_folder(given) if importing.is_image_set(given) and given.is_dir() else []
        for path in pictures or [given]:
            found, notes = _samples_in(run.project, model, path, is_one_of_many=bool(pictures))
            if pictures:
                named[len(samples)] = path
            samples += found
            for note in notes:
                print(f"{path.name}: {note}", file=sys.stderr)
    readable = [sample for sample in samples if isinstance(sample, np.ndarray)]
    answers = iter(model().answers(np.array(readable)) if readable else ())
    strangers = iter(explaining.unfamiliar(model(), np.array(readable)) if readable else ())
    task, fields, lines = run.project.task, [], []
    for sample in samples:
        if isinstance(sample, np.ndarray):
            answer: Array = next(answers)
            printed = Printed(task.answer_fields(answer), task.answer_text(answer))
            if next(strangers) and not printed.fields["unsure"]:
                printed = Printed(printed.fields | {"unsure": True}, "\t".join([printed.line, _("not sure")]))
        else:
            printed = sample or Printed(_NOTHING_READ, _("nothing to read"))
        fields.append(printed.fields)
        lines.append(printed.line)
    for place, path in named.items():
        fields[place], lines[place] = {"file": str(path), **fields[place]}, f"{path}: {lines[place]}"
    _print(options, fields, lines)


def _samples_in(
    project: Project, model: Callable[[], Model], path: Path, is_one_of_many: bool
) -> tuple[Sequence[Array | Printed | None], list[str]]:
    """Handwriting comes answered, since only the network can divide it into digits.

    One damaged picture does not stop a whole folder.
    """
    from core.data.formats.reading import holds_numbers

    try:
        if input_kind(project).reads_digits and (is_strokes_file(path) or not holds_numbers(path)):
            return numbers_in(path, lambda pictures: model().answers(pictures)), []
        return input_kind(project).read(project, path)
    except Problem as problem:
        if not is_one_of_many or len(project.source.shape) != 3:
            raise
        return [None], [problem.cause]


def evaluate(options: Namespace) -> None:
    from core.export import marks
    from core.jobs.marking import mark, projects_in
    from core.samples.held_back import LabelledFile

    files = projects_in(options.files)
    if options.data:
        with reading(options.data):
            options.data.stat()
    if options.csv:
        for given in filter(None, [*files, options.data]):
            _require_other(options.csv, given, "--csv")
        require_writable(options.csv)
    data = LabelledFile(options.data) if options.data else None
    found = [mark(file, data) for file in files]
    if options.csv:
        marks.write_marks(options.csv, found)
    _print(options, [marks.mark_fields(each) for each in found], marks.mark_lines(found))


def generate(options: Namespace) -> None:
    generating.require_within_limits(options)
    texts, separator = generating.samples(_trained(options), options)
    _print(options, texts, [separator.join(texts)])


def inspect(options: Namespace) -> None:
    data = _read(options)
    uses = importing.uses_for_target(data, options.target)
    report = importing.report(data, uses)
    try:
        project = importing.with_imported(Project(), data, options.target, options.job)
        report |= importing.job_report(project.source)
        report["split"] = split_method_text(dataset.load(project))
    except Problem as problem:
        report["notes"].append(str(problem))
    lines = [_("Samples: {count}").format(count=number(report["rows"]))]
    for column in report["columns"]:
        missing = _("gaps: {count}").format(count=number(column["missing"]))
        why = _(LEFT_OUT[column["left_out"]]) if column["left_out"] and column["role"] == "ignored" else ""
        use = f"{_(TYPES[column['type']]):10} {_(ROLES[column['role']]):10}"
        lines.append(f"  {column['name']:28} {use} {missing}  {why}".rstrip())
    lines += [f"{name}: {number(count)}" for name, count in report["classes"].items()]
    lines += [_("Skipped {path}: {reason}").format(**skipped) for skipped in report["skipped"]]
    _print(options, report, [*lines, *filter(None, [report.get("split")]), *report["notes"]])
    _tell(options, _guess(options, data))


def export(options: Namespace) -> None:
    from core.export import exporting

    work = project_file.load(options.file)
    _require_other(options.out, options.file)
    written = [str(path) for path in exporting.export(work.project, work.run, options.to, options.out)]
    _print(options, written, written)


def report(options: Namespace, write_report: Callable[[Work, Path], None]) -> None:
    work = project_file.load(options.file)
    _require_other(options.out, options.file)
    write_report(work, options.out)
    _print(options, [str(options.out)], [str(options.out)])


def download(options: Namespace) -> None:
    from core.data.pretrained import weights_file
    from core.data.pretrained.download import download as from_the_hub

    if options.place:
        path = weights_file.install_from(options.place)
    elif present := weights_file.whole_copy():
        path = present
    else:
        with _progress_bar() as bar:
            path = from_the_hub(partial(_show_share, bar))
    _print(options, [str(path)], [str(path)])


def shortcut(options: Namespace) -> None:
    from core.cli.shortcut import install

    written = [str(place) for place in install()]
    _print(options, written, written)
