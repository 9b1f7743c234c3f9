"""A model, however it was built and nested, as one chain of layers with their weights in the same order."""

import dataclasses
import re
from collections.abc import Iterator
from typing import Any

from core.files.keras.model_file import Refused, StoredLayer, take
from core.files.keras.model_layers import Entry, entry_of
from core.i18n import _
from core.project.layers import KINDS
from core.project.layers.base import BaseLayer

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
    """Every layer from the input to the output, with the models inside it opened up."""
    entries = []
    for entry in _layers(model):
        entries += chain_of(entry) if entry.kind in MODELS else [entry]
    return entries


def _layers(model: Entry) -> list[Entry]:
    if model.kind == "Functional":
        _require_chain(model.options)
    entries = [entry_of(stored) for stored in model.options["layers"]]
    if model.options.get("trainable", True):
        return entries
    return [dataclasses.replace(entry, options=entry.options | {"trainable": False}) for entry in entries]


def _require_chain(model: dict[str, Any]) -> None:
    inputs, outputs = (list(_tensors(model[key])) for key in ("input_layers", "output_layers"))
    if len(inputs) != 1 or len(outputs) != 1:
        cause = _("It has several inputs or outputs, and a network in LayerLab has one of each.")
        raise Refused(cause)
    # Keras lists each layer after those that feed it.
    before: list[str] = []
    for layer in model["layers"]:
        calls = layer["inbound_nodes"]
        if list(_tensors(calls)) != before:
            raise Refused(_why_no_chain(model["layers"], layer))
        if _is_always_training(calls):
            entry = entry_of(layer)
            Entry(entry.kind, {"training": True}).refuse("training")
        before = [layer["name"]]
    if outputs != before:
        raise ValueError("output_layers")


def _why_no_chain(layers: list[dict[str, Any]], stray: dict[str, Any]) -> str:
    joining = next((each for each in layers if len(list(_tensors(each["inbound_nodes"]))) > 1), stray)
    if len(joining["inbound_nodes"]) > 1:
        cause = _(
            "It uses its {kind} layer more than once, and a network in LayerLab is one stack of layers."
        )
    else:
        cause = _(
            "It has branches that meet in its {kind} layer, and a network in LayerLab is one stack of layers."
        )
    return cause.format(kind=entry_of(joining).kind)


def _tensors(item: object) -> Iterator[str]:
    """The layers that are referred to. Every version writes a reference as [name, call, output, …]."""
    if isinstance(item, list) and [type(part) for part in item[:3]] == [str, int, int]:
        yield item[0]
    elif isinstance(item, list | dict):
        for part in item.values() if isinstance(item, dict) else item:
            yield from _tensors(part)


def _is_always_training(item: object) -> bool:
    if isinstance(item, dict):
        return item.get("training") is True or any(map(_is_always_training, item.values()))
    return isinstance(item, list) and any(map(_is_always_training, item))


def weights_in_order(model: Entry, stored: list[StoredLayer]) -> list[StoredLayer]:
    """One for each layer of the chain that has weights, and then any that are left over."""
    waiting, ordered = list(stored), []
    for entry in _layers(model):
        if entry.kind not in MODELS:
            kind = "Functional" if entry.takes_input_twice else entry.kind
            if has_weights(entry) and (found := take(waiting, kind)):
                ordered += found.inner or [found]
        elif any(map(has_weights, chain_of(entry))) and (nested := take(waiting, entry.kind)):
            ordered += weights_in_order(entry, nested.inner) if nested.inner else _parted(entry, nested)
    return ordered + waiting


def has_weights(entry: Entry) -> bool:
    if entry.kind == "Normalization":
        return entry.options.get("mean") is None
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
    is_locked = [each.kind == "Normalization" or not each.options.get("trainable", True) for each in entries]
    places = sorted(range(len(entries)), key=lambda place: is_locked[place])
    by_place = dict(zip(places, by_owner.values(), strict=True))
    return [by_place[place] for place in range(len(entries))]


def weights_alone(stored: list[StoredLayer]) -> list[StoredLayer]:
    """With no config to go by, nested models are opened up in the order that the file has."""
    layers = []
    for layer in stored:
        layers += weights_alone(layer.inner) if layer.inner else list(layer.by_owner().values()) or [layer]
    return layers
