"""The digit reader that ships with LayerLab, when to doubt a guess, and how to teach a network new hands."""

from functools import cache

from msgspec.structs import replace

import resources
from core.arrays import Array
from core.data.handwriting.strokes import Drawing
from core.files import project_file
from core.project.project import Project, Training
from core.runs.run import Run

FILE = "reader.layerlab"
# How far the best chance must be along the way from an even spread to certainty.
_SURE = 0.5


@cache
def shipped() -> tuple[Project, Run]:
    work = project_file.load(resources.path(FILE))
    return work.project, work.runs[0]


def is_unsure(probabilities: Array) -> bool:
    """Whether one row of probabilities, for any number of classes, is too even to trust."""
    even = 1 / len(probabilities)
    return not max(probabilities) >= even + _SURE * (1 - even)


def fine_tuning(project: Project, drawings: tuple[Drawing, ...]) -> Project:
    """A short, gentle run on the drawings, mixed with enough of MNIST that the network does not forget it."""
    data = replace(project.data, source="mnist-and-drawings", limit=6000)
    training = Training(
        learning_rate=0.0005,
        schedule="warm-up",
        epochs=1,
        batch_size=64,
        loss=project.training.loss,
        seed=project.training.seed,
    )
    return replace(project, data=data, training=training, drawings=drawings)
