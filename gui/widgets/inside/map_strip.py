"""A line of feature maps, and a network's few likeliest classes."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.arrays import Array
from core.i18n import percent
from gui.style import theme
from gui.widgets import painting as paint

_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


class MapStrip(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__(accessibleName=name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._maps: list[QImage] = []

    def show_maps(self, maps: Array) -> None:
        """With values from 0 to 1."""
        self._maps = [paint.image_of((255 * each).round()) for each in maps]
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        gap = theme.px(4)
        pitch = (self.width() + gap) / max(1, len(self._maps))
        side = min(pitch - gap, self.height())
        with paint.painting(self) as painter:
            for place, picture in enumerate(self._maps):
                paint.draw_picture(painter, QRectF(place * pitch, 0, side, side), picture)


class Guesses(QWidget):
    """Side by side and in one colour, because the classes' colours stand for the user's own."""

    def __init__(self, name: str) -> None:
        super().__init__(accessibleName=name)
        self.setFixedHeight(theme.px(48))
        self._guesses: list[tuple[str, float]] = []

    def show_guesses(self, names: Sequence[str], probabilities: Array) -> None:
        self._guesses = list(zip(names, probabilities.tolist(), strict=True))
        self.setAccessibleDescription(
            ", ".join(f"{name}: {percent(share, 0)}" for name, share in self._guesses)
        )
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        pitch, line, figure = self.width() / max(1, len(self._guesses)), theme.px(20), theme.px(40)
        with paint.painting(self) as painter:
            for place, (name, share) in enumerate(self._guesses):
                left, is_best = place * pitch, place == 0
                paint.write(painter, QRectF(left, 0, pitch - theme.px(8), line), name, _LEFT, "", 13, is_best)
                track = QRectF(left, line + theme.px(5), pitch - figure - theme.px(8), theme.px(8))
                paint.fill(painter, track, theme.faded(theme.now.line, 0.45), 3)
                box = QRectF(track.right() + theme.px(4), line, figure, theme.px(18))
                paint.write(painter, box, percent(share, 0), _LEFT, theme.now.muted)
                track.setWidth(track.width() * share)
                paint.fill(painter, track, theme.now.accent, 3)
