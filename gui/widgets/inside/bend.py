"""An activation's curve with one neuron's point on it, and the pictures that go with that neuron."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPaintEvent, QPolygonF

from core.i18n import _
from core.project.activations import ACTIVATIONS
from gui.style import theme
from gui.widgets import painting as paint
from gui.widgets.inside import ink
from gui.widgets.inside.spots import Canvas
from gui.widgets.inside.terms import cells


class Bend(Canvas):
    def __init__(self) -> None:
        super().__init__("inside-activation", _("The activation’s curve"), interactive=False)
        self.setMinimumHeight(theme.px(90))
        self._name, self.point = "linear", (0.0, 0.0)

    def show_point(self, activation: str, total: float, output: float) -> None:
        self._name, self.point = activation, (total, output)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        activation, (total, output) = ACTIVATIONS[self._name], self.point
        known = math.isfinite(total) and math.isfinite(output)
        half = max(3.0, 1.3 * abs(total)) if known else 3.0
        xs = np.linspace(-half, half, 241)
        with np.errstate(over="ignore"):
            ys = activation.function(xs)
        line = theme.px(18)
        box = QRectF(self.rect()).adjusted(8, line + 10, -8, -line - 4)

        def place(x: float, y: float) -> QPointF:
            up = (y - ys.min()) / np.ptp(ys)
            return QPointF(box.center().x() + x / half * box.width() / 2, box.bottom() - up * box.height())

        with paint.painting(self) as painter:
            said = f"{_(activation.label)}({ink.short(total)}) = {ink.short(output)}"
            paint.write(painter, QRectF(0, 0, self.width(), line), said, size=13, bold=True)
            painter.setPen(paint.pen(theme.now.line, 1))
            painter.drawLine(place(-half, 0), place(half, 0))
            painter.drawLine(place(0, ys.min()), place(0, ys.max()))
            painter.setPen(paint.pen(theme.now.accent, theme.stroke(2.2)))
            painter.drawPolyline(QPolygonF(list(map(place, xs.tolist(), ys.tolist()))))
            if known:
                at = place(total, output)
                painter.setPen(paint.pen(theme.now.muted, 1, dashed=True))
                painter.drawPolyline([QPointF(at.x(), box.bottom()), at, place(0, output)])
                painter.setPen(paint.pen(theme.now.surface, 2))
                painter.setBrush(QColor(theme.now.text))
                painter.drawEllipse(at, theme.px(6), theme.px(6))
                under = QRectF(at.x() - 2 * line, box.bottom() + 4, 4 * line, line)
                paint.write(painter, under, ink.short(total), colour=theme.now.muted, size=11)


class Faces(Canvas):
    """A row of captioned pictures."""

    def __init__(self) -> None:
        super().__init__("inside-faces", _("The neuron in pictures"), interactive=False)
        self._faces: Sequence[tuple[str, QImage]] = ()
        self._smooth = False

    def show_faces(self, faces: Sequence[tuple[str, QImage]], smooth: bool) -> None:
        self._faces, self._smooth = faces, smooth
        self.setVisible(bool(faces))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        line = theme.px(18)
        with paint.painting(self) as painter:
            for cell, (caption, image) in zip(
                cells(QRectF(self.rect()), [1] * len(self._faces)), self._faces, strict=True
            ):
                box = ink.fitted(cell.adjusted(3, 1, -3, -line), image.height(), image.width())
                ink.draw_tile(painter, box, image, self._smooth)
                under = QRectF(cell.left(), box.bottom(), cell.width(), line)
                paint.write(painter, under, caption, colour=theme.now.muted, size=11)
