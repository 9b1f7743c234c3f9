"""Watching the validation loss, and keeping the weights of its best epoch."""

import math
from dataclasses import dataclass, field

import numpy as np

from core.arrays import Array


@dataclass
class EarlyStopping:
    # 0 is off.
    patience: int
    best_epoch: int = 0
    best_loss: float = math.inf
    best_variables: dict[str, Array] = field(default_factory=dict)

    def is_best(self, loss: float) -> bool:
        return self.patience > 0 and loss < self.best_loss

    def keep(self, epoch: int, loss: float, variables: dict[str, Array]) -> None:
        self.best_epoch, self.best_loss, self.best_variables = epoch, loss, variables

    def has_waited_enough(self, epoch: int) -> bool:
        return 0 < self.patience <= epoch - self.best_epoch

    def as_arrays(self) -> dict[str, Array]:
        variables = {f"best/{name}": array for name, array in self.best_variables.items()}
        return {"best": np.array([self.best_epoch, self.best_loss]), **variables}

    def restore(self, arrays: dict[str, Array]) -> None:
        epoch, loss = arrays["best"].tolist()
        names = [name for name in arrays if name.startswith("best/")]
        self.keep(int(epoch), loss, {name.removeprefix("best/"): arrays[name] for name in names})
