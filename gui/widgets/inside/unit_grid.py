"""Every neuron or map of one layer."""

import math

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent

from core.i18n import _, number
from core.inside.look import Look
from gui.style import theme
from gui.widgets import painting as paint
from gui.widgets.inside import ink, units
from gui.widgets.inside.spots import Spots

# A flattened picture may have a million numbers, and nobody scrolls that far.
MOST_UNITS = 2048
_LARGEST, _SMALLEST_FACE, _SMALLEST_DISC = 132, 56, 34
_CAPTION, _GAP = 17, 8
# A map's filter sits to its left, at this share of its size.
_FILTER = 0.45


class UnitGrid(Spots):
    """Its tiles shrink to fit the scroll area that holds it, down to a size that can still be read."""

    def __init__(self) -> None:
        super().__init__("inside-layer", _("The layer. Arrow keys move, and Enter opens a neuron."))
        self._look: Look | None = None
        self._depth = 0
        self._laid_for: object = None

    def show_layer(self, look: Look, depth: int) -> None:
        self._look, self._depth = look, depth
        self._lay_out()
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def _has_filters(self, look: Look) -> bool:
        kernel = look.kernel(self._depth)
        return kernel is not None and kernel.ndim == 4

    def _lay_out(self) -> None:
        look, depth, room = self._look, self._depth, self.visibleRegion().boundingRect().height()
        if look is None:
            return
        count, has_face = min(MOST_UNITS, look.units(depth)), units.face(look, depth, 0) is not None
        stretch = 1 + _FILTER * self._has_filters(look)
        if self._laid_for == (key := (depth, count, has_face, stretch, self.width(), room)):
            return
        self._laid_for, gap, caption = key, theme.px(_GAP), theme.px(_CAPTION)
        sizes = range(_LARGEST, _SMALLEST_FACE - 1, -2) if has_face else range(64, _SMALLEST_DISC - 1, -2)
        for side in map(theme.px, sizes):
            across = min(count, max(1, int(self.width() // (side * stretch + gap))))
            height = math.ceil(count / across) * (side + caption + gap)
            if height <= room:
                break
        pitch = min(self.width() / across, side * stretch + 3 * gap)
        left = (self.width() - pitch * (across - 1) - side * stretch) / 2
        top = max(0, room - height) / 2 + gap / 2
        self.spots = {
            (depth, unit): QRectF(
                left + unit % across * pitch,
                top + unit // across * (side + caption + gap),
                side * stretch,
                side,
            )
            for unit in range(count)
        }
        self.setMinimumHeight(height if height > room else 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        if look := self._look:
            self._lay_out()
            seen, limit = QRectF(event.rect()), ink.reach(look.outputs[self._depth])
            seen.setTop(seen.top() - theme.px(_CAPTION))
            with paint.painting(self) as painter:
                for unit, box in enumerate(self.spots.values()):
                    if box.intersects(seen):
                        self._paint_unit(painter, look, unit, box, limit)
                self.outline_current(painter)

    def _paint_unit(self, painter: QPainter, look: Look, unit: int, box: QRectF, limit: float) -> None:
        depth, side = self._depth, box.height()
        tile = QRectF(box.right() - side, box.top(), side, side)
        units.draw_unit(painter, tile, look, depth, unit, limit)
        if self._has_filters(look):
            weights = look.checkpoint.variables[look.name(depth, "kernel")][..., unit]
            small = side * _FILTER - 3
            beside = QRectF(box.left(), box.center().y() - small / 2, small, small)
            ink.draw_tile(painter, beside, units.picture_of_weights(weights))
        caption = units.own_name(look, depth, unit) or number(unit + 1)
        if look.outputs[depth].ndim == 1 and (look.maps or look.weight_pictures(depth) is not None):
            caption += f": {ink.shorter(look.outputs[depth][unit])}"
        under = QRectF(tile.left() - 4, tile.bottom() + 1, side + 8, theme.px(_CAPTION))
        paint.write(painter, under, caption, colour=theme.now.muted, size=11)
