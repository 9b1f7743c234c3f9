"""One input on its way through a network. Depth 0 is the input, and depth 1 the first layer."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import Array, Floats
from core.data.sources import Source
from core.project.layers import Layer, Shape
from core.project.layers.base import Arithmetic
from core.project.project import Project
from core.project.stages import Stage, stages, unfolded
from core.runs.checkpoint import Checkpoint

# In a network of Dense layers up to this wide, single weights are worth following.
_WIDEST_SMALL = 32
# A wider layer's maps of the plane would take too long to make.
_WIDEST_MAPPED = 2048
# The views that pass many samples through a network stop at about this many multiplications.
_MULTIPLICATIONS = 2 * 10**8


@dataclass(frozen=True, eq=False)
class Look:
    project: Project
    checkpoint: Checkpoint
    # At each depth, before and after the activation: a row of numbers, or a picture with channels.
    sums: list[Floats]
    outputs: list[Floats]
    # With 2-D data: at each depth, the outputs over a square grid of the plane (down × across × units).
    maps: list[Floats] | None = None

    @cached_property
    def source(self) -> Source:
        return self.project.source

    @property
    def last(self) -> int:
        return len(self.outputs) - 1

    def layer(self, depth: int) -> Layer | None:
        return self.project.layers[depth - 1] if depth else None

    def units(self, depth: int) -> int:
        """Its neurons or, in a layer of pictures, its maps."""
        return int(self.outputs[depth].shape[-1])

    def activation(self, depth: int) -> str:
        layer = self.layer(depth)
        return layer.closing_activation if layer else "linear"

    @cached_property
    def _stages(self) -> list[Stage]:
        return stages(self.project)

    def shape(self, depth: int) -> Shape:
        """As Keras has it, which is not always as it is drawn."""
        return self._stages[depth - 1].output if depth else self.source.input_shape

    def is_block(self, depth: int) -> bool:
        return bool(depth and self._stages[depth - 1].parts)

    def arithmetic(self, depth: int) -> Arithmetic | None:
        """How a layer's values come about, or None where that cannot be written out."""
        if not depth:
            return None
        stage = self._stages[depth - 1]
        is_drawn_as_it_is = len(stage.output) == 1 or len(stage.input) == len(stage.output) == 3
        return stage.layer.arithmetic if is_drawn_as_it_is else None

    def kernel(self, depth: int) -> Array | None:
        """Only that of a weighted sum. Other layers may have a kernel too, and use it in their own way."""
        return self.variable(depth, "kernel") if self.arithmetic(depth) == "weighted" else None

    def name(self, depth: int, variable: str) -> str:
        """What a layer's variable is called in the checkpoint."""
        return f"{self.project.layers[depth - 1].id}/{variable}"

    def variable(self, depth: int, variable: str) -> Array | None:
        return self.checkpoint.variables.get(self.name(depth, variable)) if depth else None

    def weight_pictures(self, depth: int) -> Array | None:
        """The kernel of a Dense layer that sees the flattened input, as one picture for each unit."""
        earlier, kernel = self.project.layers[: max(0, depth - 1)], self.kernel(depth)
        sees_input = all(map(changes_nothing, earlier))
        if kernel is None or not sees_input or (self.outputs[0].ndim, self.outputs[depth].ndim) != (3, 1):
            return None
        return kernel.reshape(*self.outputs[0].shape, -1)

    @cached_property
    def answer(self) -> Array:
        """The chance of each class or, for regression, one value in the target's own units."""
        answers = self.project.task.decode(self.outputs[-1][None], self.checkpoint.preparation)
        return np.atleast_1d(answers[0])


def changes_nothing(layer: Layer) -> bool:
    """Whether, outside training, it hands on the same numbers in the same order."""
    return layer.arithmetic == "copy" and layer.closing_activation == "linear"


def _drawable(values: Floats) -> Floats:
    """A table of numbers is drawn as one map, and anything deeper than a picture as a tall one."""
    if values.ndim == 2:
        return values[..., None]
    return values.reshape(-1, *values.shape[-2:]) if values.ndim > 3 else values


def look_at(project: Project, checkpoint: Checkpoint, sample: Array, plane: Array | None = None) -> Look:
    """For the thread that owns Keras. `plane` is a square grid of points, row by row."""
    from core.engine.inside import flow

    sums, outputs = (
        [_drawable(each[0]) for each in part] for part in flow(project, checkpoint, sample[None])
    )
    if plane is None or max(each.size for each in outputs) > _WIDEST_MAPPED:
        return Look(project, checkpoint, sums, outputs)
    side = math.isqrt(len(plane))
    maps = [each.reshape(side, side, -1) for each in flow(project, checkpoint, plane)[1]]
    return Look(project, checkpoint, sums, outputs, maps)


def is_small(project: Project) -> bool:
    return all(
        stage.layer.arithmetic == "weighted"
        and len(stage.input) == 1
        and max(stage.input + stage.output) <= _WIDEST_SMALL
        for stage in stages(project)
    )


def _multiplications(stage: Stage) -> int:
    if stage.layer.needs_tokens:
        # It only looks rows up, however many its table has.
        return math.prod(stage.output)
    return math.prod(stage.output[:-1]) * stage.parameters


def affordable(project: Project, fewest: int, most: int) -> int:
    """How many samples a view can pass through the network and still follow the rewind slider."""
    each = max(1, sum(map(_multiplications, unfolded(stages(project)))))
    return int(np.clip(_MULTIPLICATIONS // each, fewest, most))
