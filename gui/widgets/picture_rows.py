"""Samples side by side, each as a column of pictures: what went in, and under it what came out."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QFontMetrics, QImage, QKeyEvent, QMouseEvent, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.arrays import Array
from core.i18n import _
from gui.style import theme
from gui.widgets import painting as paint

MOST = 40
_GAP, _BETWEEN_BANDS, _CAPTION = 3, 14, 18
_MOVES = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}


def redrawing_rows(inputs: Array, drawn: Array | None, clean: Array | None) -> dict[str, Array | None]:
    """`clean` is None where the inputs are."""
    rows = {_("Input"): inputs, _("Output"): drawn}
    return rows if clean is None else rows | {_("Clean"): clean}


class PictureRows(QWidget):
    """Shows as many samples as fit, in bands that each have all the rows."""

    chosen = Signal(int)

    def __init__(self, name: str, tile: int = 52) -> None:
        super().__init__(accessibleName=name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._tile = theme.px(tile)
        self.rows: dict[str, list[QImage]] = {}
        self.captions: Sequence[str] = ()
        self.selected: int | None = None

    def show_rows(self, rows: Mapping[str, Array | None], captions: Sequence[str] = ()) -> None:
        """Each row has its name and its pictures, or None while there are none."""
        self.rows = {
            name: [] if pictures is None else [paint.image_of(each) for each in pictures[:MOST]]
            for name, pictures in rows.items()
        }
        self.captions = captions
        self.updateGeometry()
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(2 * self._tile, len(self.rows) * theme.px(34))

    def _margin(self) -> int:
        letters = QFontMetrics(theme.font(12))
        return max(map(letters.horizontalAdvance, self.rows), default=0) + theme.px(10)

    def _tops(self) -> list[QRectF]:
        """The box of each sample's first picture."""
        count, gap = max(map(len, self.rows.values()), default=0), theme.px(_GAP)
        if not count:
            return []
        room, below = self.width() - self._margin(), theme.px(_CAPTION) if self.captions else 0
        height, between = self.height() - 2 + theme.px(_BETWEEN_BANDS), theme.px(_BETWEEN_BANDS) + below
        bands = max(1, round(height / (len(self.rows) * (self._tile + gap) + between)))
        pitch = max(1.0, min((height / bands - between) / len(self.rows), 1.5 * self._tile))
        across = max(1, int(room / pitch + 0.6))
        pitch = min(pitch, room / across)
        places = (divmod(index, across) for index in range(min(count, across * bands)))
        band = len(self.rows) * pitch + between
        return [QRectF(self._margin() + x * pitch, 2 + y * band, pitch - gap, pitch - gap) for y, x in places]

    def _column(self, top: QRectF) -> QRectF:
        return top.adjusted(0, 0, 0, (len(self.rows) - 1) * (top.height() + theme.px(_GAP)))

    def paintEvent(self, event: QPaintEvent) -> None:
        muted, margin = theme.now.muted, self._margin()
        with paint.painting(self) as painter:
            for index, top in enumerate(self._tops()):
                for line, (name, pictures) in enumerate(self.rows.items()):
                    box = top.translated(0, line * (top.height() + theme.px(_GAP)))
                    if top.left() == margin:
                        paint.write(
                            painter, QRectF(0, box.top(), margin, box.height()), name, paint.LEFT, muted
                        )
                    if pictures:
                        paint.draw_picture(painter, box, pictures[index])
                    else:
                        paint.fill(painter, box, theme.faded(theme.now.line, 0.45), 0)
                column = self._column(top)
                if index < len(self.captions):
                    under = QRectF(column.left() - 2, column.bottom(), column.width() + 4, theme.px(_CAPTION))
                    paint.write(painter, under, self.captions[index], colour=muted, size=11)
                if index == self.selected:
                    paint.outline(
                        painter, column, theme.now.accent, theme.stroke(4 if self.hasFocus() else 3), 1
                    )

    def _choose(self, index: int) -> None:
        if 0 <= index < len(self._tops()):
            self.selected = index
            self.update()
            self.chosen.emit(index)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        columns = map(self._column, self._tops())
        self._choose(next((i for i, box in enumerate(columns) if box.contains(event.position())), -1))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _MOVES:
            self._choose(0 if self.selected is None else self.selected + _MOVES[Qt.Key(event.key())])
        else:
            super().keyPressEvent(event)
