"""A loss surface seen from above: bands of equal loss, the key to them, and the tracks that cross them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QWidget

from core.arrays import Array
from core.i18n import _
from core.inside.surface import Surface
from gui.style import theme
from gui.widgets import painting as paint
from gui.widgets.inside import ink
from gui.widgets.legend import Stroke
from gui.widgets.plane import Plane

BANDS = 16
_PIXELS = 600
# A loss of nearly 0 would otherwise use up every band.
_WIDEST_RATIO = 1000
_DASHES = {"dashed": [3.0, 2.0], "dots": [0.1, 1.8]}


@dataclass(frozen=True, eq=False)
class Track:
    places: Array
    colour: str
    stroke: Stroke = "solid"
    # The part of a run that is still to come.
    is_faint: bool = False


def loss_range(losses: Array) -> tuple[float, float]:
    finite = losses[np.isfinite(losses)]
    return (float(finite.min()), float(finite.max())) if finite.size else (0.0, 0.0)


def band_edges(losses: Array) -> Array:
    """Each is the same multiple of the one before, which shows shallow valleys beside high walls."""
    low, high = loss_range(losses)
    high = max(high, 1e-12)
    return np.asarray(np.geomspace(max(low, high / _WIDEST_RATIO), high, BANDS + 1))


def bands_of(losses: Array, edges: Array) -> Array:
    return np.asarray(np.searchsorted(edges[1:-1], losses))


def band_colours() -> Array:
    """Low ground is darker in both themes. It is grey, so that colours are left to the tracks."""
    muted, surface = (np.array(theme.rgba(colour)[:3]) for colour in (theme.now.muted, theme.now.surface))
    shares = np.linspace(0, 0.5, BANDS) if theme.now.dark else np.linspace(0.6, 0.03, BANDS)
    return np.asarray(surface + shares[:, None] * (muted - surface)).round().astype(int)


def _picture(losses: Array) -> Array:
    side, edges = len(losses), band_edges(losses)
    # Multiplying by this on both sides interpolates between the places that were worked out.
    between = np.maximum(0, 1 - np.abs(np.linspace(0, side - 1, _PIXELS)[:, None] - np.arange(side)))
    known = np.where(np.isfinite(losses), losses, edges[-1])
    bands = bands_of(between @ np.flipud(known) @ between.T, edges)
    is_edge = np.zeros(bands.shape, bool)
    is_edge[1:, 1:] = (bands[1:, 1:] != bands[:-1, 1:]) | (bands[1:, 1:] != bands[1:, :-1])
    colours = band_colours()
    lines = 0.7 * colours + 0.3 * np.array(theme.rgba(theme.now.muted)[:3])
    return np.asarray(np.vstack([colours, lines]).astype(np.uint8).take(bands + BANDS * is_edge, axis=0))


def draw_track(painter: QPainter, track: Track, points: Sequence[QPointF], has_head: bool = True) -> None:
    colour = theme.faded(track.colour, 0.35 if track.is_faint else 1)
    pen = paint.pen(colour, theme.stroke(1.5 if track.is_faint else 2.4))
    if track.stroke in _DASHES:
        pen.setDashPattern(_DASHES[track.stroke])
    painter.setPen(pen)
    painter.drawPolyline(QPolygonF(points))
    if points and has_head and not track.is_faint:
        painter.setPen(paint.pen(theme.now.surface, theme.stroke(1.5)))
        painter.setBrush(colour)
        painter.drawEllipse(points[-1], theme.px(6), theme.px(6))


class Contours(Plane):
    def __init__(self) -> None:
        super().__init__(_("The loss surface. Arrow keys move the mark, and Space starts a race there."))
        self.setObjectName("surface-map")
        self.make_interactive()
        self.surface: Surface | None = None
        self.tracks: Sequence[Track] = ()

    def show_surface(self, surface: Surface, across: str, up: str) -> None:
        if surface is not self.surface:
            self.surface = surface
            self.show_axes(surface.extent, across, up, square=True)
            self.show_answers(_picture(surface.losses))

    def show_tracks(self, tracks: Sequence[Track]) -> None:
        self.tracks = tracks
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        left, right, bottom, top = self.bounds
        centre = np.array([left + right, bottom + top]) / 2
        with paint.painting(self) as painter:
            painter.setClipRect(self.box)
            for track in self.tracks:
                # Qt takes very long over the dashes of a line that ends far outside the picture.
                is_near = (np.abs(track.places - centre) < 20 * (right - left)).all(axis=1)
                near = track.places[np.logical_and.accumulate(is_near)]
                points = [self.place(x, y) for x, y in near.tolist()]
                draw_track(painter, track, points, has_head=bool(is_near.all()))


class BandKey(QWidget):
    """The bands in a row, from the lowest loss to the highest."""

    def __init__(self) -> None:
        super().__init__(accessibleName=_("Loss"))
        self.setFixedHeight(theme.px(34))
        self._edges: Array | None = None

    def show_surface(self, surface: Surface) -> None:
        self._edges = band_edges(surface.losses)
        self._edges[0] = loss_range(surface.losses)[0]
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._edges is None:
            return
        margin, line = theme.px(44), theme.px(16)
        bar = QRectF(margin, 2, self.width() - margin - theme.px(24), theme.px(12))
        with paint.painting(self) as painter:
            paint.write(painter, QRectF(0, 0, margin, line), _("Loss"), paint.LEFT, theme.now.muted)
            for band, colour in enumerate(band_colours().tolist()):
                painter.fillRect(bar.adjusted(bar.width() * band / BANDS, 0, 0, 0), QColor(*colour))
            paint.outline(painter, bar, theme.now.line, 1, 0)
            for band in range(0, BANDS + 1, 4 if bar.width() > theme.px(240) else 8):
                under = QRectF(bar.left() + bar.width() * band / BANDS - margin, line, 2 * margin, line)
                text = ink.short(self._edges[band])
                paint.write(painter, under, text, paint.CENTRE, theme.now.muted, 11)
