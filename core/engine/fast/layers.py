"""Faster routes to what some of Keras's layers compute."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from core.engine.blocks import through_block
from core.engine.fast.pictures import convolve, normalize_pictures, pools_first, without_unused_edge
from core.engine.fast.pooling import max_pool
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
        if isinstance(layer, keras.layers.Conv2D):
            x = without_unused_edge(x, [layer, *waiting])
        pool = waiting.pop(0) if waiting and pools_first(layer, waiting[0]) else None
        if isinstance(layer, keras.layers.Conv2D):
            x = convolve(layer, x, pool)
        elif isinstance(layer, keras.layers.MaxPooling1D | keras.layers.MaxPooling2D):
            x = max_pool(layer, x)
        elif x.shape.rank == 3 and x.dtype == tf.float32 and type(layer).__name__ in ROUTES:
            x = ROUTES[type(layer).__name__](layer, x)
        elif shard and isinstance(layer, keras.layers.Dropout) and layer.rate > 0:
            x = drop(layer, x, shard)
        elif not isinstance(layer, keras.layers.BatchNormalization):
            x = layer(max_pool(pool, x) if pool else x, training=training)
        elif x.shape.rank == 4:
            x = normalize_pictures(layer, x, training)
        elif shard and shard.under_xla:
            real = shard.real if x.shape.rank == 2 else tf.tile(shard.real[:, None], [1, x.shape[1]])
            # A copy, or Keras would hand the mask on to layers that take it for a text's padding.
            x = tf.identity(layer(x, training=True, mask=real))
        else:
            x = layer(x, training=training)
    return x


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
