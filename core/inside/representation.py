"""The data as each layer sees it, flattened onto a sheet of paper."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from core.arrays import Array, Floats
from core.inside.look import changes_nothing
from core.project.project import Project
from core.runs.checkpoint import Checkpoint

# A wider layer is judged by a fixed random choice of this many of its numbers.
MOST_FEATURES = 256
_MOST_LAYERS = 12
# Softmax itself would pile all the sure samples on one spot.
_SOFTENING = 2.0
# With so few directions each product stays on one thread, and never waits for a core that is training.
_SPARE_DIRECTIONS, _ROUNDS = 2, 6


@dataclass(frozen=True, eq=False)
class Projection:
    depth: int
    # How many numbers the layer has for each sample.
    width: int
    # Within −1 and 1.
    points: Array


def sheets(project: Project, checkpoint: Checkpoint, inputs: Array, groups: Array) -> list[Projection]:
    """For the thread that owns Keras. `groups` only turns each sheet; it never moves points apart."""
    from core.engine.inside import survey

    last = len(project.layers)
    changing = [d for d, layer in enumerate(project.layers, 1) if not changes_nothing(layer)]
    # A token's number is only a name, so no distance between two texts can be read from those.
    depths = np.array(changing if project.source.vocabulary else [0, *changing])
    depths = depths[np.unique(np.linspace(0, len(depths) - 1, _MOST_LAYERS).round().astype(int))]
    widths = {}

    def keep(depth: int, sums: Floats, outputs: Floats) -> Array:
        # The last activation would squeeze each class onto one spot.
        values = (sums if depth == last else outputs).reshape(len(sums), -1)
        widths[depth] = values.shape[1]
        if depth == 1 and project.has_encoder:
            # Only a few features answer to any one photo, and a random choice would miss most of those.
            return values
        return values[:, _chosen(values.shape[1]) if depth in depths else slice(0)]

    features = survey(project, checkpoint, inputs, keep)
    found = [Projection(d, widths[d], _fitted(flattened(features[d], groups))) for d in depths.tolist()]
    if has_corners(project):
        found[-1] = Projection(last, widths[last], among_corners(features[last]))
    return found


def has_corners(project: Project) -> bool:
    """Whether the last layer is drawn with a corner for each class. Two directions cannot part many."""
    return 2 < len(project.source.classes) <= MOST_FEATURES


def among_corners(scores: Array) -> Array:
    """Each class pulls a sample towards its own corner of a polygon, harder the higher its score."""
    finite = np.nan_to_num(scores.astype(float), posinf=0, neginf=0)
    pulls = np.exp((finite - finite.max(axis=1, keepdims=True)) / _SOFTENING)
    return np.asarray(
        pulls / pulls.sum(axis=1, keepdims=True) @ _corners(np.arange(scores.shape[1]), scores.shape[1])
    )


def _corners(groups: Array, count: int) -> Array:
    angles = np.pi * (1 - 2 * groups / count)
    return np.column_stack([np.cos(angles), np.sin(angles)])


@lru_cache(maxsize=32)
def _chosen(width: int) -> Array:
    return np.sort(np.random.default_rng(0).permutation(width)[:MOST_FEATURES])


def flattened(features: Array, groups: Array) -> Array:
    """The two directions in which the samples differ most (principal components), about their mean."""
    centred = np.nan_to_num(features, posinf=0, neginf=0).astype(float)
    centred -= centred.mean(axis=0)
    centred /= np.abs(centred).max() or 1.0
    if centred.shape[1] == 1:
        # One number gives a line. The height only keeps the samples from hiding each other.
        return np.column_stack([centred, np.random.default_rng(0).uniform(-0.4, 0.4, len(centred))])
    if centred.shape[1] == 2:
        return centred
    # Subspace iteration: far quicker than a full decomposition, and as good for the first two.
    basis = centred @ np.random.default_rng(0).normal(size=(centred.shape[1], 2 + _SPARE_DIRECTIONS))
    for _round in range(_ROUNDS):
        basis = np.linalg.qr(centred @ (centred.T @ basis))[0]
    reduced = basis.T @ centred
    squares, directions = np.linalg.eigh(reduced @ reduced.T)
    return turned(basis @ directions[:, -2:] * np.sqrt(np.maximum(0, squares[-2:])), groups)


def turned(points: Array, groups: Array) -> Array:
    """Principal components may flip from one moment to the next. Facing each group one way steadies them."""
    faces = _corners(groups, groups.max() + 1)
    # Two groups fix only one axis, so the first sample settles which way up the other is.
    faces[0, 1] += 0.01
    left, _sizes, right = np.linalg.svd(points.T @ faces)
    return np.asarray(points @ left @ right)


def _fitted(points: Array) -> Array:
    centred = points - (points.min(axis=0) + points.max(axis=0)) / 2
    return np.asarray(centred / (np.abs(centred).max() or 1.0))
