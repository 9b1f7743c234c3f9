"""One training run, advanced in slices whose size never changes the result."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Array, Floats
from core.engine import devices
from core.engine.batches import Batches
from core.engine.build import initial_variables
from core.engine.loop import LoopState, loop_for
from core.engine.predictor import Between, Evaluator
from core.engine.recipe import recipe_for
from core.engine.startup import return_freed_memory
from core.i18n import _
from core.problems import Problem
from core.project.checks import require_trainable
from core.project.project import Project
from core.project.tasks.score import Score
from core.runs.checkpoint import Checkpoint
from core.runs.leg_recorder import LegRecorder
from core.runs.run import Point
from core.samples.dataset import Dataset

SLICE_SECONDS = 0.05
# A batch whose loss is this many times the first one's (or 1, if that is more) has exploded.
_EXPLOSION = 1e4


@dataclass(frozen=True)
class Slice:
    # The epochs done in this run.
    epoch: float
    # The mean over this slice's steps.
    train: Score
    # One point for each epoch that ended in it.
    ended: tuple[Point, ...]


class Trainer:
    """With `start`, it carries on from those weights, in a fresh epoch and with a fresh schedule."""

    def __init__(
        self, project: Project, dataset: Dataset, device: str = "auto", start: Checkpoint | None = None
    ) -> None:
        require_trainable(project)
        self._project, self.dataset = project, dataset
        self._earlier_steps = start.step if start else 0
        self._legs = LegRecorder(project, dataset, start)
        self.device = devices.choose(project, device)
        recipe = recipe_for(project, dataset, self.device)
        self._batches = Batches(dataset, project.training, recipe, self._earlier_steps)
        self.steps_per_epoch, self.total_steps = self._batches.per_epoch, self._batches.total_steps
        self.step = 0
        self.rate = project.training.learning_rate
        self.done = self.stopped_early = False
        variables = initial_variables(project, start.variables if start else None)
        slots = start.slots if start and start.optimizer == project.training.optimizer else {}
        with devices.explaining_memory(self.device):
            self._loop, self._evaluator = (
                loop_for(recipe),
                Evaluator(project, dataset.preparation, self.device),
            )
            weights = self._loop.network.pack(project, variables)
            self._state = LoopState(weights, self._loop.pack_slots(project, slots))
        # This epoch so far: the loop's sums, and the rows seen (all of them, and those with a class).
        self._sums, self._counts = np.zeros(3), np.zeros(2)
        # Both are learned from the first step, which therefore has a call to itself.
        self._step_seconds, self._highest_loss = math.inf, math.inf
        self._best_loss, self._best_epoch, self._best_weights = math.inf, 0, weights

    def advance(self, most: int | None = None, between: Between = None) -> Slice:
        """About 50 ms of work, and at most `most` steps. A long validation calls `between` now and then."""
        deadline = time.perf_counter() + SLICE_SECONDS
        last = self.total_steps if most is None else self.step + most
        ended, seen = [], np.zeros(4)
        with devices.explaining_memory(self.device):
            while not self.done and self.step < last:
                in_epoch = self.steps_per_epoch - self.step % self.steps_per_epoch
                in_time = max(1, round((deadline - time.perf_counter()) / self._step_seconds))
                added, read = self._train(
                    min(in_epoch, in_time, last - self.step, self._loop.recipe.capacity)
                )
                seen += added
                if self.step % self.steps_per_epoch == 0:
                    ended.append(self._end_epoch(self._validate(read, between)))
                # A call has a fixed cost, which the last quarter of a slice is too short to repay.
                if time.perf_counter() + max(self._step_seconds, SLICE_SECONDS / 4) > deadline:
                    break
        return Slice(self.step / self.steps_per_epoch, self._mean(*seen), tuple(ended))

    def _train(self, steps: int) -> tuple[Array, Sequence[Array]]:
        began, dataset = time.perf_counter(), self.dataset
        self._legs.note_rate(self.step / self.steps_per_epoch, self.rate)
        rows = self._batches.rows(self.step, steps)
        feed = self._batches.feed(self.step, rows, self.rate)
        state, sums, read = self._loop.run(self._state, self._sums, feed)
        loss, metric, highest = sums.tolist()
        if not math.isfinite(loss) or highest > self._highest_loss:
            raise _diverged()
        if self.step == 0:
            self._highest_loss = _EXPLOSION * max(1, highest)
        known = dataset.task.counted(dataset.labels[rows])
        added = np.array([loss - self._sums[0], metric - self._sums[1], len(rows), known])
        self._state, self._sums = state, sums
        self._counts += added[2:]
        self.step += steps
        self._step_seconds = (time.perf_counter() - began) / steps
        return added, read

    def _mean(self, loss: float, metric: float, rows: float, known: float) -> Score:
        loss, metric = float(loss / max(1, rows)), float(metric / max(1, known))
        return self.dataset.task.running_score(loss, metric, self.dataset.preparation)

    def _validate(self, read: Sequence[Array], between: Between) -> Score:
        rows = self.dataset.validation
        if not read:
            return self.score(rows, between)
        outputs, logits, penalty = read
        return self._evaluator.score_of(outputs, logits, float(penalty), self.dataset.labels[rows])

    def _end_epoch(self, validation: Score) -> Point:
        if not math.isfinite(validation.loss):
            raise _diverged()
        epoch, training = self.step // self.steps_per_epoch, self._project.training
        train = self._mean(*self._sums[:2], *self._counts)
        self._sums, self._counts = np.zeros(3), np.zeros(2)
        if training.patience and validation.loss < self._best_loss:
            self._best_loss, self._best_epoch, self._best_weights = (
                validation.loss,
                epoch,
                self._state.weights,
            )
        self.stopped_early = 0 < training.patience <= epoch - self._best_epoch
        no_mistake = training.optimizer == "Perceptron" and train.accuracy == 1
        self.done = self.stopped_early or no_mistake or epoch == training.epochs
        if self.done and training.patience and not no_mistake:
            self._state = self._state._replace(weights=self._best_weights)
        if self.done:
            return_freed_memory()
        return Point(epoch=epoch, train=train, validation=validation)

    def predict(self, inputs: Array) -> Floats:
        """The outputs for raw samples, with the weights as they are now."""
        return self._evaluator.predict(self._state.weights, inputs)

    def score(self, rows: Array, between: Between = None) -> Score:
        inputs, labels = self.dataset.inputs, self.dataset.labels
        return self._evaluator.score(self._state.weights, inputs, labels, rows, between)

    def checkpoint(self) -> Checkpoint:
        return Checkpoint(
            variables=self._loop.network.unpack(self._project, self._state.weights),
            optimizer=self._project.training.optimizer,
            slots=self._loop.unpack_slots(self._project, self._state.slots),
            step=self._earlier_steps + self.step,
            preparation=self.dataset.preparation,
            provenance=self._legs.provenance(self.step / self.steps_per_epoch, self.done),
        )


def _diverged() -> Problem:
    return Problem(
        _("The loss has exploded."),
        _("The steps are so large that each one overshoots further. A lower learning rate usually helps."),
        remedy="lower-rate",
    )


def prepare(project: Project, dataset: Dataset, device: str = "auto") -> None:
    """Trace and compile ahead, so that a Trainer for this project starts at once."""
    trainer = Trainer(project, dataset, device)
    trainer.rate = 0
    trainer.advance(1)
    trainer.predict(dataset.inputs[:1])
