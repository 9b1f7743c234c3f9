"""A small picture of a built-in project's data."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

import resources
from core.data.sources.picture_sets import PictureSet, first_pictures
from core.data.sources.plane import PatternPoints, PlaneSource
from core.data.sources.redrawn import with_noise
from core.data.sources.source import InputKindName
from core.project.project import Project
from core.samples import dataset
from core.samples.input_kinds.redrawn import redrawn_source
from gui.style import theme
from gui.style.icons import icon
from gui.widgets import painting as paint
from gui.widgets.series_chart import paint_shipped_series


def _paint_redrawn(painter: QPainter, box: QRectF, project: Project) -> None:
    """Two inputs over their targets."""
    source = redrawn_source(project)
    clean = first_pictures(source.originals.name, 4)[:2]
    given = with_noise(clean, source.noise, np.random.default_rng(0))
    paint.draw_picture(painter, box, paint.image_of(np.block([list(given), list(clean)])))


# For a kind of input that paints its data in the square by itself.
_OWN_PAINTERS: dict[InputKindName, Callable[[QPainter, QRectF, Project], None]] = {
    "redrawn": _paint_redrawn,
    "series": paint_shipped_series,
}


class Thumbnail(QWidget):
    def __init__(self, project: Project) -> None:
        super().__init__()
        self._project = project
        self.setFixedSize(theme.px(54), theme.px(54))

    def paintEvent(self, event: QPaintEvent) -> None:
        with paint.painting(self) as painter:
            paint.fill(painter, QRectF(self.rect()), theme.now.raised, 6)
            self._paint_data(painter, QRectF(self.rect()).adjusted(4, 4, -4, -4))

    def _paint_data(self, painter: QPainter, box: QRectF) -> None:
        source = self._project.source
        if paint_own := _OWN_PAINTERS.get(source.kind):
            paint_own(painter, box, self._project)
        elif isinstance(source, PictureSet):
            four = first_pictures(source.name, 4)
            paint.draw_picture(
                painter, box, paint.image_of(np.block([[four[0], four[1]], [four[2], four[3]]]))
            )
        elif isinstance(source, PlaneSource):
            data = dataset.load(
                self._project.with_data(count=90) if isinstance(source, PatternPoints) else self._project
            )
            points = (
                data.inputs[data.train]
                - (data.inputs[data.train].max(0) + data.inputs[data.train].min(0)) / 2
            )
            places = points / np.abs(points).max() * box.width() / 2
            for (x, y), label in zip(places.tolist(), data.labels[data.train].tolist(), strict=True):
                paint.draw_marker(painter, box.center() + QPointF(x, -y), theme.px(2) * 0.8, label)
        else:
            own = f"data-{source.name}"
            symbol = own if resources.path("icons", f"{own}.svg").exists() else "table"
            icon(symbol, theme.now.accent).paint(painter, box.toRect())
