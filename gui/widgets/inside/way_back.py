"""The paths along which the loss depends on one weight, lit in the picture of the whole network."""

from dataclasses import dataclass
from itertools import pairwise

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter

from core.i18n import _
from gui.style import theme
from gui.widgets import painting as paint
from gui.widgets.inside import ink
from gui.widgets.inside.wiring import LayerColumn

# The box of the loss needs this much room, from the middle of the last column.
LOSS_ROOM = 104


@dataclass(frozen=True)
class WayBack:
    loss: float
    # The weight from the input `place` into a neuron. The bias comes after the inputs, and has no line.
    depth: int
    unit: int
    place: int

    def includes(self, depth: int, start: int, end: int) -> bool:
        if depth == self.depth:
            return (start, end) == (self.place, self.unit)
        return start == self.unit if depth == self.depth + 1 else depth > self.depth

    def lines(self, columns: list[LayerColumn]) -> dict[tuple[int, int, int], QLineF]:
        """By (depth, start, end), between the neurons that there is room for."""
        return {
            (after.depth, start, end): _between(first, second)
            for before, after in pairwise(columns)
            for start, first in before.boxes.items()
            for end, second in after.boxes.items()
            if self.includes(after.depth, start, end)
        }

    def paint(self, painter: QPainter, columns: list[LayerColumn], width: int) -> None:
        last, lines = columns[-1], self.lines(columns)
        box = QRectF(width - theme.px(60), 0, theme.px(58), theme.px(40))
        box.moveTop(sum(each.center().y() for each in last.boxes.values()) / len(last.boxes) - theme.px(20))
        for (depth, _start, _end), line in lines.items():
            # Beyond the next layer every line is on a path, and a wide glow would cover them all.
            is_near = depth <= self.depth + 1 or len(lines) < 30
            strength = 0.5 if depth == self.depth else 0.25 if is_near else 0.1
            painter.setPen(paint.pen(theme.faded(theme.now.accent, strength), theme.px(9 if is_near else 2)))
            painter.drawLine(line)
        painter.setPen(paint.pen(theme.faded(theme.now.accent, 0.25), theme.px(9)))
        for unit, output in last.boxes.items():
            if last.depth > self.depth or unit == self.unit:
                painter.drawLine(_between(output, box))
        paint.fill(painter, box, theme.now.accent, 6)
        half = QRectF(box.left(), box.top() + 3, box.width(), box.height() / 2 - 3)
        paint.write(painter, half, _("Loss"), colour=theme.now.on_accent, bold=True)
        half.translate(0, half.height())
        paint.write(painter, half, ink.short(self.loss), colour=theme.now.on_accent, size=11)


def _between(first: QRectF, second: QRectF) -> QLineF:
    return QLineF(QPointF(first.right(), first.center().y()), QPointF(second.left(), second.center().y()))
