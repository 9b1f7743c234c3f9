"""One input on its way through the layers that a block folds."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Array, Floats
from core.project.layers.base import BlockPart
from core.project.project import Project
from core.project.stages import stages
from core.runs.checkpoint import Checkpoint


@dataclass(frozen=True, eq=False)
class BlockStep:
    # Its place in the block, from 1, as Gradients counts. None with no part, where a skip is added.
    place: int | None
    part: BlockPart | None
    outputs: Floats


def through_parts(project: Project, checkpoint: Checkpoint, x: Array, depth: int) -> list[BlockStep]:
    """For the thread that owns Keras. `x` enters the block at `depth`, and the last step leaves it."""
    from core.engine.inside import within_block

    stage = stages(project)[depth - 1]
    outputs = within_block(project, checkpoint, depth, x[None])

    def route(name: str) -> list[BlockStep]:
        on_it = ((place, part) for place, part in enumerate(stage.parts, 1) if part.route == name)
        return [BlockStep(place, part, np.asarray(outputs[part.name][0])) for place, part in on_it]

    steps, skip, second = route("main"), route("skip"), route("second")
    if stage.layer.has_skip:
        steps += [*skip, BlockStep(None, None, steps[-1].outputs + (skip[-1].outputs if skip else x))]
    steps += route("after")
    if second:
        steps += [*second, BlockStep(None, None, second[-1].outputs + steps[-1].outputs)]
    return steps
