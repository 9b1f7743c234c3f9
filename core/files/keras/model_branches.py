"""The order of a Functional model's layers. Its only branches may be two that part and are added again."""

from typing import Any

from core.files.keras.model_file import Refused
from core.files.keras.model_layers import Entry, entry_of
from core.i18n import _

# In a chain, two branches are written as: FORK, the main one, SKIP, the skip, JOIN.
FORK, SKIP, JOIN = MARKS = ("(", "|", ")")


def order_of(model: dict[str, Any]) -> list[int | str]:
    """The places of its layers in the file, from the input to the output, with marks round the branches."""
    inputs, outputs = (_tensors(model[key]) for key in ("input_layers", "output_layers"))
    if len(inputs) != 1 or len(outputs) != 1:
        raise Refused(_("It has several inputs or outputs, and a network in LayerLab has one of each."))
    layers = model["layers"]
    places, sources = _links(layers)
    backwards: list[int | str] = []
    place = places[outputs[0]]
    while sources[place]:
        if len(sources[place]) == 1:
            backwards.append(place)
            place = sources[place][0]
            continue
        first, second = (_way_back(source, sources) for source in sources[place][:2])
        shared = set(first) & set(second)
        if entry_of(layers[place]).kind != "Add" or len(sources[place]) > 2 or not shared:
            raise _branching(layers[place])
        place = max(shared)
        branches = [way[: way.index(place)] for way in (first, second)]
        main, skip = sorted(branches, key=lambda way: _how_much_it_does(layers, way), reverse=True)
        backwards += [JOIN, *skip, SKIP, *main, FORK]
    order = [place, *reversed(backwards)]
    if len(set(order) - set(MARKS)) + order.count(JOIN) != len(layers):
        raise ValueError("layers")
    return order


def _links(layers: list[dict[str, Any]]) -> tuple[dict[str, int], list[list[int]]]:
    """Each layer's place by its name, and the places that feed each. Keras lists those first."""
    places: dict[str, int] = {}
    sources = []
    for place, layer in enumerate(layers):
        calls = layer["inbound_nodes"]
        if len(calls) > 1:
            cause = _(
                "It uses its {kind} layer more than once, and a network in LayerLab is one stack of layers."
            )
            raise Refused(cause.format(kind=entry_of(layer).kind))
        if _is_always_training(calls):
            Entry(entry_of(layer).kind, {"training": True}).refuse("training")
        names = _tensors(calls)
        # Self-attention gets one input in several roles.
        is_one = layer["class_name"] == "MultiHeadAttention" and len(set(names)) == 1
        sources.append([places[name] for name in (names[:1] if is_one else names)])
        places[layer["name"]] = place
    return places, sources


def _way_back(place: int, sources: list[list[int]]) -> list[int]:
    """As far as the input, or a layer where branches meet."""
    way = [place]
    while len(sources[way[-1]]) == 1:
        way.append(sources[way[-1]][0])
    return way


def _how_much_it_does(layers: list[dict[str, Any]], way: list[int]) -> tuple[int, bool, bool]:
    """The skip is the shorter branch or, of two as long, the linear one that looks at single pixels."""
    options = [layers[place]["config"] for place in way]
    bends = any(each.get("activation", "linear") != "linear" for each in options)
    return len(way), bends, any(each.get("kernel_size", [1, 1]) != [1, 1] for each in options)


def _branching(layer: dict[str, Any]) -> Refused:
    cause = _(
        "It has branches that meet in its {kind} layer, and a network in LayerLab is one stack of layers."
    )
    return Refused(cause.format(kind=entry_of(layer).kind))


def _tensors(item: object) -> list[str]:
    """The layers that are referred to. Every version writes a reference as [name, call, output, …]."""
    if isinstance(item, list) and [type(part) for part in item[:3]] == [str, int, int]:
        return [item[0]]
    if not isinstance(item, list | dict):
        return []
    return [name for part in (item.values() if isinstance(item, dict) else item) for name in _tensors(part)]


def _is_always_training(item: object) -> bool:
    if isinstance(item, dict):
        return item.get("training") is True or any(map(_is_always_training, item.values()))
    return isinstance(item, list) and any(map(_is_always_training, item))
