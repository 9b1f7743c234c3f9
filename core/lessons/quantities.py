"""The numbers of a run that a lesson's formulas can show, by name."""

import math
import re
from collections.abc import Collection

import numpy as np

from core.arrays import Array
from core.project.project import Project
from core.project.stages import last_activation, parameters
from core.project.tasks.intervals import effective_count
from core.runs.run import Run

Numbers = dict[str, float]
# One raw input, and its right answer if that is known.
Sample = tuple[Array, float | None]
NAMES = (
    *("rate", "momentum", "batch", "epochs", "parameters", "samples", "steps"),
    *("loss", "training_loss", "accuracy", "error", "rmse", "mse", "perplexity"),
    *("count", "effective", "right", "baseline", "low", "high"),
    *("first_gradient", "last_gradient", "y", "sample_loss", "loss_after"),
)
# Each letter after the name stands for a count from 1: a Layer, an Input, a Unit.
PATTERNS = ("x.I", "z.L.U", "a.L.U", "w.L.I.U", "b.L.U", "delta.L.U", "dw.L.I.U", "new_w.L.I.U")
# The rate that Inside's “One step” begins with.
_STEP_RATE = 0.1


def is_known(name: str) -> bool:
    return name in NAMES or any(
        re.fullmatch(re.sub(r"\.[LIU]", r"\\.[1-9][0-9]?", pattern), name) for pattern in PATTERNS
    )


def of_project(project: Project) -> Numbers:
    training = project.training
    return {
        "rate": training.learning_rate,
        "momentum": training.momentum,
        "batch": training.batch_size,
        "epochs": training.epochs,
        "parameters": parameters(project),
    }


def of_run(run: Run, sample: Sample | None, wanted: Collection[str]) -> Numbers:
    """For the thread that owns Keras. A number that this run does not have is left out."""
    from core.inside.learning import checkup, checkup_rows
    from core.inside.look import is_small
    from core.jobs.training import dataset_of

    project, checkpoint = run.project, run.checkpoint
    assert checkpoint is not None
    dataset = dataset_of(project, checkpoint)
    found = of_project(project.with_training(learning_rate=run.rate)) | _of_scores(run)
    found |= {"samples": len(dataset.train), "steps": checkpoint.step}
    if len(dataset.validation):
        found["effective"] = effective_count(dataset.identity.groups[dataset.validation])
    if {"first_gradient", "last_gradient"} & set(wanted):
        rows = checkup_rows(dataset.train)
        if sizes := checkup(project, checkpoint, dataset.inputs[rows], dataset.labels[rows]).sizes:
            found |= {"first_gradient": sizes[0], "last_gradient": sizes[-1]}
    if sample and is_small(project) and set(wanted) - found.keys():
        found |= _of_sample(run, *sample)
    return {name: float(value) for name, value in found.items() if math.isfinite(value)}


def _of_scores(run: Run) -> Numbers:
    found: dict[str, float | None] = {"training_loss": run.final.train.loss if run.final else None}
    if score := run.validation:
        found |= {"loss": score.loss, "accuracy": score.accuracy, "error": score.mae, "rmse": score.rmse}
        found |= {"mse": score.mse, "baseline": score.baseline}
        found["count"] = score.count
        found["low"], found["high"] = score.interval or (None, None)
        if score.cross_entropy is not None:
            found["perplexity"] = math.exp(score.cross_entropy)
        if score.count and score.accuracy is not None:
            found["right"] = round(score.accuracy * score.count)
    return {name: value for name, value in found.items() if value is not None}


def _of_sample(run: Run, sample: Array, label: float | None) -> Numbers:
    from core.inside.learning import step_on
    from core.inside.look import look_at

    assert run.checkpoint is not None
    look = look_at(run.project, run.checkpoint, sample)
    depths = range(1, look.last + 1)
    found = _numbered("x", look.outputs[0])
    for depth in depths:
        found |= _numbered(f"z.{depth}", look.sums[depth]) | _numbered(f"a.{depth}", look.outputs[depth])
        found |= _numbered(f"w.{depth}", look.kernel(depth)) | _numbered(
            f"b.{depth}", look.variable(depth, "bias")
        )
    # A threshold has no gradient.
    if label is None or last_activation(run.project) == "threshold":
        return found
    step = step_on(run.project, run.checkpoint, sample, label, _STEP_RATE)
    found |= {"sample_loss": step.gradients.loss, "loss_after": step.loss_after}
    if step.gradients.wanted.size == 1:
        found["y"] = step.gradients.wanted.item()
    for depth in depths:
        found |= _numbered(f"delta.{depth}", step.gradients.of_sums[depth - 1][0])
        found |= _numbered(f"dw.{depth}", step.gradients.of_weights.get(look.name(depth, "kernel")))
        found |= _numbered(f"new_w.{depth}", step.after.kernel(depth))
    return found


def _numbered(name: str, values: Array | None) -> Numbers:
    if values is None:
        return {}
    return {
        ".".join([name, *(str(place + 1) for place in places)]): float(value)
        for places, value in np.ndenumerate(values)
    }
