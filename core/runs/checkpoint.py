"""All that a run has learned, as NumPy arrays."""

import msgspec
import numpy as np

from core.data.preparation import Preparation


class Checkpoint(msgspec.Struct, frozen=True, kw_only=True, eq=False):
    """The whole training state. Arrays are named "<layer id>/<Keras name>" and never changed."""

    variables: dict[str, np.ndarray]
    # Which optimizer the slots belong to. Another one starts afresh.
    optimizer: str
    slots: dict[str, np.ndarray]
    step: int
    preparation: Preparation
    # The fingerprints of the user's drawings that these weights ever trained on.
    taught: frozenset[str] = frozenset()

    @property
    def size(self) -> int:
        """In bytes."""
        return sum(array.nbytes for array in (*self.variables.values(), *self.slots.values()))
