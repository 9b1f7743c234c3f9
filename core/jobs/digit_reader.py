"""The digit reader that ships with LayerLab, and how to teach a network new hands."""

from functools import cache

from msgspec.structs import replace

import resources
from core.data.handwriting.strokes import Drawing
from core.data.sources.drawings import MnistAndDrawings
from core.files import project_file
from core.project.data import Data
from core.project.kept_weights import keeping
from core.project.project import Project
from core.project.training import Training
from core.runs.checkpoint import Checkpoint
from core.runs.run import Run

FILE = "reader.layerlab"


@cache
def shipped() -> tuple[Project, Run]:
    work = project_file.load(resources.path(FILE))
    return work.project, work.runs[0]


def fine_tuning(project: Project, checkpoint: Checkpoint, drawings: tuple[Drawing, ...]) -> Project:
    """A short, gentle run on the drawings, mixed with enough of MNIST that the network does not forget it."""
    knows_scribbles = project.source.has_scribbles or project.layers == shipped()[0].layers
    data = Data.of(
        MnistAndDrawings(rehearses_scribbles=knows_scribbles), limit=6000, scaling=project.data.scaling
    )
    if not project.data.has_validation:
        data = data.changed(validation=0.0)
    training = Training(
        learning_rate=0.0005,
        schedule="warm-up",
        epochs=1,
        batch_size=64,
        loss=project.training.loss,
        seed=project.training.seed,
    )
    tuned = replace(project, data=data, training=training, drawings=drawings)
    return keeping(tuned, checkpoint.as_trained(project))
