"""A model, however it was built and nested, as one chain of layers with their weights in the same order."""

import dataclasses
import re
from collections.abc import Sequence
from typing import Any

from core.files.keras.model_branches import FORK, order_of
from core.files.keras.model_encoder import weights_without_encoder
from core.files.keras.model_file import Refused, StoredLayer, take
from core.files.keras.model_layers import Entry, entry_of
from core.i18n import _
from core.project.layers import KINDS, Layer
from core.project.layers.base import BaseLayer
from core.project.layers.block import Block

MODELS = ("Sequential", "Functional")
# Networks that come with Keras, each by the name of a layer that no other has.
_PRETRAINED = {
    "MobileNet": r"expanded_conv(_1)?[_/](depthwise|project)|conv_dw_1",
    "ResNet": r"conv2_block1_0_conv|res2a_branch2a",
    "DenseNet": r"conv2_block1_concat",
    "EfficientNet": r"block1a_dwconv|block1a_project_conv",
    "Inception": r"mixed0|mixed_5b",
    "Xception": r"block2_sepconv1",
}


def refuse_pretrained(config: dict[str, Any]) -> None:
    """This comes before any other refusal, since each would name only one of the network's parts."""
    waiting = [config]
    while waiting:
        options = waiting.pop()["config"]
        if isinstance(options, list):
            waiting += options
            continue
        waiting += options.get("layers", [])
        for network, known in _PRETRAINED.items():
            if re.fullmatch(known, str(options.get("name"))):
                raise Refused(_why_not(network))


def _why_not(network: str) -> str:
    cause = _(
        "It is built on {network}, a large pretrained network with branches or layers that LayerLab’s "
        "builder does not have."
    ).format(network=network)
    if network != "MobileNet":
        return cause
    return cause + " " + _("So is every Teachable Machine model. Open its .tm project to use the photos.")


def chain_of(model: Entry) -> list[Entry]:
    """Every layer from the input to the output, with the models inside it opened up and branches marked."""
    layers, entries = _layers(model), []
    for step in _order(model):
        entry = Entry(step, {}) if isinstance(step, str) else layers[step]
        entries += chain_of(entry) if entry.kind in MODELS else [entry]
    return entries


def _order(model: Entry) -> Sequence[int | str]:
    return order_of(model.options) if model.kind == "Functional" else range(len(model.options["layers"]))


def _layers(model: Entry) -> list[Entry]:
    """In the order of the file."""
    entries = [entry_of(stored) for stored in model.options["layers"]]
    if model.options.get("trainable", True):
        return entries
    return [dataclasses.replace(entry, options=entry.options | {"trainable": False}) for entry in entries]


def weights_in_order(model: Entry, stored: list[StoredLayer]) -> list[StoredLayer]:
    """One for each layer of the chain that has weights, and then any that are left over."""
    waiting = list(stored)
    own = [_take_weights(entry, waiting) for entry in _layers(model)]
    return [each for step in _order(model) if isinstance(step, int) for each in own[step]] + waiting


def _take_weights(entry: Entry, waiting: list[StoredLayer]) -> list[StoredLayer]:
    if entry.kind not in MODELS:
        kind = "Functional" if entry.takes_input_twice else entry.kind
        if has_weights(entry) and (found := take(waiting, kind)):
            return found.inner or [found]
    elif any(map(has_weights, chain_of(entry))) and (nested := take(waiting, entry.kind)):
        return weights_in_order(entry, nested.inner) if nested.inner else _parted(entry, nested)
    return []


def has_weights(entry: Entry) -> bool:
    if entry.kind == "Normalization":
        return entry.options.get("mean") is None
    if entry.kind in ("MultiHeadAttention", "EinsumDense"):
        return True
    return KINDS.get(entry.kind, BaseLayer).weight_shapes is not BaseLayer.weight_shapes


def _parted(model: Entry, nested: StoredLayer) -> list[StoredLayer]:
    """The older layout keeps a nested model's arrays in one list, with the locked layers' coming last."""
    by_owner = nested.by_owner()
    entries = list(filter(has_weights, chain_of(model)))
    if len(entries) == 1:
        return [nested]
    names = [str(entry.options.get("name")) for entry in entries]
    if len(by_owner) != len(entries):
        # It has a layer of a kind that we lack, which is about to be refused by name.
        return list(by_owner.values())
    if sorted(names) == sorted(by_owner):
        return [by_owner[name] for name in names]
    if any(entry.kind == FORK for entry in chain_of(model)):
        # With branches the order of the list is not that of the chain, so only names can tell.
        raise ValueError("weight_names")
    is_locked = [each.kind == "Normalization" or not each.options.get("trainable", True) for each in entries]
    places = sorted(range(len(entries)), key=lambda place: is_locked[place])
    by_place = dict(zip(places, by_owner.values(), strict=True))
    return [by_place[place] for place in range(len(entries))]


def weights_alone(stored: list[StoredLayer], network: Sequence[Layer] = ()) -> list[StoredLayer]:
    """With no config to go by, nested models are opened up in the order of the file, or of `network`."""
    if any(layer.is_encoder for layer in network):
        stored = weights_without_encoder(stored)
    if any(isinstance(layer, Block) for layer in network) and any(each.inner for each in stored):
        # The newer layout numbers each class apart, so it does not say where the nested models go.
        waiting = list(stored)
        kinds = ["Functional" if isinstance(layer, Block) else layer.kind for layer in network]
        stored = [found for kind in kinds if (found := take(waiting, kind))] + waiting
    layers = []
    for layer in stored:
        layers += weights_alone(layer.inner) if layer.inner else list(layer.by_owner().values()) or [layer]
    return layers
