"""What LayerLab notes in the models that it exports, so that they come back whole. Keras ignores it."""

import base64
from collections.abc import Iterator
from typing import Any

import msgspec
import numpy as np
from msgspec.structs import replace

from core.data.preparation import Preparation
from core.data.sources import Source
from core.data.sources.awaited import AwaitedData
from core.data.sources.source import InputKindName, Meaning
from core.data.sources.texts import OwnText
from core.files.keras import model_outline
from core.files.keras.model_outline import NotedTable
from core.files.migrations import version_1
from core.project.data import Data
from core.project.layers import Layer
from core.project.project import Project
from core.project.provenance import Provenance
from core.project.training import Training
from core.runs.checkpoint import Checkpoint
from core.samples.table_jobs import TableHolder, set_up_as
from core.settings import Frozen

# Names an attribute of an HDF5 file, or a key of a JSON one.
NOTE = "layerlab"
# Keras has no step function. Multiplying by this, adding 1 and clipping to between 0 and 1 gives one.
STEEP = 1e30


class Note(Frozen, frozen=True, kw_only=True):
    version: int = 2
    # The user's own table or folder is only named here, and never copied.
    data: Data
    training: Training
    meaning: Meaning
    layer_ids: tuple[int, ...] = ()
    preparation: Preparation | None
    provenance: Provenance
    # So that weights alone need no architecture, and a model of the user's table needs no table to answer.
    layers: tuple[Layer, ...] = ()
    table: NotedTable | None = None
    # It decides how a new picture is read. In version 1, the user's own were always photos.
    input_kind: InputKindName = "photos"

    def outline(self, awaited: AwaitedData) -> Source:
        name, meaning = awaited.file_name, self.meaning
        if not meaning.features:
            return replace(awaited, input_kind=self.input_kind, outline=meaning)
        table = self.table or model_outline.table_from_features(meaning, awaited.columns)
        return model_outline.outline_of_table(name, table, meaning.classes)

    def describes(self, project: Project) -> bool:
        return self.meaning == project.source.meaning

    def projects(self, current: Project) -> Iterator[Project]:
        """`current` on the data that the model was trained on, as far as `current` has that data."""
        noted = self.data.source
        sources: list[Source]
        if not isinstance(noted, AwaitedData):
            sources = [noted] if current.drawings or not noted.uses_drawings else []
        else:
            sources = [
                set_up_as(own.source, self.input_kind, self.meaning, noted.columns)
                for own in (current.data, *current.left)
                if own.source.is_private
            ]
        for source in sources:
            if isinstance(source, OwnText) and self.meaning.vocabulary:
                source = replace(source, context=self.meaning.shape[0])
            if source.for_split(self.data).meaning == self.meaning:
                yield current.switched_to(replace(self.data, source=source))


def note_text(project: Project, checkpoint: Checkpoint | None) -> str:
    source = project.source
    if source.is_private:
        source = AwaitedData(
            file_name=source.title,
            columns=source.columns if isinstance(source, TableHolder) else (),
            noted_white=source.white or 0,
        )
    provenance = checkpoint.provenance if checkpoint else Provenance()
    note = Note(
        data=replace(project.data, source=source),
        training=project.training,
        meaning=project.source.meaning,
        layer_ids=tuple(layer.id for layer in project.layers),
        preparation=checkpoint.preparation if checkpoint else None,
        # An origin would double the size of the file, and without it the legs cannot be repeated.
        provenance=replace(provenance, origin=None, legs=()) if provenance.origin else provenance,
        layers=project.layers,
        input_kind=project.source.kind,
        table=model_outline.noted_table(project) if checkpoint else None,
    )
    return msgspec.json.encode(note, enc_hook=_packed).decode()


def read_note(text: str | bytes) -> Note | None:
    """A note that we cannot read, such as a later version's, still leaves an ordinary Keras model."""
    try:
        fields = msgspec.json.decode(text, type=dict[str, Any])
        if "version" not in fields:
            fields = version_1.upgraded_note(fields, _packed)
        return msgspec.convert(fields, Note, dec_hook=_unpacked)
    except (msgspec.DecodeError, LookupError, ValueError, TypeError, AttributeError):
        return None


def _packed(hashes: np.ndarray) -> str:
    """The shape, a colon, and the bytes in Base64."""
    return f"{','.join(map(str, hashes.shape))}:{base64.b64encode(hashes.astype('<u8').tobytes()).decode()}"


def _unpacked(kind: type, text: str) -> np.ndarray:
    shape, _colon, letters = text.partition(":")
    return np.frombuffer(base64.b64decode(letters), "<u8").reshape([int(side) for side in shape.split(",")])
