"""Starting a run from trained weights, as far as they fit."""

from msgspec.structs import replace

from core.i18n import _
from core.problems import Problem
from core.project.checks import OUTPUT_MISTAKES, blocking
from core.project.kept_weights import keeping, kept_stages
from core.project.project import Project
from core.project.provenance import TrainedWeights, of_layers
from core.runs.checkpoint import Checkpoint
from core.runs.run import Run
from core.samples.dataset import Dataset, load
from core.samples.held_out import held_out_from


def starting_checkpoint(project: Project, dataset: Dataset) -> Checkpoint | None:
    """The weights that the project keeps, with a fresh optimizer. None if every layer starts at random."""
    kept = kept_stages(project)
    if project.start is None or not kept:
        return None
    weights = project.start.value
    variables = of_layers(weights.variables, (stage.layer.id for stage in kept))
    # Weights only make sense under the scaling that they learned with.
    preparation = weights.preparation if _takes_same_inputs(weights, project) else None
    provenance = weights.provenance
    if not _can_be_repeated(weights, project, dataset):
        provenance = provenance.as_origin(variables, preparation)
    return Checkpoint(
        variables=variables,
        optimizer="",
        slots={},
        step=0,
        preparation=preparation or dataset.preparation,
        provenance=provenance,
    )


def _takes_same_inputs(weights: TrainedWeights, project: Project) -> bool:
    theirs, ours = (
        (meaning.features, meaning.target, bool(meaning.classes), meaning.of_changes)
        for meaning in (weights.meaning, project.source.meaning)
    )
    preparation = weights.preparation
    widths = {len(preparation.offset), len(preparation.factor), project.source.input_shape[-1]}
    return theirs == ours and len(widths) == 1 and preparation.derived == project.source.derived


def _can_be_repeated(weights: TrainedWeights, project: Project, dataset: Dataset) -> bool:
    """Whether they learned from this data, so that an experiment can make them again from a part of it."""
    theirs, ours, provenance = weights.meaning, project.source.meaning, weights.provenance
    is_same_task = (theirs.shape, theirs.derived, theirs.classes) == (ours.shape, ours.derived, ours.classes)
    return bool(provenance.legs) and is_same_task and bool(dataset.identity.is_seen(provenance.seen).any())


def adopt(source_run: Run, project: Project) -> Project:
    """The project's data under the run's layers and weights, with an output layer that suits the data.

    It loads the data, so it is not for the GUI thread.
    """
    headline = _("That network’s weights cannot be used here.")
    if source_run.checkpoint is None:
        raise Problem(headline, _("It was saved without trained weights."))
    weights = source_run.checkpoint.as_trained(source_run.project)
    adopted = keeping(replace(project, layers=weights.layers), weights)
    while (mistake := blocking(adopted)) and mistake.name in OUTPUT_MISTAKES:
        adopted = mistake.fixed
    if not kept_stages(adopted):
        cause = _("It was trained on another kind of input, such as grey pictures in place of colour.")
        if weights.meaning.vocabulary and project.source.vocabulary:
            cause = _("It was trained on a text with other characters, so its tokens mean something else.")
        raise Problem(headline, cause)
    held_out_from(load(adopted), weights.provenance.seen)
    return adopted
