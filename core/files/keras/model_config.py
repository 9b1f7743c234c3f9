"""A model's config and weights, taken apart into our layers, scaling and settings."""

import math
from collections import deque
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from msgspec.structs import replace

from core.arrays import Array
from core.files.keras.model_blocks import take_block
from core.files.keras.model_chain import MODELS, chain_of, has_weights, refuse_pretrained, weights_in_order
from core.files.keras.model_encoder import config_without_encoder, weights_without_encoder
from core.files.keras.model_file import ModelFile, Refused, StoredLayer
from core.files.keras.model_layers import (
    Entry,
    activation_apart,
    entry_of,
    our_layer,
    refuse_code,
    unsupported,
)
from core.files.keras.model_note import STEEP, Note
from core.files.keras.model_training import augmented, only_augments, training_of
from core.i18n import _, number
from core.project.layers import Dense, Flatten, Layer, MaxPooling2D, Pretrained, Shape
from core.project.project import MOST_LAYERS
from core.project.training import Training
from core.settings import settings_of

_SCALING = ("Rescaling", "Normalization")
# They change nothing in a picture that has their size already.
_SIZING = ("Resizing", "CenterCrop", "RandomCrop")
_LARGEST_POOL = settings_of(MaxPooling2D)["pool_size"].high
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
    # How many tokens its Embedding knows, or 0 where the file does not say.
    tokens: int = 0
    # Keras's names for what only training uses, and is done here in another way or not at all.
    dropped: list[str] = field(default_factory=list)

    @property
    def output(self) -> Shape:
        shape = self.shape
        for layer in self.layers:
            shape = layer.output_shape(shape)
        return shape


def network_of(stored: ModelFile, config: dict[str, Any]) -> StoredNetwork:
    """Takes the weights of the leading layers out of `stored`, and leaves those of `layers`."""
    refuse_pretrained(config)
    refuse_code([config, stored.compiled])
    if config["class_name"] not in (*MODELS, "Model"):
        cause = _("It is a {kind} model, whose layers are joined by its author’s own program code.")
        raise Refused(cause.format(kind=config["class_name"][:60]))
    after_encoder = config_without_encoder(config)
    if after_encoder and stored.weights is not None:
        stored.weights = weights_without_encoder(stored.weights)
    model = entry_of(after_encoder or config)
    entries = chain_of(model) if model.kind in MODELS else []
    if not entries:
        raise unsupported(model)
    training = stored.note.training if stored.note else training_of(stored.compiled)
    network = StoredNetwork(_input_shape(config, entries), training, stored.note)
    network.tokens = next((entry.options["input_dim"] for entry in entries if entry.kind == "Embedding"), 0)
    if after_encoder:
        _add(network, Pretrained())
    if stored.weights is not None:
        stored.weights = weights_in_order(model, stored.weights)
        _fill_normalizations(entries, stored.weights)
    used = (entry for entry in entries if entry.kind not in ("InputLayer", "Identity"))
    waiting = deque(part for entry in used for part in activation_apart(entry))
    noted = dict(enumerate(stored.note.layers if stored.note else ()))
    while waiting:
        if block := take_block(waiting, network.output, noted.get(len(network.layers)), network.dropped):
            _add(network, block)
            continue
        entry = waiting.popleft()
        if all(isinstance(layer, Flatten) for layer in network.layers) and _leads(network, entry, stored):
            continue
        if entry.kind == "Rescaling":
            _close(network, entry, waiting)
        elif only_augments(entry):
            network.dropped.append(entry.kind)
        else:
            for same in _in_our_kinds(entry, network.output):
                _add(network, our_layer(same, len(network.output), network.dropped))
    return network


def _in_our_kinds(entry: Entry, shape: Shape) -> list[Entry]:
    """Layers of ours that give the same numbers for an input of this shape."""
    options, flatten = entry.options, Entry("Flatten", {})
    if entry.kind == "Reshape" and options["target_shape"] in ([-1], [math.prod(shape)]):
        return [flatten]
    if entry.kind == "Reshape":
        sides = _resolved(entry, math.prod(shape))
        if len(sides) != 3:
            entry.refuse("target_shape")
        return [Entry("Reshape", {"height": sides[0], "width": sides[1]})]
    is_plain = options.get("data_format") != "channels_first" and not options.get("keepdims")
    if entry.kind == "GlobalMaxPooling2D" and is_plain and shape[0] == shape[1] <= _LARGEST_POOL:
        return [Entry("MaxPooling2D", {"pool_size": shape[0]}), flatten]
    return [entry]


def _resolved(reshape: Entry, size: int) -> Shape:
    """The shape that it gives `size` numbers, with any −1 worked out."""
    wanted = reshape.options["target_shape"]
    shape = tuple(size // -math.prod(wanted) if side == -1 else int(side) for side in wanted)
    if math.prod(shape) != size or min(shape) < 1:
        reshape.refuse("target_shape")
    return shape


def _fill_normalizations(entries: list[Entry], weights: list[StoredLayer]) -> None:
    """BatchNormalization can be built without gamma or beta, which ours always has."""
    for entry, stored in zip(filter(has_weights, entries), weights, strict=False):
        if entry.kind == "BatchNormalization":
            if not entry.options.get("scale", True):
                stored.arrays.insert(0, np.ones_like(stored.arrays[0]))
            if not entry.options.get("center", True):
                stored.arrays.insert(1, np.zeros_like(stored.arrays[0]))


def _input_shape(config: dict[str, Any], entries: list[Entry]) -> Shape:
    first, own = entries[0].options, entry_of(config).options
    shape = first.get("batch_shape") or first.get("batch_input_shape") or own.get("build_input_shape")
    sides = (shape or (config.get("build_config") or {}).get("input_shape") or [])[1:]
    sizing = next((entry.options for entry in entries if entry.kind in _SIZING), None)
    if sizing and sides[:2] == [None, None]:
        sides = [sizing["height"], sizing["width"], *sides[2:]]
    if not sides or not all(isinstance(side, int) and side > 0 for side in sides):
        raise Refused(_("It does not give the size of its input. Start it with keras.Input, and save again."))
    return tuple(sides)


def _add(network: StoredNetwork, layer: Layer) -> None:
    shape = network.output
    if not layer.takes(shape) or min(layer.output_shape(shape)) < 1:
        raise ValueError(layer.kind)
    if len(network.layers) == MOST_LAYERS:
        raise Refused(_("It has more than {count} layers.").format(count=number(MOST_LAYERS)))
    network.layers.append(layer)


def _leads(network: StoredNetwork, entry: Entry, stored: ModelFile) -> bool:
    """Take in a layer that only prepares the input, and say whether this was one."""
    if entry.kind in _SCALING:
        network.scaling = _scaled(network, entry, stored)
    elif only_augments(entry):
        augmentation = augmented(network.training.augmentation, entry, network.dropped)
        network.training = replace(network.training, augmentation=augmentation)
    elif entry.kind == "Reshape":
        shape = _resolved(entry, math.prod(network.shape))
        if network.scaling and network.scaling.offset.size > 1 and shape[-1] != network.shape[-1]:
            raise unsupported(entry)
        network.shape, network.layers = shape, []
    elif entry.kind in _SIZING:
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
        if isinstance(last, Dense):
            # Its zeros come with the threshold, and were nobody's choice.
            network.layers[-1] = replace(network.layers[-1], kernel_initializer=Dense().kernel_initializer)
        network.training = replace(network.training, optimizer="Perceptron")
        rest.clear()
    elif rest or not scale.item() or not np.isfinite([scale.item(), offset.item()]).all():
        raise unsupported(entry)
    else:
        network.target = (scale.item(), offset.item())
