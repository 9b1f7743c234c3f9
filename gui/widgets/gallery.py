"""A grid of sample pictures, with captions."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QFontMetrics, QImage, QKeyEvent, QMouseEvent, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.arrays import Array
from gui.style import theme
from gui.widgets import painting as paint

MOST = 80
# The room between two captions.
_CAPTION_GAP = 10
_SIGNS = {None: "", True: "✓ ", False: "✗ "}


@dataclass(frozen=True)
class Caption:
    text: str
    # None where there is no guess to be right or wrong.
    right: bool | None = None

    @property
    def lines(self) -> list[str]:
        return (_SIGNS[self.right] + self.text).splitlines()


class Gallery(QWidget):
    """Shows as many of its pictures as fit."""

    chosen = Signal(int)

    def __init__(self, name: str, tile: int = 64, choosable: bool = True) -> None:
        super().__init__(accessibleName=name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._tile, self._choosable = theme.px(tile), choosable
        self._pictures: list[Array] = []
        self.captions: Sequence[Caption] = ()
        self._caption_width = 0
        self.selected: int | None = None
        if choosable:
            self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_pictures(self, pictures: Array | Sequence[Array], captions: Sequence[Caption] = ()) -> None:
        self._pictures, self.selected = list(pictures[:MOST]), None
        self._caption_width = 0
        self.show_captions(captions)

    def show_captions(self, captions: Sequence[Caption]) -> None:
        """Long captions get wider columns, up to a point. These never narrow as the guesses change."""
        self.captions = captions
        letters = QFontMetrics(theme.font(12, bold=True))
        lines = {line for caption in captions for line in caption.lines}
        widest = max([self._caption_width, *(letters.horizontalAdvance(line) + 1 for line in lines)])
        self._caption_width = min(widest, 2 * self._tile)
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(self._tile, self._tile)

    def _grid(self, width: int) -> tuple[int, float, int, int]:
        """How many pictures are in a row, their largest side, the gap, and the room for a caption."""
        lines = len(self.captions[0].text.splitlines()) if self.captions else 0
        gap, below = theme.px(6 if lines else 3), lines * theme.px(18)
        least = max(self._tile + gap, self._caption_width + theme.px(_CAPTION_GAP))
        across = max(1, (width + gap - 4) // least if lines else (width + gap) // least)
        side = (width - 4 + gap) / across - gap
        return across, min(side, 1.5 * self._tile) if lines else side, gap, below

    def height_for(self, width: int, most_rows: int) -> int:
        across, side, gap, below = self._grid(width)
        rows = min(most_rows, math.ceil(len(self._pictures) / across))
        return math.ceil(rows * (side + below + gap)) - gap + 2

    def _boxes(self) -> tuple[list[QRectF], int]:
        """Where each picture that fits goes, and how many are in a row."""
        across, side, gap, below = self._grid(self.width())
        side = min(side, self.height() - below - 2)
        down = max(1, round((self.height() + gap) / (side + below + gap)))
        side = min(side, (self.height() - 2 + gap) / down - gap - below)
        # A caption may be wider than its picture, so each picture is centred in its column.
        pitch = self.width() / across if below else (self.width() - 4 - side) / max(1, across - 1)
        left = (pitch - side) / 2 if below else 2
        places = (divmod(index, across) for index in range(min(len(self._pictures), across * down)))
        return [QRectF(left + x * pitch, 2 + y * (side + below + gap), side, side) for y, x in places], across

    def paintEvent(self, event: QPaintEvent) -> None:
        with paint.painting(self) as painter:
            boxes, across = self._boxes()
            width = self.width() / across - theme.px(_CAPTION_GAP) / 2
            for index, box in enumerate(boxes):
                paint.draw_picture(painter, box, paint.image_of(self._pictures[index]))
                if index < len(self.captions):
                    caption = self.captions[index]
                    ink = {None: theme.now.muted, True: theme.now.good, False: theme.now.bad}[caption.right]
                    under = QRectF(box.center().x() - width / 2, box.bottom(), width, theme.px(18))
                    for line in caption.lines:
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
