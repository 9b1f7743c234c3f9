"""Whole runs at full speed, for the command line and for experiments. Call on the thread that owns Keras."""

import dataclasses
import time
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from core.jobs.weights import in_pieces, model_of
from core.project.checks import require_trainable
from core.project.project import Project
from core.project.tasks.score import Score
from core.runs.checkpoint import Checkpoint
from core.runs.metrics import Predictions
from core.runs.recording import Recording
from core.runs.run import Run
from core.samples.dataset import Dataset

if TYPE_CHECKING:
    from core.engine.trainer import Trainer


def begin(project: Project, dataset: Dataset, device: str, start: Checkpoint | None) -> "Trainer":
    from core.engine.trainer import Trainer

    require_trainable(project)
    if start:
        # Weights only make sense under the scaling that they learned with.
        dataset = dataclasses.replace(dataset, preparation=start.preparation)
    return Trainer(project, dataset, device, start)


def train(run: Run, dataset: Dataset, device: str, progress: Callable[[float], object]) -> Run:
    """`run` at its end, from its checkpoint if it has one. `progress` is told the share that is done."""
    started = time.perf_counter()
    trainer = begin(run.project, dataset, device, run.checkpoint)
    recording = Recording(run)
    while not trainer.done:
        piece = trainer.advance()
        recording.record(piece.epoch, time.perf_counter() - started, piece.ended)
        progress(recording.progress)
    recording.set_checkpoint(trainer.checkpoint())
    return recording.as_run("finished")


def scores(
    run: Run, dataset: Dataset, splits: Iterable[str], between: Callable[[], None] = lambda: None
) -> dict[str, Score]:
    from core.engine.predictor import Predictor

    assert run.checkpoint is not None
    predictor = Predictor(run.project, run.checkpoint)
    rows = {split: dataset.rows(split) for split in splits}
    return {
        split: predictor.score(dataset.inputs[own], dataset.labels[own], between=between)
        for split, own in rows.items()
    }


def evaluate(
    project: Project, checkpoint: Checkpoint, dataset: Dataset, split: str, between: Callable[[], None]
) -> tuple[Predictions, Score]:
    """Every answer on one part, and the score that they add up to."""
    rows = dataset.rows(split)
    answers = in_pieces(model_of(project, checkpoint).answers, between)(dataset.inputs[rows])
    score = scores(Run(project=project, checkpoint=checkpoint), dataset, [split], between)[split]
    return Predictions(rows, dataset.labels[rows], answers), score
