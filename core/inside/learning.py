"""Gradients: one step of gradient descent written out, and how well they reach each layer."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from core.arrays import Array, Floats, Rows
from core.engine.gradients import Gradients
from core.inside.formula import excerpt
from core.inside.look import Look, affordable, look_at
from core.project.project import Project
from core.project.stages import Stage, stages
from core.runs.checkpoint import Checkpoint

_MOST_SAMPLES = 512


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
    # Its place in the block at `depth`, from 1; or 0 for a layer of its own.
    in_block: int
    is_on_skip: bool

    @property
    def dead(self) -> int:
        return 0 if self.silent is None else int(self.silent.sum())


@dataclass(frozen=True)
class Checkup:
    layers: list[Health]
    # How many samples the gradients, and the dead ReLUs, were measured on.
    batch: int
    samples: int

    @property
    def sizes(self) -> list[float]:
        """Of the gradients of the kernels, from the first layer to the last."""
        with_kernels = (each for each in self.layers if each.stage.layer.arithmetic != "normalized")
        return [each.gradient for each in with_kernels if each.gradient is not None]


def checkup_rows(train: Rows) -> Rows:
    """The same random choice each time."""
    return np.random.default_rng(0).choice(train, min(len(train), _MOST_SAMPLES), replace=False)


def checkup(project: Project, checkpoint: Checkpoint, inputs: Array, labels: Array) -> Checkup:
    """For the thread that owns Keras. It uses as many of the samples as it has time for."""
    from core.engine.inside import gradients

    samples = min(len(inputs), affordable(project, 32, len(inputs)))
    batch = min(project.training.batch_size, len(inputs), affordable(project, 32, 1024) // 4)
    found = gradients(project, checkpoint, inputs[:batch], labels[:batch]).of_weights
    silent = _silent_relus(project, checkpoint, inputs[:samples])
    return Checkup(_layers(project, found, silent), batch, samples)


def gradient_sizes(project: Project, checkpoint: Checkpoint, inputs: Array, labels: Array) -> list[float]:
    """For the thread that owns Keras. A checkup's `sizes`, on exactly these samples."""
    from core.engine.inside import gradients

    found = gradients(project, checkpoint, inputs, labels).of_weights
    return Checkup(_layers(project, found, {}), len(inputs), 0).sizes


def _layers(project: Project, found: dict[str, Floats], silent: dict[tuple[int, str], Array]) -> list[Health]:
    """Those with weights or ReLUs. The layers in a block count one by one."""
    layers = []
    for depth, stage in enumerate(stages(project), 1):
        for place, part in enumerate(stage.plain_parts, 1):
            names = [stage.variable_name(part, path) for path in part.layer.weight_shapes(part.input)]
            size, pictured = None, None
            if names:
                gradient = found[names[0]]
                # In float32, the square of a gradient that has all but vanished would be 0.
                size = float(np.sqrt(np.square(gradient, dtype=float).mean()))
                pictured = excerpt(gradient.reshape(-1, gradient.shape[-1]))
            relus = silent.get((depth, part.name))
            if names or relus is not None:
                own = Stage(part.layer, part.input, part.output)
                in_block = place if stage.parts else 0
                layers.append(Health(depth, own, size, pictured, relus, in_block, part.route == "skip"))
    return layers


def _silent_relus(project: Project, checkpoint: Checkpoint, inputs: Array) -> dict[tuple[int, str], Array]:
    """For each layer of ReLUs, by its depth and its name in a block: which gave 0 for every sample."""
    from core.engine.inside import survey, within_block

    relus = [
        (depth, part.name)
        for depth, stage in enumerate(stages(project), 1)
        for part in stage.plain_parts
        if part.layer.closing_activation == "relu"
    ]
    blocks = {depth for depth, name in relus if name}
    peaks: dict[tuple[int, str], list[Array]] = defaultdict(list)

    def keep(depth: int, _sums: Floats, outputs: Floats) -> Array:
        if depth + 1 in blocks:
            for name, values in within_block(project, checkpoint, depth + 1, outputs).items():
                peaks[depth + 1, name].append(_peaks(values))
        return _peaks(outputs)

    if relus:
        for depth, highest in enumerate(survey(project, checkpoint, inputs, keep)):
            peaks[depth, ""].append(highest)
    return {layer: np.concatenate(peaks[layer]).max(axis=0) <= 0 for layer in relus}


def _peaks(outputs: Floats) -> Array:
    """Each unit's or map's highest value, as one row."""
    # Over the samples first, which NumPy does far faster than over all axes at once.
    return np.asarray(outputs.max(axis=0).reshape(-1, outputs.shape[-1]).max(axis=0, keepdims=True))
