"""The positions of all the samples as the rows of one matrix, which is the fastest thing to multiply."""

from core.engine.libraries import tf
from core.engine.program import Tensor


def rows(x: Tensor) -> Tensor:
    return tf.reshape(x, [-1, x.shape[-1]])


def product(x: Tensor, kernel: Tensor) -> Tensor:
    """Over the last axis of `x`."""
    leading = [-1 if side is None else side for side in x.shape[:-1]]
    return tf.reshape(tf.matmul(rows(x), kernel), [*leading, kernel.shape[-1]])
