"""Keras layers as a function of their weights, so that one trace serves every set of weights."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from core.arrays import Array
from core.engine.build import SEED_STATE, built_layer, check_declaration, variables_of
from core.engine.fast.layers import through_stages
from core.engine.libraries import keras, tf
from core.engine.program import Placement, Program, Tensor
from core.engine.recent import Recent
from core.engine.shard import Shard
from core.project.layers import Shape
from core.project.project import Project
from core.project.stages import Stage, stages_in_training

# A project's stages with each id replaced by its position: all that a trace of the layers bakes in.
Architecture = tuple[Stage, ...]


def architecture(project: Project) -> Architecture:
    return tuple(
        Stage(replace(s.layer, id=i), s.input, s.output) for i, s in enumerate(stages_in_training(project))
    )


class PackedWeights(NamedTuple):
    # All the trainable weights end to end, so that the optimizer updates them in one go.
    trained: Tensor
    # Locked weights, statistics such as BatchNormalization's, and the state of random layers.
    others: tuple[Tensor, ...]


@dataclass(frozen=True)
class Place:
    """A Keras variable, with the position of its layer and its path inside it."""

    position: int
    path: str
    variable: Any

    @property
    def shape(self) -> Shape:
        return tuple(self.variable.shape)

    def name(self, project: Project) -> str:
        return f"{project.layers[self.position].id}/{self.path}"


class Network:
    def __init__(self, stages: Architecture, shortcuts: bool, bfloat16: bool = False) -> None:
        self.stages, self._shortcuts = stages, shortcuts
        # From the last layer with weights onwards all is float32, so that the loss keeps its precision.
        coarse = max(i for i, stage in enumerate(stages) if stage.parameters) if bfloat16 else 0
        self._layers, places = [], []
        for position, stage in enumerate(stages):
            layer = built_layer(
                stage.layer, stage.input, 0, "mixed_bfloat16" if position < coarse else "float32"
            )
            check_declaration(stage, layer)
            self._layers.append(layer)
            places += [Place(position, path, variable) for path, variable in variables_of(layer).items()]
        if not shortcuts:
            self._model = keras.Sequential([keras.Input(stages[0].input), *self._layers])
        self._readers: dict[str, Program] = {}
        self.trained = [place for place in places if place.variable.trainable]
        self.others = [place for place in places if not place.variable.trainable]
        self.sizes = [math.prod(place.shape) for place in self.trained]
        self.signature = PackedWeights(
            tf.TensorSpec([sum(self.sizes)]),
            tuple(tf.TensorSpec(place.shape, place.variable.dtype) for place in self.others),
        )

    def pack(self, project: Project, variables: Mapping[str, Array]) -> PackedWeights:
        """An imported model has no random state. Only training uses that, so zeros can stand in."""
        others = []
        for place in self.others:
            is_absent = place.variable.name == SEED_STATE and place.name(project) not in variables
            value = np.zeros(place.shape) if is_absent else variables[place.name(project)]
            others.append(np.asarray(value, place.variable.dtype))
        return PackedWeights(self.join(project, variables), tuple(others))

    def unpack(self, project: Project, weights: PackedWeights) -> dict[str, Array]:
        others = zip(self.others, weights.others, strict=True)
        return self.split(project, weights.trained) | {place.name(project): array for place, array in others}

    def join(self, project: Project, arrays: Mapping[str, Array], suffix: str = "") -> Array:
        pieces = [arrays[place.name(project) + suffix].ravel() for place in self.trained]
        return np.concatenate([np.zeros(0), *pieces], dtype=np.float32)

    def split(self, project: Project, vector: Array) -> dict[str, Array]:
        pieces = np.split(vector, np.cumsum(self.sizes))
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
        self, trained: list[Tensor], others: tuple[Tensor, ...], x: Tensor, shard: Shard | None = None
    ) -> tuple[Tensor, Tensor, tuple[Tensor, ...]]:
        """The outputs, the penalty, and `others` as the layers left them. `shard` means training."""
        variables = [place.variable for place in self.trained + self.others]
        pairs = list(zip(variables, [*trained, *others], strict=True))
        if self._shortcuts:
            return self._by_shortcuts(pairs, x, shard)
        model, values = self._model, {id(variable): value for variable, value in pairs}
        outputs, changed, penalties = model.stateless_call(
            [values[id(variable)] for variable in model.trainable_variables],
            [values[id(variable)] for variable in model.non_trainable_variables],
            x,
            training=shard is not None,
            return_losses=True,
        )
        values.update(zip(map(id, model.non_trainable_variables), changed, strict=True))
        return outputs, sum(penalties), tuple(values[id(place.variable)] for place in self.others)

    def _by_shortcuts(
        self, pairs: list[tuple[Any, Tensor]], x: Tensor, shard: Shard | None
    ) -> tuple[Tensor, Tensor, tuple[Tensor, ...]]:
        with keras.StatelessScope(pairs) as scope:
            x = through_stages(self.stages, self._layers, x, shard)
        penalties = [each.regularizer(value) for each, value in pairs if each.trainable and each.regularizer]
        return x, sum(penalties), tuple(scope.get_current_value(place.variable) for place in self.others)

    def read(self, weights: PackedWeights, x: Tensor) -> list[Tensor]:
        """Outside training: the outputs, what entered a closing softmax or sigmoid, and the penalty."""
        outputs, penalty, _others = self.forward(self.shaped(weights.trained), weights.others, x)
        return [outputs, logits(outputs), tf.cast(penalty, tf.float32)]

    def infer(self, weights: PackedWeights, x: Array, device: str) -> list[Array]:
        """`read`, for any number of prepared inputs."""
        if device not in self._readers:
            signature = [self.signature, tf.TensorSpec([None, *self.stages[0].input])]
            self._readers[device] = Program(self.read, signature, Placement(device))
        reader = partial(self._readers[device], weights.trained, *weights.others)
        if len(x) == 1 and x.ndim == 4:
            # `pairing` says why.
            outputs, entering, penalty = reader(x.repeat(2, axis=0))
            return [outputs[:1], entering[:1], penalty]
        return reader(x)


def logits(outputs: Tensor) -> Tensor:
    """What entered a closing softmax or sigmoid. After any other ending, the outputs themselves."""
    return getattr(outputs, "_keras_logits", outputs)


def count_parameters(stages: Architecture) -> int:
    return sum(stage.parameters for stage in stages)


# In float32, by its architecture and whether it takes the shortcuts.
plain_network: Recent[tuple[Architecture, bool], Network] = Recent(
    lambda key: Network(*key), lambda key: count_parameters(key[0])
)
