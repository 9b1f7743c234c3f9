"""The Keras model that `predict --model` names."""

import sys
from argparse import Namespace
from pathlib import Path

from core.files.keras.model_import import IncompleteModel, OpenedModel, open_model, own_export_alone
from core.i18n import _
from core.jobs import matching
from core.problems import Problem
from core.project.project import Project
from core.runs.run import Run


def keras_run(path: Path, options: Namespace) -> Run | None:
    """None for an architecture alone."""
    return own_export_alone(path) or _matched(_opened(path, options), options.scaling)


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
