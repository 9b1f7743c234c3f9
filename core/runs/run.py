"""The record of one training run."""

from collections.abc import Mapping
from typing import Literal

import msgspec
from msgspec.structs import replace

from core.project.project import Project
from core.project.tasks.score import Score
from core.runs.checkpoint import Checkpoint
from core.runs.spread import Spread
from core.settings import Frozen

State = Literal["running", "paused", "finished", "stopped", "failed"]


class Point(Frozen, frozen=True, kw_only=True):
    """A moment on the curves. `epoch` counts the epochs done, with a fraction inside one."""

    epoch: float
    train: Score
    # None where the data has no validation split.
    validation: Score | None


class Glimpse(Point, frozen=True, kw_only=True):
    """A point inside an epoch. Its training score is the mean of the steps since the last point."""

    # Whether all of the validation part was scored, and not just a sample of it.
    is_exact: bool = False


class Run(msgspec.Struct, frozen=True, kw_only=True, eq=False):
    """It keeps the project that it started with, and ends as finished, stopped or failed.

    A run never changes. While it trains, a `Recording` gives newer values with the same number.
    """

    project: Project
    # Counts the runs of a project, from 1.
    number: int = 1
    # Both are the user's own words.
    name: str = ""
    note: str = ""
    state: State = "running"
    # How far the run that this one continues had come; its curves are the start of ours.
    first_epoch: float = 0.0
    epoch: float = 0.0
    # How many layers began with weights that were trained in another run.
    kept_layers: int = 0
    seconds: float = 0.0
    # One point at the end of each epoch, as Keras's `fit` reports it.
    history: tuple[Point, ...] = ()
    # Only for drawing.
    glimpses: tuple[Glimpse, ...] = ()
    # (epoch, new learning rate)
    rate_changes: tuple[tuple[float, float], ...] = ()
    scores: Mapping[str, Score] = {}
    checkpoint: Checkpoint | None = None
    # While the run is active, its checkpoint lags a little behind `epoch`.
    checkpoint_epoch: float = 0.0
    # The score on each fold, once the run has been cross-validated.
    cross_validation: Spread | None = None
    # Validation scores under several seeds in a row, by the first of those seeds.
    repeats: Mapping[int, Spread] = {}

    @property
    def active(self) -> bool:
        return self.state in ("running", "paused")

    @property
    def is_described(self) -> bool:
        return bool(self.name or self.note)

    def child(self, project: Project, epoch: float, checkpoint: Checkpoint) -> "Run":
        """A run that goes on from the moment `epoch` of this one, which had `checkpoint`."""
        return replace(
            self._until(epoch),
            project=project,
            name="",
            note="",
            state="running",
            first_epoch=epoch,
            seconds=0.0,
            checkpoint=checkpoint,
            checkpoint_epoch=epoch,
            cross_validation=None,
            repeats={},
        )

    @property
    def is_unfinished(self) -> bool:
        """Whether it was stopped part of the way, with all that it takes to go on as if it never had been."""
        checkpoint = self.checkpoint
        return self.state == "stopped" and self.has_begun and bool(checkpoint and checkpoint.progress)

    @property
    def has_begun(self) -> bool:
        """Whether its checkpoint comes from steps of its own."""
        return self.checkpoint_epoch > self.first_epoch

    def resumed(self) -> "Run":
        """An unfinished run, going on. What was found out about its weights so far no longer holds."""
        return replace(self, state="running", scores={}, cross_validation=None, repeats={})

    def as_saved(self) -> "Run":
        """An active run is cut back to its checkpoint, as if stopped there."""
        if not self.active:
            return self
        return replace(self._until(self.checkpoint_epoch), state="stopped")

    def _until(self, epoch: float) -> "Run":
        return replace(
            self,
            epoch=epoch,
            history=tuple(point for point in self.history if point.epoch <= epoch),
            glimpses=tuple(point for point in self.glimpses if point.epoch <= epoch),
            rate_changes=tuple(change for change in self.rate_changes if change[0] < epoch),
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
    def kept(self) -> Point | None:
        """The earlier point whose weights early stopping went back to. None if it kept its last weights."""
        training = self.project.training
        if self.state != "finished" or not training.patience:
            return None
        own = [point for point in self.history if point.epoch > self.first_epoch]
        if not own or (training.optimizer == "Perceptron" and own[-1].train.accuracy == 1):
            return None
        best = min(own, key=lambda point: (point.validation or point.train).loss)
        return None if best is own[-1] else best

    @property
    def kept_epoch(self) -> float:
        """The epoch that its weights are from."""
        return self.kept.epoch if self.kept else self.epoch

    @property
    def final(self) -> Point | None:
        """The point on the curves that belongs to its weights."""
        return self.kept or self.latest

    @property
    def validation(self) -> Score | None:
        """The score of its weights: as measured afterwards if that is known yet, or else from its curve."""
        return self.scores.get("validation") or (self.final.validation if self.final else None)

    @property
    def latest(self) -> Point | None:
        return max([*self.history[-1:], *self.glimpses[-1:]], key=lambda point: point.epoch, default=None)

    def shares_data(self, project: Project) -> bool:
        """Whether `project` has this run's data and split, with at most some more points painted."""
        ours, theirs = self.project.data_only, project.data_only
        # A training split cut to a limit is drawn anew when the data grows.
        if theirs.source.extends(ours.source) and not theirs.data.limit:
            theirs = theirs.with_data(source=ours.source)
        return theirs == ours

    def can_continue(self, project: Project) -> bool:
        """Weights go on only with their layers and their split, so that test data stays unseen."""
        ours, theirs = (
            [replace(layer, trainable=True) for layer in each.layers] for each in (self.project, project)
        )
        return ours == theirs and self.shares_data(project)

    def is_out_of_date(self, project: Project) -> bool:
        return self.project.with_training(learning_rate=self.rate).for_training != project.for_training
