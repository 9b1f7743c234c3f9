"""Faster routes to the very numbers that some Keras layers compute."""

from typing import Any

from core.engine.libraries import keras, tf

Tensor = Any


def pools_first(layer: Any, following: Any) -> bool:
    """Whether `following` can go before `layer`'s bias and activation, which then have less to do.

    The largest value of a patch stays the largest under a bias and any activation that only ever rises.
    """
    rises = isinstance(layer, keras.layers.Conv2D | keras.layers.Activation)
    rises = rises and layer.activation is not keras.activations.softmax
    return rises and isinstance(following, keras.layers.MaxPooling2D)


def convolve(layer: Any, x: Tensor, pool: Any = None) -> Tensor:
    """Keras adds the bias by broadcasting, which TensorFlow cannot fuse with the steps around it."""
    x = tf.nn.conv2d(x, tf.cast(layer.kernel.value, x.dtype), layer.strides, layer.padding.upper())
    if pool:
        x = pool(x)
    if layer.use_bias:
        x = tf.nn.bias_add(x, tf.cast(layer.bias.value, x.dtype))
    return layer.activation(x)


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
