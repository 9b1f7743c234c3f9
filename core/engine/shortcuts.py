"""Faster routes to what some of Keras's layers and optimizers compute."""

from typing import Any

from core.engine.libraries import keras, tf
from core.engine.tracing import Tensor


def pools_first(layer: Any, following: Any) -> bool:
    """Whether `following` can go before `layer`'s bias and activation, which then have less to do.

    The largest value of a patch stays the largest under a bias and any activation that only ever rises.
    """
    rises = isinstance(layer, keras.layers.Conv2D | keras.layers.Activation)
    rises = rises and layer.activation is not keras.activations.softmax
    return rises and isinstance(following, keras.layers.MaxPooling2D)


def convolve(layer: Any, x: Tensor, pool: Any = None) -> Tensor:
    """Keras adds the bias by broadcasting, which TensorFlow cannot fuse with the steps around it."""
    is_thin = x.shape[-1] == 1 and layer.kernel_size[0] <= 3 and layer.strides == (1, 1)
    if is_thin and layer.use_bias and not pool:
        return layer.activation(_as_product(layer, x))
    x = tf.nn.conv2d(x, tf.cast(layer.kernel.value, x.dtype), layer.strides, layer.padding.upper())
    if pool:
        x = pool(x)
    if layer.use_bias:
        x = tf.nn.bias_add(x, tf.cast(layer.bias.value, x.dtype))
    return layer.activation(x)


def _as_product(layer: Any, x: Tensor) -> Tensor:
    """A convolution over one channel, bias included, as one matrix product with shifted copies of `x`."""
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
    ones = tf.ones([tf.shape(x)[0], height * width], x.dtype)
    patches = tf.reshape(tf.concat([*shifted, ones], 0), [size**2 + 1, -1])
    weights = tf.concat([tf.reshape(layer.kernel.value, [-1, filters]), layer.bias.value[None]], 0)
    product = tf.matmul(patches, tf.cast(weights, x.dtype), transpose_a=True)
    return tf.reshape(product, [-1, height, width, filters])


def drop_under_xla(layer: Any, x: Tensor) -> Tensor:
    """Keras's own random choices. XLA would make its fractions from other bits than the lowest 23."""
    seed = tf.cast(layer.seed_generator.next(), tf.int32)
    bits = tf.random.stateless_uniform(x.shape, seed, minval=None, maxval=None, dtype=tf.uint32)
    fractions = tf.cast(bits % 2**23, tf.float32) / 2**23
    return tf.where(fractions >= layer.rate, x / (1 - layer.rate), 0.0)


def drop_coarsely(layer: Any, x: Tensor) -> Tensor:
    """Dropout in bfloat16, whose fractions have under a byte anyway. One random word serves four values."""
    seed, size = tf.cast(layer.seed_generator.next(), tf.int32), tf.size(x)
    words = tf.random.stateless_uniform([(size + 3) // 4], seed, minval=None, maxval=None, dtype=tf.int32)
    draws = tf.reshape(tf.reshape(tf.bitcast(words, tf.uint8), [-1])[:size], tf.shape(x))
    dropped = round(256 * layer.rate)
    return x * (tf.cast(draws >= dropped, x.dtype) * (256 / (256 - dropped)))


def normalize_pictures(layer: Any, x: Tensor, training: bool) -> Tensor:
    """BatchNormalization as one fused operation, in place of a dozen passes over the pictures."""
    learning = training and layer.trainable
    remembered = (None, None) if learning else (layer.moving_mean.value, layer.moving_variance.value)
    y, mean, variance = tf.compat.v1.nn.fused_batch_norm(
        x, layer.gamma.value, layer.beta.value, *remembered, epsilon=layer.epsilon, is_training=learning
    )
    if learning:
        # The fused operation reports a variance over n − 1 values, and Keras remembers one over n.
        count = tf.cast(tf.size(x) // x.shape[-1], tf.float32)
        for moving, now in ((layer.moving_mean, mean), (layer.moving_variance, variance * (1 - 1 / count))):
            moving.assign(moving.value * layer.momentum + now * (1 - layer.momentum))
    return y


class _FusedAdamStep:
    """Adam's arithmetic as one operation, in place of a dozen passes over the weights."""

    def update_step(self: Any, gradient: Tensor, variable: Any, learning_rate: Tensor) -> None:
        step, index = tf.cast(self.iterations + 1, tf.float32), self._get_variable_index(variable)
        tf.raw_ops.ResourceApplyAdam(
            var=variable.handle,
            m=self._momentums[index].value.handle,
            v=self._velocities[index].value.handle,
            beta1_power=self.beta_1**step,
            beta2_power=self.beta_2**step,
            lr=learning_rate,
            beta1=self.beta_1,
            beta2=self.beta_2,
            epsilon=self.epsilon,
            grad=gradient,
        )


class Adam(_FusedAdamStep, keras.optimizers.Adam):  # type: ignore[misc]
    pass


class AdamW(_FusedAdamStep, keras.optimizers.AdamW):  # type: ignore[misc]
    pass


def optimizer_class(name: str) -> Any:
    return {"Adam": Adam, "AdamW": AdamW}.get(name) or getattr(keras.optimizers, name)
