"""Mistakes in a network that has the pretrained one in it."""

from collections.abc import Iterator

from core.i18n import _
from core.project.mistake import Mistake
from core.project.project import Project
from core.project.training import Augmentation


def out_of_place(project: Project, index: int) -> Mistake:
    """For the layer at `index`: an encoder that is not first, or one that cannot follow an encoder."""
    if project.has_encoder:
        headline = _("{kind} cannot follow the pretrained network.").format(kind=project.layers[index].kind)
        cause = _("That has already turned the photo into a row of features.")
        return Mistake("after-encoder", index, headline, cause, _("Remove this layer"), project.remove(index))
    headline = _("The pretrained network must come first.")
    cause = _("It has learned to see photos, and not what another layer makes of them.")
    return Mistake("late-encoder", index, headline, cause, _("Move it to the top"), project.move(index, 0))


def encoder_mistakes(project: Project) -> Iterator[Mistake]:
    source = project.source
    if project.has_encoder and (source.kind, source.task_name) != ("photos", "classification"):
        headline = _("The pretrained network does not suit this data.")
        cause = _("It is made for telling photos apart.")
        yield Mistake("not-photos", 0, headline, cause, _("Remove this layer"), project.remove(0))
    elif project.has_encoder and project.training.augmentation.active:
        yield Mistake(
            "idle-augmentation",
            0,
            _("Augmentation has no effect here."),
            _("The features of each photo are computed once, from the photo as it is."),
            _("Turn augmentation off"),
            project.with_training(augmentation=Augmentation()),
            blocks=False,
        )
