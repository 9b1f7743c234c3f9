"""One training run, advanced in slices whose size never changes the result."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np

from core.arrays import Array, Floats
from core.engine import devices
from core.engine.batches import Batches
from core.engine.build import initial_variables
from core.engine.early_stopping import EarlyStopping
from core.engine.encoder.features import encoded
from core.engine.libraries import tf
from core.engine.loop import LoopState, loop_for
from core.engine.predictor import Between, Evaluator
from core.engine.recipe import batch_size_for, recipe_for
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

T = TypeVar("T")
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


class Position(NamedTuple):
    """A run after `step` of its steps."""

    step: int
    state: LoopState
    # This epoch so far: the loop's sums, and how many terms the loss and the metric have added up.
    sums: Array
    counts: Array


class Trainer:
    """With `start`, it carries on from those weights, in a fresh epoch and with a fresh schedule.

    With `finishing` too, it takes up the run of `project` that `start` interrupted, at the step where it was.
    """

    def __init__(
        self,
        project: Project,
        dataset: Dataset,
        device: str = "auto",
        start: Checkpoint | None = None,
        finishing: bool = False,
    ) -> None:
        require_trainable(project)
        self._project, self.dataset = project, dataset
        self._encoded = encoded(project, dataset)
        self._legs = LegRecorder(project, dataset, start)
        self._stopping = EarlyStopping(project.training.patience)
        self.rate = project.training.learning_rate
        self.done = self.stopped_early = False
        self.device = devices.choose(project, device)
        # Why it trains on the CPU in place of the GPU; empty if it does not.
        self.fallback = ""
        self.steps_per_epoch = math.ceil(len(dataset.train) / batch_size_for(project, dataset))
        self.total_steps = self.steps_per_epoch * project.training.epochs
        step = round(start.epochs_into_plan * self.steps_per_epoch) if start and finishing else 0
        self._earlier_steps = start.step - step if start else 0
        if self.device != "CPU" and (trouble := devices.start_gpu(self.device)):
            self._leave_gpu(trouble)
        else:
            self._on_device(self._trace)
        variables = initial_variables(project, start.variables if start else None)
        slots = start.slots if start and start.optimizer == project.training.optimizer else {}
        state = LoopState(self._loop.network.pack(project, variables), self._loop.pack_slots(project, slots))
        self._now = Position(step, state, np.zeros(3), np.zeros(2))
        # Both are learned from the first step, which therefore has a call to itself.
        self._step_seconds, self._highest_loss = math.inf, math.inf
        if start and step:
            self._take_up(start.progress)
        # A step's loss judges the weights before it. So the newest weights are never known to be sound.
        self._sound = self._now
        self._failure: Problem | None = None

    def _take_up(self, progress: dict[str, Array]) -> None:
        """Without `progress`, this epoch's training score and early stopping count from here."""
        self.rate = self._legs.reopen()
        self._stopping.best_epoch = self.step // self.steps_per_epoch
        if progress:
            self._now = self._now._replace(sums=progress["sums"], counts=progress["counts"])
            self._highest_loss = float(progress["highest_loss"])
            self._stopping.restore(progress)

    def _trace(self) -> None:
        recipe = recipe_for(self._project, self.dataset, self.device)
        self._batches = Batches(self._encoded, self._project.training, recipe, self._earlier_steps)
        self._loop = loop_for(recipe)
        self._evaluator = Evaluator(self._project, self.dataset.preparation, self.device, self.dataset)

    def _on_device(self, work: Callable[[], T]) -> T:
        """The state lives in the computer's own memory, so work that a GPU fails at can be done again."""
        with devices.explaining_memory():
            try:
                return work()
            except tf.errors.OpError as error:
                if self.device == "CPU":
                    raise
                self._leave_gpu(devices.why_it_failed(error))
                return work()

    def _leave_gpu(self, why: str) -> None:
        said = _("{device} failed, so training uses the CPU. {why}")
        self.device, self.fallback = "CPU", said.format(device=self.device, why=why)
        self._on_device(self._trace)

    @property
    def step(self) -> int:
        return self._now.step

    @property
    def earliest_end(self) -> int:
        """The first step at which the run could be done, as things stand."""
        training = self._project.training
        epoch = training.epochs
        if training.patience:
            epoch = min(epoch, self._stopping.best_epoch + training.patience)
        if training.optimizer == "Perceptron":
            # It ends with the first epoch that has no mistake.
            has_erred = bool(self._now.sums[1] < self._now.counts[1])
            epoch = min(epoch, self.step // self.steps_per_epoch + (2 if has_erred else 1))
        return max(epoch * self.steps_per_epoch, self.step + 1)

    def advance(self, most: int | None = None, between: Between = None) -> Slice:
        """About 50 ms of work, and at most `most` steps. A long validation calls `between` now and then.

        After a Problem, `checkpoint` gives the last weights that are known to be sound.
        """
        if self._failure:
            raise self._failure
        deadline = time.perf_counter() + SLICE_SECONDS
        last = self.total_steps if most is None else self.step + most
        ended, seen = [], np.zeros(4)
        try:
            while not self.done and self.step < last:
                in_epoch = self.steps_per_epoch - self.step % self.steps_per_epoch
                in_time = max(1, round((deadline - time.perf_counter()) / self._step_seconds))
                added, read = self._on_device(partial(self._train, min(in_epoch, in_time, last - self.step)))
                seen += added
                if self.step % self.steps_per_epoch == 0:
                    ended.append(self._end_epoch(self._validate(read, between)))
                # A call has a fixed cost, which the last quarter of a slice is too short to repay.
                if time.perf_counter() + max(self._step_seconds, SLICE_SECONDS / 4) > deadline:
                    break
        except Problem as problem:
            self._now, self._failure = self._sound, problem
            # The epochs that ended well go to the caller first, and the next call raises.
            if not ended:
                raise
        return Slice(self.step / self.steps_per_epoch, self._mean(*seen), tuple(ended))

    def _train(self, steps: int) -> tuple[Array, Sequence[Array]]:
        began, dataset, before = time.perf_counter(), self.dataset, self._now
        steps = min(steps, self._loop.recipe.capacity)
        self._legs.note_rate(self.step / self.steps_per_epoch, self.rate)
        rows = self._batches.rows(self.step, steps)
        feed = self._batches.feed(self.step, rows, self.rate)
        state, sums, read = self._loop.run(before.state, before.sums, feed)
        loss, metric, highest = sums.tolist()
        if not math.isfinite(loss) or highest > self._highest_loss:
            raise _diverged()
        if self._highest_loss == math.inf:
            self._highest_loss = _EXPLOSION * max(1, highest)
        known = dataset.task.counted(dataset.labels[rows])
        added = np.array([loss - before.sums[0], metric - before.sums[1], feed.terms.sum(), known])
        self._sound, self._now = before, Position(self.step + steps, state, sums, before.counts + added[2:])
        self._step_seconds = (time.perf_counter() - began) / steps
        return added, read

    def _mean(self, loss: float, metric: float, terms: float, known: float) -> Score:
        loss, metric = float(loss / max(1, terms)), float(metric / max(1, known))
        return self.dataset.task.running_score(loss, metric, self.dataset.preparation)

    def _validate(self, read: Sequence[Array], between: Between) -> Score:
        rows = self.dataset.checked
        if not read:
            return self.score(rows, between)
        outputs, logits, penalty = read
        return self._evaluator.score_of(outputs, logits, float(penalty), self.dataset.labels[rows])

    def _end_epoch(self, validation: Score) -> Point:
        if not math.isfinite(validation.loss):
            raise _diverged()
        epoch, training = self.step // self.steps_per_epoch, self._project.training
        running = self._mean(*self._now.sums[:2], *self._now.counts)
        train = self.training_score(running)
        network, state = self._loop.network, self._now.state
        if self._stopping.is_best(validation.loss):
            self._stopping.keep(epoch, validation.loss, network.unpack(self._project, state.weights))
        self.stopped_early = self._stopping.has_waited_enough(epoch)
        by_rule = training.optimizer == "Perceptron"
        no_mistake, has_settled = by_rule and running.accuracy == 1, by_rule and train.accuracy == 1
        self.done = self.stopped_early or no_mistake or epoch >= training.epochs
        if self.done and self._stopping.best_variables and not has_settled:
            state = state._replace(weights=network.pack(self._project, self._stopping.best_variables))
        self._now = Position(self.step, state, np.zeros(3), np.zeros(2))
        if validation.loss <= self._highest_loss:
            self._sound = self._now
        if self.done:
            return_freed_memory()
        return Point(
            epoch=epoch, train=train, validation=validation if len(self.dataset.validation) else None
        )

    def training_score(self, running: Score) -> Score:
        """For the curves: the mean of the latest steps, as in Keras.

        One mistake can move a perceptron's line anywhere, so its score is that of the line as it now lies.
        """
        if self._project.training.optimizer != "Perceptron":
            return running
        measured = self.score(self.dataset.train)
        return Score(loss=measured.loss, accuracy=measured.accuracy)

    def predict(self, inputs: Array) -> Floats:
        """The outputs for raw samples, with the weights as they are now."""
        return self._on_device(lambda: self._evaluator.predict(self._now.state.weights, inputs))

    def score(self, rows: Array, between: Between = None) -> Score:
        inputs, labels = self._encoded.inputs, self.dataset.labels
        weights = self._now.state.weights
        return self._on_device(lambda: self._evaluator.score(weights, inputs, labels, rows, between))

    def checkpoint(self) -> Checkpoint:
        now, highest = self._now, np.array(self._highest_loss)
        progress = {"sums": now.sums, "counts": now.counts, "highest_loss": highest}
        return Checkpoint(
            variables=self._loop.network.unpack(self._project, now.state.weights),
            optimizer=self._project.training.optimizer,
            slots=self._loop.unpack_slots(self._project, now.state.slots),
            step=self._earlier_steps + self.step,
            preparation=self.dataset.preparation,
            provenance=self._legs.provenance(self.step / self.steps_per_epoch, self.done),
            progress={} if self.done else progress | self._stopping.as_arrays(),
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
