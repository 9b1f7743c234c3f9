"""Layers of a file folded into one of our blocks. A block is taken only if its parts compute the same."""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import msgspec
from msgspec.structs import replace

from core.files.keras.model_attention import take_attention_block
from core.files.keras.model_branches import FORK, JOIN, MARKS, SKIP
from core.files.keras.model_file import Refused
from core.files.keras.model_layers import Entry, our_layer
from core.i18n import _
from core.project.layers import BatchNormalization, Conv2D, Dense, Dropout, Layer, Residual, Shape
from core.project.layers.block import activation_layers, by_route

# They change how a layer learns, and none of its answers.
_OF_TRAINING = ("trainable", "l1", "l2", "momentum")


def take_block(waiting: deque[Entry], shape: Shape, noted: Layer | None, dropped: list[str]) -> Layer | None:
    """Remove and give the block that `waiting` starts with. Our own exports have `noted` in this place."""
    if waiting[0].kind != FORK:
        is_block = noted and noted.parts(shape) and not noted.has_skip
        return noted if noted and is_block and _take(waiting, _routes(noted, shape)[0], shape) else None
    if attention := take_attention_block(waiting, shape, dropped):
        return attention
    waiting.popleft()
    main, skip = (_branch(waiting, end, shape, dropped) for end in (SKIP, JOIN))
    guesses = _residuals(main, skip, _peek(waiting, 1, shape))
    for block in (*([noted] if noted and noted.has_skip and not noted.needs_sequence else []), *guesses):
        our_main, our_skip, after = _routes(block, shape)
        is_same = _computed(our_main) == _computed(main) and _computed(our_skip) == _computed(skip)
        if is_same and (our_skip or block.output_shape(shape) == shape) and _take(waiting, after, shape):
            dropped += _training_differences(our_main + our_skip, main + skip)
            return block
    raise _not_a_residual()


def _not_a_residual() -> Refused:
    return Refused(
        _(
            "It has branches that meet in its Add layer, and do not form a Residual block: up to four Dense "
            "or Conv2D layers that are alike, beside a skip that is unchanged or has one linear projection."
        )
    )


def _routes(block: Layer, shape: Shape) -> list[list[Layer]]:
    main, skip, after, _second = by_route(block.parts(shape))
    return [[part.layer for part in route] for route in (main, skip, after)]


def _branch(waiting: deque[Entry], end: str, shape: Shape, dropped: list[str]) -> list[Layer]:
    layers = []
    while (entry := waiting.popleft()).kind != end:
        if entry.kind in MARKS:
            raise _not_a_residual()
        layers.append(our_layer(entry, len(shape), dropped))
    return layers


def _peek(waiting: deque[Entry], count: int, shape: Shape) -> list[Layer]:
    with suppress(Refused):
        return [our_layer(entry, len(shape), []) for entry in islice(waiting, count)]
    return []


def _take(waiting: deque[Entry], wanted: list[Layer], shape: Shape) -> bool:
    """Remove the first entries if they compute what `wanted` does, and say whether they do."""
    if _computed(_peek(waiting, len(wanted), shape)) != _computed(wanted):
        return False
    for _layer in wanted:
        waiting.popleft()
    return True


def _residuals(main: list[Layer], skip: list[Layer], following: list[Layer]) -> Iterator[Residual]:
    """The blocks that these branches might be, the likeliest first."""
    weighted = [layer for layer in main if isinstance(layer, Dense | Conv2D)]
    if not weighted:
        return
    first = weighted[0]
    fields: dict[str, object] = {
        "depth": len(weighted),
        "batch_normalization": _is_normalized(main),
        "skip": "normalized" if _is_normalized(skip) else "projection" if _computed(skip) else "identity",
        "trainable": any(layer.trainable for layer in weighted),
        "use_bias": first.use_bias,
        "kernel_initializer": first.kernel_initializer,
        "l2": first.l2,
    }
    if isinstance(first, Conv2D):
        fields |= {"units": first.filters, "kernel_size": first.kernel_size, "strides": first.strides}
    else:
        fields |= {"units": first.units}
    bends = [layer.closing_activation for layer in main + following if layer.closing_activation != "linear"]
    for activation in (*bends[:1], "linear"):
        for place in ("after", "before", "none"):
            with suppress(msgspec.ValidationError):
                yield msgspec.convert(fields | {"activation": activation, "last_activation": place}, Residual)


def _is_normalized(layers: list[Layer]) -> bool:
    return any(isinstance(layer, BatchNormalization) for layer in layers)


def _computed(layers: list[Layer]) -> list[Layer]:
    """One spelling for all the layers that give the same answers outside training."""
    plain: list[Layer] = []
    for layer in layers:
        if isinstance(layer, Dense):
            plain.append(Dense(units=layer.units, use_bias=layer.use_bias))
        elif isinstance(layer, Conv2D):
            padding = "same" if layer.kernel_size == 1 else layer.padding
            window = Conv2D(kernel_size=layer.kernel_size, strides=layer.strides, padding=padding)
            plain.append(replace(window, filters=layer.filters, use_bias=layer.use_bias))
        elif isinstance(layer, BatchNormalization):
            plain.append(BatchNormalization(epsilon=layer.epsilon))
        elif layer.arithmetic != "copy" or layer.kind == "Flatten":
            plain.append(replace(layer, trainable=True))
        plain += activation_layers(layer.closing_activation)
    return plain


def _training_differences(ours: list[Layer], theirs: list[Layer]) -> list[str]:
    def values(layers: list[Layer], name: str) -> list[object]:
        with_weights = (each for each in layers if isinstance(each, Dense | Conv2D | BatchNormalization))
        return [getattr(layer, name, None) for layer in with_weights]

    dropouts = ["Dropout"] if any(isinstance(layer, Dropout) for layer in theirs) else []
    return dropouts + [name for name in _OF_TRAINING if values(ours, name) != values(theirs, name)]
