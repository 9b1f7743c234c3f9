"""A picture as numbers: the whole picture with a frame on it, and the pixels in that frame as a grid."""

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.arrays import Array
from core.i18n import _, number
from gui.style import theme
from gui.widgets import painting as paint
from gui.widgets.basics import configured

_CELL = 34
# The room for the numbers of the rows and columns.
_MARGIN = 26
_MOVES = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}


class PixelGrid(QWidget):
    def __init__(self) -> None:
        super().__init__()
        configured(self, objectName="pixel-grid", accessibleName=_("Pixels as numbers"))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._picture: Array = np.zeros((1, 1, 1), np.uint8)
        self._values: Array = np.zeros((1, 1), np.uint8)
        self._channel = 0
        # The middle of the frame, as shares of the picture's width and height.
        self._middle = QPointF(0.5, 0.5)

    def show_pixels(self, picture: Array, values: Array, channel: int) -> None:
        """`values` has the picture's shape. It is the picture itself, or what the network gets for it."""
        self._picture, self._values, self._channel = picture, values[:, :, channel], channel
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(theme.px(6 * _CELL), theme.px(4 * _CELL))

    def picture_box(self) -> QRectF:
        side = min(theme.px(180), self.width() // 4)
        return QRectF(2, theme.px(_MARGIN), side, side)

    def _grid_corner(self) -> QPointF:
        return QPointF(self.picture_box().right() + theme.px(_MARGIN + 8), theme.px(_MARGIN))

    def framed(self) -> QRect:
        """The pixels that are written out: as many as there is room for."""
        height, width = self._values.shape
        corner, cell = self._grid_corner(), theme.px(_CELL)
        across = min(width, max(1, int(self.width() - corner.x()) // cell))
        down = min(height, max(1, int(self.height() - corner.y()) // cell))
        left = np.clip(round(self._middle.x() * width - across / 2), 0, width - across)
        top = np.clip(round(self._middle.y() * height - down / 2), 0, height - down)
        return QRect(int(left), int(top), across, down)

    def cell_text(self, line: int, place: int) -> str:
        value = self._values[line, place].item()
        is_whole = isinstance(value, int) or abs(value) >= 10
        return number(value, ".0f" if is_whole else ".2f")

    def paintEvent(self, event: QPaintEvent) -> None:
        framed, box, corner, cell = self.framed(), self.picture_box(), self._grid_corner(), theme.px(_CELL)
        height, width = self._values.shape
        margin, muted = theme.px(_MARGIN), theme.now.muted
        with paint.painting(self) as painter:
            paint.draw_picture(painter, box, paint.image_of(self._picture))
            across, down = box.width() / width, box.height() / height
            frame = QRectF(
                framed.x() * across, framed.y() * down, framed.width() * across, framed.height() * down
            )
            thickness = theme.stroke(3 if self.hasFocus() else 2)
            paint.outline(painter, frame.translated(box.topLeft()), theme.now.accent, thickness, 0)
            for x, place in enumerate(range(framed.left(), framed.right() + 1)):
                above = QRectF(corner.x() + x * cell, 0, cell, margin)
                paint.write(painter, above, number(place + 1), colour=muted, size=11)
            for y, line in enumerate(range(framed.top(), framed.bottom() + 1)):
                beside = QRectF(corner.x() - margin, corner.y() + y * cell, margin, cell)
                paint.write(painter, beside, number(line + 1), colour=muted, size=11)
                for x, place in enumerate(range(framed.left(), framed.right() + 1)):
                    square = QRectF(corner.x() + x * cell, corner.y() + y * cell, cell - 1, cell - 1)
                    level = int(self._picture[line, place, self._channel])
                    paint.fill(painter, square, QColor(level, level, level), 0)
                    ink = "black" if level > 117 else "white"
                    paint.write(painter, square, self.cell_text(line, place), colour=ink, size=11)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        box = self.picture_box()
        if box.contains(event.position()):
            inside = event.position() - box.topLeft()
            self._middle = QPointF(inside.x() / box.width(), inside.y() / box.height())
            self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in _MOVES:
            super().keyPressEvent(event)
            return
        height, width = self._values.shape
        middle = QRectF(self.framed().translated(*_MOVES[Qt.Key(event.key())])).center()
        self._middle = QPointF(middle.x() / width, middle.y() / height)
        self.update()
