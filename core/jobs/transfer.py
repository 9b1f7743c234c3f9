"""Starting a run from the weights of another network, as far as they fit."""

from functools import lru_cache

from msgspec.structs import replace

from core.data.images.image_set import ImageSet
from core.data.preparation import Preparation
from core.i18n import _
from core.problems import Problem
from core.project.checks import blocking
from core.project.project import Project
from core.project.stages import Stage, stages
from core.runs.checkpoint import Checkpoint
from core.runs.run import Run
from core.samples.dataset import load

_OUTPUT_MISTAKES = ("wrong-outputs", "wrong-loss", "no-output")


@lru_cache(maxsize=2)
def _share_pictures(first: ImageSet, second: ImageSet) -> bool:
    """Pictures loaded at another size cannot be compared, so there a shared class name has to do."""
    if first.pixels.shape[1:] != second.pixels.shape[1:]:
        return not set(map(str.casefold, first.classes)).isdisjoint(map(str.casefold, second.classes))
    ours, theirs = ({hash(picture.tobytes()) for picture in each.pixels} for each in (first, second))
    return not ours.isdisjoint(theirs)


def would_leak(source_run: Project, project: Project) -> bool:
    """Whether samples that the source run trained on could be in the project's validation or test part."""
    theirs, ours = source_run.source, project.source
    if theirs.has_official_test and theirs.file == ours.file:
        return project.data.validation > source_run.data.validation
    if source_run.table and project.table:
        # A file that is read again is another value, so go by what the data is about.
        return theirs.features == ours.features
    if source_run.image_set and project.image_set:
        return _share_pictures(source_run.image_set, project.image_set)
    return source_run.data.source == project.data.source != "imported"


def kept_stages(source_run: Run, project: Project) -> list[Stage]:
    """The layers with weights that can be kept: all of them up to the first layer that differs."""
    if source_run.checkpoint is None or (
        would_leak(source_run.project, project) and not source_run.shares_data(project)
    ):
        return []
    if (
        source_run.checkpoint.taught
        and project.data.source == "drawings"
        and not source_run.shares_data(project)
    ):
        return []
    theirs, ours = stages(source_run.project), stages(project)
    # Outputs stand for classes, so they mean nothing for other classes, however many there are.
    same_task = (source_run.project.source.classes, source_run.project.source.target) == (
        project.source.classes,
        project.source.target,
    )
    answer = max((index for index, stage in enumerate(theirs) if stage.parameters), default=0)
    kept = []
    for old, new in zip(theirs if same_task else theirs[:answer], ours, strict=False):
        if replace(old.layer, trainable=new.layer.trainable) != new.layer:
            break
        if old.variable_shapes != new.variable_shapes:
            break
        kept.append(new)
    return [stage for stage in kept if stage.parameters]


def carried(source_run: Run, kept: list[Stage], project: Project, fitted: Preparation) -> Checkpoint | None:
    """The `kept` weights, with a fresh optimizer. They keep their scaling if the inputs mean the same."""
    names = [name for stage in kept for name in stage.variable_shapes]
    if source_run.checkpoint is None or not names:
        return None
    theirs, ours = source_run.project.source, project.source
    same_inputs = (theirs.features, theirs.target) == (ours.features, ours.target)
    return replace(
        source_run.checkpoint,
        variables={name: source_run.checkpoint.variables[name] for name in names},
        optimizer="",
        slots={},
        step=0,
        preparation=source_run.checkpoint.preparation if same_inputs else fitted,
    )


def adopt(source_run: Run, project: Project) -> Project:
    """The project's data under the source run's layers, with an output layer that suits the data."""
    adopted = replace(project, layers=source_run.project.layers)
    while (mistake := blocking(adopted)) and mistake.name in _OUTPUT_MISTAKES:
        adopted = mistake.fixed
    if not kept_stages(source_run, adopted):
        if source_run.checkpoint is None:
            cause = _("It was saved without trained weights.")
        elif would_leak(source_run.project, project):
            cause = _("It learned from some of this same data, so its test score would not be fair.")
        else:
            cause = _("It was trained on another kind of input, such as grey pictures in place of colour.")
        raise Problem(_("That network’s weights cannot be used here."), cause)
    return adopted


def as_run(source_run: Run, project: Project) -> Run:
    """The adopted network as a run of no epochs, which is saved like any other. It needs Keras's thread."""
    from core.engine.build import initial_variables

    kept = kept_stages(source_run, project)
    start = carried(source_run, kept, project, load(project).preparation)
    assert start is not None
    whole = replace(start, variables=initial_variables(project, start.variables))
    return Run(project=project.for_training, state="finished", checkpoint=whole, kept_layers=len(kept))
