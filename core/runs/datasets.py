"""Which runs learned from the same data, and so can be compared."""

from typing import NamedTuple

from core.data.shared import Shared
from core.data.sources.plane import painted_points
from core.data.splits import SplitSettings
from core.project.project import Project
from core.project.stages import loss_name, output_shape, weighs_classes


class DataKey(NamedTuple):
    """Equal for one dataset with one thing to predict, whatever its inputs, scaling and split."""

    name: str
    own_contents: Shared[object]
    classes: tuple[str, ...]
    target: str


def data_key(project: Project) -> DataKey:
    source = project.source
    return DataKey(source.name, Shared(source.own_contents), source.classes, source.target)


def data_title(project: Project) -> str:
    source = project.source
    return f"{source.title} → {source.target_name}" if project.layout else source.title


def have_same_split(first: Project, second: Project) -> bool:
    names = set(SplitSettings.__struct_fields__) - set(first.source.unused_settings)
    return all(first.data.setting(name) == second.data.setting(name) for name in names)


def have_same_loss(first: Project, second: Project) -> bool:
    """Whether equally good answers cost both the same, so that their losses can share a chart."""
    return _loss_measure(first) == _loss_measure(second)


def _loss_measure(project: Project) -> tuple[str, bool, bool]:
    name = loss_name(project)
    # One sigmoid output costs exactly what a softmax over two classes does.
    if name == "binary_crossentropy" and output_shape(project) == (1,):
        name = "categorical_crossentropy"
    # A series' loss is scaled by the spread of what is learned: its values, or their changes.
    return name, weighs_classes(project), project.source.meaning.of_changes


def has_own_samples(project: Project) -> bool:
    """Whether the user brought, drew or painted any of them."""
    return bool(project.source.is_private or project.data_only.drawings or painted_points(project.source))
