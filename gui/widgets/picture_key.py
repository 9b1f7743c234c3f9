"""One small line under a picture that says how to read it: a few words, or a ramp of colours."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QColor, QFontMetrics, QLinearGradient, QPaintEvent
from PySide6.QtWidgets import QWidget

from gui.style import theme
from gui.widgets import painting as paint

_LETTERS, _HEIGHT, _GAP = 11, 14, 4
_SHORTEST_RAMP, _LONGEST_RAMP = 16, 44


class PictureKey(QWidget):
    def __init__(self, text: str = "", colours: Sequence[str] = (), end: str = "") -> None:
        """With `colours`, `text` names the ramp's start and `end` its end."""
        super().__init__()
        self.setFixedHeight(theme.px(_HEIGHT))
        self._colours = colours
        self.say(text, end)

    def say(self, text: str, end: str = "") -> None:
        self.text, self.end = text, end
        self.updateGeometry()
        self.update()

    def _widths(self) -> tuple[int, int]:
        letters = QFontMetrics(theme.font(_LETTERS))
        return letters.horizontalAdvance(self.text) + 1, letters.horizontalAdvance(self.end) + 1

    def minimumSizeHint(self) -> QSize:
        ramp = theme.px(_SHORTEST_RAMP + 2 * _GAP) if self._colours else 0
        return QSize(sum(self._widths()) + ramp, self.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        muted, height, gap = theme.now.muted, self.height(), theme.px(_GAP)
        with paint.painting(self) as painter:
            if not self._colours:
                paint.write(painter, QRectF(self.rect()), self.text, colour=muted, size=_LETTERS)
                return
            first, last = self._widths()
            length = min(theme.px(_LONGEST_RAMP), self.width() - first - last - 2 * gap)
            left = (self.width() - first - last - 2 * gap - length) / 2
            ramp = QRectF(left + first + gap, height / 5, length, height * 3 / 5)
            paint.write(painter, QRectF(left, 0, first, height), self.text, colour=muted, size=_LETTERS)
            paint.write(
                painter, QRectF(ramp.right() + gap, 0, last, height), self.end, colour=muted, size=_LETTERS
            )
            shades = QLinearGradient(ramp.topLeft(), ramp.topRight())
            for place, colour in enumerate(self._colours):
                shades.setColorAt(place / (len(self._colours) - 1), QColor(colour))
            painter.fillRect(ramp, shades)
