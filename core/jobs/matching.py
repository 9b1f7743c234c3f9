"""Finding the data, scaling and class order of an imported model, by scoring it on training rows.

Validation and test rows play no part. Call on the thread that owns Keras.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
from typing import TypeVar

import numpy as np
from msgspec.structs import replace

from core.data.images.image_set import DEFAULT_SIZE
from core.data.splits import strata_of, subsample
from core.files.keras.model_data import picture_size
from core.files.keras.model_import import OpenedModel
from core.files.keras.model_run import imported_run
from core.i18n import _, number
from core.jobs.output_meanings import Fit, OutputMeaning, class_meanings, picture_meaning, target_meanings
from core.jobs.weights import in_pieces, model_of
from core.problems import Problem
from core.project.layers import Shape
from core.project.project import Project
from core.project.stages import stages
from core.runs.checkpoint import Checkpoint
from core.runs.run import Run
from core.samples import dataset, importing
from core.samples.usual_scalings import UsualScaling, usual_scalings

# Below this `Fit.skill` the model is taken to be for other data. Above the second, no other data is tried.
LEAST_SKILL, _SURE_SKILL = 0.3, 0.95
# Larger pictures are scored on fewer rows: as many as hold this many numbers.
_FEWEST_ROWS, _MOST_ROWS, _NUMBERS = 100, 1000, 3_000_000


@dataclass(frozen=True, eq=False)
class Match:
    """The model on one dataset, with one scaling."""

    run: Run
    scaling: UsualScaling
    fit: Fit
    rows: int
    notes: list[str]

    @property
    def headline(self) -> str:
        text = _("The model was opened on “{data}”, with {scaling}.")
        return text.format(data=self.run.project.source.title, scaling=_(self.scaling.label))

    @property
    def evidence(self) -> str:
        text = _("On {count} training samples, that gives {score}.")
        return " ".join([text.format(count=number(self.rows), score=self.fit.text), *self.notes])


Fitted = TypeVar("Fitted", Match, OutputMeaning)


def with_its_data(current: Project, path: Path, shape: Shape, target: str | None = None) -> Project:
    """The user's data, with any pictures at the size that a model takes. Any thread may call this."""
    size, colour = picture_size(shape) or (DEFAULT_SIZE, True)
    return importing.with_imported(current, importing.read_data(path, size, colour), target)


def matches(model: OpenedModel, between: Callable[[], None] = lambda: None) -> list[list[Match]]:
    """For each dataset that was tried, a match for each scaling. The likeliest come first."""
    found: list[list[Match]] = []
    for run in model.runs:
        # Data that cannot be loaded is no candidate.
        with suppress(Problem):
            found.append(list(_with_each_scaling(model, run, between)))
            enough = LEAST_SKILL if run.project.source.is_own else _SURE_SKILL
            if _likeliest(found[-1]).fit.skill >= enough:
                break
    if not found:
        dataset.load(model.project)
    return found


def best_match(found: list[list[Match]]) -> Match | None:
    """None if the model does little better than guessing on all of them."""
    best = max(map(_likeliest, found), key=lambda match: match.fit.skill, default=None)
    return best if best and best.fit.skill >= LEAST_SKILL else None


def why_no_match(found: list[list[Match]]) -> Problem:
    best = max(map(_likeliest, found), key=lambda match: match.fit.skill)
    cause = _(
        "It may be for other data, or barely trained. The best try was “{data}” with {scaling}: {score}."
    ).format(data=best.run.project.source.title, scaling=_(best.scaling.label), score=best.fit.text)
    return Problem(_("The model does little better than guessing on the data that fits it."), cause)


def _likeliest(tries: Iterable[Fitted]) -> Fitted:
    return reduce(lambda best, other: other if other.fit.beats(best.fit) else best, tries)


def _with_each_scaling(model: OpenedModel, run: Run, between: Callable[[], None]) -> Iterator[Match]:
    assert run.checkpoint is not None
    project, data = run.project, dataset.load(run.project)
    count = int(np.clip(_NUMBERS // math.prod(project.source.shape), _FEWEST_ROWS, _MOST_ROWS))
    rows = subsample(data.train, strata_of(data.labels), count, np.random.default_rng(0))
    inputs, labels = data.inputs[rows], data.labels[rows]

    def meaning_of(checkpoint: Checkpoint) -> OutputMeaning:
        answers = in_pieces(model_of(project, checkpoint).answers, between)(inputs)
        if project.source.classes:
            return _likeliest(class_meanings(project, checkpoint, answers, labels))
        if project.task.answers_with_picture:
            return picture_meaning(checkpoint, answers, labels)
        learned = data.labels[data.train]
        return _likeliest(target_meanings(checkpoint, answers, labels, learned, model.scales_target))

    for scaling in usual_scalings(data, run.checkpoint.preparation, model.scales_inputs):
        checkpoint = replace(run.checkpoint, preparation=scaling.preparation)
        meaning, notes = meaning_of(checkpoint), []
        if meaning.fit.skill < _SURE_SKILL and (swapped := _for_blue_first(project, checkpoint)):
            other = meaning_of(swapped)
            if other.fit.skill >= max(LEAST_SKILL, meaning.fit.skill + 0.05):
                meaning, notes = other, [_("It learned with blue first, as OpenCV reads pictures.")]
        scaled = project.with_data(scaling=scaling.setting or project.data.scaling)
        notes += filter(None, [meaning.note])
        yield Match(imported_run(scaled, meaning.checkpoint), scaling, meaning.fit, len(rows), notes)


def _for_blue_first(project: Project, checkpoint: Checkpoint) -> Checkpoint | None:
    """Weights that learned from blue, green and red, turned round to take red, green and blue."""
    first, preparation = stages(project)[0], checkpoint.preparation
    treats_colours_alike = len(set(zip(preparation.offset, preparation.factor, strict=True))) == 1
    if first.layer.kind != "Conv2D" or first.input[-1] != 3 or not treats_colours_alike:
        return None
    name = f"{first.layer.id}/kernel"
    return replace(
        checkpoint, variables=checkpoint.variables | {name: checkpoint.variables[name][:, :, ::-1].copy()}
    )
