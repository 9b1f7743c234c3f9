"""One training run, advanced in slices whose size never changes the result."""

import math
import time
from dataclasses import dataclass

import numpy as np

from core import schedules
from core.checks import require_trainable
from core.data.dataset import Dataset
from core.data.preparation import NO_CLASS, Array, Floats
from core.engine import devices
from core.engine.batches import Batches
from core.engine.build import initial_variables
from core.engine.loop import State, loop_for
from core.engine.network import Weights
from core.engine.predictor import Between, Reader
from core.engine.recipe import recipe_for
from core.i18n import _
from core.problems import Problem
from core.project import Project
from core.runs import Checkpoint, Point, Score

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
    def __init__(
        self, project: Project, dataset: Dataset, device: str = "auto", start: Checkpoint | None = None
    ) -> None:
        require_trainable(project)
        self._project, self._dataset, self._start = project, dataset, start
        self.device = devices.choose(project, device)
        recipe = recipe_for(project, dataset, self.device)
        self._earlier_steps = start.step if start else 0
        self._batches = Batches(dataset, project.training, recipe, self._earlier_steps)
        self.steps_per_epoch = self._batches.per_epoch
        self.total_steps = self.steps_per_epoch * project.training.epochs
        self.step = 0
        self.rate = project.training.learning_rate
        self.done = self.stopped_early = False
        variables = initial_variables(project, start.variables if start else None)
        slots = start.slots if start and start.optimizer == project.training.optimizer else {}
        with devices.explaining_memory(self.device):
            self._loop, self._reader = loop_for(recipe), Reader(project, dataset.preparation, self.device)
            weights = self._loop.network.pack(project, variables)
            self._state = State(weights, self._loop.pack_slots(project, slots))
        self._sums, self._counts = np.zeros(3), np.zeros(2)
        self._step_seconds, self._highest_loss = math.inf, math.inf
        self._best: tuple[float, int, Weights] = (math.inf, 0, weights)

    def advance(self, most: int | None = None, between: Between = None) -> Slice:
        """About 50 ms of work, and at most `most` steps. A long validation calls `between` now and then."""
        deadline = time.perf_counter() + SLICE_SECONDS
        last = self.total_steps if most is None else self.step + max(1, most)
        ended, seen = [], np.zeros(4)
        while not self.done:
            left = self.steps_per_epoch - self.step % self.steps_per_epoch
            in_time = max(1, int((deadline - time.perf_counter()) / self._step_seconds))
            seen += self._train(min(left, last - self.step, in_time, self._loop.recipe.capacity))
            if self.step % self.steps_per_epoch == 0:
                ended.append(self._end_epoch(between))
            if self.step >= last or time.perf_counter() + self._step_seconds > deadline:
                break
        return Slice(self.step / self.steps_per_epoch, self._mean(*seen), tuple(ended))

    def _train(self, steps: int) -> Array:
        began, training, dataset = time.perf_counter(), self._project.training, self._dataset
        rows = self._batches.rows(self.step, steps)
        rates = self.rate * schedules.factors(
            training.schedule, self.step + np.arange(steps), self.total_steps
        )
        with devices.explaining_memory(self.device):
            state, sums = self._loop.run(
                self._state, self._sums, len(rows), rates, self._batches.feed(self.step, rows)
            )
        if not (np.isfinite(sums).all() and sums[2] <= self._highest_loss):
            raise _diverged()
        if self.step == 0:
            self._highest_loss = _EXPLOSION * max(1, sums[2])
        known = len(rows) if dataset.is_regression else np.count_nonzero(dataset.labels[rows] != NO_CLASS)
        added = np.array([*(sums - self._sums)[:2], len(rows), known])
        self._state, self._sums = state, sums
        self._counts += added[2:]
        self.step += steps
        self._step_seconds = (time.perf_counter() - began) / steps
        return added

    def _mean(self, loss: float, measure: float, rows: float, known: float) -> Score:
        loss, measure = float(loss / max(1, rows)), float(measure / max(1, known))
        if self._dataset.is_regression:
            return Score(loss=loss, mae=measure * self._dataset.preparation.target_spread)
        return Score(loss=loss, accuracy=measure)

    def _end_epoch(self, between: Between) -> Point:
        epoch, training = self.step // self.steps_per_epoch, self._project.training
        train = self._mean(*self._sums[:2], *self._counts)
        validation = self.score(self._dataset.validation, between)
        if not math.isfinite(validation.loss):
            raise _diverged()
        self._sums, self._counts = np.zeros(3), np.zeros(2)
        if training.patience and validation.loss < self._best[0]:
            self._best = (validation.loss, epoch, self._state.weights)
        self.stopped_early = 0 < training.patience <= epoch - self._best[1]
        no_mistake = training.optimizer == "Perceptron" and train.accuracy == 1
        self.done = self.stopped_early or no_mistake or epoch == training.epochs
        if self.done and training.patience:
            self._state = self._state._replace(weights=self._best[2])
        return Point(epoch=epoch, train=train, validation=validation)

    def predict(self, inputs: Array) -> Floats:
        """The outputs for raw samples, with the weights as they are now."""
        return self._reader.predict(self._state.weights, inputs)

    def score(self, rows: Array, between: Between = None) -> Score:
        return self._reader.score(
            self._state.weights, self._dataset.inputs, self._dataset.labels, rows, between
        )

    def checkpoint(self) -> Checkpoint:
        return Checkpoint(
            variables=self._loop.network.unpack(self._project, self._state.weights),
            optimizer=self._project.training.optimizer,
            slots=self._loop.unpack_slots(self._project, self._state.slots),
            step=self._earlier_steps + self.step,
            preparation=self._dataset.preparation,
            taught=self._dataset.taught | (self._start.taught if self._start else frozenset()),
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
    trainer.advance(1)
    trainer.predict(dataset.inputs[:1])
