"""Many training steps in one traced call. The state goes in and comes out, so runs can share a loop."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from core.arrays import Array
from core.engine.batches import Feed
from core.engine.fast import optimizers
from core.engine.fast.fusion import end_to_end
from core.engine.libraries import keras, tf
from core.engine.metrics import METRICS, sample_losses
from core.engine.network import Network, PackedWeights, count_parameters, plain_network
from core.engine.program import Placement, Program, Tensor
from core.engine.recent import Recent
from core.engine.recipe import Recipe
from core.engine.shard import Shard
from core.project.project import Project

# As in PackedWeights.
Others = tuple[Tensor, ...]


class LoopState(NamedTuple):
    weights: PackedWeights
    # The optimizer's count of steps, then its memories of all the weights.
    slots: tuple[Array, ...]


class Loop:
    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe
        if recipe.bfloat16:
            self.network = Network(recipe.stages, recipe.shortcuts, bfloat16=True)
        else:
            self.network = plain_network((recipe.stages, recipe.shortcuts))
        self._vector = keras.Variable("zeros", self.network.signature.trained.shape, name="all")
        is_fused = recipe.shortcuts and recipe.optimizer in optimizers.FUSED
        kind = optimizers.FUSED[recipe.optimizer] if is_fused else getattr(keras.optimizers, recipe.optimizer)
        self._optimizer = kind(**dict(recipe.options))
        self._optimizer.build([self._vector])
        self._slots = [slot for slot in self._optimizer.variables if slot.name != "learning_rate"]
        self._memories = [slot.name.removeprefix("all_") for slot in self._slots[1:]]
        if recipe.compiles_shards:
            # XLA's code runs on the threads that would otherwise share one operation.
            placement = Placement(recipe.device, side_by_side=recipe.shards, threads_each=recipe.shards)
        elif recipe.shards > 1:
            placement = Placement(recipe.device, side_by_side=recipe.shards, threads_each=1)
        else:
            placement = Placement(recipe.device, recipe.xla, side_by_side=0)
        self._program = Program(self._steps, self._signature(), placement, [self._vector, *self._slots])

    def _signature(self) -> tuple[Any, Any, Feed]:
        recipe, shape = self.recipe, self.recipe.stages[0].input
        # XLA compiles for one shape, so its batches are always padded to the full capacity.
        batches = [recipe.capacity if recipe.xla else None, recipe.batch_size]
        feed = Feed(
            rows=tf.TensorSpec([], tf.int32),
            rates=tf.TensorSpec(batches[:1]),
            terms=tf.TensorSpec(batches[:1]),
            inputs=tf.TensorSpec([*batches, *shape], tf.uint8 if recipe.takes_pictures else tf.float32),
            targets=tf.TensorSpec([*batches, *recipe.target_shape], recipe.target_dtype),
            sample_weights=tf.TensorSpec(batches) if recipe.weighs_classes else None,
            scaling=tf.TensorSpec([2, shape[-1]]) if recipe.takes_pictures else None,
            transforms=tf.TensorSpec([*batches, 8]) if recipe.augmented else None,
            validation=tf.TensorSpec([recipe.inline_validation_rows, *shape])
            if recipe.inline_validation_rows
            else None,
        )
        return self.network.signature.others, tf.TensorSpec([3], tf.float64), feed

    def run(self, state: LoopState, sums: Array, feed: Feed) -> tuple[LoopState, Array, Sequence[Array]]:
        """Train on `feed`. `sums` carries on the total loss, the total metric and the highest loss.

        The third result is `Network.read` of the validation part, if that is inline.
        """
        given = (array for array in feed if array is not None)
        sums, *results = self._program(
            *state.weights.others, sums, *given, state.weights.trained, *state.slots
        )
        others, end = len(state.weights.others), len(results) - len(state.slots) - 1
        weights = PackedWeights(results[end], tuple(results[:others]))
        return LoopState(weights, tuple(results[end + 1 :])), sums, results[others:end]

    def _steps(self, others: tuple[Tensor, ...], sums: Tensor, feed: Feed) -> list[Tensor]:
        size = self.recipe.batch_size

        def step(i: Tensor, others: tuple[Tensor, ...], sums: Tensor) -> tuple[Any, ...]:
            count = tf.minimum(feed.rows - i * size, size)
            gradient, others, loss, metric = self._gradient(others, feed, i, count)
            self._optimizer.learning_rate = tf.gather(feed.rates, i)
            self._optimizer.apply([gradient], [self._vector])
            added = tf.cast(tf.stack([loss * tf.gather(feed.terms, i), metric, loss]), tf.float64)
            return i + 1, others, tf.where([True, True, False], sums + added, tf.maximum(sums, added))

        _count, others, sums = tf.while_loop(
            lambda i, *_rest: i * size < feed.rows,
            step,
            (0, others, sums),
            parallel_iterations=1,
        )
        if feed.validation is None:
            return [sums, *others]
        return [sums, *others, *self.network.read(PackedWeights(self._vector.value, others), feed.validation)]

    def _samples(self, feed: Feed, step: Tensor, shard: Shard) -> tuple[Tensor, Tensor]:
        def rows(batches: Tensor) -> Tensor:
            # A GPU can slice bytes, but it cannot gather them.
            return shard.of(tf.gather(batches, step) if self.recipe.device == "CPU" else batches[step])

        x, y = rows(feed.inputs), rows(feed.targets)
        if feed.scaling is not None:
            x = (tf.cast(x, tf.float32) - feed.scaling[0]) * feed.scaling[1]
        return x if feed.transforms is None else transformed(x, rows(feed.transforms)), y

    def _gradient(self, others: Others, feed: Feed, step: Tensor, count: Tensor) -> tuple[Any, ...]:
        """The gradient, `others`, the loss and the metric. Only the batch's first `count` rows are real."""
        size, shards, vector = self.recipe.batch_size, self.recipe.shards, self._vector.value
        if not self.recipe.compiles_shards:
            return self._gradient_of(list(self._shards(count)), vector, others, feed, step)

        @tf.function(autograph=False, jit_compile=True)  # type: ignore[untyped-decorator]
        def of_one(first: Tensor, count: Tensor, vector: Tensor, others: Others, own: Feed) -> Any:
            real = first + tf.range(size // shards) < count
            shard = Shard(first, first + size // shards, size, real, under_xla=True)
            return self._gradient_of([shard], vector, others, own, 0, share=1 / shards)

        # XLA compiles for one shape, so it gets a feed of this step alone.
        own = Feed(
            *(tf.gather(each, [step]) if each is not None and each.shape.rank else None for each in feed)
        )
        given = (count, tf.convert_to_tensor(vector), others, own)
        results = [of_one(tf.constant(first), *given) for first in range(0, size, size // shards)]
        gradients, changed, losses, metrics = zip(*results, strict=True)
        return tf.add_n(gradients), changed[0], tf.add_n(losses), tf.add_n(metrics)

    def _gradient_of(
        self, shards: list[Shard], vector: Tensor, others: Others, feed: Feed, step: Tensor, share: float = 1
    ) -> tuple[Any, ...]:
        """`share` is the part of the penalty that these shards bear."""
        trained, losses, metrics = self.network.shaped(vector), [], []
        for shard in shards:
            (x, y), counts = self._samples(feed, step, shard), shard.counts
            outputs, penalty, changed = self.network.forward(trained, others, x, shard)
            each_loss = sample_losses(self.recipe.loss, y, outputs)
            if feed.sample_weights is not None:
                each_loss *= shard.of(tf.gather(feed.sample_weights, step))
            losses.append(tf.reduce_sum(each_loss * counts))
            metrics.append(tf.reduce_sum(METRICS[self.recipe.metric](y, outputs) * counts))
        loss = tf.add_n(losses) / tf.maximum(tf.gather(feed.terms, step), 1) + share * penalty
        pieces = tf.gradients(loss, trained, unconnected_gradients="zero")
        if self.recipe.shortcuts:
            gradient = end_to_end(pieces)
        else:
            gradient = tf.concat([tf.reshape(piece, [-1]) for piece in pieces], 0)
        return gradient, changed, loss, tf.add_n(metrics)

    def _shards(self, count: Tensor) -> Iterator[Shard]:
        """XLA masks the padding, and a graph cuts it off."""
        size, shards = self.recipe.batch_size, self.recipe.shards
        if self.recipe.xla:
            yield Shard(0, size, size, tf.range(size) < count, under_xla=True)
            return
        # Keras's own Dropout would treat the two copies differently.
        is_paired = self.recipe.takes_pictures and self.recipe.shortcuts
        for first, last in pairwise([count * number // shards for number in range(shards + 1)]):
            # Not every operation takes an empty tensor, so a shard with no rows gets one that does not count.
            yield Shard(first, tf.maximum(last, first + 1), count, last > first, is_paired=is_paired)

    def pack_slots(self, project: Project, kept: Mapping[str, Array]) -> tuple[Array, ...]:
        """Unless `kept` has every slot in its right shape, the optimizer starts afresh."""
        network = self.network
        shapes = {
            f"{place.name(project)}/{memory}": place.shape
            for memory in self._memories
            for place in network.trained
        } | {"iteration": ()}
        if not all(name in kept and kept[name].shape == shape for name, shape in shapes.items()):
            return tuple(np.zeros(slot.shape, slot.dtype) for slot in self._slots)
        memories = (network.join(project, kept, f"/{memory}") for memory in self._memories)
        return (kept["iteration"].astype(self._slots[0].dtype), *memories)

    def unpack_slots(self, project: Project, slots: tuple[Array, ...]) -> dict[str, Array]:
        return {"iteration": np.asarray(slots[0])} | {
            f"{name}/{memory}": array
            for memory, vector in zip(self._memories, slots[1:], strict=True)
            for name, array in self.network.split(project, vector).items()
        }


def transformed(pictures: Tensor, transforms: Tensor) -> Tensor:
    moved = tf.raw_ops.ImageProjectiveTransformV3(
        images=pictures,
        transforms=transforms,
        output_shape=pictures.shape[1:3],
        fill_value=0.0,
        interpolation="BILINEAR",
        fill_mode="NEAREST",
    )
    return tf.ensure_shape(moved, pictures.shape)


loop_for: Recent[Recipe, Loop] = Recent(Loop, lambda recipe: count_parameters(recipe.stages))
