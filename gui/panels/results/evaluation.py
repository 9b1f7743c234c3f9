"""All that the Results tab shows about one set of weights on one part."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from PySide6.QtWidgets import QWidget

from core.data.sequences.steps import SeriesSteps
from core.jobs.training import dataset_of, evaluate
from core.project.project import Project
from core.project.tasks.score import Score
from core.runs.checkpoint import Checkpoint
from core.runs.metrics import Predictions
from core.samples.dataset import Dataset, load
from core.samples.held_back import LabelledFile, held_back
from gui.state.lab import Lab


@dataclass(frozen=True, eq=False)
class Evaluation:
    project: Project
    checkpoint: Checkpoint
    split: str
    dataset: Dataset
    predictions: Predictions
    score: Score
    # How many samples left this part, because the weights had trained on them.
    moved: int
    # Where the test split is not the project's own: the name of its file, and notes on how that was read.
    other_data: str = ""
    notes: tuple[str, ...] = ()
    other_steps: SeriesSteps | None = None


def evaluated(
    project: Project, checkpoint: Checkpoint, split: str, between: Callable[[], None]
) -> Evaluation:
    """For the thread that owns Keras."""
    dataset = dataset_of(project, checkpoint)
    predictions, score = evaluate(project, checkpoint, dataset, split, between)
    moved = 0 if split == "train" else len(np.setdiff1d(load(project).rows(split), predictions.rows))
    return Evaluation(project, checkpoint, split, dataset, predictions.counted(), score, moved)


def evaluated_on(
    project: Project, checkpoint: Checkpoint, file: LabelledFile, between: Callable[[], None]
) -> Evaluation:
    """For the thread that owns Keras."""
    other = held_back(project, dataset_of(project, checkpoint), checkpoint.provenance.seen, file)
    predictions, score = evaluate(project, checkpoint, other.dataset, "test", between)
    return Evaluation(
        project,
        checkpoint,
        "test",
        other.dataset,
        predictions.counted(),
        score,
        other.trained_on,
        file.path.name,
        other.notes,
        other.steps,
    )


class EvaluationView(QWidget):
    """A picture or a list that one task or one kind of input has in the Results tab."""

    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self.lab = lab

    def show_evaluation(self, evaluation: Evaluation) -> None:
        raise NotImplementedError
