"""A file's weights on one project: the variables, the preparation and the past that make them a run."""

import dataclasses

import numpy as np
from msgspec.structs import astuple, replace

from core.arrays import Array
from core.data.preparation import Preparation
from core.files.keras.model_config import Scaling, StoredNetwork
from core.files.keras.model_file import ModelFile, Refused
from core.files.keras.model_note import Note
from core.i18n import _
from core.project.kept_weights import with_locked_weights
from core.project.layers import Shape, shape_text
from core.project.project import Project
from core.project.provenance import Provenance
from core.project.stages import output_shape, stages
from core.runs.checkpoint import Checkpoint
from core.runs.run import Run
from core.samples import dataset


def run_of(stored: ModelFile, project: Project, network: StoredNetwork) -> Run:
    variables, note = _variables(stored, project), stored.note
    if note and note.version == 1 and _has_changed_since(note, project):
        # Its random split of the earlier rows is of no use on these.
        project = project.with_data(split="auto")
    preparation = note.preparation if note and note.meaning.shape == project.source.shape else None
    if preparation is None or not _suits(preparation, project):
        preparation = _preparation(project, network.scaling, network.target)
    checkpoint = Checkpoint(
        variables=variables,
        optimizer="",
        slots={},
        step=0,
        preparation=preparation,
        provenance=_provenance(note, project),
    )
    return imported_run(project, checkpoint)


def answering_run(stored: ModelFile, project: Project, preparation: Preparation) -> Run:
    """For a project that has only the outline of its data."""
    if not (_suits(preparation, project) and project.task.fits(output_shape(project))):
        raise ValueError("note")
    variables = _variables(stored, project)
    checkpoint = Checkpoint(variables=variables, optimizer="", slots={}, step=0, preparation=preparation)
    return Run(project=project, state="finished", checkpoint=checkpoint)


def imported_run(project: Project, checkpoint: Checkpoint) -> Run:
    """The project's locked layers keep these weights."""
    unlocked = replace(project, layers=(), start=None, keeps_weights=False)
    project = with_locked_weights(
        replace(unlocked, layers=project.layers), unlocked, checkpoint.as_trained(project)
    )
    return Run(project=project, state="finished", checkpoint=checkpoint)


def _provenance(note: Note | None, project: Project) -> Provenance:
    if note is None:
        return Provenance(is_complete=False)
    if note.version == 1:
        return _provenance_of_version_1(note, project)
    # Legs name layers by their ids.
    has_same_ids = note.layer_ids == tuple(layer.id for layer in project.layers)
    return note.provenance if has_same_ids else replace(note.provenance, legs=())


def _provenance_of_version_1(note: Note, project: Project) -> Provenance:
    """It lists no samples, only the split. If the data has changed, it may have seen any of them."""
    trained_on = next(note.projects(project), None)
    if trained_on is None:
        return replace(note.provenance, is_complete=False)
    data = dataset.load(trained_on)
    seen = data.identity.of(np.arange(len(data.labels))) if _has_changed_since(note, project) else data.seen
    return Provenance(seen=note.provenance.seen | seen)


def _has_changed_since(note: Note, project: Project) -> bool:
    """The scaling was measured on the training rows, so it shows whether the data is still the same."""
    trained_on = next(note.projects(project), None)
    if not (trained_on and trained_on.source.is_own and note.preparation):
        return False
    now, then = (
        np.hstack(astuple(each)) for each in (dataset.load(trained_on).preparation, note.preparation)
    )
    return now.shape != then.shape or not np.allclose(now, then)


def _variables(stored: ModelFile, project: Project) -> dict[str, Array]:
    variables: dict[str, Array] = {}
    # The same file is tried on several projects.
    stored = dataclasses.replace(stored, weights=list(stored.weights or []))
    for position, stage in enumerate(stages(project), 1):
        for part in stage.plain_parts:
            own = part.layer.variable_shapes(part.input)
            wanted = {stage.variable_name(part, path): shape for path, shape in own.items()}
            arrays = stored.take(part.layer.kind, wanted) if wanted else []
            found = [array.shape for array in arrays]
            if found != list(wanted.values()):
                cause = _("Layer {position}, {kind}, needs weights of {wanted}, and the file has {found}.")
                shapes = {"wanted": _shapes_text(list(wanted.values())), "found": _shapes_text(found)}
                raise Refused(cause.format(position=position, kind=stage.layer.kind, **shapes))
            variables |= zip(wanted, arrays, strict=True)
    if stored.weights:
        cause = _("It has weights for more layers than this network has, starting with {found}.")
        raise Refused(cause.format(found=_shapes_text([array.shape for array in stored.weights[0].arrays])))
    return variables


def _shapes_text(shapes: list[Shape]) -> str:
    return " + ".join(map(shape_text, shapes[:4])) or _("none")


def _suits(preparation: Preparation, project: Project) -> bool:
    source = project.source
    width, missing = source.input_shape[-1], source.shape[-1] if source.features else 0
    sizes = (len(preparation.offset), len(preparation.factor), len(preparation.fill))
    scales_target = (preparation.target_spread, preparation.target_offset) != (1, 0)
    usable_target = preparation.target_spread != 0 and not (source.classes and scales_target)
    return sizes == (width, width, missing) and usable_target and preparation.derived == source.derived


def _preparation(
    project: Project, scaling: Scaling | None, target: tuple[float, float] | None
) -> Preparation:
    """Without scaling of its own, a model is taken to expect what the data's settings give."""
    width = project.source.input_shape[-1]
    if len(project.source.shape) == 3 and (scaling or project.data.scaling == "min-max"):
        usual = Preparation(offset=(0.0,) * width, factor=(1 / 255,) * width)
    else:
        usual = dataset.load(project).preparation
    spread, offset = target if target and not project.source.classes else (1.0, 0.0)
    usual = replace(usual, target_spread=spread, target_offset=offset)
    if scaling is None:
        return usual
    each = [
        np.unique(values) if np.ptp(values) == 0 else values for values in (scaling.offset, scaling.factor)
    ]
    if any(len(values) not in (1, width) for values in each):
        raise Refused(_("It scales each pixel in its own way, and LayerLab scales all pixels alike."))
    offsets, factors = (tuple(np.broadcast_to(values, width).tolist()) for values in each)
    return replace(usual, offset=offsets, factor=factors)
