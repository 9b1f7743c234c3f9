"""Lines over the dates of a series, with their legend."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.arrays import Array
from core.data.sequences.calendar import Calendar
from core.data.sequences.time_series import series_value_text
from core.data.sources.series import shipped_values
from core.i18n import _
from core.project.project import Project
from gui.style import theme
from gui.widgets import painting as paint
from gui.widgets.basics import column
from gui.widgets.legend import Legend
from gui.widgets.plane import round_ticks

# A forecast that runs away stretches the axis by at most this many times the range of the truth.
_FARTHEST = 1.0


class Trace(NamedTuple):
    name: str
    colour: str
    # Rising steps of the series. The line breaks where one is skipped, or its value is NaN.
    places: Array
    values: Array
    dashed: bool = False


def truth_trace(places: Array, values: Array) -> Trace:
    return Trace(_("true"), theme.now.text, places, values)


def same_as_last_trace(places: Array, values: Array) -> Trace:
    return Trace(_("the same as last time"), theme.now.muted, places, values, dashed=True)


def forecast_trace(places: Array, values: Array) -> Trace:
    return Trace(_("forecast"), theme.now.accent, places, values)


def _draw(painter: QPainter, x: Array, y: Array, is_joined: Array, dashed: bool = False) -> None:
    """Piece by piece, since Qt takes far longer over one wide line that crosses itself."""
    ends = np.column_stack([x[:-1], y[:-1], x[1:], y[1:]])[is_joined]
    if dashed:
        for run in np.split(np.column_stack([x, y]), np.flatnonzero(~is_joined) + 1):
            painter.drawPolyline([QPointF(*point) for point in run.tolist()])
    else:
        painter.drawLines([QLineF(*each) for each in ends.tolist()])
    is_alone = ~np.append(is_joined, False) & ~np.append(False, is_joined)
    for point in np.column_stack([x, y])[is_alone].tolist():
        painter.drawEllipse(QPointF(*point), painter.pen().widthF() / 2, painter.pen().widthF() / 2)


def _thinned(places: Array, values: Array, width: float) -> tuple[Array, Array, Array]:
    """The known points, and which are joined to the next. Of too many, each stretch's lowest and highest."""
    is_known = np.isfinite(values)
    places, values = places[is_known], values[is_known]
    size = int(len(places) / width)
    if size < 3:
        return places, values, np.diff(places) == 1
    starts = np.arange(0, len(places), size)
    extremes = np.column_stack([np.minimum.reduceat(values, starts), np.maximum.reduceat(values, starts)])
    thinned = np.repeat(places[starts], 2)
    return thinned, extremes.ravel(), np.diff(thinned) <= 4 * size


def paint_shipped_series(painter: QPainter, box: QRectF, project: Project) -> None:
    values = shipped_values(project.source.name)
    # Few enough to show the cycles in so small a picture.
    values = values[-len(values) // 6 :]
    heights = (values - values.min()) / np.ptp(values)
    painter.setPen(paint.pen(theme.now.accent, theme.stroke(1.5)))
    across = np.linspace(box.left(), box.right(), len(values))
    _draw(painter, across, box.bottom() - heights * box.height(), np.ones(len(values) - 1, bool))


def _date_marks(calendar: Calendar, first: int, last: int, most: int) -> list[tuple[float, str]]:
    """Round years where there are enough of them, or else evenly spaced dates."""
    places = np.arange(first, last + 1)
    years = calendar.years(places)
    if years[-1] - years[0] >= 4 and np.abs(years).max() < 1e5:
        rounded = [year for year in round_ticks(years[0], years[-1]) if year == round(year)]
        rounded = rounded[:: -(-len(rounded) // (most + 1))]
        return [(float(np.interp(year, years, places)), f"{year:.0f}") for year in rounded]
    spaced = np.unique(np.linspace(first, last, most).round().astype(int)).tolist()
    return [(place, calendar.text(place)) for place in spaced]


class _TraceCanvas(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__(accessibleName=name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.calendar: Calendar | None = None
        self.traces: Sequence[Trace] = ()
        self.band: tuple[int, int, str] | None = None

    def minimumSizeHint(self) -> QSize:
        return QSize(theme.px(150), theme.px(110))

    def _value_range(self) -> tuple[float, float]:
        first = self.traces[0].values
        everything = np.concatenate([trace.values for trace in self.traces])
        everything = everything[np.isfinite(everything)]
        reach = _FARTHEST * (np.nanmax(first) - np.nanmin(first)) or np.inf
        low = max(everything.min(), np.nanmin(first) - reach)
        high = min(everything.max(), np.nanmax(first) + reach)
        margin = max(0.05 * (high - low), 1e-6 * abs(high)) or 1.0
        return float(low - margin), float(high + margin)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (self.calendar and self.traces and np.isfinite(self.traces[0].values).any()):
            return
        low, high = self._value_range()
        ends = [int(end) for trace in self.traces if len(trace.places) for end in trace.places[[0, -1]]]
        first, last = min(ends), max(*ends, self.band[1] if self.band else 0, min(ends) + 1)
        levels = {level: series_value_text(level + 0.0) for level in round_ticks(low, high)}
        widest = max(map(QFontMetrics(theme.font(11)).horizontalAdvance, levels.values()), default=0)
        box = QRectF(self.rect()).adjusted(widest + theme.px(10), theme.px(6), -theme.px(4), -theme.px(22))

        def across(places: Array | int) -> Array:
            return np.asarray(box.left() + (places - first) / (last - first) * box.width())

        def down(values: Array | float) -> Array:
            return np.asarray(box.top() + np.clip((high - values) / (high - low), -5, 5) * box.height())

        with paint.painting(self) as painter:
            if self.band:
                shaded = QRectF(QPointF(float(across(self.band[0])), box.top()), box.bottomRight())
                paint.fill(painter, shaded, theme.now.window, 0)
            for level, text in levels.items():
                y = float(down(level))
                painter.setPen(paint.pen(theme.now.line))
                painter.drawLine(QLineF(box.left(), y, box.right(), y))
                beside = QRectF(0, y - theme.px(8), box.left() - theme.px(6), theme.px(16))
                paint.write(painter, beside, text, paint.RIGHT, theme.now.muted, 11)
            if self.band:
                heading = QRectF(shaded.topLeft(), QPointF(shaded.right(), shaded.top() + theme.px(22)))
                paint.write(painter, heading, self.band[2], colour=theme.now.muted)
            self._paint_dates(painter, box, first, last)
            painter.setClipRect(box.adjusted(-3, 0, 3, 0))
            width = theme.stroke(2 if last - first < box.width() / 2 else 1.2)
            for trace in self.traces:
                places, values, is_joined = _thinned(trace.places, trace.values, box.width())
                if len(places):
                    painter.setPen(
                        paint.pen(trace.colour, width / 1.6 if trace.dashed else width, trace.dashed)
                    )
                    _draw(painter, across(places), down(values), is_joined, trace.dashed)

    def _paint_dates(self, painter: QPainter, box: QRectF, first: int, last: int) -> None:
        assert self.calendar is not None
        width = QFontMetrics(theme.font(11)).horizontalAdvance(self.calendar.text(last)) + theme.px(8)
        count = int(np.clip(box.width() / (1.8 * width) + 1, 2, 6))
        for place, text in _date_marks(self.calendar, first, last, count):
            x = box.left() + (place - first) / (last - first) * box.width()
            painter.setPen(paint.pen(theme.now.muted))
            painter.drawLine(QLineF(x, box.bottom(), x, box.bottom() + theme.px(3)))
            left = min(max(0, x - width / 2), self.width() - width)
            under = QRectF(left, box.bottom() + theme.px(4), width, theme.px(16))
            paint.write(painter, under, text, colour=theme.now.muted, size=11)


class SeriesChart(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self._canvas, self._legend = _TraceCanvas(name), Legend()
        self.setLayout(column((self._canvas, 1), self._legend, gap=4))

    @property
    def traces(self) -> Sequence[Trace]:
        return self._canvas.traces

    def show_traces(
        self,
        calendar: Calendar | None,
        traces: Sequence[Trace] = (),
        band: tuple[int, int, str] | None = None,
    ) -> None:
        """The first trace sets the scale. `band` shades from one step to the last, under a heading."""
        self._canvas.calendar, self._canvas.traces, self._canvas.band = calendar, traces, band
        self._legend.show_lines(
            [(each.name, each.colour, "dashed" if each.dashed else "solid") for each in traces]
        )
        self._canvas.update()
