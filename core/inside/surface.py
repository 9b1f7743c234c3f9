"""The loss over a plane of weights: all of them if there are two, and otherwise a slice through a run."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from msgspec.structs import replace

from core.arrays import Array
from core.project.layers import Dense
from core.project.project import Project
from core.project.stages import parameters, stages
from core.runs.checkpoint import Checkpoint
from core.samples.dataset import load

if TYPE_CHECKING:
    from core.engine.objective import Objective

MOST_WEIGHTS = 25_000
# The loss is worked out at this many places along each side.
SIDE = 41
# One place may cost this much: its samples, times a sample's cost in neurons.
_BUDGET = 16_000
_FEWEST_SAMPLES = 32
_WEIGHTS_AT_ONCE = 2**21
# Weights beyond this have exploded, and are left out of the path.
_LARGEST_WEIGHT = 1e6
# While a run goes on, its slice is kept until the weights leave it by this share of the picture's width.
_DRIFT = 0.05

# Left, right, bottom, top
Extent = tuple[float, float, float, float]


def trainable_weights(project: Project) -> int:
    return sum(stage.trainable for stage in stages(project))


def has_surface(project: Project) -> bool:
    is_plain = all(
        len(stage.input) == 1 and (isinstance(stage.layer, Dense) or stage.layer.arithmetic == "copy")
        for stage in stages(project)
    )
    return is_plain and trainable_weights(project) >= 2 and parameters(project) <= MOST_WEIGHTS


@dataclass(frozen=True, eq=False)
class WeightPlane:
    origin: Array
    # Two rows of length 1, at right angles, so that distances on the plane are distances between weights.
    directions: Array

    @property
    def is_whole(self) -> bool:
        return len(self.origin) == 2

    def weights_at(self, places: Array) -> Array:
        return np.asarray(self.origin + places @ self.directions)

    def places_of(self, vectors: Array) -> Array:
        return np.asarray((vectors - self.origin) @ self.directions.T)

    def distances_to(self, vectors: Array) -> Array:
        return np.asarray(np.linalg.norm(vectors - self.weights_at(self.places_of(vectors)), axis=-1))


@dataclass(frozen=True, eq=False)
class Surface:
    objective: "Objective"
    training_samples: int
    # The run's weights, a row for each moment, when the plane was chosen.
    path: Array
    plane: WeightPlane
    zoom: int
    extent: Extent
    # Rows run from the bottom to the top. The first and last of each lie on the edges.
    losses: Array

    def holds(self, vector: Array) -> bool:
        left, right, _bottom, _top = self.extent
        is_near = self.plane.distances_to(vector) < _DRIFT * (right - left) / self.zoom
        return bool(is_near) and self.shows(self.plane.places_of(vector))

    def checkpoint_at(self, place: Array, like: Checkpoint) -> Checkpoint:
        """The weights at a place, for a new run to start from with a fresh optimizer."""
        variables = like.variables | self.objective.variables(self.plane.weights_at(place))
        provenance = like.provenance.as_origin(variables, like.preparation)
        return replace(like, variables=variables, slots={}, step=0, provenance=provenance, progress={})

    def shows(self, place: Array) -> bool:
        (left, right, bottom, top), (x, y) = self.extent, place
        return bool(left <= x <= right and bottom <= y <= top)


@dataclass(frozen=True, eq=False)
class Descent:
    """A run on its surface."""

    surface: Surface
    # Places on the plane: the whole path, and the part that leads up to the weights on show.
    path: Array
    travelled: Array
    # Of the weights on show themselves, which may lie off the plane.
    loss: float
    # How much of the path's squared distance from the plane's origin lies in the plane. None without a path.
    share: float | None


def descent_of(
    project: Project,
    moments: Sequence[Checkpoint],
    shown: int,
    zoom: int = 1,
    earlier: Surface | None = None,
    is_training: bool = False,
) -> Descent | None:
    """For the thread that owns Keras. `shown` is one of the run's `moments`. None if all have exploded."""
    if earlier and not earlier.objective.serves(project, moments[-1]):
        earlier = None
    objective = earlier.objective if earlier else _objective(project, moments[-1])
    vectors = np.array([objective.vector(moment.variables) for moment in moments])
    is_sound = (np.abs(vectors) < _LARGEST_WEIGHT).all(axis=1)
    if not is_sound.any():
        return None
    path = vectors[is_sound]
    surface = _surface(objective, path, zoom, earlier, is_training)
    places, spread = surface.plane.places_of(path), np.square(path - surface.plane.origin).sum()
    share = float(np.square(places).sum() / spread) if spread and (path != path[0]).any() else None
    loss = float(objective.losses(vectors[[shown]])[0])
    return Descent(surface, places, places[: is_sound[: shown + 1].sum()], loss, share)


def _objective(project: Project, checkpoint: Checkpoint) -> "Objective":
    from core.engine.objective import Objective

    dataset = load(project)
    # A multiplication takes about a thirtieth of a neuron's time, and the loss that of four for each output.
    outputs = [stage.output[0] for stage in stages(project)]
    cost = sum(outputs) + 4 * outputs[-1] + parameters(project) // 30
    count = min(len(dataset.train), max(_FEWEST_SAMPLES, _BUDGET // cost))
    rows = np.random.default_rng(0).choice(dataset.train, count, replace=False)
    return Objective(project, checkpoint, dataset.inputs[rows], dataset.labels[rows])


def _surface(
    objective: "Objective", path: Array, zoom: int, earlier: Surface | None, is_training: bool
) -> Surface:
    if earlier and (np.array_equal(earlier.path, path) or (is_training and earlier.holds(path[-1]))):
        if earlier.zoom == zoom:
            return earlier
        plane = earlier.plane
    else:
        plane = earlier.plane if earlier and earlier.plane.is_whole else _plane_through(objective, path)
    left, right, bottom, top = extent = _around(plane.places_of(path), zoom)
    across, up = np.meshgrid(np.linspace(left, right, SIDE), np.linspace(bottom, top, SIDE))
    places = np.column_stack([across.ravel(), up.ravel()])
    pieces = np.array_split(places, 1 + len(places) * len(plane.origin) // _WEIGHTS_AT_ONCE)
    losses = np.concatenate([objective.losses(plane.weights_at(piece)) for piece in pieces])
    training_samples = len(load(objective.project).train)
    return Surface(objective, training_samples, path, plane, zoom, extent, losses.reshape(SIDE, SIDE))


def _plane_through(objective: "Objective", path: Array) -> WeightPlane:
    """Through the path's end, along the two directions in which the path lies furthest from there."""
    end = path[-1]
    if len(end) == 2:
        return WeightPlane(np.zeros(2), np.eye(2))
    _left, sizes, principal = np.linalg.svd(path - end, full_matrices=False)
    wanted = list(principal[sizes > 1e-5 * sizes[0]][:2])
    if not wanted:
        gradient = objective.gradient(end)
        wanted = [gradient] if np.isfinite(gradient).all() and gradient.any() else []
    at_random = np.random.default_rng(0).normal(size=(2, len(end)))
    directions = np.linalg.qr(np.array([*wanted, *at_random][:2]).T)[0].T
    # Either sign would do. The run always starts at the upper left, so that the picture does not flip.
    x, y = directions @ (path[0] - end)
    return WeightPlane(end, directions * [[-1 if x > 0 else 1], [-1 if y < 0 else 1]])


def _around(places: Array, zoom: int) -> Extent:
    """A square, so that the gradient crosses the contours at right angles."""
    low, high = places.min(axis=0), places.max(axis=0)
    x, y = ((low + high) / 2).tolist()
    length = float((high - low).max())
    half = zoom * (max(1.5, length) if length else 3.0)
    return x - half, x + half, y - half, y + half
