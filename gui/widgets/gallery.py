"""A grid of sample pictures, with captions."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QImage, QKeyEvent, QMouseEvent, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.arrays import Array
from gui.style import theme
from gui.widgets import painting as paint

MOST = 80


@dataclass(frozen=True)
class Caption:
    text: str
    # None where there is no guess to be right or wrong.
    right: bool | None = None


class Gallery(QWidget):
    """Shows as many of its pictures as fit."""

    chosen = Signal(int)

    def __init__(self, name: str, tile: int = 64, choosable: bool = True) -> None:
        super().__init__(accessibleName=name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._tile, self._choosable = theme.px(tile), choosable
        self._pictures: list[QImage] = []
        self.captions: Sequence[Caption] = ()
        self.selected: int | None = None
        if choosable:
            self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_pictures(self, pictures: Array | Sequence[Array], captions: Sequence[Caption] = ()) -> None:
        self._pictures, self.selected = [paint.image_of(picture) for picture in pictures[:MOST]], None
        self.show_captions(captions)

    def show_captions(self, captions: Sequence[Caption]) -> None:
        self.captions = captions
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(self._tile, self._tile)

    def _boxes(self) -> tuple[list[QRectF], int]:
        """Where each picture that fits goes, and how many are in a row."""
        lines = len(self.captions[0].text.splitlines()) if self.captions else 0
        gap, below = theme.px(6 if lines else 3), lines * theme.px(18)
        across = max(1, (self.width() + gap) // (self._tile + gap))
        side = min((self.width() - 4 + gap) / across - gap, self.height() - below - 2)
        down = max(1, round((self.height() + gap) / (side + below + gap)))
        side = min(side, (self.height() - 2 + gap) / down - gap - below)
        pitch = (self.width() - 4 - side) / max(1, across - 1)
        places = (divmod(index, across) for index in range(min(len(self._pictures), across * down)))
        return [QRectF(2 + x * pitch, 2 + y * (side + below + gap), side, side) for y, x in places], across

    def paintEvent(self, event: QPaintEvent) -> None:
        with paint.painting(self) as painter:
            for index, box in enumerate(self._boxes()[0]):
                paint.draw_picture(painter, box, self._pictures[index])
                if index < len(self.captions):
                    caption = self.captions[index]
                    looks = {
                        None: ("", theme.now.muted),
                        True: ("✓ ", theme.now.good),
                        False: ("✗ ", theme.now.bad),
                    }
                    sign, ink = looks[caption.right]
                    under = QRectF(box.left() - 3, box.bottom(), box.width() + 6, theme.px(18))
                    for line in (sign + caption.text).splitlines():
                        paint.write(painter, under, line, colour=ink, bold=caption.right is False)
                        under.translate(0, under.height())
                    if caption.right is False:
                        paint.outline(painter, box, ink, theme.stroke(2.5), 1)
                if index == self.selected:
                    paint.outline(
                        painter, box, theme.now.accent, theme.stroke(4 if self.hasFocus() else 3), 1
                    )

    def _choose(self, index: int) -> None:
        if self._choosable and 0 <= index < len(self._boxes()[0]):
            self.selected = index
            self.update()
            self.chosen.emit(index)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._choose(
            next((i for i, box in enumerate(self._boxes()[0]) if box.contains(event.position())), -1)
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        across = self._boxes()[1]
        moves = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Up: -across, Qt.Key.Key_Down: across}
        if event.key() in moves:
            self._choose(0 if self.selected is None else self.selected + moves[Qt.Key(event.key())])
        else:
            super().keyPressEvent(event)


class Picture(QWidget):
    """One picture, as large as fits, with an optional RGBA layer over it."""

    def __init__(self, name: str, least: int = 56) -> None:
        super().__init__(accessibleName=name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(theme.px(least), theme.px(least))
        self.layers: list[QImage] = []

    def show_picture(self, *layers: Array) -> None:
        self.layers = [paint.image_of(layer) for layer in layers]
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with paint.painting(self) as painter:
            box = paint.square_in(QRectF(self.rect()))
            if not self.layers:
                paint.fill(painter, box, theme.faded(theme.now.line, 0.45))
                return
            size = self.layers[0].size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio)
            box = QRectF(
                (self.width() - size.width()) / 2,
                (self.height() - size.height()) / 2,
                size.width(),
                size.height(),
            )
            for layer in self.layers:
                paint.draw_picture(painter, box, layer)
