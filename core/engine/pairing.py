"""A lone picture goes through convolutions beside a copy of itself.

For a batch of one, TensorFlow asks oneDNN for a layout of filters that has no fast kernel under AVX2.
One picture then takes thirty times as long as two.
"""

from collections.abc import Callable

from core.engine.libraries import tf
from core.engine.program import Tensor


def paired(batch: Tensor) -> Tensor:
    """A batch of one with its row twice. Any other batch is handed on without a copy."""
    missing = tf.cast(tf.shape(batch)[0] == 1, tf.int32)
    return tf.pad(batch, [[0, missing], *[[0, 0]] * (len(batch.shape) - 1)], "SYMMETRIC")


def through_paired(layer: Callable[[Tensor], Tensor], batch: Tensor) -> Tensor:
    """What `layer` makes of `batch`, outside a trace."""
    return layer(paired(batch))[:1] if len(batch) == 1 else layer(batch)
