"""Layers of a file folded into Positions or a Transformer block, if they compute the same."""

from collections import deque
from itertools import islice

import msgspec

from core.files.keras.model_branches import FORK, JOIN, SKIP
from core.files.keras.model_file import Refused
from core.files.keras.model_layers import CAUSAL, Entry, our_layer
from core.i18n import _
from core.project.layers import Dense, Dropout, Layer, LayerNormalization, Positions, Shape, Transformer
from core.project.layers.positions import EinsumDense

_POSITIONS = [FORK, "Rescaling", "EinsumDense", SKIP, JOIN]
_TRANSFORMER = [
    *(FORK, "LayerNormalization", "MultiHeadAttention", SKIP, JOIN),
    *(FORK, "LayerNormalization", "Dense", "Dense", SKIP, JOIN),
]
# A Transformer block may have Dropout after any of its layers.
_LONGEST = 2 * len(_TRANSFORMER)
_OF_NO_EFFECT = ("name", "dtype", "trainable", "seed", "flash_attention", "_initializer")
_OF_TRAINING = ("dropout", "_regularizer", "_constraint")


def take_attention_block(waiting: deque[Entry], shape: Shape, dropped: list[str]) -> Layer | None:
    """Remove and give the block that `waiting` starts with, if it is one of the two. It starts at a fork."""
    ahead = list(islice(waiting, _LONGEST))
    kinds = [entry.kind for entry in ahead]
    if len(shape) == 2 and kinds[: len(_POSITIONS)] == _POSITIONS:
        _fork, ones, table, *_marks = (waiting.popleft() for _kind in _POSITIONS)
        return _positions(ones, table, shape, dropped)
    places = [place for place, kind in enumerate(kinds) if kind != "Dropout"][: len(_TRANSFORMER)]
    if len(shape) == 2 and [kinds[place] for place in places] == _TRANSFORMER:
        return _transformer([waiting.popleft() for _entry in range(places[-1] + 1)], shape, dropped)
    if "MultiHeadAttention" in kinds[: kinds.index(SKIP) if SKIP in kinds else None]:
        raise _not_a_transformer()
    return None


def _positions(ones: Entry, table: Entry, shape: Shape, dropped: list[str]) -> Positions:
    _require(ones, {"scale": 0, "offset": 1}, dropped)
    equation = EinsumDense().keras_options()["equation"]
    _require(table, {"equation": equation, "output_shape": list(shape), "activation": "linear"}, dropped)
    return Positions(trainable=table.options.get("trainable", True))


def _transformer(entries: list[Entry], shape: Shape, dropped: list[str]) -> Transformer:
    attention = next(entry for entry in entries if entry.kind == "MultiHeadAttention")
    others = (entry for entry in entries if entry.kind in ("LayerNormalization", "Dense", "Dropout"))
    theirs = [our_layer(entry, len(shape), dropped) for entry in others]
    wide, narrow = (layer for layer in theirs if isinstance(layer, Dense))
    rates = [layer.rate for layer in theirs if isinstance(layer, Dropout)]
    width, heads = shape[-1], attention.options["num_heads"]
    fields = {
        "num_heads": heads,
        "causal": attention.options.get(CAUSAL),
        "expansion": wide.units // width,
        "hidden_activation": wide.activation,
        "dropout": max(rates, default=0.0),
        "trainable": wide.trainable,
    }
    try:
        block = msgspec.convert(fields, Transformer)
    except msgspec.ValidationError as error:
        raise _not_a_transformer() from error
    is_plain = wide.use_bias and narrow.use_bias and narrow.activation == "linear"
    if not is_plain or (wide.units, narrow.units) != (block.expansion * width, width):
        raise _not_a_transformer()
    for entry in entries:
        if entry.kind == "LayerNormalization" and entry.options["epsilon"] != LayerNormalization().epsilon:
            entry.refuse("epsilon")
    sizes = dict.fromkeys(("key_dim", "value_dim"), width / heads)
    wanted = {"num_heads": heads, CAUSAL: block.causal, "use_bias": True, "attention_axes": [1]}
    _require(attention, wanted | sizes, dropped)
    if rates not in ([], [block.dropout] * 2):
        dropped.append("Dropout")
    if wide.l1 or wide.l2 or narrow.l1 or narrow.l2:
        dropped.append("kernel_regularizer")
    return block


def _require(entry: Entry, wanted: dict[str, object], dropped: list[str]) -> None:
    """Every other option that would change its answers must be off."""
    for option, value in entry.options.items():
        if option.endswith(_OF_TRAINING):
            dropped += [option] if value else []
        elif value is not None and value != wanted.get(option, False) and not option.endswith(_OF_NO_EFFECT):
            entry.refuse(option)


def _not_a_transformer() -> Refused:
    return Refused(
        _(
            "Its attention is not in a Transformer block like LayerLab’s: LayerNormalization and "
            "self-attention with a skip, then LayerNormalization and two Dense layers with another."
        )
    )
