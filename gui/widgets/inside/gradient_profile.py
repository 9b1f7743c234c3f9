"""The size of the gradient from the first layer to the last, for one run or two, on a log scale."""

import math
from collections.abc import Iterable, Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent

from core.i18n import _, number
from gui.style import theme
from gui.widgets import painting as paint
from gui.widgets.inside import ink
from gui.widgets.inside.spots import Canvas

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def power_text(power: int) -> str:
    return "10" + str(power).translate(_SUPERSCRIPTS) if power else "1"


def powers_around(sizes: Iterable[float], lowest: int, highest: int) -> tuple[int, int]:
    """The powers of ten at the ends of a scale that has room for all `sizes`, and is at least that given."""
    powers = [math.log10(size) for size in sizes if 0 < size < math.inf]
    return math.floor(min([lowest, *powers])), math.ceil(max([highest, *powers]))


def _tick_step(span: float, most: float) -> int:
    return next((step for step in (1, 2, 5, 10, 20, 50) if span / step <= most), 100)


class GradientProfile(Canvas):
    def __init__(self) -> None:
        super().__init__("inside-profile", _("The size of the gradient, layer by layer"), interactive=False)
        self.setMinimumHeight(theme.px(130))
        # The run on screen comes first.
        self.lines: Sequence[Sequence[float]] = ()
        self._low, self._high = -3, 0

    def show_lines(self, lines: Sequence[Sequence[float]]) -> None:
        self.lines = lines
        self._low, self._high = powers_around((size for line in lines for size in line), -3, 0)
        self.setAccessibleDescription("\n".join("; ".join(map(ink.short, line)) for line in lines))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.lines:
            return
        with paint.painting(self) as painter:
            self._paint_axes(painter)
            for other in self.lines[1:]:
                self._paint_line(painter, other, theme.now.muted, dashed=True)
            self._paint_line(painter, self.lines[0], theme.now.accent, dashed=False)

    def _plot(self) -> QRectF:
        has_zero = any(0 in line for line in self.lines)
        below = theme.px(60 if has_zero else 42)
        return QRectF(self.rect()).adjusted(theme.px(64), theme.px(8), -theme.px(8), -below)

    def _x(self, layer: int) -> float:
        plot = self._plot()
        return plot.left() + plot.width() * (layer - 0.5) / max(map(len, self.lines))

    def _y(self, size: float) -> float:
        """A log scale has no place for 0, which gets a row of its own underneath."""
        plot = self._plot()
        if size == 0:
            return plot.bottom() + theme.px(18)
        return plot.bottom() - plot.height() * (math.log10(size) - self._low) / (self._high - self._low)

    def _paint_axes(self, painter: QPainter) -> None:
        plot, line, muted = self._plot(), theme.px(18), theme.now.muted
        step = _tick_step(self._high - self._low, plot.height() / theme.px(24))
        ticks = {
            10.0**power: power_text(power) for power in range(self._low, self._high + 1) if power % step == 0
        }
        if any(0 in each for each in self.lines):
            ticks[0] = "0"
        for size, text in ticks.items():
            y = self._y(size)
            painter.fillRect(QRectF(plot.left(), y, plot.width(), 1), theme.faded(theme.now.line, 0.7))
            paint.write(painter, QRectF(0, y - line / 2, plot.left() - 6, line), text, paint.RIGHT, muted)
        paint.write_upwards(painter, QRectF(0, 0, line, self.height() - line), _("Gradient"))
        count, top = max(map(len, self.lines)), self.height() - 2 * line
        step = _tick_step(count, plot.width() / theme.px(36))
        for layer in {1, *range(step, count + 1, step)}:
            box = QRectF(self._x(layer) - line, top, 2 * line, line)
            paint.write(painter, box, number(layer), colour=muted, size=11)
        title = _("Layers with weights, from input to output. Those in a block count one by one.")
        paint.write(painter, QRectF(0, top + line, self.width(), line), title, colour=muted, size=11)

    def _paint_line(self, painter: QPainter, sizes: Sequence[float], colour: str, dashed: bool) -> None:
        points = [
            QPointF(self._x(layer), self._y(size))
            for layer, size in enumerate(sizes, 1)
            if math.isfinite(size)
        ]
        painter.setPen(paint.pen(colour, theme.stroke(2), dashed))
        painter.drawPolyline(points)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colour))
        for point in points:
            painter.drawEllipse(point, theme.px(3), theme.px(3))
