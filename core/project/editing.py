"""Adding a layer: which kinds are offered first, and where one goes when it is added with a click."""

from core.project.checks import blocking
from core.project.layers import KINDS, Conv2DTranspose, Flatten, Layer, Reshape, Shape, UpSampling2D
from core.project.layers.groups import Group
from core.project.project import Project
from core.project.stages import stages


def palette_for(shape: Shape) -> dict[Group, list[str]]:
    """Every kind's name: the groups made for this data, then those for any data, then the rest."""
    groups: dict[Group, list[str]] = {}
    for name, kind in KINDS.items():
        groups.setdefault(kind.group, []).append(name)
    ordered = sorted(groups, key=lambda group: (not group.suits(shape), group.axes is None))
    return {group: groups[group] for group in ordered}


def place_for(project: Project, layer: Layer, selected: int | None) -> int:
    """Under the selected layer, or at the end; but above the output, and where its kind of input still is."""
    last = len(project.layers)
    place = min(last if selected is None else selected + 1, last if blocking(project) else last - 1)
    if project.has_encoder:
        return max(place, 1)
    decodes = isinstance(layer, Reshape | UpSampling2D | Conv2DTranspose)
    if decodes or any(isinstance(earlier, Reshape) for earlier in project.layers[:place]):
        return place  # In a decoder, a row becomes a picture again.
    if (layer.needs_picture or isinstance(layer, Flatten)) and len(project.source.shape) == 3:
        flat = next((index for index, stage in enumerate(stages(project)) if len(stage.output) == 1), last)
        return min(place, flat)
    if layer.needs_tokens:
        return 0
    if layer.needs_sequence and len(project.source.layer_shape) == 2:
        sequences = [index for index, stage in enumerate(stages(project)) if len(stage.output) == 2]
        return min(place, max(sequences, default=-1) + 1)
    return place
