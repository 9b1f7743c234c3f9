"""Scoring a digit network on MNIST and on the user's drawings. Call on the thread that owns Keras."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from core.arrays import Array
from core.data.handwriting.digits import picture_of
from core.data.handwriting.strokes import Drawing
from core.data.sources.drawings import by_writer, drawing_fingerprints, has_several_writers
from core.jobs.training import dataset_of
from core.jobs.weights import in_pieces, model_of
from core.project.project import Project
from core.runs.checkpoint import Checkpoint


@dataclass(frozen=True)
class ReadingScores:
    # On its validation split: the test score is shown only when the user asks for it.
    mnist: float
    # Whether it reads each drawing that it never trained on, by the drawing's fingerprint.
    right: dict[str, bool]
    # Otherwise `mnist` is of the test part.
    is_of_validation: bool
    # Whether there are several writers, so that `right` holds only those that it never trained on.
    is_by_writer: bool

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
    probabilities = model_of(project, checkpoint).answers
    if mnist is None:
        usual = Project().with_source("mnist")
        # Weights that trained with no validation part may have learned from the usual one.
        data = dataset_of(
            usual if project.data.has_validation else usual.with_data(validation=0.0), checkpoint
        )
        rows = data.validation if len(data.validation) else data.test
        guesses = in_pieces(probabilities, between)(data.inputs[rows]).argmax(axis=1)
        mnist = float((guesses == data.labels[rows]).mean())
    trained_on, is_by_writer = checkpoint.provenance.seen, has_several_writers(drawings)
    if is_by_writer:
        is_seen = by_writer(drawings).is_seen(trained_on)
    else:
        is_seen = trained_on.holds(drawing_fingerprints(drawings))
    unseen = [drawing for drawing, seen in zip(drawings, is_seen, strict=True) if not seen]
    if not unseen:
        return ReadingScores(mnist, {}, project.data.has_validation, is_by_writer)
    read = in_pieces(
        lambda places: probabilities(np.array([_picture(unseen[place]) for place in places])), between
    )
    guesses = read(np.arange(len(unseen))).argmax(axis=1)
    return ReadingScores(
        mnist,
        {each.fingerprint: each.label == guess for each, guess in zip(unseen, guesses.tolist(), strict=True)},
        project.data.has_validation,
        is_by_writer,
    )
