"""Which of a project's layers start from trained weights, and not at random."""

from msgspec.structs import replace

from core.data.shared import Shared
from core.project.project import Project
from core.project.provenance import TrainedWeights
from core.project.stages import Stage, stages


def kept_stages(project: Project) -> list[Stage]:
    """Every locked layer whose weights fit. With `keeps_weights`, also all up to the first that differs."""
    if project.start is None:
        return []
    weights, working = project.start.value, stages(project)
    shared = _shared_layers(weights, project, working) if project.keeps_weights else 0
    has_same_tokens = weights.meaning.vocabulary == project.source.vocabulary
    return [
        stage
        for index, stage in enumerate(working)
        if stage.parameters and (index < shared or not stage.layer.trainable) and _fits(weights, stage)
        if has_same_tokens or not stage.layer.needs_tokens
    ]


def _fits(weights: TrainedWeights, stage: Stage) -> bool:
    shapes = {name: array.shape for name, array in weights.variables.items()}
    return stage.variable_shapes.items() <= shapes.items()


def _shared_layers(weights: TrainedWeights, project: Project, working: list[Stage]) -> int:
    """How many layers, from the first on, are those of the trained network."""
    theirs, ours, layers = weights.meaning, project.source.meaning, list(weights.layers)
    if (theirs.classes, theirs.target) != (ours.classes, ours.target):
        # Outputs stand for classes, so they mean nothing for other classes, however many there are.
        owners = {
            name.partition("/")[0] for name, array in weights.variables.items() if array.dtype.kind == "f"
        }
        layers = layers[: max((i for i, layer in enumerate(layers) if str(layer.id) in owners), default=0)]
    if theirs.vocabulary != ours.vocabulary:
        # The same token number then stands for another character.
        return 0
    count = 0
    for layer, stage in zip(layers, working, strict=False):
        sized = layer.for_vocabulary(len(theirs.vocabulary))
        if replace(sized, trainable=stage.layer.trainable) != stage.layer or not _fits(weights, stage):
            break
        count += 1
    return count


def random_locked_stages(project: Project) -> list[Stage]:
    """The locked layers that have no trained weights to keep."""
    kept = kept_stages(project)
    return [
        stage
        for stage in stages(project)
        if stage.parameters and not stage.layer.trainable and stage not in kept
    ]


def keeping(project: Project, weights: TrainedWeights | None) -> Project:
    """Start from as much of `weights` as fits or, for None, only keep what the locked layers have."""
    if weights is None:
        return _without_unused_start(replace(project, keeps_weights=False))
    return replace(project, start=Shared(weights), keeps_weights=True)


def with_locked_weights(edited: Project, before: Project, weights: TrainedWeights | None) -> Project:
    """A layer that this edit locks keeps the `weights` that it has now, from here on."""
    newly_locked = _locked_ids(edited) - _locked_ids(before)
    kept = _kept_ids(edited)
    brings_own_start = edited.start not in (None, before.start)
    is_provided_for = edited.keeps_weights and newly_locked <= kept
    if newly_locked and weights and not (brings_own_start or is_provided_for):
        taken = replace(edited, start=Shared(weights), keeps_weights=edited.keeps_weights and bool(kept))
        # It must gain a layer's weights, and lose none of those that were locked already.
        if newly_locked & _kept_ids(taken) and kept & _locked_ids(before) <= _kept_ids(taken):
            return taken
    return _without_unused_start(edited)


def _kept_ids(project: Project) -> set[int]:
    return {stage.layer.id for stage in kept_stages(project)}


def _locked_ids(project: Project) -> set[int]:
    return {layer.id for layer in project.layers if not layer.trainable}


def _without_unused_start(project: Project) -> Project:
    is_used = project.keeps_weights or _locked_ids(project)
    return project if is_used else replace(project, start=None)
