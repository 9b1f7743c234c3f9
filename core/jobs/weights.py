"""A network at one moment: as a value that any thread may hold, and as a model that can predict."""

import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core.arrays import Array, Floats
from core.data.preparation import Preparation
from core.project.project import Project
from core.runs.checkpoint import Checkpoint

_PIECE_SECONDS = 0.012


@dataclass(frozen=True, eq=False)
class Weights:
    project: Project
    # None stands for weights that are still in training, which only the worker has.
    checkpoint: Checkpoint | None


@dataclass(frozen=True)
class Model:
    """Only the thread that owns the Keras models may call these."""

    project: Project
    preparation: Preparation
    checkpoint: Callable[[], Checkpoint]
    # Raw samples in, the last layer's outputs out.
    predict: Callable[[Array], Floats]

    def answers(self, inputs: Array) -> Array:
        """As the task reads them: a row of probabilities for each sample, or one value."""
        return self.project.task.decode(self.predict(inputs), self.preparation)


def model_of(project: Project, checkpoint: Checkpoint) -> Model:
    from core.engine.predictor import Predictor

    return Model(project, checkpoint.preparation, lambda: checkpoint, Predictor(project, checkpoint).predict)


def in_pieces(ask: Callable[[Array], Array], between: Callable[[], None]) -> Callable[[Array], Array]:
    """`ask`, a few milliseconds' worth of samples at a time, with a call to `between` after each piece."""

    def asked(inputs: Array) -> Array:
        pieces, size, done = [], 1, 0
        while done < len(inputs):
            started = time.perf_counter()
            pieces.append(ask(inputs[done : done + size]))
            done += size
            if time.perf_counter() - started < _PIECE_SECONDS / 2:
                size *= 2
            between()
        return np.concatenate(pieces)

    return asked
