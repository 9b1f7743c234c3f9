"""Pieces that several custom-painted widgets share."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QIcon, QImage, QPaintDevice, QPainter, QPen, QPixmap, QPolygonF

from core.arrays import Array
from gui.style import theme

_FORMATS = {
    1: QImage.Format.Format_Grayscale8,
    3: QImage.Format.Format_RGB888,
    4: QImage.Format.Format_RGBA8888,
}
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter
# The corners and the turn of each class's marker, so that colour is never the only signal. 0 is a circle.
_MARKERS = ((0, 0), (4, 45), (3, 0), (4, 0), (3, 180), (5, 0))


@contextmanager
def painting(device: QPaintDevice) -> Iterator[QPainter]:
    with QPainter(device) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        yield painter


def image_of(pixels: Array) -> QImage:
    """From bytes: height × width, with or without 1, 3 or 4 channels."""
    packed = np.ascontiguousarray(np.atleast_3d(pixels), np.uint8)
    height, width, channels = packed.shape
    return QImage(packed.data, width, height, width * channels, _FORMATS[channels]).copy()


def pen(colour: QColor | str, width: float = 1.0, dashed: bool = False) -> QPen:
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    return QPen(QColor(colour), width, style, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin)


def write(
    painter: QPainter,
    box: QRectF,
    text: str,
    align: Qt.AlignmentFlag = CENTRE,
    colour: QColor | str = "",
    size: float = 12,
    bold: bool = False,
) -> None:
    """One line of text, shortened to fit its box."""
    painter.setFont(theme.font(size, bold))
    painter.setPen(QColor(colour or theme.now.text))
    shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, math.ceil(box.width()))
    painter.drawText(box, align | Qt.TextFlag.TextSingleLine | Qt.TextFlag.TextDontClip, shown)


def write_upwards(painter: QPainter, box: QRectF, text: str) -> None:
    painter.save()
    painter.translate(box.bottomLeft())
    painter.rotate(-90)
    write(painter, QRectF(0, 0, box.height(), box.width()), text, colour=theme.now.muted)
    painter.restore()


def fill(painter: QPainter, box: QRectF, colour: QColor | str, radius: float = 4) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawRoundedRect(box, radius, radius)


def outline(
    painter: QPainter, box: QRectF, colour: QColor | str, width: float = 1, radius: float = 4
) -> None:
    painter.setPen(pen(colour, width))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(box, radius, radius)


def draw_picture(painter: QPainter, box: QRectF, picture: QImage) -> None:
    """Small pictures keep their square pixels; larger ones are smoothed."""
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, box.width() < 2 * picture.width())
    painter.drawImage(box, picture)


def draw_marker(painter: QPainter, centre: QPointF, radius: float, label: int, hollow: bool = False) -> None:
    edge, inside, shape = _marker(radius, label, hollow, theme.now.surface)
    painter.setPen(edge)
    painter.setBrush(inside)
    if isinstance(shape, QRectF):
        painter.drawEllipse(shape.translated(centre))
    else:
        painter.drawPolygon(shape.translated(centre))


@lru_cache(maxsize=64)
def _marker(radius: float, label: int, hollow: bool, surface: str) -> tuple[QPen, QBrush, QRectF | QPolygonF]:
    """Its edge, its inside and its shape round (0, 0). Making them takes longer than drawing them."""
    colour, (corners, turn) = theme.class_colour(label), _MARKERS[label % len(_MARKERS)]
    edge = pen(colour, radius / 2.5) if hollow else pen(surface, radius / 5)
    inside = QBrush(QColor(surface) if hollow else colour)
    radius *= 0.8 if hollow else 1
    if not corners:
        return edge, inside, QRectF(-radius, -radius, 2 * radius, 2 * radius)
    angles = [math.radians(turn + 360 * corner / corners) for corner in range(corners)]
    return edge, inside, QPolygonF([QPointF(math.sin(a), -math.cos(a)) * radius * 1.3 for a in angles])


def marker_icon(label: int) -> QIcon:
    pixmap = QPixmap(64, 64)
    pixmap.fill(Qt.GlobalColor.transparent)
    with painting(pixmap) as painter:
        draw_marker(painter, QPointF(32, 33), 22, label)
    return QIcon(pixmap)


def square_in(box: QRectF) -> QRectF:
    side = min(box.width(), box.height())
    return QRectF(box.center().x() - side / 2, box.center().y() - side / 2, side, side)
