"""Three optimizers set off from one place on a loss surface. Their rules and constants are Keras's."""

import math
from dataclasses import dataclass

import numpy as np

from core.arrays import Array
from core.inside.surface import Surface

STEPS = 100
MOMENTUM = 0.9
_BETA_1, _BETA_2, _EPSILON = 0.9, 0.999, 1e-7


class SgdRule:
    def __init__(self, rate: float, momentum: float = 0.0) -> None:
        self._rate, self._momentum = rate, momentum
        self._velocity: Array = np.zeros(2)

    def step(self, gradient: Array) -> Array:
        self._velocity = self._momentum * self._velocity - self._rate * gradient
        return self._velocity


class AdamRule:
    def __init__(self, rate: float) -> None:
        self._rate, self._steps = rate, 0
        self._mean: Array = np.zeros(2)
        self._mean_square: Array = np.zeros(2)

    def step(self, gradient: Array) -> Array:
        self._steps += 1
        self._mean = _BETA_1 * self._mean + (1 - _BETA_1) * gradient
        self._mean_square = _BETA_2 * self._mean_square + (1 - _BETA_2) * gradient**2
        # Both means start at 0, which makes them too small at first.
        correction = math.sqrt(1 - _BETA_2**self._steps) / (1 - _BETA_1**self._steps)
        return np.asarray(-self._rate * correction * self._mean / (np.sqrt(self._mean_square) + _EPSILON))


@dataclass(frozen=True, eq=False)
class Race:
    surface: Surface
    # For SGD, momentum and Adam in turn: the start, and then each step's place on the plane and its loss.
    places: Array
    losses: Array

    def is_on(self, surface: Surface) -> bool:
        return surface.plane is self.surface.plane


def race_from(surface: Surface, start: Array, rate: float) -> Race:
    """For the thread that owns Keras. The racers train the plane's two coordinates, and so stay on it."""
    plane = surface.plane
    rules: list[SgdRule | AdamRule] = [SgdRule(rate), SgdRule(rate, MOMENTUM), AdamRule(rate)]
    here, places, losses = np.tile(start, (len(rules), 1)), [], []
    for _step in range(STEPS + 1):
        loss, gradients = surface.objective.losses_and_gradients(plane.weights_at(here))
        places.append(here)
        losses.append(loss)
        along_plane = gradients @ plane.directions.T
        here = here + [rule.step(gradient) for rule, gradient in zip(rules, along_plane, strict=True)]
    return Race(surface, np.stack(places, axis=1), np.stack(losses, axis=1))
