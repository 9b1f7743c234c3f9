"""Telling a drawing that is of none of the user's classes. Call on the thread that owns Keras.

The measure is the Mahalanobis distance to the nearest class, among the features that the last layer weighs.
The distorted copies show how far a drawing can stray and still be of its class.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from core.arrays import Array
from core.jobs.training import dataset_of
from core.jobs.weights import Model
from core.project.project import Project
from core.project.stages import stages
from core.runs.checkpoint import Checkpoint

# A stranger's squared distance is this many times the one that all but this share of the copies keep within.
_MARGIN, _ODD_ONES = 1.2, 0.05
_COPIES, _COPIES_OF_A_CLASS, _FEWEST_COPIES = 600, 15, 150
# So few copies cannot show how more features than this vary together.
_MOST_FEATURES = 256
# This share of the mean variance is added in every direction, since some features hardly vary.
_SHRINKAGE = 0.01
_AT_ONCE = 200


@dataclass(frozen=True, eq=False)
class _Clouds:
    """Each class as a cloud round its centre, in coordinates in which the clouds are round."""

    whitening: Array
    centres: Array

    @staticmethod
    def of(features: Array, labels: Array) -> "_Clouds":
        classes, places = np.unique(labels, return_inverse=True)
        centres = np.array([features[labels == label].mean(axis=0) for label in classes])
        offsets = features - centres[places]
        variances, directions = np.linalg.eigh(offsets.T @ offsets / len(offsets))
        whitening = directions / np.sqrt(variances + _SHRINKAGE * variances.mean() + 1e-12)
        return _Clouds(whitening, centres @ whitening)

    def squared_distances(self, features: Array) -> Array:
        """From each row to the nearest centre."""
        whitened = features @ self.whitening
        to_each = [np.square(whitened - centre).sum(axis=1) for centre in self.centres]
        return np.asarray(np.min(to_each, axis=0))


def unfamiliar_drawings(model: Model, pictures: Array) -> Array:
    """A model that comes without its drawings, or ends in no short row of features, cannot tell."""
    project = model.project
    has_drawings = project.source.trains_on_copies and project.source.is_private
    if has_drawings and len(pictures) and _depth(project):
        checkpoint = model.checkpoint()
        if known := _known(project, checkpoint):
            clouds, farthest = known
            return np.asarray(clouds.squared_distances(_features(project, checkpoint, pictures)) > farthest)
    return np.zeros(len(pictures), bool)


def _depth(project: Project) -> int:
    """How many layers come before the last one that has weights. 0 if their output does not serve."""
    weighing = [(depth, stage) for depth, stage in enumerate(stages(project)) if stage.variable_shapes]
    depth, stage = weighing[-1]
    return depth if len(stage.input) == 1 and stage.input[0] <= _MOST_FEATURES else 0


def _features(project: Project, checkpoint: Checkpoint, pictures: Array) -> Array:
    from core.engine.inside import onwards

    pieces = (pictures[first : first + _AT_ONCE] for first in range(0, len(pictures), _AT_ONCE))
    depth, prepare = _depth(project), checkpoint.preparation.apply
    features = np.concatenate([onwards(project, checkpoint, prepare(each), 0, depth) for each in pieces])
    return np.asarray(np.nan_to_num(features, posinf=0, neginf=0), float)


@lru_cache(maxsize=1)
def _known(project: Project, checkpoint: Checkpoint) -> tuple[_Clouds, float] | None:
    """The clouds, and the squared distance past which a drawing is in none."""
    dataset = dataset_of(project, checkpoint)
    if len(dataset.train) < _FEWEST_COPIES:
        return None
    count = max(_COPIES, _COPIES_OF_A_CLASS * len(project.source.classes))
    rows = np.random.default_rng(0).permutation(dataset.train)[:count]
    rows = rows[np.argsort(dataset.labels[rows], kind="stable")]
    features, labels = _features(project, checkpoint, dataset.inputs[rows]), dataset.labels[rows]
    # The copies that shaped the clouds lie nearer than a new one would, so others set the limit.
    is_spare = np.arange(len(rows)) % 3 == 2
    clouds = _Clouds.of(features[~is_spare], labels[~is_spare])
    usual = np.quantile(clouds.squared_distances(features[is_spare]), 1 - _ODD_ONES)
    return clouds, _MARGIN * float(usual)
