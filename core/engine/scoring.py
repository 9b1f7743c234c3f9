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
) -> Score:
    wanted = task.targets(labels, outputs.shape[1], preparation)
    with np.errstate(invalid="ignore", over="ignore"):
        mean_loss = float(_losses(loss, wanted, outputs, logits.astype(float)).mean()) + penalty
        return task.score(mean_loss, outputs, labels, preparation)
