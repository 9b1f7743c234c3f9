"""The training samples of a run, in the order that they are shown."""

import math

import numpy as np

from core.data import augmentation
from core.data.dataset import Dataset
from core.data.preparation import Array, targets
from core.engine.recipe import Recipe
from core.project import Training


class Batches:
    """The order and the augmentation depend only on the seed and on the steps that the weights have taken."""

    def __init__(self, dataset: Dataset, training: Training, recipe: Recipe, earlier_steps: int) -> None:
        self._dataset, self._training, self._recipe = dataset, training, recipe
        self._earlier_steps = earlier_steps
        self.per_epoch = math.ceil(len(dataset.train) / recipe.batch_size)
        self._order = dataset.train
        self._scaling = np.array([dataset.preparation.offset, dataset.preparation.factor], np.float32)

    def rows(self, step: int, steps: int) -> Array:
        """The dataset's rows for `steps` steps of one epoch. Ask for the steps in order."""
        first = step % self.per_epoch * self._recipe.batch_size
        if first == 0 and self._training.optimizer != "Perceptron":
            shuffler = np.random.default_rng([self._training.seed, self._earlier_steps + step])
            self._order = shuffler.permutation(self._dataset.train)
        return self._order[first : first + steps * self._recipe.batch_size]

    def feed(self, step: int, rows: Array) -> list[Array]:
        """What the loop takes for these rows, batch by batch. Pictures stay bytes until it scales them."""
        recipe, dataset = self._recipe, self._dataset
        steps = recipe.capacity if recipe.xla else math.ceil(len(rows) / recipe.batch_size)
        filled = np.full(steps * recipe.batch_size, rows[0])
        filled[: len(rows)] = rows
        inputs = dataset.inputs.take(filled, axis=0)
        wanted = targets(dataset.labels.take(filled), recipe.stages[-1].output[0], dataset.preparation)
        arrays = [inputs if recipe.takes_pictures else dataset.preparation.apply(inputs), wanted]
        arrays = [array.reshape(steps, recipe.batch_size, *array.shape[1:]) for array in arrays]
        if recipe.takes_pictures:
            arrays.append(self._scaling)
        if recipe.augmented:
            arrays.append(np.stack([self._transforms(step + i) for i in range(steps)]))
        return arrays

    def _transforms(self, step: int) -> Array:
        training, shape, count = self._training, self._recipe.stages[0].input, self._recipe.batch_size
        matrices = augmentation.transforms(
            training.augmentation, shape, count, training.seed, self._earlier_steps + step
        )
        # TensorFlow takes the first eight entries of a 3×3 matrix.
        return np.pad(matrices.reshape(count, 6), ((0, 0), (0, 2)))
