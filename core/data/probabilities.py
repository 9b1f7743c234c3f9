"""From the outputs of a network to the probability of each class."""

import numpy as np

from core.arrays import Floats


def probabilities(outputs: Floats) -> Floats:
    """One probability for each class, adding up to 1, whatever the last activation. The best stays best."""
    outputs = np.nan_to_num(outputs, posinf=1e30, neginf=-1e30)
    if outputs.shape[1] == 1:
        outputs = np.hstack([1 - outputs, outputs])
    kept = np.maximum(outputs, 0)
    none_positive = kept.sum(axis=1) == 0
    kept[none_positive] = np.exp(outputs[none_positive] - outputs[none_positive].max(axis=1, keepdims=True))
    result: Floats = kept / kept.sum(axis=1, keepdims=True)
    return result
