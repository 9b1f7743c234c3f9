"""The trained network that `predict --model` names."""

import sys
from argparse import Namespace
from pathlib import Path

from core.files import project_file
from core.files.keras.model_import import IncompleteModel, OpenedModel, open_model, own_export_alone
from core.files.keras.other_formats import is_other_model
from core.i18n import _
from core.jobs import digit_reader, matching
from core.problems import Problem
from core.project.project import Project
from core.runs.run import Run
from core.samples.suffixes import MODEL_SUFFIXES


def trained_run(options: Namespace) -> Run:
    path: Path | None = options.model
    if path and (path.suffix.lower() in MODEL_SUFFIXES or is_other_model(path)):
        run = own_export_alone(path) or _matched(_opened(path, options), options.scaling)
    elif options.data or options.scaling:
        raise Problem(_("--data and --scaling go with a Keras model."), _("A project has both already."))
    elif path is None:
        return digit_reader.shipped()[1]
    else:
        run = project_file.load(path).run
    if not (run and run.checkpoint):
        headline = _("“{name}” has no trained weights.").format(name=path.name)
        raise Problem(headline, _("Train it and save it first."))
    return run


def _opened(path: Path, options: Namespace) -> OpenedModel:
    try:
        model = open_model(path, Project())
        if not options.data:
            return model
        shape = model.project.source.shape
    except IncompleteModel as problem:
        if problem.missing != "data":
            raise
        if not options.data:
            raise Problem(problem.headline, f"{problem.cause} {_how_to_give_data()}") from problem
        shape = problem.shape
    return open_model(path, matching.with_its_data(Project(), options.data, shape, options.target))


def _how_to_give_data() -> str:
    return _("Name the table or folder that it learned from with --data.")


def _matched(model: OpenedModel, scaling: str | None) -> Run | None:
    """What was chosen goes to standard error."""
    if not model.runs or model.is_certain:
        return model.runs[0] if model.runs else None
    found = matching.matches(model)
    names = ", ".join(match.scaling.name for match in found[0])
    if scaling:
        found = [chosen for tries in found if (chosen := [m for m in tries if m.scaling.name == scaling])]
        if not found:
            headline = _("--{name} cannot be {value}.").format(name="scaling", value=scaling)
            raise Problem(headline, _("For this model it can be: {names}.").format(names=names))
    match = matching.best_match(found) or (found[0][0] if scaling else None)
    if match is None:
        problem = matching.why_no_match(found)
        way_out = _("To use it as it is, give --scaling one of: {names}.").format(names=names)
        raise Problem(problem.headline, f"{problem.cause} {_how_to_give_data()} {way_out}")
    print(match.headline, match.evidence, *model.notes, file=sys.stderr)
    return match.run
