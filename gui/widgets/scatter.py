"""Showing a dataset of one or two inputs on a Plane, and a network's answers over it."""

import numpy as np

from core.arrays import Array
from core.data.sources import Source
from core.data.sources.plane import PaintedPoints, PlaneSource, painted_points
from core.i18n import _
from core.jobs.weights import Model
from core.project.project import Project
from core.samples.dataset import Dataset
from gui.widgets.boundary import Bounds, boundary, bounds_of
from gui.widgets.plane import Plane

# The room that points can be painted in.
_CANVAS: Bounds = (-6.0, 6.0, -6.0, 6.0)
# (the coloured plane, the fitted line): one of them is None.
Answers = tuple[Array | None, Array | None]


def can_plot(source: Source) -> bool:
    return source.shape == ((2,) if source.classes else (1,))


def plane_bounds(project: Project, dataset: Dataset | None) -> Bounds:
    if dataset is None or isinstance(project.source, PaintedPoints):
        return _CANVAS
    # Painted points come last, and must not move the axes under the brush.
    return bounds_of(dataset.inputs[: len(dataset.inputs) - len(painted_points(project.source))], square=True)


def _points(source: Source, dataset: Dataset | None) -> tuple[Array, Array, Array]:
    """Their places, their classes, and which are hollow."""
    if dataset is None:
        painted = np.array(painted_points(source)).reshape(-1, 3)
        return painted[:, :2], painted[:, 2].astype(int), np.zeros(len(painted), bool)
    rows = np.concatenate([dataset.train, dataset.validation])
    inputs, labels = dataset.inputs[rows], dataset.labels[rows]
    hollow = np.arange(len(rows)) >= len(dataset.train)
    if source.classes:
        return inputs, labels, hollow
    return np.column_stack([inputs, labels]), np.zeros(len(rows), int), hollow


def dataset_bounds(project: Project, dataset: Dataset | None) -> Bounds:
    """Those that `show_dataset` gives the plane."""
    if isinstance(project.source, PlaneSource) or dataset is None:
        return plane_bounds(project, dataset)
    return bounds_of(_points(project.source, dataset)[0], square=False)


def show_dataset(plane: Plane, project: Project, dataset: Dataset | None) -> None:
    """Training points are filled, validation points hollow. Test points stay unseen."""
    source = project.source
    across, up = (*source.feature_names, source.target_name)[:2]
    plane.show_axes(dataset_bounds(project, dataset), across, up, isinstance(source, PlaneSource))
    plane.show_points(*_points(source, dataset))


def show_predictions(plane: Plane, source: Source, truth: Array, predicted: Array | None) -> None:
    """A regression's answers against the true values, with the line on which they would be equal."""
    bounds = bounds_of(np.column_stack([truth, truth]), square=True)
    plane.show_axes(bounds, _("actual {name}").format(name=source.target_name), _("predicted"), square=False)
    points = np.zeros((0, 2)) if predicted is None else np.column_stack([truth, predicted])
    plane.show_points(points, np.zeros(len(points), int), np.zeros(len(points), bool))
    plane.show_answers(line=np.array([bounds[::2], bounds[1::2]]))


def answers_over(model: Model, bounds: Bounds) -> Answers:
    """For the worker; `Plane.show_answers` takes the result."""
    if model.project.source.classes:
        return boundary(model.answers, bounds), None
    x = np.linspace(bounds[0], bounds[1], 200, dtype=np.float32)
    return None, np.column_stack([x, model.answers(x[:, None])])
