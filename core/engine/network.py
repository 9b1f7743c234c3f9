"""Keras layers as a function of their weights, so that one trace serves every set of weights."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from core.arrays import Array
from core.engine.build import keras_layer
from core.engine.fast import shortcuts
from core.engine.libraries import keras, tf
from core.engine.tracing import Recent, Tensor, trace
from core.project.layers import Shape
from core.project.project import Project
from core.project.stages import Stage, stages

# A project's stages with each id replaced by its position: all that a trace of the layers bakes in.
Architecture = tuple[Stage, ...]


def architecture(project: Project) -> Architecture:
    return tuple(Stage(replace(s.layer, id=i), s.input, s.output) for i, s in enumerate(stages(project)))


class PackedWeights(NamedTuple):
    # All the trainable weights end to end, so that the optimizer updates them in one go.
    trained: Tensor
    # Frozen weights, BatchNormalization's statistics and Dropout's seeds.
    others: tuple[Tensor, ...]


@dataclass(frozen=True)
class Place:
    """A Keras variable, and the position of its layer."""

    position: int
    variable: Any

    @property
    def shape(self) -> Shape:
        return tuple(self.variable.shape)

    def name(self, project: Project) -> str:
        return f"{project.layers[self.position].id}/{self.variable.name}"


class Network:
    def __init__(self, stages: Architecture, bfloat16: bool = False) -> None:
        self.stages = stages
        # From the last layer with weights onwards all is float32, so that the loss keeps its precision.
        coarse = max(i for i, stage in enumerate(stages) if stage.parameters) if bfloat16 else 0
        self.layers = [
            keras_layer(stage.layer, 0, "mixed_bfloat16" if i < coarse else "float32")
            for i, stage in enumerate(stages)
        ]
        for layer, stage in zip(self.layers, stages, strict=True):
            layer.build((None, *stage.input))
        places = [Place(i, variable) for i, layer in enumerate(self.layers) for variable in layer.variables]
        self.trained = [place for place in places if place.variable.trainable]
        self.others = [place for place in places if not place.variable.trainable]
        self.sizes = [math.prod(place.shape) for place in self.trained]
        self.signature = PackedWeights(
            tf.TensorSpec([sum(self.sizes)]),
            tuple(tf.TensorSpec(place.shape, place.variable.dtype) for place in self.others),
        )

    def pack(self, project: Project, variables: Mapping[str, Array]) -> PackedWeights:
        others = (tf.constant(variables[place.name(project)], place.variable.dtype) for place in self.others)
        return PackedWeights(self.join(project, variables), tuple(others))

    def unpack(self, project: Project, weights: PackedWeights) -> dict[str, Array]:
        others = zip(self.others, weights.others, strict=True)
        return self.split(project, weights.trained) | {place.name(project): t.numpy() for place, t in others}

    def join(self, project: Project, arrays: Mapping[str, Array], suffix: str = "") -> Tensor:
        pieces = [arrays[place.name(project) + suffix].ravel() for place in self.trained]
        return tf.constant(np.concatenate([np.zeros(0), *pieces], dtype=np.float32))

    def split(self, project: Project, vector: Tensor) -> dict[str, Array]:
        pieces = np.split(vector.numpy(), np.cumsum(self.sizes))
        return {
            p.name(project): piece.reshape(p.shape) for p, piece in zip(self.trained, pieces, strict=False)
        }

    def shaped(self, vector: Tensor) -> list[Tensor]:
        # Unlike tf.split, a slice shares the vector's memory wherever it is aligned.
        ends = pairwise(accumulate(self.sizes, initial=0))
        return [
            tf.reshape(vector[a:b], place.shape) for place, (a, b) in zip(self.trained, ends, strict=True)
        ]

    def forward(
        self,
        trained: list[Tensor],
        others: tuple[Tensor, ...],
        x: Tensor,
        shard: shortcuts.Shard | None = None,
    ) -> tuple[Tensor, Tensor, tuple[Tensor, ...]]:
        """The outputs, the weight penalty, and `others` as the layers left them. `shard` means training."""
        variables = [place.variable for place in self.trained + self.others]
        with keras.StatelessScope(list(zip(variables, [*trained, *others], strict=True))) as scope:
            x = self._through_layers(x, shard)
        penalties = [
            place.variable.regularizer(weight)
            for place, weight in zip(self.trained, trained, strict=True)
            if place.variable.regularizer
        ]
        return x, sum(penalties), tuple(scope.get_current_value(place.variable) for place in self.others)

    def _through_layers(self, x: Tensor, shard: shortcuts.Shard | None) -> Tensor:
        waiting, training = list(self.layers), shard is not None
        while waiting:
            layer = waiting.pop(0)
            x = tf.cast(x, layer.compute_dtype) if x.dtype != layer.compute_dtype else x
            pool = waiting.pop(0) if waiting and shortcuts.pools_first(layer, waiting[0]) else None
            if isinstance(layer, keras.layers.Conv2D):
                x = shortcuts.convolve(layer, x, pool)
            elif shard and isinstance(layer, keras.layers.Dropout) and layer.rate > 0:
                x = shortcuts.drop(layer, x, shard)
            elif not isinstance(layer, keras.layers.BatchNormalization):
                x = layer(pool(x) if pool else x, training=training)
            elif x.shape.rank == 4:
                x = shortcuts.normalize_pictures(layer, x, training)
            else:
                x = layer(x, training=training, mask=shard.real if shard and shard.under_xla else None)
        return x

    def read(self, weights: PackedWeights, x: Tensor) -> list[Tensor]:
        """Outside training: the outputs, what entered a closing softmax or sigmoid, and the penalty."""
        outputs, penalty, _others = self.forward(self.shaped(weights.trained), weights.others, x)
        return [outputs, logits(outputs), tf.cast(penalty, tf.float32)]

    @cached_property
    def infer(self) -> Any:
        """`read`, traced for any number of rows. It takes (prepared inputs, trained, *others)."""
        signature = [tf.TensorSpec([None, *self.stages[0].input]), *tf.nest.flatten(self.signature)]
        return trace(lambda x, trained, *others: self.read(PackedWeights(trained, others), x), signature)


def logits(outputs: Tensor) -> Tensor:
    """What entered a closing softmax or sigmoid. After any other ending, the outputs themselves."""
    return getattr(outputs, "_keras_logits", outputs)


def count_parameters(stages: Architecture) -> int:
    return sum(stage.parameters for stage in stages)


plain_network = Recent(Network, count_parameters)
