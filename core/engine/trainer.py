"""One training run, advanced in slices whose size never changes the result."""

import math
import time
from dataclasses import dataclass

import numpy as np

from core import schedules
from core.checks import require_trainable
from core.data import augmentation
from core.data.dataset import Dataset
from core.data.preparation import NO_CLASS, Array, Floats, targets
from core.engine import devices
from core.engine.build import initial_variables
from core.engine.libraries import tf
from core.engine.loop import Recipe, State, loop_for
from core.engine.network import Weights, architecture
from core.engine.predictor import Between, Reader
from core.i18n import _
from core.network import loss_name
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


def _recipe(project: Project, dataset: Dataset, device: str) -> Recipe:
    training, stages = project.training, architecture(project)
    by_rule = training.optimizer == "Perceptron"
    options = {"SGD": {"momentum": training.momentum}, "AdamW": {"weight_decay": training.weight_decay}}
    size = 1 if by_rule else min(training.batch_size, 2 ** math.ceil(math.log2(len(dataset.train))))
    return Recipe(
        stages=stages,
        optimizer="SGD" if by_rule else training.optimizer,
        options=tuple(options.get(training.optimizer, {}).items()),
        loss="mean_squared_error" if by_rule else loss_name(project),
        is_regression=dataset.is_regression,
        batch_size=size,
        capacity=max(1, min(64, 2**20 // (size * math.prod(stages[0].input)))),
        device=device,
        xla=False,
    )


class Trainer:
    def __init__(
        self, project: Project, dataset: Dataset, device: str = "auto", start: Checkpoint | None = None
    ) -> None:
        require_trainable(project)
        self._project, self._dataset, self._start = project, dataset, start
        self.device = devices.choose(project, device)
        self._loop = loop_for(_recipe(project, dataset, self.device))
        self._reader = Reader(project, dataset.preparation)
        self._size = self._loop.recipe.batch_size
        self.steps_per_epoch = math.ceil(len(dataset.train) / self._size)
        self.total_steps = self.steps_per_epoch * project.training.epochs
        self.step = 0
        self.rate = project.training.learning_rate
        self.done = self.stopped_early = False
        self._first_step = start.step if start else 0
        weights = self._loop.network.pack(project, initial_variables(project, start and start.variables))
        self._state = State(weights, self._first_slots())
        self._order = dataset.train
        self._sums, self._counts = np.zeros(3), np.zeros(2)
        self._step_seconds, self._highest_loss = math.inf, math.inf
        self._best: tuple[float, int, Weights] = (math.inf, 0, weights)

    def _first_slots(self) -> tuple[object, ...]:
        same = self._start and self._start.optimizer == self._project.training.optimizer
        kept = self._start.slots if self._start and same else {}
        network, (counter, *slots) = self._loop.network, self._loop.slots
        shapes = {"iteration": ()} | {
            f"{place.name(self._project)}/{slot.name.removeprefix('weights_')}": place.shape
            for slot in slots
            for place in network.trained
        }
        if not all(name in kept and kept[name].shape == shape for name, shape in shapes.items()):
            kept = {name: np.zeros(shape, np.float32) for name, shape in shapes.items()}
        vectors = (
            network.join(
                self._project,
                {
                    n.rpartition("/")[0]: a
                    for n, a in kept.items()
                    if n.endswith("/" + s.name.removeprefix("weights_"))
                },
            )
            for s in slots
        )
        return (tf.constant(int(kept["iteration"]), counter.dtype), *vectors)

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
        first = self.step % self.steps_per_epoch * self._size
        if first == 0 and training.optimizer != "Perceptron":
            rng = np.random.default_rng([training.seed, self._first_step + self.step])
            self._order = rng.permutation(dataset.train)
        rows = self._order[first : first + steps * self._size]
        padded = np.resize(rows, steps * self._size)
        inputs = dataset.inputs[padded]
        if training.augmentation.active and inputs.ndim == 4:
            inputs = self._augment(inputs, steps)
        units = self._loop.recipe.stages[-1].output[0]
        x = dataset.preparation.apply(inputs).reshape(steps, self._size, *inputs.shape[1:])
        y = targets(dataset.labels[padded], units, dataset.preparation).reshape(steps, self._size, units)
        factors = schedules.factors(training.schedule, self.step + np.arange(steps), self.total_steps)
        arrays = (self._sums, x, y, (self.rate * factors).astype(np.float32), np.int32(len(rows)))
        with tf.device(devices.scope_name(self.device)):
            state, sums = self._loop.run(self._state, *map(tf.constant, arrays))
        sums = sums.numpy()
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

    def _augment(self, pictures: Array, steps: int) -> Array:
        training, shape, first = self._project.training, pictures.shape[1:3], self._first_step + self.step
        matrices = np.concatenate(
            [
                augmentation.transforms(training.augmentation, shape, self._size, training.seed, first + i)
                for i in range(steps)
            ]
        )
        moved: Array = tf.raw_ops.ImageProjectiveTransformV3(
            images=pictures.astype(np.float32),
            transforms=np.pad(matrices.reshape(-1, 6), ((0, 0), (0, 2))),
            output_shape=shape,
            fill_value=0.0,
            interpolation="BILINEAR",
            fill_mode="NEAREST",
        ).numpy()
        return moved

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
        network, (counter, *vectors) = self._loop.network, self._state.slots
        slots = {"iteration": np.asarray(counter.numpy())} | {
            f"{name}/{slot.name.removeprefix('weights_')}": array
            for slot, vector in zip(self._loop.slots[1:], vectors, strict=True)
            for name, array in network.split(self._project, vector).items()
        }
        return Checkpoint(
            variables=network.unpack(self._project, self._state.weights),
            optimizer=self._project.training.optimizer,
            slots=slots,
            step=self._first_step + self.step,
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
