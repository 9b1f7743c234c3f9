"""The loss of a small network as a function of its weights, for many sets of weights at once."""

import math
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from core.arrays import Array
from core.engine.inside import sample_weights
from core.engine.libraries import keras, tf
from core.engine.program import Placement, Program
from core.project.layers import Dense
from core.project.project import Project
from core.project.stages import loss_name, stages
from core.runs.checkpoint import Checkpoint

# Sets of weights go through in chunks whose widest layer holds about this many numbers.
_CHUNK = 2**20


class Objective:
    """For Dense layers on rows, with Dropout off. A vector is all the trainable weights, end to end."""

    def __init__(self, project: Project, checkpoint: Checkpoint, inputs: Array, labels: Array) -> None:
        self.project, self.samples = project, len(inputs)
        self._stages, self._checkpoint = stages(project), checkpoint
        self._inputs = checkpoint.preparation.apply(inputs)
        self._wanted = project.task.targets(labels, self._stages[-1].output[0], checkpoint.preparation)
        self._sample_weights = sample_weights(project, labels)
        unlocked = (stage for stage in self._stages if stage.trainable)
        self._shapes = {name: shape for stage in unlocked for name, shape in stage.variable_shapes.items()}

    def serves(self, project: Project, checkpoint: Checkpoint) -> bool:
        """Whether those differ from its own in nothing but the trainable weights."""
        if (project, checkpoint.preparation) != (self.project, self._checkpoint.preparation):
            return False
        own = self._checkpoint.variables
        locked = (name for stage in self._stages if not stage.trainable for name in stage.variable_shapes)
        return all(np.array_equal(own[name], checkpoint.variables[name]) for name in locked)

    def vector(self, variables: Mapping[str, Array]) -> Array:
        return np.concatenate([variables[name].ravel() for name in self._shapes], dtype=float)

    def variables(self, vector: Array) -> dict[str, Array]:
        ends = np.cumsum([math.prod(shape) for shape in self._shapes.values()])
        pieces = zip(self._shapes.items(), np.split(vector.astype(np.float32), ends[:-1]), strict=True)
        return {name: piece.reshape(shape) for (name, shape), piece in pieces}

    def losses(self, vectors: Array) -> Array:
        widest = max(stage.output[0] for stage in self._stages)
        size = max(1, _CHUNK // (widest * self.samples))
        chunks = (vectors[first : first + size] for first in range(0, len(vectors), size))
        return np.concatenate([self._losses(tf.constant(chunk, tf.float32)) for chunk in chunks], dtype=float)

    def gradient(self, vector: Array) -> Array:
        return np.asarray(self._with_gradients(tf.constant(vector[None], tf.float32))[1][0], float)

    def losses_and_gradients(self, vectors: Array) -> tuple[Array, Array]:
        """The first call traces them, which pays off over many steps."""
        losses, gradients = self._traced(vectors.astype(np.float32))
        return losses.astype(float), gradients.astype(float)

    @cached_property
    def _traced(self) -> Program:
        signature = [tf.TensorSpec([None, sum(map(math.prod, self._shapes.values()))])]
        return Program(self._with_gradients, signature, Placement(threads_each=1))

    def _with_gradients(self, vectors: Any) -> list[Any]:
        with tf.GradientTape() as tape:
            tape.watch(vectors)
            losses = self._losses(vectors)
        # Each loss depends on its own vector alone, so the gradient of their sum is each one's gradient.
        return [losses, tape.gradient(losses, vectors)]

    def _losses(self, vectors: Any) -> Any:
        pieces = tf.split(vectors, [math.prod(shape) for shape in self._shapes.values()], axis=1)
        trained = dict(zip(self._shapes, pieces, strict=True))

        def matrices(layer: Dense, variable: str, rows: int) -> Any:
            name = f"{layer.id}/{variable}"
            return tf.reshape(trained.get(name, self._checkpoint.variables[name]), (-1, rows, layer.units))

        # Sets of weights × samples × units
        x, penalty = self._inputs[None], 0.0
        for stage in self._stages:
            if isinstance(layer := stage.layer, Dense):
                kernel = matrices(layer, "kernel", stage.input[0])
                x = tf.matmul(x, kernel)
                if layer.use_bias:
                    x += matrices(layer, "bias", 1)
                if layer.trainable and (layer.l1 or layer.l2):
                    penalty += tf.reduce_sum(layer.l1 * tf.abs(kernel) + layer.l2 * kernel**2, axis=(1, 2))
            x = keras.activations.get(layer.closing_activation)(x)
        losses = keras.losses.get(loss_name(self.project))(tf.broadcast_to(self._wanted, tf.shape(x)), x)
        return tf.reduce_mean(losses * self._sample_weights, axis=1) + penalty
