"""One neuron's arithmetic: inputs × weights + bias, and softmax."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Array
from core.inside.look import Look
from core.project.layers import BatchNormalization

# What Keras's BatchNormalization adds to the variance.


@dataclass(frozen=True, eq=False)
class Sum:
    # Where each input sits in the layer before.
    places: Array
    inputs: Array
    weights: Array
    bias: float | None

    @property
    def products(self) -> Array:
        return np.asarray(self.inputs.astype(float) * self.weights)

    @property
    def total(self) -> float:
        return float(self.products.sum()) + (self.bias or 0.0)

    def largest(self, count: int) -> Array:
        """Which terms matter most, the largest first."""
        return np.argsort(-np.abs(self.products), kind="stable")[:count]


def own_scaling(look: Look, depth: int, unit: int) -> tuple[float, float | None]:
    """The factor and shift of a layer that treats each number alone."""
    if look.arithmetic(depth) == "copy":
        return 1.0, None
    gamma, beta, mean, variance = (
        float(look.checkpoint.variables[look.name(depth, name)][unit])
        for name in ("gamma", "beta", "moving_mean", "moving_variance")
    )
    layer = look.project.layers[depth - 1]
    assert isinstance(layer, BatchNormalization)
    factor = gamma / float(np.sqrt(variance + layer.epsilon))
    return factor, beta - mean * factor


def bias_of(look: Look, depth: int, unit: int) -> float | None:
    biases = look.variable(depth, "bias")
    return None if biases is None else float(biases[unit])


def sum_of(look: Look, depth: int, unit: int) -> Sum:
    """For a layer whose arithmetic is known, and whose output is a row of numbers."""
    before, kernel = look.outputs[depth - 1], look.kernel(depth)
    if kernel is not None:
        return Sum(np.arange(len(before)), before, kernel[:, unit], bias_of(look, depth, unit))
    if look.arithmetic(depth) == "mean":
        pixels = before[..., unit].ravel()
        return Sum(np.arange(len(pixels)), pixels, np.full(len(pixels), 1 / len(pixels)), None)
    factor, shift = own_scaling(look, depth, unit)
    return Sum(np.array([unit]), before.ravel()[[unit]], np.array([factor]), shift)


@dataclass(frozen=True, eq=False)
class Softmax:
    scores: Array

    @property
    def shift(self) -> float:
        """Taken off every score where a power would overflow, or all would be 0. The shares stay the same."""
        best = float(self.scores.max())
        return best if abs(best) > 80 else 0.0

    @property
    def powers(self) -> Array:
        return np.asarray(np.exp(self.scores.astype(float) - self.shift))

    @property
    def shares(self) -> Array:
        return np.asarray(self.powers / self.powers.sum())
