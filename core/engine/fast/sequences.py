"""Faster routes through Keras's layers for sequences. Each takes samples × positions × channels."""

from collections.abc import Callable
from typing import Any

import numpy as np

from core.engine.fast.products import product, rows
from core.engine.fast.recurrent import CELLS, recur
from core.engine.libraries import tf
from core.engine.program import Tensor


def _dense(layer: Any, x: Tensor) -> Tensor:
    return _finished(layer, product(x, layer.kernel.value))


def _finished(layer: Any, sums: Tensor) -> Tensor:
    return layer.activation(sums + layer.bias.value if layer.use_bias else sums)


def _convolve(layer: Any, x: Tensor) -> Tensor:
    """One matrix product with shifted copies of `x`."""
    (size,), (stride,), length = layer.kernel_size, layer.strides, layer.compute_output_shape(x.shape)[1]
    span = (length - 1) * stride + 1
    missing = max(0, span + size - 1 - x.shape[1])
    before = size - 1 if layer.padding == "causal" else missing // 2
    x = tf.pad(x, [(0, 0), (before, max(0, missing - before)), (0, 0)])
    windows = tf.concat([x[:, first : first + span : stride] for first in range(size)], 2)
    return _finished(layer, product(windows, rows(layer.kernel.value)))


def _normalize(layer: Any, x: Tensor) -> Tensor:
    def standardized(x: Tensor) -> tuple[Tensor, Any]:
        centred = x - _mean(x)
        scale = tf.math.rsqrt(_mean(tf.square(centred)) + layer.epsilon)
        y = centred * scale
        return y, lambda of_y: scale * (of_y - _mean(of_y) - y * _mean(of_y * y))

    return tf.custom_gradient(standardized)(x) * layer.gamma.value + layer.beta.value


def _mean(x: Tensor) -> Tensor:
    return tf.reduce_mean(x, -1, keepdims=True)


def _weigh_each(layer: Any, x: Tensor) -> Tensor:
    return x * layer.kernel.value


def attend(model: Any, x: Tensor, causal: bool) -> Tensor:
    """`model` holds the MultiHeadAttention layer."""
    layer, (_samples, length, width) = model.layers[-1], x.shape
    roles = [layer.query_dense, layer.key_dense, layer.value_dense]
    scales = [layer.key_dim**-0.5, 1, 1]

    def split_into_heads(role: Any, scale: float) -> Tensor:
        sums = product(x, tf.reshape(role.kernel.value, [width, -1]) * scale)
        sums = tf.reshape(sums, [-1, length, layer.num_heads, layer.key_dim]) + role.bias.value * scale
        return tf.transpose(sums, [0, 2, 1, 3])

    query, key, value = map(split_into_heads, roles, scales)
    scores = tf.matmul(query, key, transpose_b=True)
    if causal:
        scores += np.triu(np.full((length, length), -np.inf, np.float32), 1)
    gathered = tf.transpose(tf.matmul(tf.nn.softmax(scores), value), [0, 2, 1, 3])
    joined = tf.reshape(gathered, [-1, length, layer.num_heads * layer.key_dim])
    return product(joined, rows(layer.output_dense.kernel.value)) + layer.output_dense.bias.value


# By the name of the Keras class.
ROUTES: dict[str, Callable[[Any, Tensor], Tensor]] = {
    "Dense": _dense,
    "Conv1D": _convolve,
    "LayerNormalization": _normalize,
    "EinsumDense": _weigh_each,
    **dict.fromkeys(CELLS, recur),
}
