"""MobileNetV3-Large as timm defines it, written once for both Keras and plain TensorFlow.

keras.applications has a model of this name too, but it pads strided layers on one side, so timm's weights
give other answers in it.
"""

from functools import cache
from typing import Any, Literal, NamedTuple, Protocol

import numpy as np
from safetensors.numpy import load

from core.arrays import Floats
from core.data.pretrained import weights_file

Tensor = Any
ActivationName = Literal["linear", "relu", "hard_silu", "hard_sigmoid"]
# ImageNet's mean and spread of red, green and blue, as what turns bytes into the network's input.
PIXEL_FACTOR = 1 / (255 * np.array([0.229, 0.224, 0.225]))
PIXEL_OFFSET = -255 * np.array([0.485, 0.456, 0.406]) * PIXEL_FACTOR
# Every photo's features get this length, so that what it shows counts, and not how strongly.
FEATURE_LENGTH = 4.0
_EPSILON = 1e-5
# For each stage: its blocks, the stride of the first, and their activation.
_STAGES: tuple[tuple[int, int, ActivationName], ...] = (
    (2, 2, "relu"),
    (3, 2, "relu"),
    (4, 2, "hard_silu"),
    (2, 1, "hard_silu"),
    (3, 2, "hard_silu"),
)


class Convolution(NamedTuple):
    """With the BatchNormalization that follows it folded in."""

    name: str
    # Height × width × inputs × filters or, if it is depthwise, height × width × channels × 1.
    kernel: Floats
    bias: Floats
    is_depthwise: bool


class Operations(Protocol):
    def convolve(
        self, x: Tensor, convolution: Convolution, activation: ActivationName, stride: int
    ) -> Tensor:
        """Padded equally on all sides."""

    def mean(self, x: Tensor) -> Tensor:
        """Of each map, as a map of one pixel."""

    def add(self, x: Tensor, y: Tensor) -> Tensor: ...

    def multiply(self, x: Tensor, y: Tensor) -> Tensor: ...


@cache
def _weights() -> dict[str, Floats]:
    return load(weights_file.read())


def _convolution(name: str, normalization: str = "") -> Convolution:
    weights = _weights()
    kernel = weights[f"{name}.weight"]
    if normalization:
        gamma, beta, mean, variance = (
            weights[f"{normalization}.{each}"] for each in ("weight", "bias", "running_mean", "running_var")
        )
        factor = gamma / np.sqrt(variance + np.float32(_EPSILON))
        kernel, bias = kernel * factor[:, None, None, None], beta - mean * factor
    else:
        bias = weights[f"{name}.bias"]
    is_depthwise = name.endswith("conv_dw")
    kernel = kernel.transpose((2, 3, 0, 1) if is_depthwise else (2, 3, 1, 0))
    return Convolution(name.replace(".", "_"), np.ascontiguousarray(kernel), bias, is_depthwise)


def feature_maps(x: Tensor, operations: Operations) -> list[Tensor]:
    """For scaled photos: the maps after the first convolution, after each stage, and after the last one."""
    first = operations.convolve(x, _convolution("conv_stem", "bn1"), "hard_silu", 2)
    x = operations.convolve(first, _convolution("blocks.0.0.conv_dw", "blocks.0.0.bn1"), "relu", 1)
    x = operations.convolve(x, _convolution("blocks.0.0.conv_pw", "blocks.0.0.bn2"), "linear", 1)
    x = operations.add(first, x)
    maps = [first]
    for stage, (blocks, stride, activation) in enumerate(_STAGES, 1):
        x = _bottleneck(x, f"blocks.{stage}.0", activation, stride, operations)
        for block in range(1, blocks):
            x = operations.add(x, _bottleneck(x, f"blocks.{stage}.{block}", activation, 1, operations))
        maps.append(x)
    return [*maps, operations.convolve(x, _convolution("blocks.6.0.conv", "blocks.6.0.bn1"), "hard_silu", 1)]


def _bottleneck(
    x: Tensor, block: str, activation: ActivationName, stride: int, operations: Operations
) -> Tensor:
    """Widen, filter each map on its own, weigh the maps (squeeze and excite), and narrow again."""
    x = operations.convolve(x, _convolution(f"{block}.conv_pw", f"{block}.bn1"), activation, 1)
    x = operations.convolve(x, _convolution(f"{block}.conv_dw", f"{block}.bn2"), activation, stride)
    if f"{block}.se.conv_reduce.weight" in _weights():
        gate = operations.convolve(operations.mean(x), _convolution(f"{block}.se.conv_reduce"), "relu", 1)
        gate = operations.convolve(gate, _convolution(f"{block}.se.conv_expand"), "hard_sigmoid", 1)
        x = operations.multiply(x, gate)
    return operations.convolve(x, _convolution(f"{block}.conv_pwl", f"{block}.bn3"), "linear", 1)


def rim_of(side: int) -> int:
    """The pixels left out at each edge. timm also shows it the middle seven eighths of a photo."""
    return side // 16


@cache
def head() -> Convolution:
    """The last hidden layer. It works on the mean of each of the last maps."""
    return _convolution("conv_head")


def _hidden(means: Floats) -> Floats:
    sums = means @ head().kernel[0, 0] + head().bias
    return np.asarray(sums * np.clip(sums + 3, 0, 6) / 6)


def features_from(means: Floats) -> Floats:
    """From the mean of each of the last maps."""
    hidden = _hidden(means)
    lengths = np.maximum(np.linalg.norm(hidden, axis=-1, keepdims=True), 1e-12)
    return np.asarray(FEATURE_LENGTH * hidden / lengths, np.float32)


def imagenet_logits(means: Floats) -> Floats:
    """The network's own output layer, from the mean of each of the last maps."""
    return np.asarray(_hidden(means) @ _weights()["classifier.weight"].T + _weights()["classifier.bias"])
