"""The map of an autoencoder's codes: where samples land, over what the decoder draws from each place."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtGui import QKeyEvent

from core.arrays import Array
from core.i18n import _, number
from core.inside.look import affordable
from core.jobs.codes import CodePlane, decode, encode
from core.jobs.weights import Model
from core.project.layers import Layer
from core.project.tasks.reconstruction import as_bytes
from core.samples.dataset import Dataset
from gui.style import theme
from gui.widgets.boundary import Bounds, bounds_of, grid
from gui.widgets.plane import Plane

_FEWEST_SAMPLES, _MOST_SAMPLES = 150, 700
_TILES = 15
# A few far codes would squeeze all the others into a corner.
_KEPT_PERCENTILES = (2, 98)


@dataclass(frozen=True, eq=False)
class Survey:
    layers: tuple[Layer, ...]
    plane: CodePlane
    bounds: Bounds
    places: Array
    classes: Array
    # What the decoder draws from a grid of places, as one picture.
    mosaic: Array | None

    @property
    def about(self) -> str:
        size = len(self.plane.origin)
        if size <= 2:
            return _("Each mark is the code of one picture. Training never sees the classes.")
        text = _("Codes of {size} numbers, flattened to the two directions in which they differ most.")
        return text.format(size=number(size))


def survey(model: Model, dataset: Dataset, with_mosaic: bool) -> Survey:
    """For the thread that owns Keras."""
    rows = dataset.previewed[: affordable(model.project, _FEWEST_SAMPLES, _MOST_SAMPLES)]
    codes = encode(model, dataset.inputs[rows])
    plane = CodePlane.through(codes)
    places = plane.places_of(codes)
    bounds = bounds_of(np.percentile(places, _KEPT_PERCENTILES, axis=0), square=False)
    assert dataset.samples.hidden_classes is not None
    mosaic = _mosaic(model, plane, bounds) if with_mosaic else None
    return Survey(model.project.layers, plane, bounds, places, dataset.samples.hidden_classes[rows], mosaic)


def _mosaic(model: Model, plane: CodePlane, bounds: Bounds) -> Array:
    """Each tile is drawn from the place under its middle."""
    left, right, bottom, top = bounds
    across, up = (right - left) / _TILES / 2, (top - bottom) / _TILES / 2
    middles = grid((left + across, right - across, bottom + up, top - up), _TILES)
    tiles = as_bytes(decode(model, plane.codes_at(middles)))[..., 0]
    return np.vstack([np.hstack(list(line)) for line in np.split(tiles, _TILES)])


class CodeMap(Plane):
    def __init__(self, name: str) -> None:
        super().__init__(_("Map of codes"))
        self.setObjectName(name)
        self.survey: Survey | None = None
        self._with_samples = True
        self.show_survey(None)

    def show_survey(self, found: Survey | None) -> None:
        self.survey = found
        self.show_axes(found.bounds if found else (-1, 1, -1, 1), "", "", square=True)
        self.show_samples(self._with_samples)

    def show_samples(self, shown: bool) -> None:
        found, self._with_samples = self.survey, shown
        places, classes = (
            (found.places, found.classes) if found and shown else (np.zeros((0, 2)), np.zeros(0))
        )
        self.show_points(places, classes, np.zeros(len(classes), bool))
        if found is None or found.mosaic is None:
            self.show_answers()
            return
        ink = np.empty((*found.mosaic.shape, 4), np.uint8)
        ink[...] = theme.rgba(theme.now.text)
        ink[..., 3] = found.mosaic * (0.45 if shown else 1)
        self.show_answers(ink)

    def show_place(self, place: Array) -> None:
        """One that is off the map is marked on its edge."""
        left, right, bottom, top = self.bounds
        self.show_mark((float(np.clip(place[0], left, right)), float(np.clip(place[1], bottom, top))))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.mark
        super().keyPressEvent(event)
        if self.mark and self.mark != before:
            self.pointed.emit(*self.mark)
