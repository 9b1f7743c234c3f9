"""Projects on a table or on pictures that a test made."""

import numpy as np

from core.data.images.image_set import ImageSet
from core.data.shared import Shared
from core.data.sources.photos import OwnPhotos
from core.data.sources.tables import OwnTable
from core.data.tables.table_reader import read_pasted
from core.project.data import Data
from core.project.project import Project


def own_data(contents, **settings):
    """`contents` is a Table, an ImageSet, or the text of a table."""
    contents = read_pasted(contents) if isinstance(contents, str) else contents
    source = (OwnPhotos if isinstance(contents, ImageSet) else OwnTable)(contents=Shared(contents))
    return Data(source=source).changed(**settings)


def own_project(contents, **settings):
    return Project(data=own_data(contents, **settings))


def noisy_table(*counts, columns=4):
    """The text of a table with so many rows of the classes a, b and c, which overlap."""
    rng = np.random.default_rng(0)
    lines = [",".join([*(f"x{column}" for column in range(columns)), "class"])]
    for label in rng.permutation(np.repeat(range(len(counts)), counts)):
        cells = rng.normal(1.2 * label / columns**0.5, 1, columns)
        lines.append(",".join([*(f"{cell:.3f}" for cell in cells), "abc"[label]]))
    return "\n".join(lines)
