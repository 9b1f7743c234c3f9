"""A part of a training batch."""

from typing import NamedTuple

from core.engine.libraries import tf
from core.engine.pairing import paired
from core.engine.program import Tensor


class Shard(NamedTuple):
    """The rows that go through the layers together."""

    first: Tensor
    last: Tensor
    # The rows in the whole batch.
    whole: Tensor
    # False for padding: a flag for each row under XLA, and otherwise one for them all.
    real: Tensor
    under_xla: bool = False
    # Whether a lone row goes through twice, and counts half each time.
    is_paired: bool = False

    @property
    def counts(self) -> Tensor:
        """How much its rows count towards the loss."""
        real = tf.cast(self.real, tf.float32)
        return tf.where(self.last - self.first == 1, real / 2, real) if self.is_paired else real

    def of(self, batch: Tensor) -> Tensor:
        if not self.under_xla:
            rows = batch[self.first : self.last]
            return paired(rows) if self.is_paired else rows
        size = self.real.shape[0]
        # XLA would compile a slice again for each place that it starts at.
        return batch if size == self.whole else tf.gather(batch, self.first + tf.range(size))
