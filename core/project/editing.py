"""Where a layer goes when the user adds it with a click."""

from core.project.checks import blocking
from core.project.layers import Flatten, Layer
from core.project.project import Project
from core.project.stages import stages


def place_for(project: Project, layer: Layer, selected: int | None) -> int:
    """Under the selected layer, or at the end; but above the output, and where there is still a picture."""
    last = len(project.layers)
    place = min(last if selected is None else selected + 1, last if blocking(project) else last - 1)
    if (layer.needs_picture or isinstance(layer, Flatten)) and len(project.source.shape) == 3:
        flat = next((index for index, stage in enumerate(stages(project)) if len(stage.output) == 1), last)
        return min(place, flat)
    return place
