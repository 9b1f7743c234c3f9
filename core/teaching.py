"""Scoring a digit network on MNIST and on the user's drawings. Call on the thread that owns Keras."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core.data.dataset import load
from core.data.digits import picture_of
from core.data.strokes import Drawing
from core.project import Project
from core.runs import Checkpoint
from core.weights import in_pieces, model_of

# The checkpoint that was scored on MNIST last, with its score. Adding a drawing does not change that.
_last: tuple[Checkpoint | None, float] = (None, 0.0)


@dataclass(frozen=True)
class Marks:
    mnist: float
    # Whether it reads each drawing that it never trained on, by the drawing's fingerprint.
    right: dict[str, bool]

    @property
    def own(self) -> float:
        return sum(self.right.values()) / len(self.right)


def is_blank(drawing: Drawing) -> bool:
    return not picture_of(drawing.strokes).any()


def marks(
    project: Project, checkpoint: Checkpoint, drawings: tuple[Drawing, ...], between: Callable[[], None]
) -> Marks:
    global _last
    chances = model_of(project, checkpoint).chances
    read = in_pieces(chances, between)
    if _last[0] is not checkpoint:
        mnist = load(Project().with_source("mnist"))
        _last = (
            checkpoint,
            float((read(mnist.inputs[mnist.test]).argmax(axis=1) == mnist.labels[mnist.test]).mean()),
        )
    right = {}
    for drawing in drawings:
        if drawing.fingerprint not in checkpoint.taught:
            right[drawing.fingerprint] = bool(
                np.argmax(chances(picture_of(drawing.strokes)[None])) == drawing.label
            )
            between()
    return Marks(_last[1], right)
