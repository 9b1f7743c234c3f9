"""Opening a Keras model, or its weights alone, as a project. It needs no TensorFlow; any thread may call."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from msgspec.structs import astuple, replace

from core.arrays import Array
from core.data.preparation import Preparation
from core.files.keras.model_config import Scaling, network_of, normalizing
from core.files.keras.model_data import place
from core.files.keras.model_file import DAMAGE, ModelFile, Refused
from core.files.keras.model_note import Note
from core.files.keras.model_process import read_apart
from core.i18n import _
from core.problems import reading, unreadable
from core.project.checks import blocking
from core.project.kept_weights import with_locked_weights
from core.project.layers import Shape, shape_text
from core.project.project import Project
from core.project.provenance import Provenance
from core.project.stages import stages
from core.runs.checkpoint import Checkpoint
from core.runs.run import Run
from core.samples import dataset


def import_model(path: Path, current: Project) -> tuple[Project, Run | None]:
    """The run is None for an architecture alone. Weights alone go into `current`'s network."""
    with _opened(path) as stored:
        return _imported(stored, current, whole=True)


def import_source_run(path: Path, current: Project) -> Run:
    """A trained model to transfer from. Its outputs need not suit the data, so never show or save it."""
    with _opened(path) as stored:
        _project, run = _imported(stored, current, whole=False)
        if run is None:
            raise Refused(_("It was saved without trained weights."))
        return run


def load_weights(path: Path, project: Project) -> Run:
    """The run's project is `project`, with the split that our own exported weights were trained on."""
    with _opened(path) as stored:
        return _loaded(stored, project)


@contextmanager
def _opened(path: Path) -> Iterator[ModelFile]:
    with reading(path), path.open("rb") as file:
        try:
            yield read_apart(file)
        except Refused as error:
            raise unreadable(path, str(error)) from error
        except DAMAGE as error:
            raise unreadable(path, _("It is not a Keras model, or it was damaged or cut short.")) from error


def _imported(stored: ModelFile, current: Project, whole: bool) -> tuple[Project, Run | None]:
    if stored.config is None:
        run = _loaded(stored, current)
        return run.project, run
    network = network_of(stored, stored.config)
    project = place(network, current, whole=whole and stored.weights is not None)
    # A source run keeps the data's settings, or it would be taken for another split of that data.
    if whole and network.scaling and not network.note:
        project = project.with_data(scaling=network.scaling.name)
    if stored.weights is None:
        return project, None
    if whole:
        _require_finished(project)
    run = _run(stored, project, network.scaling, network.target)
    return run.project, run


def _loaded(stored: ModelFile, project: Project) -> Run:
    if not stored.weights:
        raise Refused(_("It was saved without trained weights."))
    _require_finished(project)
    network = network_of(stored, stored.config) if stored.config else None
    scaling, target = (network.scaling, network.target) if network else (None, None)
    for layer in [layer for layer in stored.weights if layer.kind == "normalization"][:1]:
        stored.weights.remove(layer)
        scaling = normalizing(*layer.arrays[:2])
    note = stored.note
    if note and note.describes(project):
        project = next(
            (each for each in note.projects(project) if each.source.is_same(project.source)), project
        )
    return _run(stored, project, scaling, target)


def _require_finished(project: Project) -> None:
    if mistake := blocking(project):
        raise Refused(f"{mistake.headline} {mistake.cause}")


def _run(
    stored: ModelFile, project: Project, scaling: Scaling | None, target: tuple[float, float] | None
) -> Run:
    variables, note = _variables(stored, project), stored.note
    if note and note.version == 1 and _has_changed_since(note, project):
        # Its random split of the earlier rows is of no use on these.
        project = project.with_data(split="auto")
    preparation = note.preparation if note and note.meaning.shape == project.source.shape else None
    if preparation is None or not _suits(preparation, project):
        preparation = _preparation(project, scaling, target)
    checkpoint = Checkpoint(
        variables=variables,
        optimizer="",
        slots={},
        step=0,
        preparation=preparation,
        provenance=_provenance(note, project),
    )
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
    for position, stage in enumerate(stages(project), 1):
        wanted = stage.variable_shapes
        arrays = stored.take(stage.layer.kind, wanted) if wanted else []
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
    width, missing = source.shape[-1], 0 if len(source.shape) == 3 else source.shape[-1]
    sizes = (len(preparation.offset), len(preparation.factor), len(preparation.fill))
    scales_target = (preparation.target_spread, preparation.target_offset) != (1, 0)
    usable_target = preparation.target_spread != 0 and not (source.classes and scales_target)
    return sizes == (width, width, missing) and usable_target


def _preparation(
    project: Project, scaling: Scaling | None, target: tuple[float, float] | None
) -> Preparation:
    """Without scaling of its own, a model is taken to expect what the data's settings give."""
    width = project.source.shape[-1]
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
