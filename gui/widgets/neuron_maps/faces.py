"""The pictures and weights that the maps show, made on the worker so that the window only draws them."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtGui import QImage

from core.arrays import Array
from core.inside.look import changes_nothing, look_at
from core.jobs.weights import Model
from core.project.project import Project
from core.project.stages import stages
from gui.widgets.boundary import Bounds, grid
from gui.widgets.inside.units import face, short_kind

SIDE = 24
# More than these would not fit on a screen.
MOST_NEURONS, MOST_LAYERS = 60, 8


@dataclass(frozen=True, eq=False)
class LayerFaces:
    depth: int
    kind: str
    units: int
    # Of its first neurons. Empty before training.
    images: tuple[QImage, ...] = ()
    # The weights from the layer before, if that is how it works.
    kernel: Array | None = None


def blank_faces(project: Project) -> list[LayerFaces]:
    """A layer such as Dropout would only repeat the maps before it."""
    return [
        LayerFaces(depth, short_kind(stage.layer), stage.output[-1])
        for depth, stage in enumerate(stages(project), 1)
        if not changes_nothing(stage.layer)
    ]


def faces_of(model: Model, bounds: Bounds) -> list[LayerFaces]:
    plane, layers = grid(bounds, SIDE), blank_faces(model.project)
    # Weights that have exploded are shown as they are.
    with np.errstate(all="ignore"):
        look = look_at(model.project, model.checkpoint(), plane[0], plane)
        found = []
        for place, layer in enumerate(layers):
            is_shown = place < MOST_LAYERS or layer is layers[-1]
            count = min(layer.units, MOST_NEURONS) if is_shown else 1
            images = tuple(filter(None, (face(look, layer.depth, unit) for unit in range(count))))
            found.append(LayerFaces(layer.depth, layer.kind, layer.units, images, look.kernel(layer.depth)))
    return found
