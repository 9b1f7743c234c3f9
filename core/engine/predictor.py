"""Answers and scores from a set of weights, in plain float32."""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from core.arrays import Array, Floats
from core.data.preparation import Preparation
from core.engine import scoring
from core.engine.build import initial_variables
from core.engine.encoder.features import as_features
from core.engine.fast import shortcuts
from core.engine.network import PackedWeights, architecture, plain_network
from core.project.project import Project
from core.project.stages import loss_name, stages, unfolded, weighs_classes
from core.project.tasks.score import Score
from core.runs.checkpoint import Checkpoint
from core.samples.dataset import Dataset

Between = Callable[[], object] | None
# Rows go through in chunks whose widest layer holds about this many numbers.
_CHUNK = 2**21


class _Reading(NamedTuple):
    """What a network made of one chunk of samples, and their labels."""

    outputs: Floats
    logits: Floats
    penalty: float
    labels: Array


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
        self._has_encoder = project.has_encoder
        widest = max(
            math.prod(shape) for stage in self.network.stages for shape in (stage.input, stage.output)
        )
        # Attention's scores, which no layer's output shows, grow with the square of a sequence's length.
        scratch = max((each.layer.scratch_values(each.input) for each in unfolded(layers)), default=0)
        self._chunk = max(1, _CHUNK // max(widest, scratch))

    def predict(self, weights: PackedWeights, inputs: Array) -> Floats:
        outputs = np.empty((len(inputs), *self.network.stages[-1].output), np.float32)
        for first in range(0, len(inputs), self._chunk):
            chunk = slice(first, first + self._chunk)
            outputs[chunk] = self._infer(weights, inputs[chunk])[0]
        return outputs

    def score(
        self, weights: PackedWeights, inputs: Array, labels: Array, rows: Array, between: Between
    ) -> Score:
        readings = self._readings(weights, inputs, labels, rows, between)
        loss, guesses = self._add_up(readings, self._task.guesses_from)
        return self._task.score_guesses(loss, guesses, labels[rows])

    def evaluate(
        self, weights: PackedWeights, inputs: Array, labels: Array, rows: Array, between: Between
    ) -> tuple[Array, Score]:
        readings = self._readings(weights, inputs, labels, rows, between)
        loss, answers = self._add_up(readings, self._task.kept_answers)
        return answers, self._task.score_guesses(loss, self._task.guesses(answers), labels[rows])

    def score_of(self, outputs: Floats, logits: Floats, penalty: float, labels: Array) -> Score:
        """Outputs beyond the last label are padding."""
        reading = _Reading(outputs[: len(labels)], logits[: len(labels)], penalty, labels)
        return self._task.score_guesses(*self._add_up([reading], self._task.guesses_from), labels)

    def _infer(self, weights: PackedWeights, inputs: Array, between: Between = None) -> list[Array]:
        prepared = as_features(inputs, between) if self._has_encoder else self._preparation.apply(inputs)
        return self.network.infer(weights, prepared, self._device)

    def _readings(
        self, weights: PackedWeights, inputs: Array, labels: Array, rows: Array, between: Between
    ) -> Iterator[_Reading]:
        for first in range(0, len(rows), self._chunk):
            if first and between:
                between()
            chunk = rows[first : first + self._chunk]
            outputs, logits, penalty = self._infer(weights, inputs[chunk], between)
            yield _Reading(outputs, logits, float(penalty), labels[chunk])

    def _add_up(
        self, readings: Iterable[_Reading], keep: Callable[[Floats, Array, Preparation], Array]
    ) -> tuple[float, Array]:
        """The mean loss, and what `keep` makes of each sample. Only one chunk's outputs exist at a time."""
        total, terms, penalty, kept = 0.0, 0, 0.0, []
        for reading in readings:
            outputs, logits, penalty, labels = reading
            targets = self._task.targets(labels, outputs.shape[-1], self._preparation)
            with np.errstate(invalid="ignore", over="ignore"):
                losses = scoring.sample_losses(self._loss, targets, outputs, logits)
                if self._class_weights is not None:
                    losses *= self._class_weights[labels]
                total += float(losses.sum())
                kept.append(keep(outputs, labels, self._preparation))
            terms += int(self._task.loss_terms(labels).sum())
        return total / max(1, terms) + penalty, np.concatenate(kept)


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

    def evaluate(
        self, inputs: Array, labels: Array, between: Between = None, rows: Array | None = None
    ) -> tuple[Array, Score]:
        """The task's `kept_answers` and their score. `between` runs between chunks, and may raise to stop."""
        rows = np.arange(len(labels)) if rows is None else rows
        return self._evaluator.evaluate(self._weights, inputs, labels, rows, between)


def initial_checkpoint(project: Project, dataset: Dataset) -> Checkpoint:
    """The untrained weights that a run would start from."""
    return Checkpoint(
        variables=initial_variables(project),
        optimizer=project.training.optimizer,
        slots={},
        step=0,
        preparation=dataset.preparation,
    )
