"""The perceptron rule on one point, written out."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Array
from core.inside.look import Look
from core.inside.neuron import bias_of
from core.project.layers import Dense


@dataclass(frozen=True, eq=False)
class Update:
    point: Array
    weights: Array
    bias: float | None
    total: float
    got: int
    wanted: int
    rate: float
    # What an L1 or L2 penalty takes off each weight.
    shrinkage: Array

    @property
    def error(self) -> int:
        return self.wanted - self.got

    @property
    def new_weights(self) -> Array:
        return np.asarray(self.weights + self.rate * self.error * self.point - self.shrinkage)

    @property
    def new_bias(self) -> float | None:
        return None if self.bias is None else self.bias + self.rate * self.error


def update_for(look: Look, wanted: int, rate: float) -> Update:
    layer, weights = look.layer(1), look.checkpoint.variables[look.name(1, "kernel")][:, 0]
    assert isinstance(layer, Dense)
    return Update(
        point=look.outputs[0],
        weights=weights,
        bias=bias_of(look, 1, 0),
        total=float(look.sums[1][0]),
        got=int(look.outputs[1][0]),
        wanted=wanted,
        rate=rate,
        shrinkage=rate * (layer.l1 * np.sign(weights) + 2 * layer.l2 * weights),
    )


def line_of(look: Look, weights: Array, bias: float | None, bounds: tuple[float, ...]) -> Array | None:
    """Two far-apart points, in the data's own units, where w·x + b = 0.

    None while both weights are 0, and with hand-made inputs, which bend the line.
    """
    preparation = look.checkpoint.preparation
    if preparation.derived:
        return None
    normal = weights * np.array(preparation.factor)
    shift = (bias or 0.0) - normal @ np.array(preparation.offset)
    length = float(np.hypot(*normal))
    if not 0 < length < np.inf:
        return None
    left, right, bottom, top = bounds
    centre = np.array([left + right, bottom + top]) / 2
    nearest = centre - normal * (normal @ centre + shift) / length**2
    along = np.array([-normal[1], normal[0]]) / length * np.hypot(right - left, top - bottom)
    return np.array([nearest - along, nearest + along])
