"""Each task's metric inside the training loop: one value for each sample, from its target and outputs."""

from core.engine.libraries import tf
from core.engine.network import logits
from core.engine.program import Tensor


def _accuracy(targets: Tensor, outputs: Tensor) -> Tensor:
    """1 if its class was guessed, and 0 if not."""
    if targets.shape[1] == 1:
        return tf.squeeze(tf.cast(tf.equal(outputs > 0.5, targets > 0.5), tf.float32), 1)
    guesses = tf.one_hot(tf.argmax(logits(outputs), 1), targets.shape[1])
    return tf.floor(tf.reduce_sum(targets * guesses, 1))


def _absolute_error(targets: Tensor, outputs: Tensor) -> Tensor:
    return tf.squeeze(tf.abs(targets - outputs), 1)


METRICS = {"accuracy": _accuracy, "mae": _absolute_error}
