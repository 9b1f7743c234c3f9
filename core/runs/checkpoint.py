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
    # What a trainer needs besides to finish an interrupted run: the epoch's sums, and early stopping's best.
    progress: dict[str, np.ndarray] = {}

    @property
    def epochs_into_plan(self) -> float:
        """How far its run had come, if that run had further to go. Otherwise 0."""
        legs = self.provenance.legs
        return (legs[-1].epochs or 0.0) if legs else 0.0

    @property
    def size(self) -> int:
        """In bytes."""
        arrays = (*self.variables.values(), *self.slots.values(), *self.progress.values())
        return sum(array.nbytes for array in arrays)

    def as_trained(self, project: Project) -> TrainedWeights:
        """For another project to start from. `project` is the one that it belongs to."""
        return TrainedWeights(
            layers=project.layers,
            meaning=project.source.meaning,
            variables=self.variables,
            preparation=self.preparation,
            provenance=self.provenance,
        )
