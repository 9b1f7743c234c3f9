"""Faster routes to what some of Keras's layers compute."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from core.engine.blocks import through_block
from core.engine.fast.sequences import ROUTES, attend
from core.engine.libraries import keras, tf
from core.engine.program import Tensor
from core.engine.shard import Shard
from core.project.layers.attention import MultiHeadAttention
from core.project.layers.base import BlockPart
from core.project.stages import Stage


def through_stages(stages: Sequence[Stage], layers: list[Any], x: Tensor, shard: Shard | None) -> Tensor:
    """Only for stages that `shortcuts.serve`, each with its Keras layer. `shard` means training."""

    def through_parts(block: Any, parts: list[BlockPart], x: Tensor) -> Tensor:
        waiting: list[Any] = []
        for part in parts:
            if isinstance(part.layer, MultiHeadAttention):
                x = attend(block.get_layer(part.name), through_layers(waiting, x, shard), part.layer.causal)
                waiting = []
            else:
                waiting.append(block.get_layer(part.name))
        return through_layers(waiting, x, shard)

    plain: list[Any] = []
    for stage, layer in zip(stages, layers, strict=True):
        if stage.parts:
            x = through_layers(plain, x, shard)
            x = through_block(stage.layer, stage.input, x, partial(through_parts, layer))
            plain = []
        else:
            plain.append(layer)
    return through_layers(plain, x, shard)


def through_layers(layers: list[Any], x: Tensor, shard: Shard | None) -> Tensor:
    waiting, training = list(layers), shard is not None
    while waiting:
        layer = waiting.pop(0)
        # An Embedding asks for no cast, since bfloat16 would round the numbers of its tokens.
        x = tf.cast(x, layer.compute_dtype) if layer.autocast and x.dtype != layer.compute_dtype else x
        pool = waiting.pop(0) if waiting and pools_first(layer, waiting[0]) else None
        if isinstance(layer, keras.layers.Conv2D):
            x = convolve(layer, x, pool)
        elif x.shape.rank == 3 and x.dtype == tf.float32 and type(layer).__name__ in ROUTES:
            x = ROUTES[type(layer).__name__](layer, x)
        elif shard and isinstance(layer, keras.layers.Dropout) and layer.rate > 0:
            x = drop(layer, x, shard)
        elif not isinstance(layer, keras.layers.BatchNormalization):
            x = layer(pool(x) if pool else x, training=training)
        elif x.shape.rank == 4:
            x = normalize_pictures(layer, x, training)
        elif shard and shard.under_xla:
            real = shard.real if x.shape.rank == 2 else tf.tile(shard.real[:, None], [1, x.shape[1]])
            # A copy, or Keras would hand the mask on to layers that take it for a text's padding.
            x = tf.identity(layer(x, training=True, mask=real))
        else:
            x = layer(x, training=training)
    return x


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


def drop(layer: Any, x: Tensor, shard: Shard) -> Tensor:
    """Dropout that draws for the whole batch, so that cutting it into shards changes nothing."""
    seed, shape = tf.cast(layer.seed_generator.next(), tf.int32), [shard.whole, *x.shape[1:]]
    if x.dtype == tf.bfloat16:
        # Its fractions have under a byte anyway, so one random word serves four values.
        size = shard.whole * x.shape[1:].num_elements()
        words = tf.random.stateless_uniform([(size + 3) // 4], seed, None, None, tf.int32)
        draws, top = tf.reshape(tf.reshape(tf.bitcast(words, tf.uint8), [-1])[:size], shape), 256
        lowest = min(255, round(top * layer.rate))
    elif shard.under_xla:
        # XLA would make its fractions from other bits than Keras's, which are the lowest 23.
        bits = tf.random.stateless_uniform(shape, seed, None, None, tf.uint32)
        draws, lowest, top = tf.cast(bits % 2**23, tf.float32) / 2**23, layer.rate, 1
    else:
        draws, lowest, top = tf.random.stateless_uniform(shape, seed), layer.rate, 1
    return x * (tf.cast(shard.of(draws) >= lowest, x.dtype) * (top / (top - lowest)))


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
