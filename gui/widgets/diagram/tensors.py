"""Tensors drawn to one scale: a picture as sheets, a sequence as strips, a row as a column of dots."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor, QImage, QPainter

from core.project.layers import Shape
from gui.style import theme
from gui.widgets import painting as paint

# Shares of the height that a tensor may take: the largest face, and the deepest stack sideways.
_FACE, _DEPTH = 0.76, 0.4
# How far a stack rises for each step sideways.
_SLANT = 0.6
# In pixels: the least and the most from one dot to the next, and the least from one sheet to the next.
_LEAST_PITCH, _MOST_PITCH, _SHEET_PITCH = 4, 34, 3.5
_BAR_WIDTH = 10
# In pixels: the most height of one position's strip, and the least width.
_STRIP_HEIGHT, _STRIP_WIDTH = 14, 6


@dataclass(frozen=True)
class Scale:
    """What the largest tensors of a network measure, and the height that they are given."""

    height: float
    side: int
    channels: int
    units: int

    @classmethod
    def of(cls, shapes: Sequence[Shape], height: float) -> "Scale":
        pictures = [shape for shape in shapes if len(shape) > 1]
        return cls(
            height,
            side=max((max(shape[:-1]) for shape in pictures), default=1),
            channels=max((shape[-1] for shape in pictures), default=1),
            units=max((shape[0] for shape in shapes if len(shape) == 1), default=1),
        )

    @property
    def is_logarithmic(self) -> bool:
        """Beside a row of thousands, a row of ten would vanish on a plain scale."""
        return self.units * _LEAST_PITCH > self.height

    def face(self, shape: Shape) -> QSizeF:
        height, width, _channels = shape
        return QSizeF(width, height) * (_FACE * self.height / self.side)

    def depth(self, shape: Shape) -> float:
        # A few channels stay close together, like a few sheets of paper.
        return (shape[-1] - 1) * _DEPTH * self.height / max(self.channels - 1, 8)

    def length(self, units: int) -> float:
        if self.is_logarithmic:
            return self.height * math.log(1 + units) / math.log(1 + self.units)
        return units * min(self.height / self.units, theme.px(_MOST_PITCH))

    def size(self, shape: Shape) -> QSizeF:
        if len(shape) == 2:
            pitch = min(self.height / self.side, theme.px(_STRIP_HEIGHT))
            width = shape[1] * _DEPTH * self.height / max(self.channels, 16)
            return QSizeF(max(width, theme.px(_STRIP_WIDTH)), shape[0] * pitch)
        if len(shape) == 3:
            return self.face(shape) + QSizeF(1, _SLANT) * self.depth(shape)
        length = self.length(shape[0])
        width = min(length / shape[0], theme.px(_MOST_PITCH)) * 0.8
        return QSizeF(width if _has_dots(shape[0], length) else theme.px(_BAR_WIDTH), length)


def _has_dots(units: int, length: float) -> bool:
    return length >= units * _LEAST_PITCH


def dots(box: QRectF, shape: Shape) -> list[QPointF]:
    """The centre of each number of a row, or nothing if there are too many to draw."""
    if len(shape) > 1 or not _has_dots(shape[0], box.height()):
        return []
    pitch = box.height() / shape[0]
    return [QPointF(box.center().x(), box.top() + (unit + 0.5) * pitch) for unit in range(shape[0])]


def draw_row(painter: QPainter, box: QRectF, shape: Shape, ink: str, tint: str) -> None:
    painter.setPen(paint.pen(ink, theme.stroke(1.2)))
    centres, radius = dots(box, shape), box.width() / 2
    painter.setBrush(QColor(ink if centres and radius < theme.px(3.5) else tint))
    for centre in centres:
        painter.drawEllipse(centre, radius - 0.6, radius - 0.6)
    if not centres:
        painter.drawRoundedRect(box, radius, radius)


def draw_strips(painter: QPainter, box: QRectF, shape: Shape, ink: str, tint: str) -> None:
    """A strip for each position, as far as they can be told apart. Its width stands for the channels."""
    paint.fill(painter, box, tint, 0)
    strips = min(shape[0], int(box.height() / theme.px(_SHEET_PITCH)))
    painter.setPen(paint.pen(theme.faded(ink, 0.45), theme.stroke(0.7)))
    for strip in range(1, strips):
        down = box.top() + strip * box.height() / strips
        painter.drawLine(QPointF(box.left(), down), QPointF(box.right(), down))
    paint.outline(painter, box, ink, theme.stroke(1.2), 0)


def draw_sheets(
    painter: QPainter, box: QRectF, shape: Shape, scale: Scale, ink: str, tint: str, front: QImage | None
) -> None:
    """A sheet for each channel, as far as they can be told apart."""
    face, depth = scale.face(shape), scale.depth(shape)
    behind = min(shape[-1] - 1, math.ceil(depth / theme.px(_SHEET_PITCH)))
    nearest = QRectF(QPointF(box.left(), box.bottom() - face.height()), face)
    painter.setPen(paint.pen(ink, theme.stroke(0.9)))
    painter.setBrush(QColor(tint))
    for sheet in range(behind, 0, -1):
        painter.drawRect(nearest.translated(QPointF(1, -_SLANT) * (depth * sheet / behind)))
    painter.setPen(paint.pen(ink, theme.stroke(1.2)))
    painter.drawRect(nearest)
    if front:
        paint.draw_picture(painter, nearest, front)
