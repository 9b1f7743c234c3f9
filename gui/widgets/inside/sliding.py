"""A window on one picture, the pixel that it makes in the next, and the multiply-and-add between them."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent

from core.arrays import Array
from core.i18n import _
from core.inside.windows import KernelWindow
from core.project.layers import shape_text
from core.project.layers.slide import Slide, Square
from gui.style import theme
from gui.widgets import painting as paint
from gui.widgets.inside import ink
from gui.widgets.inside.spots import ARROWS, Canvas
from gui.widgets.inside.terms import cells

_CAPTION, _GAP = 20, 26


@dataclass(frozen=True, eq=False)
class SlidingScene:
    source_name: str
    source: Array
    slide: Slide
    result_name: str
    result: Array
    # (row, column) in the result.
    pixel: tuple[int, int]
    window: KernelWindow
    # The network's input, and the part of it that the pixel sees.
    origin: tuple[QImage, Square] | None = None
    # Whether the pixels after `pixel` are still to be worked out.
    unfinished: bool = False


class Sliding(Canvas):
    # (row, column) of the result, from the mouse or the arrow keys.
    pointed = Signal(int, int)

    def __init__(self, name: str) -> None:
        super().__init__(name, _("A sliding window. Arrow keys move it."))
        self.setMinimumHeight(theme.px(190))
        self.scene: SlidingScene | None = None

    def show_scene(self, scene: SlidingScene) -> None:
        self.scene = scene
        self.update()

    def _halves(self, scene: SlidingScene) -> tuple[QRectF, QRectF]:
        wanted = theme.px(_CAPTION + 4) + scene.slide.size * theme.px(42)
        lower = min(wanted, self.height() * 0.47)
        return QRectF(0, 0, self.width(), self.height() - lower - 6), QRectF(
            0, self.height() - lower, self.width(), lower
        )

    def _places(self, area: QRectF, count: int) -> list[QRectF]:
        """Squares side by side in the middle of `area`, each with room for a caption above."""
        gap, caption = theme.px(_GAP), theme.px(_CAPTION)
        side = min(area.height() - caption - 3, area.width() / count - gap)
        pitch = min(area.width() / count, max(side + 2 * gap, theme.px(130)))
        band = QRectF(0, 0, pitch * count, side)
        band.moveCenter(area.adjusted(0, caption, 0, -3).center())
        return [paint.square_in(cell) for cell in cells(band, [1] * count)]

    def boxes(self, scene: SlidingScene) -> tuple[QRectF, QRectF]:
        """Where the source, without its padding, and the result are drawn."""
        source, result = self._places(self._halves(scene)[0], 3 if scene.origin else 2)[-2:]
        (top, bottom), (left, right) = map(scene.slide.border, scene.source.shape)
        rows, columns = scene.source.shape
        padded = ink.fitted(source, rows + top + bottom, columns + left + right)
        cell = padded.height() / (rows + top + bottom)
        inner = padded.adjusted(left * cell, top * cell, -right * cell, -bottom * cell)
        return inner, ink.fitted(result, *scene.result.shape)

    def _point(self, scene: SlidingScene, row: float, column: float) -> None:
        rows, columns = scene.result.shape
        pixel = int(min(max(row, 0), rows - 1)), int(min(max(column, 0), columns - 1))
        if pixel != scene.pixel:
            self.pointed.emit(*pixel)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at, scene = event.position(), self.scene
        for box in self.boxes(scene) if scene else ():
            if scene and box.contains(at):
                rows, columns = scene.result.shape
                down, across = (at.y() - box.top()) / box.height(), (at.x() - box.left()) / box.width()
                self._point(scene, down * rows, across * columns)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ARROWS and (scene := self.scene):
            across, down = ARROWS[event.key()]
            self._point(scene, scene.pixel[0] + down, scene.pixel[1] + across)
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if scene := self.scene:
            with paint.painting(self) as painter:
                self._paint_pictures(painter, scene)
                self._paint_arithmetic(painter, scene)

    def _caption(self, painter: QPainter, place: QRectF, text: str) -> None:
        spare = max(theme.px(_GAP / 2), (theme.px(130) - place.width()) / 2)
        above = QRectF(place.left(), place.top() - theme.px(_CAPTION), place.width(), theme.px(_CAPTION - 2))
        paint.write(painter, above.adjusted(-spare, 0, spare, 0), text, colour=theme.now.muted)

    def _between(self, painter: QPainter, left: QRectF, right: QRectF, sign: str) -> None:
        gap = QRectF(left.topRight(), right.bottomLeft())
        paint.write(painter, gap, sign, colour=theme.now.muted, size=18)

    def _light(
        self, painter: QPainter, box: QRectF, rows: int, square: Square, clipped: bool = False
    ) -> QRectF:
        (top, left, size), cell = square, box.height() / rows
        lit = QRectF(box.left() + left * cell, box.top() + top * cell, size * cell, size * cell)
        lit = lit.intersected(box) if clipped else lit
        paint.outline(painter, lit, theme.now.surface, theme.stroke(4), 1)
        paint.outline(
            painter, lit, theme.now.accent if self.hasFocus() else theme.now.text, theme.stroke(2), 1
        )
        return lit

    def _paint_pictures(self, painter: QPainter, scene: SlidingScene) -> None:
        places, (source, result) = (
            self._places(self._halves(scene)[0], 3 if scene.origin else 2),
            self.boxes(scene),
        )
        if scene.origin:
            image, field = scene.origin
            box = ink.fitted(places[0], image.height(), image.width())
            ink.draw_tile(painter, box, image)
            self._light(painter, box, image.height(), field, clipped=True)
            self._caption(painter, places[0], _("Receptive field"))
            self._between(painter, places[0], places[1], "…")
        borders = [scene.slide.border(side) for side in scene.source.shape]
        cell, ((top, bottom), (left, right)) = source.height() / len(scene.source), borders
        outside = 0.0 if np.isfinite(scene.window.patch).all() and scene.window.kernel is not None else np.nan
        padded = np.pad(scene.source.astype(float), borders, constant_values=outside)
        ink.draw_grid(
            painter, source.adjusted(-left * cell, -top * cell, right * cell, bottom * cell), padded
        )
        if padded.shape != scene.source.shape:
            painter.setPen(paint.pen(theme.now.muted, 1, dashed=True))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(source)
        values = scene.result.astype(float)
        if scene.unfinished:
            values.flat[np.ravel_multi_index(scene.pixel, values.shape) + 1 :] = np.nan
        ink.draw_grid(painter, result, values, ink.reach(scene.result))
        self._caption(painter, places[-2], f"{scene.source_name} · {shape_text(scene.source.shape)}")
        self._caption(painter, places[-1], f"{scene.result_name} · {shape_text(scene.result.shape)}")
        window = self._light(painter, source, len(scene.source), scene.window.square)
        pixel = self._light(painter, result, len(scene.result), (*scene.pixel, 1))
        painter.setPen(paint.pen(theme.faded(theme.now.text, 0.35), 1, dashed=True))
        painter.drawLine(window.topRight(), pixel.topLeft())
        painter.drawLine(window.bottomRight(), pixel.bottomLeft())

    def _paint_arithmetic(self, painter: QPainter, scene: SlidingScene) -> None:
        window, area = scene.window, self._halves(scene)[1]
        places = self._places(area, 2 if window.kernel is None else 3)
        ink.draw_grid(painter, places[0], window.patch, ink.reach(scene.source))
        self._caption(painter, places[0], _("In the window"))
        if window.kernel is None:
            largest = np.unravel_index(np.nan_to_num(window.patch, nan=-np.inf).argmax(), window.patch.shape)
            self._light(painter, places[0], len(window.patch), (int(largest[0]), int(largest[1]), 1))
            ink.draw_grid(painter, places[1], np.array([[window.own]]), ink.reach(scene.source))
            self._caption(painter, places[1], _("The largest"))
            self._between(painter, places[0], places[1], "→")
            return
        ink.draw_grid(painter, places[1], window.kernel)
        ink.draw_grid(painter, places[2], window.patch * window.kernel)
        self._caption(painter, places[1], _("Kernel"))
        self._caption(painter, places[2], _("Products"))
        self._between(painter, places[0], places[1], "×")
        self._between(painter, places[1], places[2], "=")
