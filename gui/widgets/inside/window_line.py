"""The window of a series that a network is reading, as a small line."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPaintEvent, QPolygonF

from core.arrays import Array
from core.i18n import _, number, value_text
from gui.style import theme
from gui.widgets import painting as paint
from gui.widgets.inside.spots import Canvas


class WindowLine(Canvas):
    def __init__(self) -> None:
        super().__init__("inside-window", _("The window that the network reads"), interactive=False)
        self.values: Array = np.zeros(0)

    def show_window(self, values: Array) -> None:
        self.values = values
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not len(self.values):
            return
        values, look, line = self.values, theme.now, theme.px(16)
        under = QRectF(0, self.height() - line, self.width(), line)
        frame = QRectF(0, 0, self.width(), under.top())
        plot = frame.adjusted(theme.px(6), line + theme.px(3), -theme.px(6), -theme.px(6))
        across = np.linspace(plot.right(), plot.left(), len(values))[::-1]
        down = plot.bottom() - plot.height() * (values - values.min()) / (float(np.ptp(values)) or 1.0)
        points = [QPointF(x, y) for x, y in zip(across.tolist(), down.tolist(), strict=True)]
        with paint.painting(self) as painter:
            paint.fill(painter, frame, look.raised, 6)
            painter.setPen(paint.pen(look.text, theme.stroke(1.5)))
            painter.drawPolyline(QPolygonF(points))
            painter.setPen(paint.pen(look.text, theme.px(6)))
            painter.drawPoint(points[-1])
            latest = _("latest: {value}").format(value=value_text(float(values[-1])))
            paint.write(painter, QRectF(0, 2, plot.right(), line), latest, paint.RIGHT, look.muted, 11)
            paint.write(painter, under, f"t − {number(len(values))}", paint.LEFT, look.muted, 11)
            paint.write(painter, under, "t − 1", paint.RIGHT, look.muted, 11)
