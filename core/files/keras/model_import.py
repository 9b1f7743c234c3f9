"""Opening a Keras model, or its weights alone, as a project. It needs no TensorFlow; any thread may call."""

import copy
import dataclasses
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from core.data.sources.awaited import AwaitedData
from core.files.keras.model_chain import weights_alone
from core.files.keras.model_config import StoredNetwork, network_of, normalizing
from core.files.keras.model_data import NoData, on_data, placements
from core.files.keras.model_file import DAMAGE, ModelFile, Refused
from core.files.keras.model_process import read_apart
from core.files.keras.model_run import answering_run, run_of
from core.files.keras.other_formats import other_format, why_not_opened
from core.i18n import _
from core.problems import Problem, reading, unreadable
from core.project.checks import blocking
from core.project.data import Data
from core.project.layers import Shape
from core.project.project import Project
from core.project.provenance import Provenance
from core.runs.run import Run

# How many .json files beside a file of weights are tried as its architecture.
MOST_NEIGHBOURS = 20


@dataclass(frozen=True, eq=False)
class OpenedModel:
    """Shapes alone seldom tell which data a model is for. `core.jobs.matching` finds out by scoring it."""

    project: Project
    # The weights on each dataset that they fit, the likeliest first. Empty for an architecture alone.
    runs: list[Run] = field(default_factory=list)
    # Whether the file itself says what its data, scaling and classes are, as our own exports do.
    is_certain: bool = True
    scales_inputs: bool = False
    scales_target: bool = False
    notes: list[str] = field(default_factory=list)


class IncompleteModel(Problem):
    """The file is sound, and would open if the user showed where the missing part is."""

    def __init__(self, path: Path, cause: str, missing: Literal["data", "architecture"], shape: Shape = ()):
        super().__init__(unreadable(path, cause).headline, cause)
        self.missing = missing
        # What the model takes, where the data is missing.
        self.shape = shape


def open_model(path: Path, current: Project, architecture: Path | None = None) -> OpenedModel:
    """Weights alone go into `architecture`, or else into one that lies beside them or is open."""
    with _opened(path) as stored:
        if stored.config is not None:
            return _placed(stored, network_of(stored, stored.config), current)
        if not stored.weights:
            raise Refused(_("It was saved without trained weights."))
        if architecture:
            return _with_architecture(stored, architecture, current)
        return _with_any_architecture(stored, path, current)


def import_model(path: Path, current: Project) -> tuple[Project, Run | None]:
    """On the likeliest data, with nothing scored. The run is None for an architecture alone."""
    model = open_model(path, current)
    return model.project, model.runs[0] if model.runs else None


def import_source_run(path: Path, current: Project) -> Run:
    """A trained model to transfer from. Its outputs need not suit the data, so never show or save it."""
    with _opened(path) as stored:
        if stored.config is not None and stored.weights is not None:
            network = network_of(stored, stored.config)
            return run_of(stored, placements(network, current, whole=False)[0], network)
    if run := import_model(path, current)[1]:
        return run
    raise unreadable(path, _("It was saved without trained weights."))


def own_export_alone(path: Path) -> Run | None:
    """Our export of a network for the user's own data, with no data. It can answer, and do nothing else."""
    with _opened(path) as stored:
        note = stored.note
        if not (note and note.preparation and stored.weights and isinstance(note.data.source, AwaitedData)):
            return None
        network = network_of(stored, stored.config) if stored.config else _noted_network(stored)
        project = network and on_data(network, Project(data=Data(source=note.outline(note.data.source))))
        return answering_run(stored, project, note.preparation) if project else None


@contextmanager
def _opened(path: Path) -> Iterator[ModelFile]:
    with reading(path), ExitStack() as files:
        file = None if path.is_dir() else files.enter_context(path.open("rb"))
        try:
            if name := other_format(path):
                raise Refused(why_not_opened(name))
            if file is None:
                raise Refused(_("It is a folder, not a model’s file."))
            yield read_apart(file)
        except NoData as error:
            raise IncompleteModel(path, str(error), "data", error.shape) from error
        except Refused as error:
            raise unreadable(path, str(error)) from error
        except DAMAGE as error:
            raise unreadable(path, _("It is not a Keras model, or it was damaged or cut short.")) from error


def _placed(stored: ModelFile, network: StoredNetwork, current: Project) -> OpenedModel:
    projects = placements(network, current, whole=stored.weights is not None)
    if network.scaling and not network.note:
        projects = [project.with_data(scaling=network.scaling.name) for project in projects]
    notes = []
    if network.dropped:
        note = _("Its answers are kept, but more training here would differ in: {names}.")
        notes.append(note.format(names=", ".join(dict.fromkeys(network.dropped))))
    if stored.weights is None:
        return OpenedModel(projects[0], notes=notes)
    return _on_each(stored, network, projects, notes)


def _on_each(
    stored: ModelFile, network: StoredNetwork, projects: list[Project], notes: list[str]
) -> OpenedModel:
    """What is wrong with the first project is refused. The others are only possibilities."""
    note = stored.note
    is_certain = bool(note and note.preparation and note.describes(projects[0]))
    runs = [_finished_run(stored, projects[0], network)]
    for project in [] if is_certain else projects[1:]:
        with suppress(Refused, Problem):
            runs.append(_finished_run(stored, project, network))
    return OpenedModel(runs[0].project, runs, is_certain, bool(network.scaling), bool(network.target), notes)


def _finished_run(stored: ModelFile, project: Project, network: StoredNetwork) -> Run:
    if mistake := blocking(project):
        raise Refused(f"{mistake.headline} {mistake.cause}")
    return run_of(stored, project, network)


def _with_any_architecture(stored: ModelFile, path: Path, current: Project) -> OpenedModel:
    """Shapes do not show activations, so a file of the same name goes before the network that is open."""
    stem = path.name.lower().partition(".")[0].removesuffix("weights").rstrip("_- ")
    neighbours = sorted(path.parent.glob("*.json"), key=lambda each: (each.stem.lower() != stem, each))
    namesakes = [each for each in neighbours if each.stem.lower() == stem]
    if not stored.note and (model := _with_the_one_that_fits(stored, namesakes, current)):
        return model
    mismatch = ""
    if not blocking(current):
        try:
            return _into_open_network(stored, current)
        except Refused as refusal:
            mismatch = _("They do not fit the network that is open.") + f" {refusal}"
    if network := _noted_network(stored):
        return _placed(stored, network, current)
    if model := _with_the_one_that_fits(stored, neighbours[:MOST_NEIGHBOURS], current):
        return model
    cause = _("It holds only weights, and needs the architecture that goes with them.")
    way_out = _("Put that .json file beside it, under the same name.")
    raise IncompleteModel(path, f"{cause} {way_out} {mismatch}".strip(), "architecture")


def _with_the_one_that_fits(
    stored: ModelFile, candidates: list[Path], current: Project
) -> OpenedModel | None:
    fitting = []
    for architecture in candidates:
        try:
            fitting.append(_with_architecture(stored, architecture, current))
        except NoData:
            if len(candidates) == 1:
                raise
        except (Refused, Problem, *DAMAGE):
            continue
    return fitting[0] if len(fitting) == 1 else None


def _with_architecture(weights: ModelFile, path: Path, current: Project) -> OpenedModel:
    with _opened(path) as described:
        if described.config is None:
            raise Refused(_("It holds only weights, and needs the architecture that goes with them."))
    note = weights.note
    if note is None and described.note:
        # The architecture is ours, but the weights were saved elsewhere, and may have trained there.
        past = Provenance(seen=described.note.provenance.seen, is_complete=False)
        note = replace(described.note, preparation=None, provenance=past)
    stored = dataclasses.replace(described, weights=copy.deepcopy(weights.weights), note=note)
    model = _placed(stored, network_of(stored, described.config), current)
    model.notes.insert(0, _("Its architecture came from “{name}”.").format(name=path.name))
    return model


def _noted_network(stored: ModelFile) -> StoredNetwork | None:
    """Our own weights say which layers they belong to."""
    note = stored.note
    if not (note and note.layers):
        return None
    stored.weights = weights_alone(stored.weights or [], note.layers)
    return StoredNetwork(note.meaning.input_shape, note.training, note, list(note.layers))


def _into_open_network(stored: ModelFile, project: Project) -> OpenedModel:
    note = stored.note
    network = StoredNetwork(project.source.input_shape, project.training, note, list(project.layers))
    if stored.config:
        own = network_of(stored, stored.config)
        network.scaling, network.target = own.scaling, own.target
    else:
        layers = weights_alone(stored.weights or [], project.layers)
        for layer in [layer for layer in layers if layer.kind == "normalization"][:1]:
            layers.remove(layer)
            network.scaling = normalizing(*layer.arrays[:2])
        stored = dataclasses.replace(stored, weights=layers)
    if note and note.describes(project):
        project = next(
            (each for each in note.projects(project) if each.source.is_same(project.source)), project
        )
    others: list[Project] = []
    with suppress(NoData):
        others = [each for each in placements(network, project, whole=True) if each.data != project.data]
    return _on_each(stored, network, [project, *others], [])
