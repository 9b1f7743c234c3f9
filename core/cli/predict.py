"""`layerlab predict`."""

import sys
from argparse import Namespace
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from core.arrays import Array
from core.cli.forecasts import forecasts
from core.cli.output import print_result
from core.cli.written_numbers import Printed, numbers_in
from core.files import project_file
from core.files.keras.other_formats import is_other_model
from core.i18n import _
from core.jobs import digit_reader, explaining
from core.jobs.weights import Model, model_of
from core.problems import Problem
from core.project.project import Project
from core.runs.run import Run
from core.samples import importing
from core.samples.input_kinds import input_kind
from core.samples.suffixes import MODEL_SUFFIXES, is_strokes_file

_NOTHING_READ: dict[str, Any] = {"label": None, "confidence": 0.0, "unsure": True}


def trained_run(options: Namespace) -> Run:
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

    run = trained_run(options)
    if input_kind(run.project).runs_on:
        print_result(options, *forecasts(run, options.inputs, options.ahead))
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
    print_result(options, fields, lines)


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
