"""Small drawings for the builder: a layer's output tensor, its activation, and an arrow."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QWidget

from core.i18n import _
from core.project.activations import ACTIVATIONS
from core.project.layers import Layer, Shape
from core.project.layers.block import Block
from gui.style import theme
from gui.widgets import painting as paint


def draw_tensor(painter: QPainter, box: QRectF, shape: Shape) -> None:
    """A stack of sheets for a picture, strips for a sequence, and a column of dots for a row of numbers."""
    accent, centre = theme.now.accent, box.center()
    if len(shape) == 3:
        sheets = min(6, 1 + math.ceil(math.log2(shape[2]) * 0.8))
        side = box.height() * min(0.72, 0.2 + 0.1 * math.log2(max(shape[:2])))
        shift = min(box.height() * 0.1, (box.height() - side - 2) / max(1, sheets - 1))
        for sheet in range(sheets):
            offset = (sheet - (sheets - 1) / 2) * shift
            square = QRectF(centre.x() - side / 2 - offset, centre.y() - side / 2 + offset, side, side)
            paint.fill(painter, square, theme.now.accent_soft, 1.5)
            paint.outline(painter, square, accent, 1, 1.5)
        return
    if len(shape) == 2:
        strips, pitch = min(5, shape[0]), box.height() / 5.5
        width = min(box.width() * 0.7, box.height() * (0.2 + 0.07 * math.log2(shape[1])))
        for strip in range(strips):
            top = centre.y() + (strip - strips / 2) * pitch
            paint.fill(painter, QRectF(centre.x() - width / 2, top, width, pitch * 0.65), accent, 1)
        return
    dots = shape[0] if shape[0] <= 3 else min(7, 2 + math.ceil(math.log2(shape[0]) / 2))
    pitch = min(box.height() / max(1, dots), box.height() / 3.5)
    painter.setPen(paint.pen(accent, 0.5))
    painter.setBrush(QColor(accent))
    for dot in range(dots):
        painter.drawEllipse(centre + QPointF(0, (dot - (dots - 1) / 2) * pitch), pitch * 0.33, pitch * 0.33)


def draw_arrow(painter: QPainter, points: Sequence[QPointF], colour: QColor | str) -> None:
    """Through the points, with its head at the last."""
    painter.setPen(paint.pen(colour, theme.stroke(1.2)))
    painter.drawPolyline(QPolygonF(points))
    tip, backwards = points[-1], QLineF(points[-1], points[-2]).angle()
    left, right = (tip + QLineF.fromPolar(theme.px(5), backwards + turn).p2() for turn in (-38, 38))
    painter.drawPolyline(QPolygonF([left, tip, right]))


def _draw_block(painter: QPainter, box: QRectF, has_skip: bool) -> None:
    """Slabs side by side, and a skip that jumps over them."""

    def at(across: float, down: float) -> QPointF:
        return box.topLeft() + QPointF(across * box.width(), down * box.height())

    top, lefts = (0.4, (0.18, 0.46)) if has_skip else (0.14, (0.1, 0.4, 0.7))
    for left in lefts:
        slab = QRectF(at(left, top), at(left + 0.2, 0.88))
        paint.fill(painter, slab, theme.now.accent_soft, 1.5)
        paint.outline(painter, slab, theme.now.accent, 1, 1.5)
    if has_skip:
        draw_arrow(painter, [at(0.06, 0.66), at(0.06, 0.2), at(0.84, 0.2), at(0.84, 0.7)], theme.now.text)


class TensorGlyph(QWidget):
    """A block is drawn in place of its tensor."""

    def __init__(self) -> None:
        super().__init__()
        self._block: Block | None = None
        self.setFixedSize(theme.px(30), theme.px(30))
        self._shape: Shape | None = None

    def show_output(self, layer: Layer | None, shape: Shape | None) -> None:
        self._block, self._shape = layer if isinstance(layer, Block) else None, shape
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with paint.painting(self) as painter:
            if self._block:
                _draw_block(painter, QRectF(self.rect()), self._block.has_skip)
            elif self._shape:
                draw_tensor(painter, QRectF(self.rect()), self._shape)
            else:
                paint.write(painter, QRectF(self.rect()), "?", colour=theme.now.muted, size=16, bold=True)


class ActivationPlot(QWidget):
    """The function as a solid line and its derivative as a dashed one, with an optional marked input."""

    def __init__(self) -> None:
        super().__init__(accessibleName=_("Plot of the activation and its derivative"))
        self.setMinimumSize(theme.px(84), theme.px(54))
        self._name = "linear"
        self._mark: float | None = None

    def show_activation(self, name: str, mark: float | None = None) -> None:
        self._name, self._mark = name, mark if mark is not None and math.isfinite(mark) else None
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        activation, box = ACTIVATIONS[self._name], QRectF(self.rect()).adjusted(4, 4, -4, -4)
        reach = min(500, max(3.0, 1.2 * abs(self._mark or 0)))
        x = np.linspace(-reach, reach, 121)
        curves = [(activation.function(x), theme.now.accent, False)]
        if activation.derivative:
            curves.insert(0, (activation.derivative(x), theme.now.marker, True))
        low = min(-0.15, *(float(y.min()) for y, _colour, _dashed in curves))
        high = max(1.1, *(float(y.max()) for y, _colour, _dashed in curves))

        def place(across: float, up: float) -> QPointF:
            return QPointF(
                box.center().x() + across / reach * box.width() / 2,
                box.bottom() - (up - low) / (high - low) * box.height(),
            )

        with paint.painting(self) as painter:
            painter.setPen(paint.pen(theme.now.line))
            painter.drawLine(place(-reach, 0), place(reach, 0))
            painter.drawLine(place(0, low), place(0, high))
            for y, colour, dashed in curves:
                painter.setPen(paint.pen(colour, theme.stroke(1.3 if dashed else 2), dashed))
                painter.drawPolyline(QPolygonF(list(map(place, x.tolist(), y.tolist()))))
            if self._mark is not None and abs(self._mark) <= reach:
                at = place(self._mark, float(activation.function(np.array([self._mark]))[0]))
                paint.fill(painter, QRectF(at - QPointF(4, 4), at + QPointF(4, 4)), theme.now.text)
