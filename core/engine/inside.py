"""What each Keras layer makes of a batch, and the gradients that flow back. Eager, so nothing is traced."""

import math
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import compress
from typing import Any

import numpy as np
from msgspec.structs import replace

from core.arrays import Array, Floats
from core.engine.blocks import through_block
from core.engine.build import built_layer, keras_layer, load_variables, named_variables
from core.engine.encoder.features import features_of
from core.engine.gradients import Gradients
from core.engine.libraries import keras, tf
from core.engine.metrics import sample_losses
from core.engine.pairing import through_paired
from core.project.layers import Activation
from core.project.layers.base import BlockPart
from core.project.project import Project
from core.project.stages import Stage, loss_name, stages, weighs_classes
from core.runs.checkpoint import Checkpoint
from core.samples.dataset import load

# Rows go through in chunks whose widest layer holds about this many numbers.
_CHUNK = 2**20


def _may_convolve(stage: Stage) -> bool:
    return len(stage.input) == 3 and stage.parameters > 0


class _Opened:
    """A network's layers, each parted from its activation so that the sum in between can be seen."""

    def __init__(self, stages: tuple[Stage, ...]) -> None:
        self.layers: list[Any] = []
        self._calls: list[Any] = []
        self._activations: list[Any] = []
        self.loaded: Checkpoint | None = None
        self._unlocked = [stage.layer.trainable for stage in stages]
        for stage in stages:
            if stage.layer.is_encoder:
                self.layers.append(keras.layers.Identity())
                self._calls.append(lambda photos: tf.constant(features_of(np.asarray(photos))))
                self._activations.append(lambda features: features)
                continue
            name = stage.layer.closing_activation
            plain = stage.layer if name == "linear" else replace(stage.layer, activation="linear")
            built = built_layer(replace(plain, trainable=True), stage.input, 0)
            self.layers.append(built)
            # Keras's checks around `call` take longer than a small layer, and the plain kinds need none.
            call = built.call if stage.layer.arithmetic else built
            self._calls.append(partial(through_paired, call) if _may_convolve(stage) else call)
            self._activations.append(keras_layer(Activation(activation=name), 0).activation)

    def through(self, x: Any) -> Iterator[tuple[Any, Any]]:
        """The input, then each layer's values before and after its activation."""
        yield x, x
        for call, activation in zip(self._calls, self._activations, strict=True):
            total = call(x)
            x = activation(total)
            yield total, x

    def across(self, x: Any, first: int, last: int) -> Any:
        """From the values at the depth `first` to those at `last`."""
        for depth in range(first, last):
            x = self._activations[depth](self._calls[depth](x))
        return x

    def penalty(self) -> Any:
        """As in training, a locked layer pays none."""
        unlocked = compress(self.layers, self._unlocked)
        weights = (weight for layer in unlocked for weight in layer.trainable_variables)
        return sum(weight.regularizer(weight) for weight in weights if weight.regularizer)


_built = lru_cache(maxsize=1)(_Opened)


def _opened(project: Project, checkpoint: Checkpoint) -> _Opened:
    network = _built(tuple(stages(project)))
    if network.loaded is not checkpoint:
        load_variables(network.layers, checkpoint.variables)
        network.loaded = checkpoint
    return network


def _prepared(project: Project, checkpoint: Checkpoint, inputs: Array) -> Any:
    """An encoder takes the pixels as they are."""
    return (
        tf.constant(inputs, tf.float32)
        if project.has_encoder
        else tf.constant(checkpoint.preparation.apply(inputs))
    )


def flow(project: Project, checkpoint: Checkpoint, inputs: Array) -> tuple[list[Floats], list[Floats]]:
    """For a few raw samples: every layer's sums, and its outputs. The prepared input comes first in both."""
    x = _prepared(project, checkpoint, inputs)
    pairs = list(_opened(project, checkpoint).through(x))
    return [np.asarray(total) for total, _output in pairs], [np.asarray(output) for _total, output in pairs]


def onwards(project: Project, checkpoint: Checkpoint, values: Array, first: int, last: int) -> Floats:
    """What the layers up to the depth `last` make of any `values` at `first`. Depth 0 is a prepared input."""
    return np.asarray(_opened(project, checkpoint).across(tf.constant(values, tf.float32), first, last))


def input_gradient(project: Project, checkpoint: Checkpoint, inputs: Array, target: int) -> Floats:
    """For each raw sample, how its inputs move the log-odds of the class `target`."""
    x = tf.constant(checkpoint.preparation.apply(inputs))
    network = _opened(project, checkpoint)
    with tf.GradientTape(watch_accessed_variables=False) as tape:
        tape.watch(x)
        *_earlier, (logits, _outputs) = network.through(x)
        if logits.shape[1] == 1:  # A single unit speaks for the second class.
            logits = tf.concat([tf.zeros_like(logits), logits], 1)
        others = tf.concat([logits[:, :target], logits[:, target + 1 :]], 1)
        odds = logits[:, target] - tf.reduce_logsumexp(others, 1)
    return np.asarray(tape.gradient(odds, x) * checkpoint.preparation.factor)


def within_block(project: Project, checkpoint: Checkpoint, depth: int, x: Floats) -> dict[str, Floats]:
    """The outputs of each part of the block at `depth`, by its name. `x` is what enters the block."""
    stage, block = stages(project)[depth - 1], _opened(project, checkpoint).layers[depth - 1]
    outputs = {}

    def through(parts: list[BlockPart], values: Any) -> Any:
        for part in parts:
            values = through_paired(block.get_layer(part.name).call, values)
            outputs[part.name] = np.asarray(values)
        return values

    through_block(stage.layer, stage.input, tf.constant(x), through)
    return outputs


def survey(
    project: Project, checkpoint: Checkpoint, inputs: Array, keep: Callable[[int, Floats, Floats], Array]
) -> list[Array]:
    """For many samples: only what `keep` makes of each layer's (depth, sums, outputs), chunk after chunk."""
    widest = max(math.prod(shape) for stage in stages(project) for shape in (stage.input, stage.output))
    size, chunks = max(1, _CHUNK // widest), []
    for first in range(0, len(inputs), size):
        pairs = zip(*flow(project, checkpoint, inputs[first : first + size]), strict=True)
        chunks.append([keep(depth, *pair) for depth, pair in enumerate(pairs)])
    return [np.concatenate(pieces) for pieces in zip(*chunks, strict=True)]


def sample_weights(project: Project, labels: Array) -> Floats:
    """What training multiplies each sample's loss by."""
    by_class = load(project).class_weights if weighs_classes(project) else None
    return np.ones(len(labels), np.float32) if by_class is None else by_class[labels]


def gradients(project: Project, checkpoint: Checkpoint, inputs: Array, labels: Array) -> Gradients:
    """Of the mean loss on raw samples. Dropout is off, and BatchNormalization uses what it remembers."""
    wanted = project.task.targets(labels, stages(project)[-1].output[-1], checkpoint.preparation)
    network = _opened(project, checkpoint)
    weights = {name: each for name, each in named_variables(network.layers).items() if each.trainable}
    x = _prepared(project, checkpoint, inputs)
    counts, terms = sample_weights(project, labels), max(1, int(project.task.loss_terms(labels).sum()))
    with tf.GradientTape() as tape:
        sums, outputs = [], []
        for total, output in network.through(x):
            # Before the first weights, the tape would not follow a layer's values by itself.
            if total.dtype.is_floating:
                tape.watch(total)
            sums.append(total)
            outputs.append(output)
        losses = sample_losses(loss_name(project), tf.constant(wanted), outputs[-1])
        penalty = network.penalty()
        loss = tf.reduce_sum(losses * counts) / terms + penalty
    found = tape.gradient(loss, [*sums[1:], *(each.value for each in weights.values())], None, "zero")
    # An Embedding's gradient comes as the rows that were used.
    arrays = [np.asarray(tf.convert_to_tensor(gradient)) for gradient in found]
    of_sums, of_weights = arrays[: len(sums) - 1], arrays[len(sums) - 1 :]
    named = dict(zip(weights, of_weights, strict=True))
    return Gradients(float(loss), float(penalty), wanted, named, of_sums, float(counts[0]))
