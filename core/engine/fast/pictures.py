"""Faster routes through Keras's layers for pictures. Each takes samples × height × width × channels."""

from itertools import takewhile
from typing import Any

from core.engine.fast.pooling import max_pool
from core.engine.libraries import keras, tf
from core.engine.program import Tensor
from core.engine.startup import has_onednn


def without_unused_edge(x: Tensor, layers: list[Any]) -> Tensor:
    """Pooling 11 rows by 2 drops the last, so the convolutions before it need not work that row out."""
    sliding = list(takewhile(_slides_inside, layers))
    needed = []
    for axis, side in enumerate(x.shape[1:3]):
        windows = [(_window(layer)[axis], layer.strides[axis]) for layer in sliding]
        for size, stride in windows:
            side = (side - size) // stride + 1
        for size, stride in reversed(windows):
            side = (side - 1) * stride + size
        needed.append(side)
    return x if needed == list(x.shape[1:3]) else x[:, : needed[0], : needed[1]]


def _slides_inside(layer: Any) -> bool:
    kinds = (keras.layers.Conv2D, keras.layers.MaxPooling2D, keras.layers.AveragePooling2D)
    return isinstance(layer, kinds) and layer.padding == "valid"


def _window(layer: Any) -> Any:
    return layer.kernel_size if isinstance(layer, keras.layers.Conv2D) else layer.pool_size


def pools_first(layer: Any, following: Any) -> bool:
    """Whether `following` can go before `layer`'s bias and activation, which then have less to do.

    The largest value of a patch stays the largest under a bias and any activation that never falls.
    """
    return (
        isinstance(layer, keras.layers.Conv2D | keras.layers.Activation)
        and layer.activation.__name__ in ("linear", "relu", "leaky_relu", "sigmoid", "tanh")
        and isinstance(following, keras.layers.MaxPooling2D)
    )


def convolve(layer: Any, x: Tensor, pool: Any = None) -> Tensor:
    """Keras adds the bias by broadcasting, which TensorFlow cannot fuse with the steps around it."""
    is_thin = x.shape[-1] == 1 and layer.strides == (1, 1)
    is_product = is_thin and (not has_onednn() or (layer.kernel_size[0] <= 3 and not pool))
    if is_product and not pool:
        return layer.activation(_as_product(layer, x, layer.use_bias))
    if is_product:
        x = _as_product(layer, x, with_bias=False)
    else:
        x = tf.nn.conv2d(x, tf.cast(layer.kernel.value, x.dtype), layer.strides, layer.padding.upper())
    if pool:
        x = max_pool(pool, x)
    if layer.use_bias:
        x = tf.nn.bias_add(x, tf.cast(layer.bias.value, x.dtype))
    return layer.activation(x)


def _as_product(layer: Any, x: Tensor, with_bias: bool) -> Tensor:
    """A convolution over one channel as one matrix product with shifted copies of `x`."""
    size = layer.kernel_size[0]
    _batch, height, width, filters = layer.compute_output_shape(x.shape)
    x = tf.squeeze(x, 3)
    if layer.padding == "same":
        x = tf.pad(x, [(0, 0), *[((size - 1) // 2, size // 2)] * 2])
    # Sideways first and then downwards, because slices of a matrix are copied fastest.
    lines = tf.reshape(x, [-1, x.shape[2]])
    sideways = tf.stack([tf.slice(lines, [0, right], [-1, width]) for right in range(size)])
    pictures = tf.reshape(sideways, [-1, x.shape[1] * width])
    shifted = [tf.slice(pictures, [0, down * width], [-1, height * width]) for down in range(size)]
    weights = tf.reshape(layer.kernel.value, [-1, filters])
    if with_bias:
        shifted.append(tf.ones([tf.shape(x)[0], height * width], x.dtype))
        weights = tf.concat([weights, layer.bias.value[None]], 0)
    patches = tf.reshape(tf.concat(shifted, 0), [weights.shape[0], -1])
    product = tf.matmul(patches, tf.cast(weights, x.dtype), transpose_a=True)
    return tf.reshape(product, [-1, height, width, filters])


def normalize_pictures(layer: Any, x: Tensor, training: bool) -> Tensor:
    """BatchNormalization as one fused operation, in place of a dozen passes over the pictures."""
    learning = training and layer.trainable
    channels, given = x.shape[-1], [layer.gamma, layer.beta, layer.moving_mean, layer.moving_variance]
    # oneDNN is ten times slower unless the channels fill its blocks: of 16 in bfloat16, and 8 in float32.
    spare = -channels % 8 if channels > 4 else 0

    def padded(tensor: Tensor) -> Tensor:
        return tf.pad(tensor, [*[(0, 0)] * (tensor.shape.rank - 1), (0, spare)]) if spare else tensor

    y, mean, variance = tf.compat.v1.nn.fused_batch_norm(
        padded(tf.cast(x, tf.float32) if channels % 16 else x),
        *(padded(tf.convert_to_tensor(variable.value)) for variable in given[: 2 if learning else 4]),
        epsilon=layer.epsilon,
        is_training=learning,
    )
    if learning:
        # The fused operation reports a variance over n − 1 values, and Keras remembers one over n.
        count = tf.cast(tf.size(x) // channels, tf.float32)
        for moving, now in zip(given[2:], (mean, variance * (1 - 1 / count)), strict=True):
            moving.assign(moving.value * layer.momentum + now[:channels] * (1 - layer.momentum))
    return tf.cast(y[..., :channels] if spare else y, x.dtype)
