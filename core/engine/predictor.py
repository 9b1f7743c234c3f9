"""Answers and scores from a set of weights, in plain float32."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from core.arrays import Array, Floats
from core.data.preparation import Preparation
from core.engine import scoring
from core.engine.build import initial_variables
from core.engine.fast import shortcuts
from core.engine.network import PackedWeights, architecture, plain_network
from core.project.project import Project
from core.project.stages import loss_name, stages, weighs_classes
from core.project.tasks.score import Score
from core.runs.checkpoint import Checkpoint
from core.samples.dataset import Dataset

Between = Callable[[], object] | None
# Rows go through in chunks whose widest layer holds about this many numbers.
_CHUNK = 2**21


class Evaluator:
    """Runs samples through a project's layers, with whichever weights it is handed.

    The training split of `dataset` decides the class weights, and whether scores are balanced.
    """

    def __init__(
        self, project: Project, preparation: Preparation, device: str, dataset: Dataset | None = None
    ) -> None:
        self._device, layers = device, architecture(project)
        self.network = plain_network((layers, shortcuts.serve(layers, device)))
        self._preparation, self._loss = preparation, loss_name(project)
        self._task = dataset.task if dataset else project.task
        self._class_weights = dataset.class_weights if dataset and weighs_classes(project) else None
        widest = max(
            math.prod(shape) for stage in self.network.stages for shape in (stage.input, stage.output)
        )
        self._chunk = max(1, _CHUNK // widest)

    def predict(self, weights: PackedWeights, inputs: Array) -> Floats:
        return self._run(weights, inputs, np.arange(len(inputs)), None)[0]

    def score(
        self, weights: PackedWeights, inputs: Array, labels: Array, rows: Array, between: Between
    ) -> Score:
        return self.evaluate(weights, inputs, labels, rows, between)[1]

    def evaluate(
        self, weights: PackedWeights, inputs: Array, labels: Array, rows: Array, between: Between
    ) -> tuple[Floats, Score]:
        outputs, logits, penalty = self._run(weights, inputs, rows, between)
        return outputs, self.score_of(outputs, logits, penalty, labels[rows])

    def score_of(self, outputs: Floats, logits: Floats, penalty: float, labels: Array) -> Score:
        """Outputs beyond the last label are padding."""
        outputs, logits = outputs[: len(labels)], logits[: len(labels)]
        return scoring.score(
            self._task, self._loss, outputs, logits, penalty, labels, self._preparation, self._class_weights
        )

    def _run(
        self, weights: PackedWeights, inputs: Array, rows: Array, between: Between
    ) -> tuple[Floats, Floats, float]:
        outputs, logits = np.empty((2, len(rows), *self.network.stages[-1].output), np.float32)
        penalty: Any = 0.0
        for first in range(0, len(rows), self._chunk):
            if first and between:
                between()
            chunk = slice(first, first + self._chunk)
            prepared = self._preparation.apply(inputs[rows[chunk]])
            outputs[chunk], logits[chunk], penalty = self.network.infer(weights, prepared, self._device)
        return outputs, logits, float(penalty)


class Predictor:
    def __init__(
        self, project: Project, checkpoint: Checkpoint, device: str = "CPU", dataset: Dataset | None = None
    ) -> None:
        self._evaluator = Evaluator(project, checkpoint.preparation, device, dataset)
        variables = checkpoint.variables
        needed = (pair for stage in stages(project) for pair in stage.variable_shapes.items())
        if not all(name in variables and variables[name].shape == shape for name, shape in needed):
            variables = initial_variables(project, variables)
        self._weights = self._evaluator.network.pack(project, variables)

    def predict(self, inputs: Array) -> Floats:
        """The last layer's outputs for raw samples."""
        return self._evaluator.predict(self._weights, inputs)

    def evaluate(self, inputs: Array, labels: Array, between: Between = None) -> tuple[Floats, Score]:
        """The outputs and their score. `between` runs between chunks of rows, and may raise to give up."""
        return self._evaluator.evaluate(self._weights, inputs, labels, np.arange(len(labels)), between)


def initial_checkpoint(project: Project, dataset: Dataset) -> Checkpoint:
    """The untrained weights that a run would start from."""
    return Checkpoint(
        variables=initial_variables(project),
        optimizer=project.training.optimizer,
        slots={},
        step=0,
        preparation=dataset.preparation,
    )
