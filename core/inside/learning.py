"""Gradients: one step of gradient descent written out, and how well they reach each layer."""

from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from core.arrays import Array, Floats
from core.engine.gradients import Gradients
from core.inside.formula import excerpt
from core.inside.look import Look, affordable, look_at
from core.project.project import Project
from core.project.stages import Stage, stages
from core.runs.checkpoint import Checkpoint


@dataclass(frozen=True, eq=False)
class DescentStep:
    """Plain gradient descent on one sample."""

    before: Look
    gradients: Gradients
    rate: float
    after: Look
    loss_after: float


def step_on(
    project: Project, checkpoint: Checkpoint, sample: Array, label: float, rate: float
) -> DescentStep:
    """For the thread that owns Keras."""
    from core.engine.inside import gradients

    batch = sample[None], np.array([label], int if project.source.classes else float)
    before, found = look_at(project, checkpoint, sample), gradients(project, checkpoint, *batch)
    free = [name for stage in stages(project) if stage.trainable for name in stage.variable_shapes]
    moved = {name: checkpoint.variables[name] - np.float32(rate) * found.of_weights[name] for name in free}
    stepped = replace(checkpoint, variables=checkpoint.variables | moved)
    return DescentStep(
        before, found, rate, look_at(project, stepped, sample), gradients(project, stepped, *batch).loss
    )


@dataclass(frozen=True, eq=False)
class Health:
    depth: int
    stage: Stage
    # The root mean square of its weights' gradients; None for a layer without weights.
    gradient: float | None
    # Evenly spaced rows and columns of those gradients.
    excerpt: Array | None
    # For each of its ReLUs, whether it gave 0 for every sample; None for another activation.
    silent: Array | None

    @property
    def dead(self) -> int:
        return 0 if self.silent is None else int(self.silent.sum())


@dataclass(frozen=True)
class Checkup:
    layers: list[Health]
    # How many samples the gradients, and the dead ReLUs, were measured on.
    batch: int
    samples: int


def checkup(project: Project, checkpoint: Checkpoint, inputs: Array, labels: Array) -> Checkup:
    """For the thread that owns Keras. It uses as many of the samples as it has time for."""
    from core.engine.inside import gradients, survey

    samples = min(len(inputs), affordable(project, 32, len(inputs)))
    batch = min(project.training.batch_size, len(inputs), affordable(project, 32, 1024) // 4)
    found = gradients(project, checkpoint, inputs[:batch], labels[:batch]).of_weights
    highest = survey(project, checkpoint, inputs[:samples], lambda _depth, _sums, outputs: _peaks(outputs))
    layers = []
    for depth, stage in enumerate(stages(project), 1):
        first = next((name for name in stage.variable_shapes if name in found), None)
        size = None if first is None else float(np.sqrt(np.square(found[first]).mean()))
        is_relu = stage.layer.closing_activation == "relu"
        silent = highest[depth].max(axis=0) <= 0 if is_relu else None
        pictured = None if first is None else excerpt(found[first].reshape(-1, found[first].shape[-1]))
        if first or is_relu:
            layers.append(Health(depth, stage, size, pictured, silent))
    return Checkup(layers, batch, samples)


def _peaks(outputs: Floats) -> Array:
    """Each unit's or map's highest value, as one row."""
    # Over the samples first, which NumPy does far faster than over all axes at once.
    return np.asarray(outputs.max(axis=0).reshape(-1, outputs.shape[-1]).max(axis=0, keepdims=True))
