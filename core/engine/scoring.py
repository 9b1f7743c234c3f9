"""Scores in NumPy, from a network's outputs."""

import numpy as np

from core.arrays import Array, Floats
from core.data.preparation import NO_CLASS, Preparation, targets
from core.project.tasks.score import Score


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
    loss: str, outputs: Floats, logits: Floats, penalty: float, labels: Array, preparation: Preparation
) -> Score:
    """Accuracy leaves out the samples that belong to no class."""
    wanted = targets(labels, outputs.shape[1], preparation)
    with np.errstate(invalid="ignore", over="ignore"):
        mean_loss = float(_losses(loss, wanted, outputs, logits.astype(float)).mean()) + penalty
        if labels.dtype.kind == "f":
            errors = preparation.values(outputs).astype(float) - labels
            squared, spread = float(np.mean(errors**2)), float(labels.var(dtype=float))
            r2 = 1 - squared / spread if spread else float(squared == 0)
            return Score(loss=mean_loss, mae=float(np.abs(errors).mean()), rmse=squared**0.5, r2=r2)
    guesses = outputs[:, 0] > 0.5 if outputs.shape[1] == 1 else outputs.argmax(axis=1)
    right, known = np.count_nonzero(guesses == labels), np.count_nonzero(labels != NO_CLASS)
    return Score(loss=mean_loss, accuracy=int(right) / max(1, int(known)))
