"""Where weights came from: what they started as, how they were trained, and which samples they saw."""

from collections.abc import Iterable, Mapping

import msgspec
import numpy as np

from core.data.identity import Seen
from core.data.preparation import Preparation
from core.data.sources.source import Meaning
from core.project.layers import Layer
from core.project.training import Training
from core.settings import Frozen


class Leg(Frozen, frozen=True, kw_only=True):
    """One stretch of training: a press of Train or Continue."""

    layers: tuple[Layer, ...]
    training: Training
    # The ids of the layers that began with the weights from before this leg.
    kept: tuple[int, ...] = ()
    # Whether the optimizer went on too.
    resumes: bool = False
    # Where it was stopped or rewound to. None if it came to its own end.
    epochs: float | None = None
    # (epoch, new learning rate)
    rate_changes: tuple[tuple[float, float], ...] = ()


class Origin(msgspec.Struct, frozen=True, kw_only=True, eq=False):
    """Weights whose training cannot be repeated on this data, because they learned from other data."""

    variables: dict[str, np.ndarray]
    # None where their inputs meant something else, so that the scaling is measured anew.
    preparation: Preparation | None
    seen: Seen


class Provenance(msgspec.Struct, frozen=True, kw_only=True, eq=False):
    # None for random starting weights.
    origin: Origin | None = None
    legs: tuple[Leg, ...] = ()
    # Every sample that the weights trained on, in any leg or before.
    seen: Seen = msgspec.field(default_factory=Seen)
    # False if they were trained outside LayerLab, on samples that nobody recorded.
    is_complete: bool = True

    def as_origin(self, variables: dict[str, np.ndarray], preparation: Preparation | None) -> "Provenance":
        """The same past, with `variables` taken as given in place of the training that made them."""
        origin = Origin(variables=variables, preparation=preparation, seen=self.seen)
        return Provenance(origin=origin, seen=self.seen, is_complete=self.is_complete)


class TrainedWeights(msgspec.Struct, frozen=True, kw_only=True, eq=False):
    """A trained network, as another project can start from it."""

    layers: tuple[Layer, ...]
    meaning: Meaning
    variables: dict[str, np.ndarray]
    preparation: Preparation
    provenance: Provenance


def layer_ids(variables: Mapping[str, np.ndarray]) -> tuple[int, ...]:
    """The layers that these variables belong to."""
    return tuple(sorted({int(name.partition("/")[0]) for name in variables}))


def of_layers(variables: Mapping[str, np.ndarray], ids: Iterable[int]) -> dict[str, np.ndarray]:
    prefixes = tuple(f"{id}/" for id in ids)
    return {name: array for name, array in variables.items() if name.startswith(prefixes)}
