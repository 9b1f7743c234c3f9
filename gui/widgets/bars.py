"""One bar for each class: probabilities, or counts."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QFontMetrics, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.arrays import Array
from core.i18n import number, percent
from gui.style import theme
from gui.widgets import painting as paint

_LOWEST_ROW, _TALLEST_ROW = 14, 34


class Bars(QWidget):
    """When the classes do not all fit, it shows those with the longest bars."""

    def __init__(self, name: str, colour: str = "") -> None:
        """With a `colour`, the bars stand for something other than classes."""
        super().__init__(accessibleName=name)
        self._colour = colour
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._names: Sequence[str] = ()
        self.shares: Array = np.zeros(0)
        self._texts: list[str] = []
        self._best: int | None = None
        self.is_dimmed = False

    def show_probabilities(self, names: Sequence[str], probabilities: Array | None) -> None:
        if probabilities is None:
            self._show(names, np.zeros(len(names)), [""] * len(names), None)
        else:
            self._show(
                names,
                probabilities,
                [percent(probability, 0) for probability in probabilities],
                int(probabilities.argmax()),
            )

    def dim(self) -> None:
        """Grey, and with no winner, until something else is shown."""
        self._best, self.is_dimmed = None, True
        self.update()

    def show_counts(self, names: Sequence[str], counts: Array) -> None:
        self._show(names, counts / counts.max(initial=1), [number(count) for count in counts], None)

    def _show(self, names: Sequence[str], shares: Array, texts: list[str], best: int | None) -> None:
        resized = len(names) != len(self._names)
        self._names, self.shares, self._texts, self._best = names, shares, texts, best
        self.is_dimmed = False
        self.setAccessibleDescription(
            ", ".join(f"{name}: {text}" for name, text in zip(names, texts, strict=True))
        )
        if resized:
            self.updateGeometry()
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(theme.px(96), theme.px(_LOWEST_ROW) * min(10, len(self._names)))

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._names:
            return
        shown = np.sort(
            np.argsort(-self.shares, kind="stable")[: max(1, self.height() // theme.px(_LOWEST_ROW))]
        )
        pitch = min(self.height() / len(shown), theme.px(_TALLEST_ROW))
        metrics = QFontMetrics(theme.font(13, True))
        figures = max(metrics.horizontalAdvance(text) for text in ("100%", *self._texts)) + theme.px(6)
        room = max(self.width() * 0.4, min(self.width() * 0.6, self.width() - figures - theme.px(24)))
        names = min(room, max(metrics.horizontalAdvance(self._names[i]) for i in shown) + 2)
        with paint.painting(self) as painter:
            for place, index in enumerate(shown.tolist()):
                top, best = place * pitch, index == self._best
                thickness, left = min(pitch * 0.62, theme.px(16)), names + theme.px(8)
                track = QRectF(left, top + (pitch - thickness) / 2, self.width() - left - figures, thickness)
                paint.write(
                    painter, QRectF(0, top, names, pitch), self._names[index], paint.RIGHT, "", 13, best
                )
                paint.fill(painter, track, theme.faded(theme.now.line, 0.45), 3)
                ink = theme.now.text if best else theme.now.muted
                figure = QRectF(track.right(), top, figures, pitch)
                paint.write(painter, figure, self._texts[index], paint.RIGHT, ink, 12, best)
                track.setWidth(track.width() * float(self.shares[index]))
                colour = self._colour or theme.class_colour(index)
                paint.fill(painter, track, theme.faded(theme.now.muted, 0.4) if self.is_dimmed else colour, 3)
