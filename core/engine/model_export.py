"""A trained network as a plain Keras model with its scaling inside, and that model as a file."""

import io
import json
import zipfile
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

import h5py  # type: ignore[import-untyped]
from msgspec.structs import replace

from core.data.preparation import Preparation
from core.engine.build import built_layer, layer_seed
from core.engine.encoder.keras_model import keras_encoder
from core.engine.libraries import keras
from core.engine.older_keras import for_older_keras
from core.files.keras.model_file import WEIGHTS_MEMBER
from core.files.keras.model_note import NOTE, STEEP, note_text
from core.project.project import Project
from core.project.stages import stages
from core.runs.checkpoint import Checkpoint


def plain_model(project: Project, checkpoint: Checkpoint | None) -> Any:
    """It takes raw numbers with no gaps. Without a checkpoint there is no measured scaling to put in."""
    stack, own = _scaling(checkpoint.preparation) if checkpoint and not project.has_encoder else [], []
    for position, stage in enumerate(stages(project)):
        if stage.layer.is_encoder:
            stack.append(keras_encoder(stage.input))
            continue
        layer, seed = stage.layer, layer_seed(project.training.seed, position)
        is_step = layer.closing_activation == "threshold"
        plain = replace(layer, activation="linear") if is_step else layer
        own.append(built_layer(plain, stage.input, seed, name=f"{layer.kind.lower()}_{position + 1}"))
        stack.append(own[-1])
        if is_step:
            stack += [keras.layers.Rescaling(STEEP, 1.0), keras.layers.ReLU(max_value=1.0)]
    if checkpoint:
        spread, offset = checkpoint.preparation.target_spread, checkpoint.preparation.target_offset
        if (spread, offset) != (1, 0):
            stack.append(keras.layers.Rescaling(spread, offset, name="target_units"))
    model = keras.Sequential([keras.Input(project.source.input_shape), *stack], name="network")
    if checkpoint:
        for stage, built in zip(stages(project)[int(project.has_encoder) :], own, strict=True):
            built.set_weights([checkpoint.variables[name] for name in stage.variable_shapes])
    return model


def _scaling(preparation: Preparation) -> list[Any]:
    """Two layers, since one would multiply before it adds and lose the digits of a column such as a year."""
    layers = []
    if any(preparation.offset):
        shift = _one_or_each([-offset for offset in preparation.offset])
        layers.append(keras.layers.Rescaling(1.0, shift, name="shift"))
    if any(factor != 1 for factor in preparation.factor):
        layers.append(keras.layers.Rescaling(_one_or_each(preparation.factor), name="scale"))
    return layers


def _one_or_each(values: Sequence[float]) -> float | list[float]:
    return values[0] if len(set(values)) == 1 else list(values)


def write_model(file: BinaryIO, project: Project, checkpoint: Checkpoint | None, to: str) -> None:
    """`to` is "keras", "h5", "weights" or "json"."""
    model, note = plain_model(project, checkpoint), note_text(project, checkpoint)
    if to == "json":
        described = json.loads(for_older_keras(model.to_json())) | {NOTE: json.loads(note)}
        file.write(json.dumps(described, indent=1).encode())
        return
    # Keras writes only to a path, and picks the format by its suffix.
    with TemporaryDirectory() as folder:
        path = Path(folder, {"keras": "model.keras", "h5": "model.h5", "weights": "model.weights.h5"}[to])
        (model.save_weights if to == "weights" else model.save)(str(path))
        if to != "keras":
            file.write(_noted(path.read_bytes(), note))
            return
        with zipfile.ZipFile(path) as saved, zipfile.ZipFile(file, "w") as archive:
            for name in saved.namelist():
                stored = saved.read(name)
                if name == WEIGHTS_MEMBER:
                    stored = _noted(stored, note)
                elif name == "config.json":
                    stored = for_older_keras(stored).encode()
                archive.writestr(name, stored)


def write_encoder(file: BinaryIO, project: Project) -> None:
    """The pretrained network alone, as a .keras file."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "encoder.keras")
        keras_encoder(project.source.input_shape).save(str(path))
        with zipfile.ZipFile(path) as saved, zipfile.ZipFile(file, "w") as archive:
            for name in saved.namelist():
                stored = saved.read(name)
                archive.writestr(name, for_older_keras(stored) if name == "config.json" else stored)


def _noted(stored: bytes, note: str) -> bytes:
    buffer = io.BytesIO(stored)
    with h5py.File(buffer, "r+") as file:
        file.attrs[NOTE] = note
        if "model_config" in file.attrs:
            file.attrs["model_config"] = for_older_keras(file.attrs["model_config"])
    return buffer.getvalue()
