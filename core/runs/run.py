"""The record of one training run."""

from typing import Literal

import msgspec
from msgspec.structs import replace

from core.project.project import Project
from core.project.tasks.score import Score
from core.runs.checkpoint import Checkpoint
from core.settings import Frozen

State = Literal["running", "paused", "finished", "stopped", "failed"]
# An epoch keeps the points from inside it while they add detail to the curve.
_FEWEST_GLIMPSES = 4
_MOST_DETAILED_EPOCHS = 30


class Point(Frozen, frozen=True, kw_only=True):
    """A moment on the curves. `epoch` counts the epochs done, with a fraction inside one."""

    epoch: float
    train: Score
    validation: Score


class Run(msgspec.Struct, kw_only=True, eq=False):
    """It keeps the project that it started with, and ends as finished, stopped or failed."""

    project: Project
    # Counts the runs of a project, from 1.
    number: int = 1
    state: State = "running"
    # How far the run that this one continues had come; its curves are the start of ours.
    first_epoch: float = 0.0
    epoch: float = 0.0
    # How many layers began with weights that were trained in another run.
    kept_layers: int = 0
    seconds: float = 0.0
    # One point at the end of each epoch, as Keras's `fit` reports it.
    history: list[Point] = []
    # Points inside epochs, validated on a sample. They depend on timing, so they are only for drawing.
    glimpses: list[Point] = []
    # (epoch, new learning rate)
    rate_changes: list[tuple[float, float]] = []
    scores: dict[str, Score] = {}
    checkpoint: Checkpoint | None = None
    # While the run is active, its checkpoint lags a little behind `epoch`.
    checkpoint_epoch: float = 0.0

    @property
    def active(self) -> bool:
        return self.state in ("running", "paused")

    def child(self, project: Project, epoch: float, checkpoint: Checkpoint) -> "Run":
        """A run that goes on from the moment `epoch` of this one, which had `checkpoint`."""
        return replace(
            self._until(epoch),
            project=project,
            state="running",
            first_epoch=epoch,
            seconds=0.0,
            checkpoint=checkpoint,
            checkpoint_epoch=epoch,
        )

    def as_saved(self) -> "Run":
        """A copy that will not change. An active run is cut back to its checkpoint, as if stopped there."""
        if not self.active:
            return replace(self, scores=dict(self.scores))
        return replace(self._until(self.checkpoint_epoch), state="stopped")

    def _until(self, epoch: float) -> "Run":
        return replace(
            self,
            epoch=epoch,
            history=[point for point in self.history if point.epoch <= epoch],
            glimpses=[point for point in self.glimpses if point.epoch <= epoch],
            rate_changes=[change for change in self.rate_changes if change[0] < epoch],
            scores={},
        )

    @property
    def last_epoch(self) -> float:
        """Where it ends unless it is stopped."""
        return self.first_epoch + self.project.training.epochs

    @property
    def progress(self) -> float:
        return (
            1.0
            if self.state == "finished"
            else (self.epoch - self.first_epoch) / self.project.training.epochs
        )

    @property
    def rate(self) -> float:
        """The learning rate in use, before the schedule."""
        changed = [rate for epoch, rate in self.rate_changes if epoch >= self.first_epoch]
        return changed[-1] if changed else self.project.training.learning_rate

    @property
    def validation(self) -> Score | None:
        """The score of its final weights if that is known yet, or else the end of its curve."""
        return self.scores.get("validation") or (self.latest.validation if self.latest else None)

    @property
    def latest(self) -> Point | None:
        return max([*self.history[-1:], *self.glimpses[-1:]], key=lambda point: point.epoch, default=None)

    def record(self, epoch: float, ended: tuple[Point, ...], glimpse: Point | None = None) -> None:
        """Take in a slice of training. Its epochs count from the start of this run."""
        self.epoch = self.first_epoch + epoch
        for point in ended:
            before = self.history[-1].epoch if self.history else 0
            earlier = [seen for seen in self.glimpses if seen.epoch <= before]
            self.history.append(replace(point, epoch=self.first_epoch + point.epoch))
            if len(self.history) > _MOST_DETAILED_EPOCHS:
                self.glimpses = []
            elif len(self.glimpses) - len(earlier) < _FEWEST_GLIMPSES:
                self.glimpses = earlier
        if glimpse and not ended:
            self.glimpses.append(replace(glimpse, epoch=self.epoch))

    def shares_data(self, project: Project) -> bool:
        """Whether `project` has this run's data and split, with at most some more points painted."""
        ours, painted = self.project.data_only, self.project.data.painted
        # A training part cut to a limit is drawn anew when the data grows.
        grown = project.data.painted[: len(painted)] == painted and not project.data.limit
        theirs = project.with_data(painted=painted) if grown else project
        return theirs.data_only == ours and project.source.classes == ours.source.classes

    def can_continue(self, project: Project) -> bool:
        """Weights go on only with their layers and their split, so that test data stays unseen."""
        ours, theirs = (
            [replace(layer, trainable=True) for layer in each.layers] for each in (self.project, project)
        )
        return ours == theirs and self.shares_data(project)

    def is_out_of_date(self, project: Project) -> bool:
        return self.project.with_training(learning_rate=self.rate).for_training != project.for_training
