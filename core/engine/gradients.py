"""What flows back through a network, as plain arrays that any thread may hold."""

from dataclasses import dataclass

from core.arrays import Floats


@dataclass(frozen=True, eq=False)
class Gradients:
    # The loss includes the penalty on large weights.
    loss: float
    penalty: float
    wanted: Floats
    # By their names in a checkpoint.
    of_weights: dict[str, Floats]
    # For each layer, before its activation.
    of_sums: list[Floats]
    # What the loss of the first sample was multiplied by.
    class_weight: float
