"""One chart of training and validation curves, over the epochs."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QWheelEvent

from core.arrays import Array
from core.i18n import number, percent, value_text
from gui.style import theme
from gui.widgets.curve_axes import Span, log_ticks

# Qt works out every dash of a line, even far off the chart, so a curve stops this many heights away.
_FARTHEST = 200


class Series(NamedTuple):
    """Each is rows of (epoch, value)."""

    train: Array
    # Measured on the whole validation part.
    validation: Array
    # From a sample of it. They are dots, and never part of a line.
    estimates: Array


def nearest(curve: Array, epoch: float) -> Array:
    return np.asarray(curve[np.abs(curve[:, 0] - epoch).argmin()])


def _share_text(share: float) -> str:
    """With just the decimals that it has, so that 97.5% is never called 98%."""
    return percent(share, next((places for places in (0, 1) if round(share, places + 2) == share), 2))


def _show_points(dots: pg.ScatterPlotItem, points: Array, **looks: object) -> None:
    """Setting points costs more than drawing them, and even an empty set takes time to paint."""
    dots.setVisible(len(points) > 0)
    if not np.array_equal(points.T, dots.getData()):
        dots.setData(*points.T, **looks)


class _Axis(pg.AxisItem):  # type: ignore[misc]
    def __init__(self, side: str) -> None:
        super().__init__(side, pen=theme.now.line, textPen=theme.now.muted)
        self.text: Callable[[float], str] = value_text
        self.is_share = self.is_log = False
        self.setStyle(tickFont=theme.font(11), maxTickLevel=0, tickLength=0, hideOverlappingLabels=False)
        self.setTickDensity(1.6 / theme.now.scale)

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        if not self.is_log:
            return list(super().tickValues(low, high, size))
        return [(1, log_ticks((low, high), max(2, int(size / theme.px(26)))))]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        if self.is_log:
            return [number(10**power, ".3g") for power in values]
        if self.is_share:
            return [_share_text(round(value, 10) + 0.0) for value in values]
        return [self.text(round(value, 10) + 0.0) for value in values]


class Chart(pg.PlotWidget):  # type: ignore[misc]
    hovered = Signal(object)
    scrubbed = Signal(float)
    # By how much, and about which epoch.
    zoomed = Signal(float, float)

    def __init__(self, name: str) -> None:
        self.up, across = _Axis("left"), _Axis("bottom")
        super().__init__(
            background=theme.now.surface, axisItems={"left": self.up, "bottom": across}, enableMenu=False
        )
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self._span: Span = (0, 1)
        self.showGrid(y=True, alpha=0.6)
        self.plotItem.layout.setContentsMargins(0, 0, theme.px(14), 0)
        # The grid belongs to the axis, and would otherwise cut through the curves.
        self.up.setZValue(-1000)
        self.up.setWidth(theme.px(44))
        self._others: list[pg.PlotCurveItem] = []
        self.train, self.validation = (
            self._curve(theme.now.training),
            self._curve(theme.now.validation, dashed=True),
        )
        self.dots = pg.ScatterPlotItem(size=theme.px(7), pen=None, antialias=True)
        self.rate_marks = pg.ScatterPlotItem(symbol="t1", size=theme.px(10), pen=None, brush=theme.now.muted)
        self.moment = pg.InfiniteLine(pen=pg.mkPen(theme.now.accent, width=theme.stroke(2)))
        self.pointer = pg.InfiniteLine(pen=pg.mkPen(theme.now.muted))
        self.kept = pg.InfiniteLine(pen=pg.mkPen(theme.now.muted, width=theme.stroke(1.5), dash=[3, 2]))
        faint = theme.faded(theme.now.validation, 0.45)
        self.estimates = pg.ScatterPlotItem(size=theme.px(4), pen=None, brush=faint, antialias=True)
        self.balanced = self._curve(theme.now.validation)
        for item in (self.kept, self.estimates, self.dots, self.rate_marks, self.moment, self.pointer):
            self.addItem(item, ignoreBounds=True)
            item.hide()
        # A brush that is made anew has its dot drawn anew.
        self._brushes = pg.mkBrush(theme.now.training), pg.mkBrush(theme.now.validation)
        self.getViewBox().sigResized.connect(self._rescale)

    def _curve(self, colour: object, dashed: bool = False, width: float = 2) -> pg.PlotCurveItem:
        pen = pg.mkPen(colour, width=theme.stroke(width), dash=[3, 1.8] if dashed else None)
        curve = pg.PlotCurveItem(pen=pen, antialias=True, connect="finite")
        self.addItem(curve)
        return curve

    def show_axes(self, epochs: Span, values: Span, is_log: bool) -> None:
        """It comes before the curves. With `is_log`, the ends of `values` are powers of ten."""
        self._span = low, high = values
        # The range changes with the scale, so the axis is painted again.
        self.up.is_log = is_log
        self.setRange(xRange=epochs, yRange=(low, high + (high - low) * 0.07), padding=0)
        self._rescale()

    def _rescale(self) -> None:
        """Left to itself, pyqtgraph does this as it paints, and must then paint again."""
        self.getViewBox().updateMatrix()

    def placed(self, curve: Array) -> Array:
        """A curve as it is drawn on the present axes."""
        (low, high), (epochs, values) = self._span, curve.T
        heights = np.log10(np.maximum(values, 1e-30)) if self.up.is_log else values
        beyond = _FARTHEST * (high - low)
        return np.column_stack([epochs, np.clip(heights, low - beyond, high + beyond)])

    def show_rate_changes(self, epochs: list[float]) -> None:
        _show_points(self.rate_marks, np.column_stack([epochs, [self._span[0]] * len(epochs)]))

    def show_curves(self, own: Series, kept: float | None, others: list[tuple[int, Array]]) -> None:
        """A dot on each curve marks the weights that the run has: its last, or those of the epoch `kept`."""
        own = Series(*map(self.placed, own))
        self.train.setData(*own.train.T)
        self.validation.setData(*own.validation.T)
        _show_points(self.estimates, own.estimates)
        curves = (own.train, own.validation)
        tips = [curve[-1] if kept is None else nearest(curve, kept) for curve in curves if len(curve)]
        brushes = [brush for curve, brush in zip(curves, self._brushes, strict=True) if len(curve)]
        _show_points(self.dots, np.reshape(tips, (-1, 2)), brush=brushes)
        self.kept.setVisible(kept is not None)
        self.kept.setPos(kept or 0)
        while len(self._others) > len(others):
            self.removeItem(self._others.pop())
        while len(self._others) < len(others):
            self._others.append(self._curve(theme.now.muted))
        for curve, (colour, values) in zip(self._others, others, strict=True):
            pen = pg.mkPen(theme.class_colour(colour), width=theme.stroke(1.3))
            curve.setData(*self.placed(values).T, pen=pen)

    def sizeHint(self) -> QSize:
        return QSize(theme.px(200), theme.px(140))

    def minimumSizeHint(self) -> QSize:
        return QSize(theme.px(120), theme.px(70))

    def _epoch_at(self, position: QPointF) -> float:
        return float(self.getViewBox().mapSceneToView(self.mapToScene(position.toPoint())).x())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.hovered.emit(self._epoch_at(event.position()))
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.scrubbed.emit(self._epoch_at(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pass

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoomed.emit(1.25 ** (event.angleDelta().y() / 120), self._epoch_at(event.position()))

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered.emit(None)
