"""The training samples of a run, in the order that they are shown."""

import math
from typing import Any, NamedTuple

import numpy as np

from core.arrays import Array
from core.engine.recipe import Recipe
from core.project import schedules
from core.project.training import Training
from core.samples import augmentation
from core.samples.dataset import Dataset


class Feed(NamedTuple):
    """What one call of the loop takes. What a recipe has no use for is None."""

    # How many of the samples are real. The rest are padding.
    rows: Any
    # These five have an entry for each step. Input pictures are still bytes.
    rates: Any
    # What the batch's summed loss is divided by: its samples, or their positions that are not padding.
    terms: Any
    inputs: Any
    targets: Any
    # What each sample's loss is multiplied by.
    sample_weights: Any
    # The offsets and factors that prepare pictures.
    scaling: Any
    transforms: Any
    validation: Any


class Batches:
    """The order and the augmentation depend only on the seed and on the steps that the weights have taken."""

    def __init__(self, dataset: Dataset, training: Training, recipe: Recipe, earlier_steps: int) -> None:
        self._dataset, self._training, self._recipe = dataset, training, recipe
        self._earlier_steps = earlier_steps
        self.per_epoch = math.ceil(len(dataset.train) / recipe.batch_size)
        self.total_steps = self.per_epoch * training.epochs
        self._order, self._ordered_epoch = dataset.train, -1
        inline = np.resize(dataset.checked, recipe.inline_validation_rows)
        self._validation = dataset.preparation.apply(dataset.inputs[inline])
        self._scaling = np.array([dataset.preparation.offset, dataset.preparation.factor], np.float32)

    def rows(self, step: int, steps: int) -> Array:
        """The dataset's rows for `steps` steps of one epoch."""
        epoch, in_epoch = divmod(step, self.per_epoch)
        if epoch != self._ordered_epoch and self._training.optimizer != "Perceptron":
            shuffler = np.random.default_rng([self._training.seed, self._earlier_steps + step - in_epoch])
            self._order, self._ordered_epoch = shuffler.permutation(self._dataset.train), epoch
        first = in_epoch * self._recipe.batch_size
        return self._order[first : first + steps * self._recipe.batch_size]

    def feed(self, step: int, rows: Array, rate: float) -> Feed:
        recipe, dataset = self._recipe, self._dataset
        steps = recipe.capacity if recipe.xla else math.ceil(len(rows) / recipe.batch_size)
        numbers, batches = np.arange(step, step + steps), (steps, recipe.batch_size)
        filled = np.full(math.prod(batches), rows[0])
        filled[: len(rows)] = rows
        inputs = _rows_of(dataset.inputs, filled)
        inputs = inputs if recipe.takes_pictures else dataset.preparation.apply(inputs)
        labels = _rows_of(dataset.labels, filled)
        wanted = dataset.task.targets(labels, recipe.stages[-1].output[-1], dataset.preparation)
        terms = np.zeros(len(filled), np.float32)
        terms[: len(rows)] = dataset.task.loss_terms(labels[: len(rows)])
        class_weights = dataset.class_weights if recipe.weighs_classes else None
        factors = schedules.factors(self._training.schedule, numbers, self.total_steps)
        return Feed(
            rows=np.array(len(rows), np.int32),
            rates=(rate * factors).astype(np.float32),
            terms=terms.reshape(batches).sum(axis=1),
            inputs=inputs.reshape(*batches, *inputs.shape[1:]),
            targets=wanted.reshape(*batches, *recipe.target_shape),
            sample_weights=None if class_weights is None else class_weights[labels].reshape(batches),
            scaling=self._scaling if recipe.takes_pictures else None,
            transforms=np.stack([self._transforms(i) for i in numbers.tolist()])
            if recipe.augmented
            else None,
            validation=self._validation if recipe.inline_validation_rows else None,
        )

    def _transforms(self, step: int) -> Array:
        training, shape, count = self._training, self._recipe.stages[0].input, self._recipe.batch_size
        matrices = augmentation.transforms(
            training.augmentation, shape, count, training.seed, self._earlier_steps + step
        )
        # TensorFlow takes the first eight entries of a 3×3 matrix.
        return np.pad(matrices.reshape(count, 6), ((0, 0), (0, 2)))


def _rows_of(array: Array, rows: Array) -> Array:
    """`take` is the faster, but it would first copy all of a sliding-window view."""
    return array.take(rows, axis=0) if array.flags.c_contiguous else array[rows]
