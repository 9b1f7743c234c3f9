"""Logistic and ridge regression, as scikit-learn fits them by default: what a network has to beat."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core.arrays import Array

# From the weights to the loss and its gradient.
Objective = Callable[[Array], tuple[float, Array]]
_MOST_STEPS = 300
_FLAT_GRADIENT = 1e-5
_REMEMBERED_STEPS = 10


@dataclass(frozen=True, eq=False)
class LinearModel:
    kernel: Array
    bias: Array
    # The class that each output stands for. None when the one output is a number.
    classes: Array | None = None

    def guesses(self, inputs: Array) -> Array:
        outputs = inputs @ self.kernel + self.bias
        return np.asarray(outputs if self.classes is None else self.classes[outputs.argmax(axis=1)])


def ridge_regression(inputs: Array, targets: Array) -> LinearModel:
    """Least squares, plus the sum of the squared weights."""
    centred, wanted = inputs - inputs.mean(axis=0), targets - targets.mean(dtype=float)
    rows, columns = centred.shape
    # Both forms give the same weights, so the one with fewer equations is solved.
    if columns <= rows:
        kernel = np.linalg.solve(centred.T @ centred + np.eye(columns), centred.T @ wanted)
    else:
        kernel = centred.T @ np.linalg.solve(centred @ centred.T + np.eye(rows), wanted)
    return LinearModel(kernel, targets.mean(dtype=float) - inputs.mean(axis=0) @ kernel)


def logistic_regression(
    inputs: Array, labels: Array, sample_weights: Array, between: Callable[[], None]
) -> LinearModel:
    """The summed cross-entropy, plus half the sum of the squared weights."""
    classes, places = np.unique(labels, return_inverse=True)
    rows, total = np.arange(len(labels)), sample_weights.sum()
    # Two softmax outputs share between them the weights of one sigmoid, which halves their squares.
    penalty = 2 if len(classes) == 2 else 1

    def objective(weights: Array) -> tuple[float, Array]:
        between()
        kernel, bias = weights[:-1], weights[-1]
        logits = inputs @ kernel + bias
        logits -= logits.max(axis=1, keepdims=True)
        log_probabilities = logits - np.log(np.exp(logits).sum(axis=1, keepdims=True))
        loss = -sample_weights @ log_probabilities[rows, places] + penalty * np.sum(kernel**2) / 2
        errors = np.exp(log_probabilities)
        errors[rows, places] -= 1
        errors *= sample_weights[:, None]
        gradient = np.vstack([inputs.T @ errors + penalty * kernel, errors.sum(axis=0)])
        return float(loss / total), gradient / total

    weights = minimum(objective, np.zeros((inputs.shape[1] + 1, len(classes))))
    return LinearModel(weights[:-1], weights[-1], classes)


def minimum(objective: Objective, weights: Array, most_steps: int = _MOST_STEPS) -> Array:
    """By L-BFGS, which learns the curvature of the loss from its last few steps."""
    history: deque[tuple[Array, Array]] = deque(maxlen=_REMEMBERED_STEPS)
    loss, gradient = objective(weights)
    for _step in range(most_steps):
        if np.abs(gradient).max() < _FLAT_GRADIENT:
            break
        step = -_over_curvature(gradient, history)
        new_loss, new_gradient = objective(weights + step)
        while new_loss > loss + 1e-4 * np.vdot(gradient, step):
            step /= 2
            new_loss, new_gradient = objective(weights + step)
        if np.vdot(step, new_gradient - gradient) <= 0:
            break  # Only rounding is left.
        history.append((step, new_gradient - gradient))
        weights, loss, gradient = weights + step, new_loss, new_gradient
    return weights


def _over_curvature(gradient: Array, history: deque[tuple[Array, Array]]) -> Array:
    """`history` holds steps, each with the change in the gradient that it brought."""
    direction, shares = gradient.copy(), []
    for step, change in reversed(history):
        shares.append(np.vdot(step, direction) / np.vdot(step, change))
        direction -= shares[-1] * change
    if history:
        step, change = history[-1]
        direction *= np.vdot(step, change) / np.vdot(change, change)
    for step, change in history:
        direction += step * (shares.pop() - np.vdot(change, direction) / np.vdot(step, change))
    return direction
