"""What an autoencoder has to beat: a median filter on noisy pictures, and PCA on clean ones."""

import math
from collections.abc import Callable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from core.arrays import Array, Rows
from core.i18n import _, ngettext, number
from core.jobs.codes import code_size, principal_directions
from core.project.project import Project
from core.project.tasks.reconstruction import error_text, squared_errors
from core.samples.dataset import Dataset
from core.samples.input_kinds.redrawn import redrawn_source

# From pictures of bytes to pictures from 0 to 1.
Redraw = Callable[[Array], Array]
_MOST_FITTED = 10_000
_PICTURES_AT_ONCE = 500


def median_filter(pictures: Array) -> Array:
    """Each pixel becomes the middle one of the nine around it."""
    padded = np.pad(pictures, ((0, 0), (1, 1), (1, 1), (0, 0)), mode="edge")
    nines = sliding_window_view(padded, (3, 3), axis=(1, 2)).reshape(*pictures.shape, 9)
    return np.asarray(np.sort(nines)[..., 4] / np.float32(255))


def pca(learned: Array, components: int) -> Redraw:
    """The best that a code of this size can do without an activation."""
    rows = learned.reshape(len(learned), -1) / np.float32(255)
    mean, directions = rows.mean(axis=0), principal_directions(rows, components)

    def redraw(pictures: Array) -> Array:
        codes = (pictures.reshape(len(pictures), -1) / np.float32(255) - mean) @ directions.T
        return np.asarray(mean + codes @ directions).reshape(pictures.shape)

    return redraw


def comparison_text(project: Project, dataset: Dataset, rows: Rows, between: Callable[[], None]) -> str:
    """Empty for clean pictures that are never squeezed, which copying would get exactly right."""
    size = code_size(project)
    redraw: Redraw
    if redrawn_source(project).noise:
        redraw, text = median_filter, _("For comparison, a 3×3 median filter has a squared error of {value}.")
    elif size < math.prod(project.source.shape):
        redraw = pca(dataset.labels[dataset.train[:_MOST_FITTED]], size)
        text = ngettext(
            "For comparison, PCA with {count} component has a squared error of {value}.",
            "For comparison, PCA with {count} components has a squared error of {value}.",
            size,
        )
    else:
        return ""
    total = 0.0
    for first in range(0, len(rows), _PICTURES_AT_ONCE):
        between()
        piece = rows[first : first + _PICTURES_AT_ONCE]
        total += squared_errors(redraw(dataset.inputs[piece]), dataset.labels[piece]).sum()
    return text.format(count=number(size), value=error_text(total / len(rows)))
