"""Reading a Keras 1, 2 or 3 file as plain data. Keras never sees it, so nothing in it can run."""

import io
import json
import math
import re
import zipfile
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import IO, Any

import h5py  # type: ignore[import-untyped]
import numpy as np

from core.arrays import Array
from core.files.keras.model_note import NOTE, Note, read_note
from core.files.keras.model_versions import without_tuples
from core.files.keras.other_formats import is_tensorflow_js, why_not_opened
from core.i18n import _, number

# How the files start.
HDF5, ZIP = b"\x89HDF", b"PK"
WEIGHTS_MEMBER = "model.weights.h5"
MOST_BYTES = 2**30
_MOST_CONFIG_BYTES = 2**25
_MOST_LINKS = 20_000
# Any other filter would make HDF5 look for a plug-in.
_FILTERS = {h5py.h5z.FILTER_DEFLATE, h5py.h5z.FILTER_SHUFFLE, h5py.h5z.FILTER_FLETCHER32}
# TensorFlow 2.12 and 2.13 used the longer name, and on Windows they wrote backslashes.
_LAYER = re.compile(r"(?:layers|_layer_checkpoint_dependencies)/([^/]+?)(?:_(\d+))?/(.+)")
_VARIABLE = re.compile(r"(.*)vars/(\d+)")
# A weight's layer and its own name, as in model/dense_1/kernel:0 or, in Keras 1, dense_1_W.
_WEIGHT = re.compile(
    r"(?:.*/)?([^/]+)/([^/:]+)(?::0)?|(.+?)_(W|b|gamma|beta|running_mean|running_std)(?::0)?"
)
# Attention and the recurrent layers keep their weights in inner layers, which own nothing by themselves.
_ATTENTION = re.compile(r"(.+/)attention_output/[^/]+")
_ROLE = re.compile(r"/(?:query|key|value|attention_output)/")
_CELL = re.compile(r"/(?:simple_rnn|gru|lstm)_cell(?:_\d+)?/")
# What a cut, edited or foreign file raises on its way through zipfile, json, h5py and our own reading.
DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    RuntimeError,
    LookupError,
    ValueError,
    TypeError,
    AttributeError,
    ArithmeticError,
    SystemError,
)


class Refused(Exception):
    """Its text says why, in the user's language."""


@dataclass(frozen=True, eq=False)
class StoredLayer:
    # The layer's class in lower case, or "" where the file only gives the order of the layers.
    kind: str
    arrays: list[Array]
    # Where the file sorts them by the alphabet: the name of the inner layer that holds each array.
    holders: list[str] = field(default_factory=list)
    # In the older layout: the name of each array.
    names: list[str] = field(default_factory=list)
    # In the newer layout: the layers of a nested model.
    inner: list["StoredLayer"] = field(default_factory=list)

    def by_owner(self) -> dict[str, "StoredLayer"]:
        """Its arrays under the names of the layers that they belong to, where their own names tell."""
        layers: dict[str, StoredLayer] = {}
        attentions = tuple(match[1] for name in self.names if (match := _ATTENTION.fullmatch(name)))
        for name, array in zip(self.names, self.arrays, strict=False):
            inner = _ROLE if name.startswith(attentions) else _CELL
            match = _WEIGHT.fullmatch(inner.sub("/", name))
            owner, weight = filter(None, match.groups()) if match else ("", name)
            kind = "normalization" if weight.removesuffix(":0") == "mean" else ""
            layers.setdefault(owner, StoredLayer(kind, [])).arrays.append(array)
        return layers

    def in_order(self, paths: Iterable[str]) -> list[Array]:
        """Its arrays in the order of the weights at `paths`, such as "query/kernel"."""
        wanted = [PurePosixPath(path).parent.name for path in paths]
        if not self.holders or not set(self.holders) <= set(wanted):
            return self.arrays
        pairs = sorted(zip(self.holders, self.arrays, strict=True), key=lambda pair: wanted.index(pair[0]))
        return [array for _holder, array in pairs]


def take(layers: list[StoredLayer], kind: str) -> StoredLayer | None:
    """Remove and give the next layer of this kind."""
    place = next((place for place, stored in enumerate(layers) if stored.kind in ("", kind.lower())), None)
    return None if place is None else layers.pop(place)


@dataclass
class ModelFile:
    # None in a file of weights alone.
    config: dict[str, Any] | None = None
    compiled: dict[str, Any] = field(default_factory=dict)
    # The layers that have weights, or None in a file of the architecture alone.
    weights: list[StoredLayer] | None = None
    note: Note | None = None

    def take(self, kind: str, paths: Iterable[str] = ()) -> list[Array]:
        """Remove and give the weights of the next layer of this kind."""
        stored = take(self.weights or [], kind)
        return stored.in_order(paths) if stored else []


def read_model_file(file: IO[bytes]) -> ModelFile:
    """Told apart by their contents: Keras 2 wrote HDF5 under any name, .keras included."""
    start = file.read(4)
    file.seek(0)
    if start == HDF5:
        return _read_hdf5(file)
    if start.startswith(ZIP):
        return _read_archive(file)
    config = _parsed(file.read(_MOST_CONFIG_BYTES + 1))
    if is_tensorflow_js(config):
        raise Refused(why_not_opened("TensorFlow.js"))
    return ModelFile(config, config.get("compile_config") or {}, note=read_note(json.dumps(config.get(NOTE))))


def _too_large(limit: int) -> Refused:
    cause = _("It holds far more than a model that LayerLab can train: over {size} MB.")
    return Refused(cause.format(size=number(limit // 2**20)))


def _parsed(text: str | bytes) -> dict[str, Any]:
    if len(text) > _MOST_CONFIG_BYTES:
        raise _too_large(_MOST_CONFIG_BYTES)
    return dict(json.loads(text, object_hook=without_tuples).items())


def _read_archive(file: IO[bytes]) -> ModelFile:
    with zipfile.ZipFile(file) as archive:

        def unpacked(name: str, limit: int) -> bytes:
            member = archive.getinfo(name)
            # Only these two methods unpack piece by piece, and so stop at the size that the zip declares.
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile
            if member.file_size > limit:
                raise _too_large(limit)
            with archive.open(member) as stored:
                return stored.read(member.file_size)

        config = _parsed(unpacked("config.json", _MOST_CONFIG_BYTES))
        inner = _read_hdf5(io.BytesIO(unpacked(WEIGHTS_MEMBER, MOST_BYTES)))
    return ModelFile(config, config.get("compile_config") or {}, inner.weights, inner.note)


def _read_hdf5(file: IO[bytes]) -> ModelFile:
    with h5py.File(file, "r") as root:
        datasets = _safe_datasets(root)
        old = root.get("model_weights", root)
        return ModelFile(
            _parsed(root.attrs["model_config"]) if "model_config" in root.attrs else None,
            _parsed(root.attrs.get("training_config", "{}")),
            _listed_layers(old, datasets) if "layer_names" in old.attrs else _numbered_layers(datasets),
            read_note(root.attrs.get(NOTE, "")),
        )


def _safe_datasets(root: Any) -> dict[str, Any]:
    """Every array in the file by its path, once we know that reading them stays inside the file."""
    names: list[str] = []

    def collect(name: bytes) -> bool:
        names.append(name.decode())
        return len(names) > _MOST_LINKS

    if root.id.links.visit(collect):
        raise ValueError("links")
    outside = Refused(_("It points to other files or plug-ins on this computer, which a model never needs."))
    if any(root.id.links.get_info(name.encode()).type != h5py.h5l.TYPE_HARD for name in names):
        raise outside
    datasets = {name: item for name in names if isinstance(item := root[name], h5py.Dataset)}
    size = 0
    for dataset in datasets.values():
        storage = dataset.id.get_create_plist()
        filters = {storage.get_filter(index)[0] for index in range(storage.get_nfilters())}
        if dataset.is_virtual or dataset.external or filters - _FILTERS:
            raise outside
        size += max(4, dataset.dtype.itemsize) * max(dataset.size or 0, math.prod(dataset.chunks or ()))
    if size > MOST_BYTES:
        raise _too_large(MOST_BYTES)
    return datasets


def _is_random_state(dataset: Any) -> bool:
    return bool(dataset.dtype.kind in "iu" and dataset.ndim == 1)


def _stored(kind: str, datasets: list[Any], names: list[str]) -> list[StoredLayer]:
    """Nothing, for a layer that has no weights or only the state of its random numbers."""
    if all(map(_is_random_state, datasets)):
        return []
    if any(dataset.dtype.kind not in "fiu" for dataset in datasets):
        raise Refused(_("Its weights are not stored as ordinary numbers."))
    with np.errstate(over="ignore"):
        arrays = [np.asarray(dataset[()], np.float32) for dataset in datasets]
    if not all(np.isfinite(array).all() for array in arrays):
        raise Refused(_("Some of its weights are not numbers, as happens when the loss explodes."))
    holders = [str(dataset.parent.attrs.get("name", "")) for dataset in datasets]
    return [StoredLayer(kind, arrays, holders, names)]


def _listed_layers(group: Any, datasets: dict[str, Any]) -> list[StoredLayer]:
    """The older layout, in which attributes list the layers and their weights in order."""

    def names(item: Any, key: str) -> list[str]:
        return [_text(name) for name in item.attrs[key]]

    layers = []
    for layer in names(group, "layer_names"):
        weights = names(group[layer], "weight_names")
        # Each array can be named once, so the size checked before bounds the memory used.
        own = {name: datasets.pop(group[layer][name].name.removeprefix("/")) for name in weights}
        weights = [name for name in weights if not _is_random_state(own[name])]
        layers += _stored("", [own[name] for name in weights], weights)
    if _text(group.attrs.get("backend", "")) == "theano":
        # Theano turns each kernel round before it slides it.
        for stored in layers:
            stored.arrays[:] = [np.flip(each, tuple(range(each.ndim - 2))).copy() for each in stored.arrays]
    return layers


def _text(stored: str | bytes) -> str:
    return stored.decode() if isinstance(stored, bytes) else stored


def _numbered_layers(datasets: dict[str, Any]) -> list[StoredLayer]:
    """The newer layout, in which the layers of each class are numbered: dense, dense_1, dense_2."""
    found: dict[tuple[int, str], dict[str, Any]] = {}
    for name, dataset in datasets.items():
        if match := _LAYER.fullmatch(name.replace("\\", "/")):
            kind, turn, rest = match.groups("0")
            found.setdefault((int(turn), kind.replace("_", "")), {})[rest] = dataset
    layers = []
    for (_turn, kind), inside in sorted(found.items()):
        if kind in ("sequential", "functional"):
            inner = _numbered_layers(inside)
            layers += [StoredLayer(kind, [], inner=inner)] if inner else []
        else:
            matches = filter(None, map(_VARIABLE.fullmatch, inside))
            places = sorted(matches, key=lambda match: (match[1], int(match[2])))
            layers += _stored(kind, [inside[match[0]] for match in places], [])
    return layers
