"""The record of one training run, and the checkpoint that holds what it learned."""

from typing import Literal

import msgspec
import numpy as np

from core.data.preparation import Preparation
from core.project import Project
from core.settings import Frozen

State = Literal["running", "paused", "finished", "stopped", "failed"]
# An epoch keeps the points from inside it while they add detail to the curve.
_FEWEST_GLIMPSES = 4
_MOST_DETAILED_EPOCHS = 30


class Score(Frozen, frozen=True, kw_only=True, omit_defaults=True):
    """Classification has `accuracy`. Regression has the others, in the target's own units."""

    loss: float
    accuracy: float | None = None
    mae: float | None = None
    rmse: float | None = None
    r2: float | None = None

    @property
    def measure(self) -> float:
        """What the second curve shows: accuracy, or the mean absolute error."""
        return self.accuracy if self.accuracy is not None else self.mae or 0.0


class Point(Frozen, frozen=True, kw_only=True):
    """A moment on the curves. `epoch` counts the epochs done, with a fraction inside one."""

    epoch: float
    train: Score
    validation: Score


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


class Run(msgspec.Struct, kw_only=True, eq=False):
    """It keeps the project that it started with, and ends as finished, stopped or failed."""

    project: Project
    state: State = "running"
    # How far the run that this one continues had come; its curves are the start of ours.
    first_epoch: float = 0.0
    epoch: float = 0.0
    seconds: float = 0.0
    # One point at the end of each epoch, as Keras's `fit` reports it.
    history: list[Point] = []
    # Points inside epochs, validated on a sample. They depend on timing, so they are only for drawing.
    glimpses: list[Point] = []
    # (epoch, new learning rate)
    rate_changes: list[tuple[float, float]] = []
    scores: dict[str, Score] = {}
    checkpoint: Checkpoint | None = None

    @property
    def active(self) -> bool:
        return self.state in ("running", "paused")

    def child(self, project: Project) -> "Run":
        return Run(
            project=project,
            first_epoch=self.epoch,
            epoch=self.epoch,
            history=list(self.history),
            glimpses=list(self.glimpses),
            rate_changes=list(self.rate_changes),
            checkpoint=self.checkpoint,
        )

    def record(self, epoch: float, ended: tuple[Point, ...], glimpse: Point | None = None) -> None:
        """Take in a slice of training. Its epochs count from the start of this run."""
        self.epoch = self.first_epoch + epoch
        for point in ended:
            before = self.history[-1].epoch if self.history else 0
            earlier = [seen for seen in self.glimpses if seen.epoch <= before]
            self.history.append(msgspec.structs.replace(point, epoch=self.first_epoch + point.epoch))
            if len(self.history) > _MOST_DETAILED_EPOCHS:
                self.glimpses = []
            elif len(self.glimpses) - len(earlier) < _FEWEST_GLIMPSES:
                self.glimpses = earlier
        if glimpse and not ended:
            self.glimpses.append(msgspec.structs.replace(glimpse, epoch=self.epoch))

    def can_continue(self, project: Project) -> bool:
        """Weights carry over only with their layers and their split, so test data stays unseen."""
        same = (project.layers, project.data_only) == (self.project.layers, self.project.data_only)
        return same and self.checkpoint is not None

    def is_out_of_date(self, project: Project) -> bool:
        rates = [rate for epoch, rate in self.rate_changes if epoch >= self.first_epoch]
        used = self.project.with_training(learning_rate=rates[-1]) if rates else self.project
        return (used.data_only, used.layers, used.training) != (
            project.data_only,
            project.layers,
            project.training,
        )
