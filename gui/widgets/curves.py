"""A run's loss and accuracy curves."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QWidget

from core.arrays import Array
from core.i18n import _, number, percent, value_text
from core.project.tasks.score import Score, loss_text
from core.project.tasks.task import Metric
from core.runs.run import Point, Run
from gui.style import theme
from gui.widgets.basics import Line, column, configured, label, row
from gui.widgets.legend import Legend, Stroke

P = TypeVar("P", bound=Point)
# More points than a plot has pixels add nothing but drawing time.
_MOST_POINTS = 300


def _thinned(points: Sequence[P]) -> Sequence[P]:
    stride = 1 + len(points) // _MOST_POINTS
    return points if stride == 1 else [*points[:-1:stride], points[-1]]


class Series(NamedTuple):
    """Each is rows of (epoch, value)."""

    train: Array
    # Measured on the whole validation part.
    validation: Array
    # From a sample of it. They are dots, and never part of a line.
    estimates: Array


def series(run: Run | None, value: Callable[[Score], float]) -> Series:
    def rows(scores: Iterable[tuple[float, Score]]) -> Array:
        return np.array(sorted((epoch, value(score)) for epoch, score in dict(scores).items())).reshape(-1, 2)

    if run is None:
        return Series(rows([]), rows([]), rows([]))
    history, glimpses = [*_thinned(run.history), *filter(None, [run.kept])], _thinned(run.glimpses)
    inside = np.array([point.epoch for point in glimpses])
    # An epoch's mean lags behind the points from inside it, so it is drawn only where there are none.
    bare = [point for point in history if not ((inside > point.epoch - 1) & (inside <= point.epoch)).any()]
    is_measured = run.project.training.optimizer == "Perceptron"
    train = [(point.epoch, point.train) for point in [*glimpses, *(history if is_measured else bare)]]
    exact = [(point.epoch, point.validation) for point in [*(g for g in glimpses if g.is_exact), *history]]
    if "validation" in run.scores and run.epoch:
        exact.append((run.kept_epoch, run.scores["validation"]))
    estimates = [(point.epoch, point.validation) for point in glimpses if not point.is_exact]
    return Series(rows(train), rows(exact), rows(estimates))


def _nearest(curve: Array, epoch: float) -> Array:
    return np.asarray(curve[np.abs(curve[:, 0] - epoch).argmin()])


class _Axis(pg.AxisItem):  # type: ignore[misc]
    def __init__(self, side: str) -> None:
        super().__init__(side, pen=theme.now.line, textPen=theme.now.muted)
        self.text: Callable[[float], str] = value_text
        self.setStyle(tickFont=theme.font(11), maxTickLevel=0, tickLength=0, hideOverlappingLabels=False)
        self.setTickDensity(1.6 / theme.now.scale)

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return [self.text(round(value, 10) + 0.0) for value in values]


class Chart(pg.PlotWidget):  # type: ignore[misc]
    hovered = Signal(object)
    scrubbed = Signal(float)

    def __init__(self, name: str) -> None:
        self.up, across = _Axis("left"), _Axis("bottom")
        super().__init__(
            background=theme.now.surface, axisItems={"left": self.up, "bottom": across}, enableMenu=False
        )
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.showGrid(y=True, alpha=0.6)
        self.plotItem.layout.setContentsMargins(0, 0, theme.px(14), 0)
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
        self._estimated: Array = np.zeros((0, 2))
        self.balanced = self._curve(theme.now.validation)
        for item in (self.kept, self.estimates, self.dots, self.rate_marks, self.moment, self.pointer):
            self.addItem(item, ignoreBounds=True)
        self.moment.hide()
        self.pointer.hide()
        self.kept.hide()

    def _curve(self, colour: object, dashed: bool = False, width: float = 2) -> pg.PlotCurveItem:
        pen = pg.mkPen(colour, width=theme.stroke(width), dash=[3, 1.8] if dashed else None)
        curve = pg.PlotCurveItem(pen=pen, antialias=True, connect="finite")
        self.addItem(curve)
        return curve

    def show_curves(self, own: Series, kept: float | None, others: list[tuple[int, Array]]) -> None:
        """A dot on each curve marks the weights that the run has: its last, or those of the epoch `kept`."""
        self.train.setData(*own.train.T)
        self.validation.setData(*own.validation.T)
        # Setting points costs more than drawing them, and most redraws bring no new one.
        if not np.array_equal(own.estimates, self._estimated):
            self._estimated = own.estimates
            self.estimates.setData(*own.estimates.T)
        tips = [
            (curve[-1] if kept is None else _nearest(curve, kept), colour)
            for curve, colour in ((own.train, theme.now.training), (own.validation, theme.now.validation))
            if len(curve)
        ]
        self.dots.setData([{"pos": tip, "brush": pg.mkBrush(colour)} for tip, colour in tips])
        self.kept.setVisible(kept is not None)
        self.kept.setPos(kept or 0)
        while len(self._others) > len(others):
            self.removeItem(self._others.pop())
        while len(self._others) < len(others):
            self._others.append(self._curve(theme.now.muted))
        for curve, (colour, values) in zip(self._others, others, strict=True):
            curve.setData(*values.T, pen=pg.mkPen(theme.class_colour(colour), width=theme.stroke(1.3)))

    def sizeHint(self) -> QSize:
        return QSize(theme.px(300), theme.px(140))

    def minimumSizeHint(self) -> QSize:
        return QSize(theme.px(150), theme.px(80))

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

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered.emit(None)


class Curves(QWidget):
    # The user dragged to this epoch.
    scrubbed = Signal(float)

    def __init__(self) -> None:
        super().__init__()
        configured(self, objectName="curves")
        self.loss, self.metric_chart = Chart(_("Loss curves")), Chart(_("Accuracy curves"))
        self._metric_title = label(look="title")
        self.readouts = Line(look="small"), Line(look="small")
        self._legend = Legend()
        self._series: list[Series] = []
        self._balanced: Array = np.zeros((0, 2))
        self._kept: float | None = None
        self._metric_text: Callable[[float], str] = percent
        self._hover: float | None = None
        self._moment: float | None = None
        for readout, chart in zip(self.readouts, (self.loss, self.metric_chart), strict=True):
            readout.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            chart.hovered.connect(self._point_at)
            chart.scrubbed.connect(self.scrubbed)
        self.setLayout(
            column(
                row(label(_("Loss"), "title"), (self.readouts[0], 1)),
                (self.loss, 1),
                row(self._metric_title, (self.readouts[1], 1)),
                (self.metric_chart, 1),
                self._legend,
                gap=4,
            )
        )

    def show_run(self, run: Run | None, others: Sequence[Run], epochs: float, metric: Metric) -> None:
        """`others` add their validation curves. `epochs` is how far the axis reaches at least."""
        self._metric_text = metric.text
        self._metric_title.setText(_(metric.label))
        self.metric_chart.up.text = partial(percent, decimals=0) if metric.is_share else metric.text
        reach = max([epochs, *(other.epoch for other in others)])
        self._series, self._kept = [], run.kept_epoch if run and run.kept else None
        is_balanced = bool(run and run.validation and run.validation.balanced_accuracy is not None)
        self._balanced = series(run if is_balanced else None, lambda score: score.lead).validation
        self.metric_chart.balanced.setData(*self._balanced.T)
        for chart, value in ((self.loss, lambda s: s.loss), (self.metric_chart, lambda s: s.metric)):
            own = series(run, value)
            overlaid = [(2 + index, series(other, value).validation) for index, other in enumerate(others)]
            chart.show_curves(own, self._kept, overlaid)
            drawn = [*own, *(curve for _colour, curve in overlaid)]
            values = np.concatenate([*drawn, self._balanced] if chart is self.metric_chart else drawn)[:, 1]
            low, high = _span(
                values[np.isfinite(values)], is_share=chart is self.metric_chart and metric.is_share
            )
            chart.setRange(xRange=(0, reach), yRange=(low, high + (high - low) * 0.07), padding=0)
            self._series.append(own)
        changes = [epoch for epoch, _rate in run.rate_changes] if run else []
        self.loss.rate_marks.setData(changes, [0] * len(changes))
        self._show_legend(others, has_own=bool(run or not others))
        self._read_out()

    def _show_legend(self, others: Sequence[Run], has_own: bool) -> None:
        lines: list[tuple[str, str, Stroke]] = []
        if has_own:
            lines += [
                (_("training"), theme.now.training, "solid"),
                (_("validation"), theme.now.validation, "dashed"),
            ]
        if len(self._balanced):
            lines.append((_("balanced"), theme.now.validation, "solid"))
        if self._kept is not None:
            lines.append((_("kept epoch"), theme.now.muted, "upright"))
        for index, other in enumerate(others):
            name = _("run {number}").format(number=other.number)
            lines.append((name, theme.class_colour(2 + index).name(), "solid"))
        if len(self._series[0].estimates):
            lines.append((_("estimate"), theme.now.validation, "dots"))
        self._legend.show_lines(lines, _("epochs →"))

    def show_moment(self, epoch: float | None) -> None:
        self._moment = epoch
        self._read_out()

    def _point_at(self, epoch: float | None) -> None:
        self._hover = epoch
        self._read_out()

    def _read_out(self) -> None:
        """Write out the values under the pointer, or at the rewound moment, or those of the run's weights."""
        at = next((epoch for epoch in (self._hover, self._moment, self._kept) if epoch is not None), None)
        texts = (loss_text, self._metric_text)
        for chart, readout, own, text in zip(
            (self.loss, self.metric_chart), self.readouts, self._series, texts, strict=False
        ):
            for line, epoch in ((chart.moment, self._moment), (chart.pointer, self._hover)):
                line.setVisible(epoch is not None and len(own.train) > 0)
                line.setPos(epoch or 0)
            if not len(own.train):
                readout.clear()
                continue
            # Of two points at one moment, the measured one comes first.
            checked = np.concatenate([own.validation, own.estimates])
            epoch, validation = _nearest(checked, checked[:, 0].max() if at is None else at).tolist()
            is_exact = epoch in own.validation[:, 0]
            parts = [
                _("training {train} · validation {validation}").format(
                    train=text(_nearest(own.train, epoch)[1]),
                    validation=text(validation) if is_exact else f"≈{text(validation)}",
                )
            ]
            if chart is self.metric_chart and len(self._balanced) and is_exact:
                parts.append(_("balanced {value}").format(value=text(_nearest(self._balanced, epoch)[1])))
            elif at is not None:
                parts.insert(0, _("epoch {epoch}").format(epoch=number(round(epoch, 2), ",g")))
            readout.setText(" · ".join(parts))


def _span(values: Array, is_share: bool) -> tuple[float, float]:
    """Round ends, so that the axis does not twitch at every new point."""
    if not len(values) or values.max() <= 0:
        return 0, 1
    if is_share:
        return max(0, min(9, math.ceil(values.min() * 10) - 1)) / 10, 1
    step = 10.0 ** math.floor(math.log10(values.max())) / 2
    return 0, math.ceil(values.max() / step) * step
