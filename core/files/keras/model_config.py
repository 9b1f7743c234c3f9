"""A Sequential model's config and weights, taken apart into our layers, scaling and settings."""

import dataclasses
import math
from collections import deque
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from msgspec.structs import replace

from core.arrays import Array
from core.files.keras.model_file import ModelFile, Refused
from core.files.keras.model_layers import Entry, entry_of, our_layer, refuse_code, unsupported
from core.files.keras.model_note import STEEP, Note
from core.files.keras.model_training import AUGMENTING, augmented, training_of
from core.i18n import _, number
from core.project.layers import Flatten, Layer, Shape
from core.project.project import MOST_LAYERS
from core.project.training import Training

_SCALING = ("Rescaling", "Normalization")
# Keras's Normalization never divides by less.
_EPSILON = 1e-7


@dataclass(frozen=True)
class Scaling:
    """(x − offset) × factor, with one value in all, or one for each column or channel."""

    offset: Array
    factor: Array
    # The `Data.scaling` that comes nearest.
    name: str


@dataclass
class StoredNetwork:
    # What the first layer gets, after any leading Reshape.
    shape: Shape
    training: Training
    note: Note | None
    layers: list[Layer] = field(default_factory=list)
    scaling: Scaling | None = None
    # (spread, offset) of a closing Rescaling, which gives a regression's answer in its own units.
    target: tuple[float, float] | None = None

    @property
    def output(self) -> Shape:
        shape = self.shape
        for layer in self.layers:
            shape = layer.output_shape(shape)
        return shape


def network_of(stored: ModelFile, config: dict[str, Any]) -> StoredNetwork:
    """Takes the weights of the leading layers out of `stored`, and leaves those of `layers`."""
    refuse_code([config, stored.compiled])
    if config["class_name"] != "Sequential":
        cause = _("It is a {kind} model. LayerLab opens Sequential models, which are one stack of layers.")
        raise Refused(cause.format(kind=config["class_name"][:60]))
    entries = _entries(entry_of(config))
    training = stored.note.training if stored.note else training_of(stored.compiled)
    network = StoredNetwork(_input_shape(config, entries), training, stored.note)
    waiting = deque(entry for entry in entries if entry.kind != "InputLayer")
    while waiting:
        entry = waiting.popleft()
        if all(isinstance(layer, Flatten) for layer in network.layers) and _leads(network, entry, stored):
            continue
        if entry.kind == "Rescaling":
            _close(network, entry, waiting)
        else:
            _add(network, our_layer(entry, len(network.output)))
    return network


def _entries(model: Entry, nested: bool = False) -> list[Entry]:
    """A Sequential inside another is opened up when it only prepares, as tutorials do for augmentation."""
    entries = []
    for entry in map(entry_of, model.options["layers"]):
        if entry.kind == "Sequential":
            entries += _entries(entry, nested=True)
        elif nested and entry.kind not in ("InputLayer", "Rescaling", *AUGMENTING):
            raise unsupported(model)
        elif model.options.get("trainable", True):
            entries.append(entry)
        else:
            entries.append(dataclasses.replace(entry, options=entry.options | {"trainable": False}))
    return entries


def _input_shape(config: dict[str, Any], entries: list[Entry]) -> Shape:
    first, own = entries[0].options, entry_of(config).options
    shape = first.get("batch_shape") or first.get("batch_input_shape") or own.get("build_input_shape")
    sides = (shape or (config.get("build_config") or {}).get("input_shape") or [])[1:]
    if not sides or not all(isinstance(side, int) and side > 0 for side in sides):
        raise Refused(_("It does not give the size of its input. Start it with keras.Input, and save again."))
    return tuple(sides)


def _add(network: StoredNetwork, layer: Layer) -> None:
    shape = network.output
    if (layer.needs_picture and len(shape) != 3) or min(layer.output_shape(shape)) < 1:
        raise ValueError(layer.kind)
    if len(network.layers) == MOST_LAYERS:
        raise Refused(_("It has more than {count} layers.").format(count=number(MOST_LAYERS)))
    network.layers.append(layer)


def _leads(network: StoredNetwork, entry: Entry, stored: ModelFile) -> bool:
    """Take in a layer that only prepares the input, and say whether this was one."""
    if entry.kind in _SCALING:
        network.scaling = _scaled(network, entry, stored)
    elif entry.kind in AUGMENTING:
        augmentation = augmented(network.training.augmentation, entry)
        network.training = replace(network.training, augmentation=augmentation)
    elif entry.kind == "Reshape":
        size, wanted = math.prod(network.shape), entry.options["target_shape"]
        shape = tuple(size // -math.prod(wanted) if side == -1 else int(side) for side in wanted)
        if math.prod(shape) != size or min(shape) < 1:
            entry.refuse("target_shape")
        if network.scaling and network.scaling.offset.size > 1 and shape[-1] != network.shape[-1]:
            raise unsupported(entry)
        network.shape, network.layers = shape, []
    elif entry.kind == "Resizing":
        if (entry.options["height"], entry.options["width"]) != network.shape[:2]:
            raise unsupported(entry)
    else:
        return False
    return True


def _numbers(stored: Any) -> Array:
    """Keras writes an array in a config as a list, or as a dict around one."""
    while isinstance(stored, dict):
        stored = stored["config"] if "config" in stored else stored["value"]
    return np.asarray(stored, float)


def normalizing(mean: Array, variance: Array) -> Scaling:
    spread = np.maximum(np.sqrt(variance.astype(float).clip(0)), _EPSILON)
    return Scaling(mean.astype(float).ravel(), 1 / spread.ravel(), "standard")


def _scaled(network: StoredNetwork, entry: Entry, stored: ModelFile) -> Scaling:
    """The scaling so far, followed by this layer."""
    options = entry.options
    before = network.scaling or Scaling(np.zeros(1), np.ones(1), "min-max")
    if entry.kind == "Rescaling":
        factor, added = _numbers(options["scale"]), _numbers(options.get("offset", 0))
        if any(values.size != values.shape[-1] for values in (factor, added) if values.ndim):
            entry.refuse("scale")
        with np.errstate(all="ignore"):
            step = Scaling(np.where(added, -added / factor, 0).ravel(), factor.ravel(), before.name)
    else:
        rank = len(network.output)
        if options.get("invert"):
            entry.refuse("invert")
        if options.get("axis") not in (None, [], -1, [-1], rank, [rank]):
            entry.refuse("axis")
        if options.get("mean") is not None:
            step = normalizing(_numbers(options["mean"]), _numbers(options["variance"]))
        elif stored.weights is None:
            step = normalizing(np.zeros(1), np.ones(1))
        else:
            step = normalizing(*stored.take(entry.kind)[:2])
    with np.errstate(all="ignore"):
        offset = before.offset + np.where(step.offset, step.offset / before.factor, 0)
        offset, factor = np.broadcast_arrays(offset, before.factor * step.factor)
        usable = np.isfinite(np.array([offset, factor], np.float32)).all()
    if not usable or offset.size not in (1, network.shape[-1]):
        raise unsupported(entry)
    return Scaling(offset, factor, step.name)


def _close(network: StoredNetwork, entry: Entry, rest: deque[Entry]) -> None:
    """A Rescaling after the layers: our exports' threshold, or a target's own units."""
    scale, offset = _numbers(entry.options["scale"]), _numbers(entry.options.get("offset", 0))
    last = network.layers[-1]
    if network.output != (1,) or not (last.arithmetic and hasattr(last, "activation")):
        raise unsupported(entry)
    after = [(each.kind, each.options.get("max_value")) for each in rest]
    if (scale.item(), offset.item(), last.closing_activation, after) == (STEEP, 1, "linear", [("ReLU", 1)]):
        network.layers[-1] = replace(last, activation="threshold")
        network.training = replace(network.training, optimizer="Perceptron")
        rest.clear()
    elif rest or not scale.item() or not np.isfinite([scale.item(), offset.item()]).all():
        raise unsupported(entry)
    else:
        network.target = (scale.item(), offset.item())
