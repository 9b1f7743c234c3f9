"""Losses in NumPy, from a network's outputs. They mirror those of the training loop, in metrics.py."""

import numpy as np

from core.arrays import Array, Floats


def sample_losses(loss: str, targets: Array, outputs: Floats, logits: Array) -> Array:
    """Cross-entropies come from the logits, as in Keras, because a probability can round to 0."""
    # A picture or a sequence has so many outputs that their rounding errors cancel.
    precision = np.float64 if outputs.ndim == 2 else np.float32
    logits = logits.astype(precision, copy=False)
    if loss == "sparse_categorical_crossentropy":
        chosen = np.take_along_axis(logits, np.maximum(targets, 0)[..., None], axis=-1)[..., 0]
        losses = np.where(targets >= 0, _log_sum_exp(logits) - chosen, 0)
        return np.asarray(losses.reshape(len(losses), -1).sum(axis=1, dtype=float))
    if loss == "categorical_crossentropy":
        losses = _log_sum_exp(logits) - (targets * logits).sum(axis=-1)
    elif loss == "binary_crossentropy":
        losses = np.maximum(logits, 0) - targets * logits + np.log1p(np.exp(-np.abs(logits)))
    else:
        losses = np.abs(outputs - targets, dtype=precision) ** (2 if loss == "mean_squared_error" else 1)
    return np.asarray(losses.reshape(len(losses), -1).mean(axis=1, dtype=float))


def _log_sum_exp(logits: Array) -> Array:
    largest = logits.max(axis=-1, keepdims=True)
    return np.asarray(np.log(np.exp(logits - largest).sum(axis=-1)) + largest[..., 0])
