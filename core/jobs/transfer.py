"""Starting a run from the weights of another network, as far as they fit."""

from functools import lru_cache

from msgspec.structs import replace

from core.data.images.image_set import Album
from core.data.preparation import Preparation
from core.i18n import _
from core.problems import Problem
from core.project.checks import blocking
from core.project.project import Project
from core.project.stages import Stage, stages
from core.runs.run import Checkpoint, Run
from core.samples.dataset import load

_OUTPUT_MISTAKES = ("wrong-outputs", "wrong-loss", "no-output")


@lru_cache(maxsize=2)
def _share_pictures(first: Album, second: Album) -> bool:
    """Pictures loaded at another size cannot be compared, so there a shared class name has to do."""
    if first.pixels.shape[1:] != second.pixels.shape[1:]:
        return not set(map(str.casefold, first.classes)).isdisjoint(map(str.casefold, second.classes))
    ours, theirs = ({hash(picture.tobytes()) for picture in each.pixels} for each in (first, second))
    return not ours.isdisjoint(theirs)


def would_leak(donor: Project, project: Project) -> bool:
    """Whether samples that the donor trained on could be in the project's validation or test part."""
    theirs, ours = donor.source, project.source
    if theirs.has_official_test and theirs.file == ours.file:
        return project.data.validation > donor.data.validation
    if donor.table and project.table:
        # A file that is read again is another value, so go by what the data is about.
        return theirs.features == ours.features
    if donor.album and project.album:
        return _share_pictures(donor.album, project.album)
    return donor.data.source == project.data.source != "imported"


def kept_stages(donor: Run, project: Project) -> list[Stage]:
    """The layers with weights that can be kept: all of them up to the first layer that differs."""
    if donor.checkpoint is None or (would_leak(donor.project, project) and not donor.shares_data(project)):
        return []
    if donor.checkpoint.taught and project.data.source == "drawings" and not donor.shares_data(project):
        return []
    theirs, ours = stages(donor.project), stages(project)
    # Outputs stand for classes, so they mean nothing for other classes, however many there are.
    same_task = (donor.project.source.classes, donor.project.source.target) == (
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


def carried(donor: Run, kept: list[Stage], project: Project, fitted: Preparation) -> Checkpoint | None:
    """The `kept` weights, with a fresh optimizer. They keep their scaling if the inputs mean the same."""
    names = [name for stage in kept for name in stage.variable_shapes]
    if donor.checkpoint is None or not names:
        return None
    theirs, ours = donor.project.source, project.source
    same_inputs = (theirs.features, theirs.target) == (ours.features, ours.target)
    return replace(
        donor.checkpoint,
        variables={name: donor.checkpoint.variables[name] for name in names},
        optimizer="",
        slots={},
        step=0,
        preparation=donor.checkpoint.preparation if same_inputs else fitted,
    )


def adopt(donor: Run, project: Project) -> Project:
    """The project's data under the donor's layers, with an output layer that suits the data."""
    adopted = replace(project, layers=donor.project.layers)
    while (mistake := blocking(adopted)) and mistake.name in _OUTPUT_MISTAKES:
        adopted = mistake.fixed
    if not kept_stages(donor, adopted):
        if donor.checkpoint is None:
            cause = _("It was saved without trained weights.")
        elif would_leak(donor.project, project):
            cause = _("It learned from some of this same data, so its test score would not be fair.")
        else:
            cause = _("It was trained on another kind of input, such as grey pictures in place of colour.")
        raise Problem(_("That network’s weights cannot be used here."), cause)
    return adopted


def as_run(donor: Run, project: Project) -> Run:
    """The adopted network as a run of no epochs, which is saved like any other. It needs Keras's thread."""
    from core.engine.build import initial_variables

    kept = kept_stages(donor, project)
    start = carried(donor, kept, project, load(project).preparation)
    assert start is not None
    whole = replace(start, variables=initial_variables(project, start.variables))
    return Run(project=project.for_training, state="finished", checkpoint=whole, kept_layers=len(kept))
