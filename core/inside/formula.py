"""The network as one formula of matrices."""

import math
from dataclasses import dataclass

import numpy as np

from core.arrays import Array
from core.inside.look import affordable
from core.project.layers import Layer, Shape
from core.project.layers.block import Block
from core.project.project import Project
from core.project.stages import stages
from core.runs.checkpoint import Checkpoint

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
# A matrix is pictured by at most this many of its rows and columns.
_MOST_PICTURED = 96


@dataclass(frozen=True, eq=False)
class Matrix:
    name: str
    shape: Shape
    # Evenly spaced rows and columns of it.
    excerpt: Array

    @staticmethod
    def of(name: str, shape: Shape, values: Array) -> "Matrix":
        return Matrix(name, shape, excerpt(values))


@dataclass(frozen=True, eq=False)
class Product:
    """One layer with weights: activation(inputs · kernel + bias) = result."""

    inputs: Matrix
    # "·" for a matrix product, "∗" for a convolution.
    sign: str
    kernel: Matrix
    bias: Matrix | None
    activation: str
    result: Matrix


def excerpt(values: Array) -> Array:
    down, across = (math.ceil(side / _MOST_PICTURED) for side in values.shape)
    return values[::down, ::across].copy()


def _symbol(letter: str, count: int) -> str:
    return letter + str(count).translate(_SUBSCRIPTS)


def _wrapped(layer: Layer, text: str) -> str:
    """What a layer without a matrix makes of `text`. X is understood to be flat where it must be."""
    name = layer.symbol or ("" if layer.arithmetic == "copy" else layer.kind)
    return f"{name}({text})" if name and (name, text) != ("flat", "X") else text


def _is_amid_like_blocks(project: Project, index: int) -> bool:
    """Of a row of blocks of one kind, a formula names only the first and the last."""
    kinds = [layer.kind for layer in project.layers[max(0, index - 1) : index + 2]]
    return isinstance(project.layers[index], Block) and kinds == [kinds[0]] * 3


def formula(project: Project) -> str:
    """Such as φ(XW₁ + b₁)W₂ + b₂. Every hidden activation is φ, and the last has its own name."""
    text, count, is_sum = "X", 0, False
    for depth, layer in enumerate(project.layers, 1):
        if layer.arithmetic == "weighted":
            count += 1
            has_bias = getattr(layer, "use_bias", True)
            text = f"({text})" if is_sum else text
            text += _symbol(" ∗ K" if layer.needs_picture else "W", count)
            text += _symbol(" + b", count) if has_bias else ""
            is_sum = has_bias or layer.needs_picture
        elif _is_amid_like_blocks(project, depth - 1):
            text = text if text.startswith("…") else f"…{text}…"
        elif (wrapped := _wrapped(layer, text)) != text:
            text, is_sum = wrapped, False
        if (activation := layer.closing_activation) != "linear":
            text, is_sum = f"{activation if depth == len(project.layers) else 'φ'}({text})", False
    return text


def hidden_activations(project: Project) -> list[str]:
    """What φ stands for."""
    names = (layer.closing_activation for layer in project.layers[:-1])
    return [name for name in dict.fromkeys(names) if name != "linear"]


def products(project: Project, checkpoint: Checkpoint, batch: Array) -> list[Product]:
    """For the thread that owns Keras. The sizes are the whole batch's, and the pictures its first rows'."""
    from core.engine.inside import survey

    def keep(_depth: int, _sums: Array, outputs: Array) -> Array:
        return outputs.reshape(len(outputs), -1)[:, :: math.ceil(outputs[0].size / _MOST_PICTURED)].copy()

    values = survey(project, checkpoint, batch[: affordable(project, 8, _MOST_PICTURED)], keep)
    found: list[Product] = []
    given = "X"
    for depth, stage in enumerate(stages(project), 1):
        layer, count = stage.layer, len(found) + 1
        if stage.parts and "(" in given:
            # A row of blocks would give the matrix a longer name than it has room for.
            given = "…"
        if layer.arithmetic != "weighted":
            given = _wrapped(layer, given) if layer.closing_activation == "linear" else f"φ({given})"
            continue
        kernel, bias = (checkpoint.variables.get(f"{layer.id}/{name}") for name in ("kernel", "bias"))
        assert kernel is not None
        letter, sign = ("K", "∗") if layer.needs_picture else ("W", "·")

        made = "Y" if depth == len(project.layers) else _symbol("H", count)
        found.append(
            Product(
                Matrix.of(given, (len(batch), *stage.input), values[depth - 1]),
                sign,
                Matrix.of(_symbol(letter, count), kernel.shape, kernel.reshape(-1, kernel.shape[-1])),
                None if bias is None else Matrix.of(_symbol("b", count), bias.shape, bias[None]),
                layer.closing_activation,
                Matrix.of(made, (len(batch), *stage.output), values[depth]),
            )
        )
        given = made
    return found


def collapsed(project: Project, checkpoint: Checkpoint) -> tuple[Array, Array] | None:
    """The one kernel and bias that do the work of several Dense layers with no bend between them."""
    dense = [stage for stage in stages(project) if stage.layer.arithmetic == "weighted"]
    plain = all(
        not layer.needs_picture and layer.arithmetic in ("weighted", "copy") for layer in project.layers
    )
    if len(dense) < 2 or not plain or hidden_activations(project) or len(dense[0].input) > 1:
        return None
    # From the output backwards, where the matrices are narrowest.
    kernel, bias = np.eye(dense[-1].output[0]), np.zeros(dense[-1].output[0])
    for stage in reversed(dense):
        if (own := checkpoint.variables.get(f"{stage.layer.id}/bias")) is not None:
            bias = bias + own @ kernel
        kernel = checkpoint.variables[f"{stage.layer.id}/kernel"] @ kernel
    return kernel, bias
