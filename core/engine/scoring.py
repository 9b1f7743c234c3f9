"""Scores in NumPy, from a network's outputs."""

import numpy as np

from core.arrays import Array, Floats
from core.data.preparation import Preparation
from core.project.tasks.score import Score
from core.project.tasks.task import Task


def _losses(loss: str, wanted: Floats, outputs: Floats, logits: Array) -> Array:
    """Cross-entropies come from the logits, as in Keras, because a chance can round to 0."""
    losses: Array
    if loss == "categorical_crossentropy":
        logits = logits - logits.max(axis=1, keepdims=True)
        losses = np.log(np.exp(logits).sum(axis=1)) - (wanted * logits).sum(axis=1)
    elif loss == "binary_crossentropy":
        losses = np.logaddexp(0, logits) - wanted * logits
    else:
        losses = np.abs(outputs - wanted, dtype=float) ** (2 if loss == "mean_squared_error" else 1)
    return losses


def score(
    task: Task,
    loss: str,
    outputs: Floats,
    logits: Floats,
    penalty: float,
    labels: Array,
    preparation: Preparation,
    class_weights: Floats | None,
) -> Score:
    wanted = task.targets(labels, outputs.shape[1], preparation)
    with np.errstate(invalid="ignore", over="ignore"):
        losses = _losses(loss, wanted, outputs, logits.astype(float))
        if class_weights is not None:
            losses = losses.reshape(len(labels), -1) * class_weights[labels, None]
        return task.score(float(losses.mean()) + penalty, outputs, labels, preparation)
