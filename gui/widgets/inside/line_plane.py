"""The plane with a perceptron's line on it, and where the next update will move that line."""

import numpy as np
from PySide6.QtCore import QLineF
from PySide6.QtGui import QPaintEvent

from core.arrays import Array
from core.i18n import _
from gui.style import theme
from gui.widgets import painting as paint
from gui.widgets.plane import Plane

_HANDFUL = 40


class LinePlane(Plane):
    def __init__(self) -> None:
        super().__init__(_("The points, and the perceptron’s line"))
        self.setObjectName("perceptron-plane")
        # Each is two points, or None where there is no line.
        self.now: Array | None = None
        self.next: Array | None = None
        self._large: list[tuple[list[float], int]] = []

    def show_samples(self, points: Array, labels: Array) -> None:
        """A handful of points is drawn large, since each one is followed by eye."""
        self.show_points(points, labels, np.zeros(len(points), bool))
        is_handful = len(points) <= _HANDFUL and np.isfinite(points).all()
        self._large = list(zip(points.tolist(), labels.tolist(), strict=True)) if is_handful else []

    def show_lines(self, now: Array | None, following: Array | None) -> None:
        self.now, self.next = now, following
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with paint.painting(self) as painter:
            painter.setClipRect(self.box)
            for ends, colour, dashed in (
                (self.now, theme.now.text, False),
                (self.next, theme.now.accent, True),
            ):
                if ends is not None:
                    painter.setPen(paint.pen(colour, theme.stroke(2.2), dashed))
                    painter.drawLine(QLineF(self.place(*ends[0]), self.place(*ends[1])))
            for point, label in self._large:
                paint.draw_marker(painter, self.place(*point), theme.px(5.5), label)
