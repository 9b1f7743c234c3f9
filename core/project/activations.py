"""The activation functions, in NumPy, for plotting and explaining. Names are Keras's."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.i18n import N_

Curve = Callable[[NDArray[np.float64]], NDArray[np.float64]]
LEAK = 0.2  # Keras's default slope


@dataclass(frozen=True)
class ActivationFunction:
    label: str
    help: str
    function: Curve
    derivative: Curve | None


def _sigmoid(x: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(1 / (1 + np.exp(-x)))


ACTIVATIONS = {
    "linear": ActivationFunction(
        N_("linear"),
        N_("Passes every number on unchanged, so it can only draw straight lines."),
        lambda x: x,
        np.ones_like,
    ),
    "relu": ActivationFunction(
        N_("ReLU"),
        N_("Keeps positive numbers and turns the rest into 0. The usual choice for hidden layers."),
        lambda x: np.maximum(x, 0),
        lambda x: np.where(x > 0, 1.0, 0.0),
    ),
    "leaky_relu": ActivationFunction(
        N_("leaky ReLU"),
        N_("Like ReLU, but lets a fifth of each negative number through, so no unit goes dead."),
        lambda x: np.maximum(x, LEAK * x),
        lambda x: np.where(x > 0, 1.0, LEAK),
    ),
    "sigmoid": ActivationFunction(
        N_("sigmoid"),
        N_("Squeezes any number to between 0 and 1: the chance of “yes”."),
        _sigmoid,
        lambda x: _sigmoid(x) * (1 - _sigmoid(x)),
    ),
    "tanh": ActivationFunction(
        N_("tanh"),
        N_("Squeezes any number to between −1 and 1."),
        np.tanh,
        lambda x: 1 - np.tanh(x) ** 2,
    ),
    # Softmax mixes all of a layer's units, so it has no one derivative to draw.
    "softmax": ActivationFunction(
        N_("softmax"),
        N_("Turns scores into chances that add up to 1. Drawn here: one score against two rivals at 0."),
        lambda x: np.exp(x) / (np.exp(x) + 2),
        None,
    ),
    "threshold": ActivationFunction(
        N_("threshold"),
        N_("Says 1 from 0 upwards, and 0 below. It has no slope, so only the perceptron rule can train it."),
        lambda x: np.where(x >= 0, 1.0, 0.0),
        np.zeros_like,
    ),
}
