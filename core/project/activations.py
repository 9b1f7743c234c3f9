"""The activation functions, in NumPy, for plotting and explaining. Names are Keras's."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.i18n import N_

Curve = Callable[[NDArray[np.float64]], NDArray[np.float64]]
LEAK = 0.2  # Keras's default slope
_SELU_ALPHA, _SELU_SCALE = 1.6732632423543772, 1.0507009873554805


@dataclass(frozen=True)
class ActivationFunction:
    label: str
    help: str
    function: Curve
    derivative: Curve | None


def _sigmoid(x: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(1 / (1 + np.exp(-x)))


def _elu(x: NDArray[np.float64], alpha: float = 1) -> NDArray[np.float64]:
    return np.where(x > 0, x, alpha * np.expm1(np.minimum(x, 0)))


def _elu_slope(x: NDArray[np.float64], alpha: float = 1) -> NDArray[np.float64]:
    return np.where(x >= 0, 1.0, alpha * np.exp(np.minimum(x, 0)))


def _normal_cdf(x: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray((1 + np.vectorize(math.erf, otypes=[float])(x / math.sqrt(2))) / 2)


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
    "elu": ActivationFunction(
        N_("ELU"), N_("Like ReLU, but negative numbers curve gently down towards −1."), _elu, _elu_slope
    ),
    "selu": ActivationFunction(
        N_("SELU"),
        N_("An ELU that is scaled to keep the mean and spread of a deep network’s numbers steady."),
        lambda x: _SELU_SCALE * _elu(x, _SELU_ALPHA),
        lambda x: _SELU_SCALE * _elu_slope(x, _SELU_ALPHA),
    ),
    "gelu": ActivationFunction(
        N_("GELU"),
        N_("A ReLU with a rounded corner, as in most Transformers."),
        lambda x: x * _normal_cdf(x),
        lambda x: _normal_cdf(x) + x * np.exp(-(x**2) / 2) / math.sqrt(2 * math.pi),
    ),
    "swish": ActivationFunction(
        N_("swish"),
        N_("Each number times its own sigmoid: a smooth ReLU that dips a little below 0."),
        lambda x: x * _sigmoid(x),
        lambda x: _sigmoid(x) * (1 + x * (1 - _sigmoid(x))),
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
