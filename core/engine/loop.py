"""Many training steps in one compiled call. The state goes in and comes out, so runs can share a loop."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from core.engine.devices import scope_name
from core.engine.libraries import keras, tf
from core.engine.network import Architecture, Tensor, Weights, plain_network


@dataclass(frozen=True)
class Recipe:
    """Everything that a loop bakes in."""

    stages: Architecture
    optimizer: str
    options: tuple[tuple[str, float], ...]
    loss: str
    is_regression: bool
    batch_size: int
    # The most steps in one call.
    capacity: int
    device: str
    xla: bool


class State(NamedTuple):
    weights: Weights
    # The optimizer's count of steps, and its memory of each weight.
    slots: tuple[Tensor, ...]


class Loop:
    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe
        self.network = plain_network(recipe.stages)
        with tf.device(scope_name(recipe.device)):
            self._vector = keras.Variable("zeros", self.network.signature.trained.shape, name="weights")
            self._optimizer = getattr(keras.optimizers, recipe.optimizer)(**dict(recipe.options))
            self._optimizer.build([self._vector])
        self.slots = [slot for slot in self._optimizer.variables if slot.name != "learning_rate"]
        batches = [recipe.capacity, recipe.batch_size] if recipe.xla else [None, recipe.batch_size]
        self.run = tf.function(self._run, autograph=False, jit_compile=recipe.xla).get_concrete_function(
            State(self.network.signature, tuple(tf.TensorSpec(s.shape, s.dtype) for s in self.slots)),
            tf.TensorSpec([3], tf.float64),
            tf.TensorSpec([*batches, *recipe.stages[0].input]),
            tf.TensorSpec([*batches, *recipe.stages[-1].output]),
            tf.TensorSpec(batches[:1]),
            tf.TensorSpec([], tf.int32),
        )

    def _run(
        self, state: State, sums: Tensor, inputs: Tensor, targets: Tensor, rates: Tensor, rows: Tensor
    ) -> tuple[State, Tensor]:
        """Train on the first `rows` samples. `sums` gathers the loss, the measure and the highest loss."""
        size = self.recipe.batch_size
        variables = [self._vector, *self.slots]
        for variable, value in zip(variables, [state.weights.trained, *state.slots], strict=True):
            variable.assign(value)

        def step(i: Tensor, others: tuple[Tensor, ...], sums: Tensor) -> tuple[Any, ...]:
            count = tf.minimum(rows - i * size, size)
            others, loss, measure = self._step(others, inputs[i], targets[i], rates[i], count)
            loss, measure, count = (tf.cast(value, tf.float64) for value in (loss, measure, count))
            return (
                i + 1,
                others,
                tf.stack([sums[0] + loss * count, sums[1] + measure, tf.maximum(sums[2], loss)]),
            )

        _steps, others, sums = tf.while_loop(
            lambda i, *_rest: i * size < rows, step, (0, state.weights.others, sums), parallel_iterations=1
        )
        trained, *slots = (tf.identity(variable.value) for variable in variables)
        return State(Weights(trained, others), tuple(slots)), sums

    def _step(
        self, others: tuple[Tensor, ...], x: Tensor, y: Tensor, rate: Tensor, count: Tensor
    ) -> tuple[tuple[Tensor, ...], Tensor, Tensor]:
        mask = tf.range(self.recipe.batch_size) < count if self.recipe.xla else None
        if mask is None:
            x, y = x[:count], y[:count]
        real = 1.0 if mask is None else tf.cast(mask, tf.float32)
        trained = self.network.shaped(self._vector.value)
        with tf.GradientTape() as tape:
            tape.watch(trained)
            outputs, penalty, others = self.network.forward(trained, others, x, True, mask)
            losses = keras.losses.get(self.recipe.loss)(y, outputs)
            loss = tf.reduce_sum(losses * real) / tf.cast(count, tf.float32) + penalty
        gradient = tf.concat([tf.reshape(piece, [-1]) for piece in tape.gradient(loss, trained)], 0)
        self._optimizer.learning_rate = rate
        self._optimizer.apply([gradient], [self._vector])
        return others, loss, tf.reduce_sum(self._measure(y, outputs) * real)

    def _measure(self, y: Tensor, outputs: Tensor) -> Tensor:
        """For each sample: its absolute error, or 1 if its class was guessed and 0 if not."""
        if self.recipe.is_regression:
            return tf.abs(y - outputs)[:, 0]
        if y.shape[1] == 1:
            return tf.cast(tf.equal(outputs > 0.5, y > 0.5), tf.float32)[:, 0]
        return tf.floor(tf.reduce_sum(y * tf.one_hot(tf.argmax(outputs, 1), y.shape[1]), 1))


@lru_cache(maxsize=12)
def loop_for(recipe: Recipe) -> Loop:
    return Loop(recipe)
