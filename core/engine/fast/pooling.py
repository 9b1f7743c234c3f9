"""Max pooling as plain comparisons. Outside oneDNN, TensorFlow's own gradient takes one number at a time."""

from functools import reduce
from typing import Any

from core.engine.libraries import tf
from core.engine.program import Tensor
from core.engine.startup import has_onednn


def max_pool(layer: Any, x: Tensor) -> Tensor:
    """For pictures and for sequences."""
    is_tiled = layer.padding == "valid" and layer.strides == layer.pool_size
    if not is_tiled or (x.shape.rank == 4 and has_onednn()):
        return layer(x)
    # Sideways first, so that of equal values the same one wins as in Keras.
    for axis in reversed(range(1, x.shape.rank - 1)):
        x = _largest_along(x, axis, layer.pool_size[axis - 1])
    return x


def _largest_along(x: Tensor, axis: int, size: int) -> Tensor:
    """Of each `size` neighbours. Those left over at the end are dropped."""
    before, after = x.shape[1:axis], x.shape[axis + 1 :]
    patches, left_over = divmod(x.shape[axis], size)
    if left_over:
        x, _dropped = tf.split(x, [patches * size, left_over], axis)
    neighbours = tf.unstack(tf.reshape(x, [-1, size, after.num_elements()]), axis=1)
    return tf.reshape(reduce(tf.maximum, neighbours), [-1, *before, patches, *after])
