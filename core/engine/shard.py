"""A part of a training batch."""

from typing import NamedTuple

from core.engine.libraries import tf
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

    def of(self, batch: Tensor) -> Tensor:
        if not self.under_xla:
            return batch[self.first : self.last]
        size = self.real.shape[0]
        # XLA would compile a slice again for each place that it starts at.
        return batch if size == self.whole else tf.gather(batch, self.first + tf.range(size))
