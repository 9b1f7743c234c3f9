"""Whole runs at full speed, for the command line and for experiments. Call on the thread that owns Keras."""

import dataclasses
import time
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import TYPE_CHECKING

from msgspec.structs import replace

from core.jobs.transfer import starting_checkpoint
from core.project.checks import require_trainable
from core.project.project import Project
from core.project.tasks.score import Score
from core.runs.checkpoint import Checkpoint
from core.runs.metrics import Predictions, with_doubt
from core.runs.recording import Recording
from core.runs.run import Run
from core.samples.dataset import Dataset, load
from core.samples.held_out import held_out_from

if TYPE_CHECKING:
    from core.engine.trainer import Trainer


def dataset_of(project: Project, checkpoint: Checkpoint | None) -> Dataset:
    """The project's data, split so that these weights trained on no validation or test sample."""
    return _held_out(load(project), checkpoint)


def _held_out(dataset: Dataset, checkpoint: Checkpoint | None) -> Dataset:
    return held_out_from(dataset, checkpoint.provenance.seen) if checkpoint else dataset


def encode_ahead(project: Project, dataset: Dataset, between: Callable[[], None]) -> None:
    """Compute the photos' features in pieces. `begin` would do so too, but with no way to stop."""
    from core.engine.encoder.features import encoded

    encoded(project, dataset, between)


def begin(
    project: Project, dataset: Dataset, device: str, start: Checkpoint | None, finishing: bool = False
) -> "Trainer":
    """Without `start`, it begins with the weights that the project keeps. For `finishing`, see Trainer."""
    from core.engine.trainer import Trainer

    require_trainable(project)
    start = start or starting_checkpoint(project, dataset)
    if start is None:
        return Trainer(project, dataset, device)
    provenance = start.provenance
    if not (provenance.legs or provenance.origin):
        # Imported, or set by hand.
        start = replace(start, provenance=provenance.as_origin(start.variables, start.preparation))
    # Weights only make sense under the scaling that they learned with.
    dataset = dataclasses.replace(_held_out(dataset, start), preparation=start.preparation)
    return Trainer(project, dataset, device, start, finishing)


def train(
    run: Run,
    dataset: Dataset,
    device: str,
    progress: Callable[[float], object],
    warn: Callable[[str], object] | None = None,
) -> Run:
    """`run` at its end, from its checkpoint if it has one. `progress` is told the share that is done.

    `warn` is told why, if the run had to leave the GPU.
    """
    started = time.perf_counter()
    trainer = begin(run.project, dataset, device, run.checkpoint, finishing=run.has_begun)
    recording = Recording(run)
    while not trainer.done:
        piece = trainer.advance()
        if trainer.fallback and warn:
            warn(trainer.fallback)
            warn = None
        recording.record(piece.epoch, time.perf_counter() - started, piece.ended)
        progress(recording.progress)
    recording.set_checkpoint(trainer.checkpoint())
    return recording.as_run("finished")


def scores(
    run: Run, dataset: Dataset, splits: Iterable[str], between: Callable[[], None] = lambda: None
) -> dict[str, Score]:
    assert run.checkpoint is not None
    return {split: evaluate(run.project, run.checkpoint, dataset, split, between)[1] for split in splits}


def evaluate(
    project: Project, checkpoint: Checkpoint, dataset: Dataset, split: str, between: Callable[[], None]
) -> tuple[Predictions, Score]:
    """Every answer on one part, and the score that they add up to."""
    dataset = _held_out(dataset, checkpoint)
    known = _evaluations_of(project, checkpoint, dataset)
    if split not in known:
        known[split] = _evaluated(project, checkpoint, dataset, split, between)
    return known[split]


@lru_cache(maxsize=1)
def _evaluations_of(
    project: Project, checkpoint: Checkpoint, dataset: Dataset
) -> dict[str, tuple[Predictions, Score]]:
    """By split. The end of a run, the Results tab and the report all ask about the same weights."""
    return {}


def _evaluated(
    project: Project, checkpoint: Checkpoint, dataset: Dataset, split: str, between: Callable[[], None]
) -> tuple[Predictions, Score]:
    from core.engine.predictor import Predictor

    rows, task = dataset.rows(split), dataset.task
    predictor, truth = Predictor(project, checkpoint, dataset=dataset), dataset.labels[rows]
    answers, score = predictor.evaluate(dataset.inputs, dataset.labels, between, rows)
    predictions = Predictions(task, rows, truth, answers)
    if split == "train":
        # An interval speaks of new samples, and a score on learned ones says nothing of those.
        return predictions, replace(score, count=task.counted(truth))
    return predictions, with_doubt(score, predictions, dataset)
