"""A part of a training batch."""

from typing import NamedTuple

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
        return batch if self.under_xla else batch[self.first : self.last]
