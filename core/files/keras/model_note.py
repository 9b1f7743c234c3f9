"""What LayerLab notes in the models that it exports, so that they come back whole. Keras ignores it."""

from core.data.preparation import Preparation
from core.project.project import Data, Project, Training
from core.runs.checkpoint import Checkpoint
from core.settings import Frozen

# Names an attribute of an HDF5 file, or a key of a JSON one.
NOTE = "layerlab"
# Keras has no step function. Multiplying by this, adding 1 and clipping to between 0 and 1 gives one.
STEEP = 1e30


class Note(Frozen, frozen=True, kw_only=True):
    data: Data
    training: Training
    # What the inputs and outputs stand for.
    shape: tuple[int, ...]
    features: tuple[str, ...]
    classes: tuple[str, ...]
    target: str
    # The name of the user's own table or folder, if that is the data.
    imported: str
    preparation: Preparation | None
    taught: frozenset[str]

    def describes(self, project: Project) -> bool:
        source = project.source
        ours = (self.shape, self.features, self.classes, self.target)
        return ours == (source.shape, source.features, source.classes, source.target)


def note_of(project: Project, checkpoint: Checkpoint | None) -> Note:
    source, imported = project.source, project.data_only.imported
    return Note(
        data=project.data,
        training=project.training,
        shape=source.shape,
        features=source.features,
        classes=source.classes,
        target=source.target,
        imported=imported.name if imported else "",
        preparation=checkpoint.preparation if checkpoint else None,
        taught=checkpoint.taught if checkpoint else frozenset(),
    )
