"""A loss surface seen from the side, as a landscape whose height is the loss."""

import math
from collections.abc import Sequence
from itertools import product

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPixmap, QPolygonF

from core.arrays import Array
from core.i18n import _
from core.inside.surface import SIDE, Surface
from gui.style import theme
from gui.widgets import painting as paint
from gui.widgets.inside.contours import Track, band_colours, band_edges, bands_of, draw_track, loss_range
from gui.widgets.inside.spots import Canvas

# The surface is a square of side 1, turned by this angle and tilted towards the viewer.
_TURN = math.radians(28)
_TILT, _HEIGHT = 0.55, 0.6
# A tile spans this many of the places that were worked out.
_TILE = 2


class Relief(Canvas):
    def __init__(self) -> None:
        super().__init__("surface-relief", _("The same surface from the side"), interactive=False)
        self._surface: Surface | None = None
        self._tracks: Sequence[Track] = ()
        self._heights: Array = np.zeros((SIDE, SIDE))
        self._ground: QPixmap | None = None

    def show_surface(self, surface: Surface) -> None:
        if surface is not self._surface:
            low, high = loss_range(surface.losses)
            heights = np.nan_to_num((surface.losses - low) / ((high - low) or 1.0), nan=1.0, posinf=1.0)
            self._surface, self._heights, self._ground = surface, heights, None
            self.update()

    def show_tracks(self, tracks: Sequence[Track]) -> None:
        self._tracks = tracks
        self.update()

    def _points(self, across: Array, up: Array) -> list[QPointF]:
        """On the surface, for places from 0 to 1 each way."""
        nodes = np.linspace(0, 1, SIDE)
        by_column, by_row = (
            np.maximum(0, 1 - np.abs(places[:, None] - nodes) * (SIDE - 1)) for places in (across, up)
        )
        heights = ((by_row @ self._heights) * by_column).sum(axis=1)
        sideways = (across - 0.5) * math.cos(_TURN) - (up - 0.5) * math.sin(_TURN)
        away = (across - 0.5) * math.sin(_TURN) + (up - 0.5) * math.cos(_TURN)
        diagonal = math.cos(_TURN) + math.sin(_TURN)
        scale = 0.96 * min(self.width() / diagonal, self.height() / (diagonal * _TILT + _HEIGHT))
        xs = self.width() / 2 + scale * sideways
        ys = self.height() / 2 - scale * (away * _TILT + (heights - 0.5) * _HEIGHT)
        return list(map(QPointF, xs.tolist(), ys.tolist()))

    def paintEvent(self, event: QPaintEvent) -> None:
        if (surface := self._surface) is None:
            return
        left, right, bottom, _top = surface.extent
        with paint.painting(self) as painter:
            if self.window().property("exporting"):
                self._paint_ground(painter, surface)
            else:
                painter.drawPixmap(0, 0, self._kept_ground(surface))
            for track in self._tracks:
                shares = (track.places - (left, bottom)) / (right - left)
                is_inside = np.abs(shares - 0.5).max(axis=1) <= 0.5
                # Each stretch that lies inside the picture.
                for steps in np.split(np.arange(len(shares)), np.flatnonzero(np.diff(is_inside)) + 1):
                    if is_inside[steps].any():
                        points = self._points(*shares[steps].T)
                        draw_track(painter, track, points, has_head=steps[-1] == len(shares) - 1)

    def _kept_ground(self, surface: Surface) -> QPixmap:
        ratio = self.devicePixelRatioF()
        if self._ground is None or self._ground.size() != self.size() * ratio:
            self._ground = QPixmap(self.size() * ratio)
            self._ground.setDevicePixelRatio(ratio)
            self._ground.fill(Qt.GlobalColor.transparent)
            with paint.painting(self._ground) as painter:
                self._paint_ground(painter, surface)
        return self._ground

    def _paint_ground(self, painter: QPainter, surface: Surface) -> None:
        count = SIDE // _TILE + 1
        across, up = np.meshgrid(np.linspace(0, 1, count), np.linspace(0, 1, count))
        corners = self._points(across.ravel(), up.ravel())
        middles = surface.losses[_TILE // 2 :: _TILE, _TILE // 2 :: _TILE]
        colours = band_colours()[bands_of(middles, band_edges(surface.losses))].tolist()
        painter.setPen(paint.pen(theme.faded(theme.now.muted, 0.55), 1))
        # From the far corner to the near one, so that what is in front covers what is behind.
        for row, column in product(reversed(range(count - 1)), repeat=2):
            first = row * count + column
            painter.setBrush(QColor(*colours[row][column]))
            painter.drawPolygon(QPolygonF([corners[first + by] for by in (0, 1, count + 1, count)]))
