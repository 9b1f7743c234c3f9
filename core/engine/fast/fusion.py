"""Telling XLA where not to fuse. This uses a private part of TensorFlow."""

from core.engine.libraries import tf
from core.engine.program import Tensor


def apart(tensors: list[Tensor]) -> list[Tensor]:
    """XLA would fuse a joining or a copy with the arithmetic before it, and do both number by number."""
    from tensorflow.compiler.tf2xla.python.xla import optimization_barrier

    is_compiled = tf.__internal__.get_enclosing_xla_context() is not None
    return list(optimization_barrier(*tensors)) if is_compiled else tensors


def end_to_end(pieces: list[Tensor]) -> Tensor:
    """One vector."""
    # An Embedding's gradient comes as the rows that were used.
    whole = apart([tf.convert_to_tensor(piece) for piece in pieces])
    return tf.concat(apart([tf.reshape(piece, [-1]) for piece in whole]), 0)
