"""The boxes that the pad draws round the digits of a number, and round ink that was left out."""

from dataclasses import dataclass

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from gui.style import theme
from gui.widgets import painting as paint

_TAG = 20


@dataclass(frozen=True)
class DigitBox:
    # In the units of the strokes, or in shares of the picture's longer side from its middle.
    area: QRectF
    # The digit's answer. Empty for ink that was left out.
    text: str = ""
    is_chosen: bool = False


def tag_of(area: QRectF, within: QRectF) -> QRectF:
    """Where the answer stands: on top of its box, if there is room."""
    side = theme.px(_TAG)
    return QRectF(area.center().x() - side / 2, max(area.top() - side, within.top()), side, side)


def paint_box(painter: QPainter, box: DigitBox, area: QRectF, within: QRectF) -> None:
    """`area` is the box's place on the screen."""
    if not box.text:
        painter.setPen(paint.pen(theme.now.muted, 1.5, dashed=True))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(area, 4, 4)
        return
    colour = theme.now.accent if box.is_chosen else theme.now.muted
    paint.outline(painter, area, colour, 2 if box.is_chosen else 1)
    tag = tag_of(area, within)
    paint.fill(painter, tag, colour)
    paint.write(painter, tag, box.text, colour=theme.now.surface, size=13, bold=True)
