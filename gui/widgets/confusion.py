"""A confusion matrix whose cells can be chosen."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QFontMetrics, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.arrays import Array
from core.i18n import _
from gui.style import theme
from gui.widgets import painting as paint

_MOVES = {Qt.Key.Key_Left: (0, -1), Qt.Key.Key_Right: (0, 1), Qt.Key.Key_Up: (-1, 0), Qt.Key.Key_Down: (1, 0)}


def _fitting(texts: Sequence[str], width: float) -> int:
    """The largest type in which they all fit, since half a number would be another class's."""
    longest = max(texts, key=len)
    sizes = (
        size
        for size in range(12, 7, -1)
        if QFontMetrics(theme.font(size)).horizontalAdvance(longest) <= width
    )
    return next(sizes, 8)


class Confusion(QWidget):
    # (true class, guess)
    chosen = Signal(int, int)

    def __init__(self, choosable: bool) -> None:
        super().__init__(accessibleName=_("Confusion matrix"))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._names: Sequence[str] = ()
        self.counts: Array = np.zeros((0, 0), int)
        self.selected: tuple[int, int] | None = None
        self._choosable = choosable
        if choosable:
            self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_counts(self, names: Sequence[str], counts: Array | None) -> None:
        self._names, self.selected = names, None
        self.counts = np.zeros((len(names), len(names)), int) if counts is None else counts
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(theme.px(190), theme.px(170))

    def _geometry(self) -> tuple[QRectF, float]:
        """The square of cells, and the width of the names to its left."""
        metrics = QFontMetrics(theme.font(12))
        names = min(
            0.42 * self.width(), max(map(metrics.horizontalAdvance, self._labels()[1])) + theme.px(10)
        )
        return self._square_beside(names), names

    def _square_beside(self, names: float) -> QRectF:
        line = theme.px(20)
        return paint.square_in(QRectF(self.rect()).adjusted(line + names, 2 * line, -2, -2))

    def _labels(self) -> tuple[Sequence[str], Sequence[str]]:
        """For the columns and for the rows. Names too wide for a column give way to the rows' numbers."""
        widest = max(map(QFontMetrics(theme.font(12)).horizontalAdvance, self._names))
        side = self._square_beside(min(self.width() / 3, widest + theme.px(10))).width() / len(self._names)
        # A class that is itself called “7” must not be given another number.
        if widest <= side or any(name.isdigit() for name in self._names):
            return self._names, self._names
        numbers = [str(place) for place in range(1, len(self._names) + 1)]
        return numbers, [f"{place}. {name}" for place, name in zip(numbers, self._names, strict=True)]

    def cell_box(self, truth: int, guess: int) -> QRectF:
        box = self._geometry()[0]
        side = box.width() / len(self._names)
        return QRectF(box.left() + guess * side, box.top() + truth * side, side, side)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._names:
            return
        (box, names), line, muted = self._geometry(), theme.px(20), theme.now.muted
        side = box.width() / len(self._names)
        with paint.painting(self) as painter:
            paint.write(
                painter,
                QRectF(box.left(), box.top() - 2 * line, box.width(), line),
                _("guessed"),
                colour=muted,
            )
            paint.write_upwards(
                painter, QRectF(box.left() - names - line, box.top(), line, box.height()), _("true")
            )
            heads, row_names = self._labels()
            labels = zip(heads, row_names, strict=True) if side >= theme.px(11) else ()
            head_size = _fitting(heads, side)
            for index, (head, name) in enumerate(labels):
                above = QRectF(box.left() + index * side, box.top() - line, side, line)
                paint.write(painter, above, head, size=head_size)
                beside = QRectF(box.left() - names, box.top() + index * side, names - theme.px(6), side)
                paint.write(painter, beside, name, paint.RIGHT)
            self._paint_cells(painter, box, side)
            if self.selected:
                paint.outline(painter, self.cell_box(*self.selected), theme.now.text, theme.stroke(2))

    def _paint_cells(self, painter: QPainter, box: QRectF, side: float) -> None:
        shares = self.counts / np.maximum(1, self.counts.sum(axis=1, keepdims=True))
        size = min(20, side / theme.now.scale / 2.3)
        few = len(self._names) <= 30
        if not few:
            paint.fill(painter, box, theme.faded(theme.now.line, 0.3))
        for truth, guess in np.argwhere((self.counts > 0) | few).tolist():
            count, share = int(self.counts[truth, guess]), float(shares[truth, guess])
            cell = QRectF(box.left() + guess * side, box.top() + truth * side, side, side).adjusted(
                few, few, 0, 0
            )
            tint = theme.faded(
                theme.now.accent if truth == guess else theme.now.bad, 0.14 + 0.45 * share**0.5
            )
            paint.fill(painter, cell, tint if count else theme.faded(theme.now.line, 0.3), min(4, side / 8))
            if count and size >= 7:
                wide = cell.adjusted(-side, 0, side, 0)
                fitting = min(size, 1.55 * side / theme.now.scale / len(str(count)))
                paint.write(painter, wide, str(count), size=fitting, bold=truth == guess)

    def _choose(self, truth: int, guess: int) -> None:
        if self._choosable and 0 <= min(truth, guess) <= max(truth, guess) < len(self._names):
            self.selected = truth, guess
            self.update()
            self.chosen.emit(truth, guess)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._names:
            first = self.cell_box(0, 0)
            inside = event.position() - first.topLeft()
            self._choose(int(inside.y() // first.height()), int(inside.x() // first.width()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in _MOVES:
            super().keyPressEvent(event)
        elif self.selected:
            down, across = _MOVES[Qt.Key(event.key())]
            self._choose(self.selected[0] + down, self.selected[1] + across)
        else:
            self._choose(0, 0)
