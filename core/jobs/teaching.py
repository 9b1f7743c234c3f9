"""Scoring a digit network on MNIST and on the user's drawings. Call on the thread that owns Keras."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from core.arrays import Array
from core.data.handwriting.digits import picture_of
from core.data.handwriting.strokes import Drawing
from core.jobs.weights import in_pieces, model_of
from core.project.project import Project
from core.runs.checkpoint import Checkpoint
from core.samples.dataset import load


@dataclass(frozen=True)
class ReadingScores:
    mnist: float
    # Whether it reads each drawing that it never trained on, by the drawing's fingerprint.
    right: dict[str, bool]

    @property
    def own(self) -> float:
        return sum(self.right.values()) / len(self.right)


def is_blank(drawing: Drawing) -> bool:
    return not picture_of(drawing.strokes).any()


@lru_cache(maxsize=30_000)
def _picture(drawing: Drawing) -> Array:
    return picture_of(drawing.strokes)


def reading_scores(
    project: Project,
    checkpoint: Checkpoint,
    drawings: tuple[Drawing, ...],
    between: Callable[[], None],
    mnist: float | None = None,
) -> ReadingScores:
    """Give `mnist` if these weights were scored on it before."""
    probabilities = model_of(project, checkpoint).probabilities
    if mnist is None:
        data = load(Project().with_source("mnist"))
        guesses = in_pieces(probabilities, between)(data.inputs[data.test]).argmax(axis=1)
        mnist = float((guesses == data.labels[data.test]).mean())
    unseen = [drawing for drawing in drawings if drawing.fingerprint not in checkpoint.taught]
    if not unseen:
        return ReadingScores(mnist, {})
    read = in_pieces(
        lambda places: probabilities(np.array([_picture(unseen[place]) for place in places])), between
    )
    guesses = read(np.arange(len(unseen))).argmax(axis=1)
    return ReadingScores(
        mnist,
        {each.fingerprint: each.label == guess for each, guess in zip(unseen, guesses.tolist(), strict=True)},
    )
