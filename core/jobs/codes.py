"""An autoencoder's two halves: from pictures to their codes on a map, and from any place on it to a picture.

The functions that take a model are for the thread that owns Keras.
"""

import math
from dataclasses import dataclass

import numpy as np

from core.arrays import Array
from core.jobs.weights import Model
from core.project.project import Project
from core.project.stages import stages


def code_size(project: Project) -> int:
    """How many numbers are left where the network is narrowest."""
    return min(math.prod(stage.output) for stage in stages(project))


def code_depth(project: Project) -> int | None:
    """How many layers the encoder has. None unless a picture is squeezed into a shorter row on its way."""
    rows = {
        depth: stage.output[0] for depth, stage in enumerate(stages(project), 1) if len(stage.output) == 1
    }
    if not rows or min(rows.values()) >= math.prod(project.source.shape):
        return None
    return max(depth for depth, size in rows.items() if size == min(rows.values()))


def encode(model: Model, pictures: Array) -> Array:
    from core.engine.inside import onwards

    prepared, depth = model.preparation.apply(pictures), code_depth(model.project) or 0
    codes = onwards(model.project, model.checkpoint(), prepared, 0, depth)
    # Weights that have exploded are still shown.
    return np.asarray(np.nan_to_num(codes, posinf=0, neginf=0), float)


def decode(model: Model, codes: Array) -> Array:
    from core.engine.inside import onwards

    project = model.project
    return onwards(project, model.checkpoint(), codes, code_depth(project) or 0, len(project.layers))


def principal_directions(rows: Array, count: int) -> Array:
    """The `count` directions in which the rows differ most, as rows of length 1."""
    centred = rows - rows.mean(axis=0)
    directions = np.linalg.eigh(centred.T @ centred)[1].T[::-1][:count]
    # A direction and its opposite are equally good, and the map must not flip between them.
    largest = np.take_along_axis(directions, np.abs(directions).argmax(axis=1)[:, None], axis=1)
    return np.asarray(directions * np.sign(largest))


@dataclass(frozen=True, eq=False)
class CodePlane:
    """The plane that the map shows. A code of two numbers is its own place on it."""

    origin: Array
    # 2 × the size of a code.
    directions: Array

    @staticmethod
    def through(codes: Array) -> "CodePlane":
        size = codes.shape[1]
        if size <= 2:
            return CodePlane(np.zeros(size), np.eye(2, size))
        return CodePlane(codes.mean(axis=0), principal_directions(codes, 2))

    def places_of(self, codes: Array) -> Array:
        return np.asarray((codes - self.origin) @ self.directions.T)

    def codes_at(self, places: Array) -> Array:
        return np.asarray(self.origin + places @ self.directions)
