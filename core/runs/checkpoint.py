"""All that a run has learned, as NumPy arrays."""

import msgspec
import numpy as np

from core.data.preparation import Preparation
from core.project.project import Project
from core.project.provenance import Provenance, TrainedWeights


class Checkpoint(msgspec.Struct, frozen=True, kw_only=True, eq=False):
    """The whole training state. Arrays are named "<layer id>/<Keras name>" and never changed."""

    variables: dict[str, np.ndarray]
    # Which optimizer the slots belong to. Another one starts afresh.
    optimizer: str
    slots: dict[str, np.ndarray]
    step: int
    preparation: Preparation
    provenance: Provenance = msgspec.field(default_factory=Provenance)

    @property
    def size(self) -> int:
        """In bytes."""
        return sum(array.nbytes for array in (*self.variables.values(), *self.slots.values()))

    def as_trained(self, project: Project) -> TrainedWeights:
        """For another project to start from. `project` is the one that it belongs to."""
        return TrainedWeights(
            layers=project.layers,
            meaning=project.source.meaning,
            variables=self.variables,
            preparation=self.preparation,
            provenance=self.provenance,
        )
