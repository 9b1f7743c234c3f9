"""Losses and metrics inside the training loop: one value for each sample, from its targets and outputs.

Where the targets are class numbers, that value is the sum over the sample's positions, and a position whose
target is negative is padding. Otherwise it is the mean over the sample's outputs.
"""

from core.engine.libraries import keras, tf
from core.engine.network import logits
from core.engine.program import Tensor


def sample_losses(loss: str, targets: Tensor, outputs: Tensor) -> Tensor:
    if loss != "sparse_categorical_crossentropy":
        return _mean_of_each(keras.losses.get(loss)(targets, outputs))
    losses = tf.nn.sparse_softmax_cross_entropy_with_logits(tf.maximum(targets, 0), logits(outputs))
    return _sum_of_each(losses * tf.cast(targets >= 0, tf.float32))


def _accuracy(targets: Tensor, outputs: Tensor) -> Tensor:
    """1 for a class that was guessed, and 0 for one that was not."""
    if targets.dtype.is_integer:
        guesses = tf.argmax(logits(outputs), -1, output_type=targets.dtype)
        return _sum_of_each(tf.cast(tf.equal(guesses, targets), tf.float32))
    if targets.shape[1] == 1:
        return tf.squeeze(tf.cast(tf.equal(outputs > 0.5, targets > 0.5), tf.float32), 1)
    guesses = tf.one_hot(tf.argmax(logits(outputs), 1), targets.shape[1])
    return tf.floor(tf.reduce_sum(targets * guesses, 1))


def _absolute_error(targets: Tensor, outputs: Tensor) -> Tensor:
    return _mean_of_each(tf.abs(targets - outputs))


def _squared_error(targets: Tensor, outputs: Tensor) -> Tensor:
    return _mean_of_each(tf.square(targets - outputs))


def _sum_of_each(values: Tensor) -> Tensor:
    return tf.reduce_sum(values, list(range(1, values.shape.rank)))


def _mean_of_each(values: Tensor) -> Tensor:
    return values if values.shape.rank == 1 else tf.reduce_mean(values, list(range(1, values.shape.rank)))


METRICS = {"accuracy": _accuracy, "mae": _absolute_error, "mse": _squared_error}
