"""The layers side by side, each neuron as its map of the plane, joined by the weights."""

import math
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.arrays import Array
from core.i18n import _, number
from gui.style import theme
from gui.widgets import painting as paint
from gui.widgets.basics import configured
from gui.widgets.inside import ink
from gui.widgets.neuron_maps.faces import MOST_LAYERS, MOST_NEURONS, LayerFaces
from gui.widgets.neuron_maps.inputs import InputSwitches

# From one map to the next, at the least and at the most.
_SMALLEST, _LARGEST = 21, 62
_NARROWEST_LANE, _GAP, _CAPTION = 62, 22, 18


class LayerLane(NamedTuple):
    """`layer` is None where layers are left out."""

    layer: LayerFaces | None
    area: QRectF
    boxes: list[QRectF]
    caption: str

    @property
    def is_one_column(self) -> bool:
        """Whether every neuron is there, and a line can reach it without crossing another."""
        is_whole = self.layer is not None and len(self.boxes) == self.layer.units
        return is_whole and self.boxes[0].left() == self.boxes[-1].left()


def _boxes(units: int, area: QRectF) -> list[QRectF]:
    """One column if they fit. Otherwise the grid with the largest maps, of as many as there is room for."""
    smallest, count, across = theme.px(_SMALLEST), min(units, MOST_NEURONS), 1
    most_across, most_down = (max(1, int(side // smallest)) for side in (area.width(), area.height()))
    count = min(count, most_across * most_down)

    def pitch_with(columns: int) -> float:
        return min(area.width() / columns, area.height() / math.ceil(count / columns), theme.px(_LARGEST))

    if count > most_down:
        across = max(range(1, most_across + 1), key=pitch_with)
    pitch = max(4, int(pitch_with(across)))
    gap = max(2, pitch // 9)
    left = round(area.center().x() - (pitch * across - gap) / 2)
    top = round(area.center().y() - (pitch * math.ceil(count / across) - gap) / 2)
    places = (divmod(unit, across) for unit in range(count))
    return [QRectF(left + pitch * x, top + pitch * y, pitch - gap, pitch - gap) for y, x in places]


def _lanes(layers: list[LayerFaces], area: QRectF) -> list[LayerLane]:
    room = max(3, min(MOST_LAYERS, int(area.width() // theme.px(_NARROWEST_LANE))))
    shown = [*layers] if len(layers) <= room else [*layers[: room - 2], None, layers[-1]]
    one_column = (area.height() - theme.px(_CAPTION)) // theme.px(_SMALLEST)
    is_wide = [bool(layer and layer.units > one_column) for layer in shown]
    # The wide layers share all the room that the others can spare.
    narrow = area.width() / max(1, len(shown))
    narrow = min(narrow, theme.px(_NARROWEST_LANE + 14)) if any(is_wide) else narrow
    wide = (area.width() - narrow * is_wide.count(False)) / max(1, is_wide.count(True))
    lanes, left = [], area.left()
    for layer, takes_more in zip(shown, is_wide, strict=True):
        width = wide if takes_more else narrow
        lane = QRectF(left, area.top(), width, area.height()).adjusted(theme.px(_GAP), 0, 0, 0)
        left += width
        if layer is None:
            lanes.append(LayerLane(None, lane, [], _("{count} more").format(count=len(layers) - room + 1)))
            continue
        boxes = _boxes(layer.units, lane.adjusted(0, 0, -1, -theme.px(_CAPTION)))
        caption = f"{layer.kind} {number(layer.units)}"
        if len(boxes) < layer.units:
            caption = _("{shown} of {count}").format(shown=len(boxes), count=number(layer.units))
        lanes.append(LayerLane(layer, lane, boxes, caption))
    return lanes


class NeuronMaps(QWidget):
    def __init__(self, inputs: InputSwitches) -> None:
        super().__init__()
        configured(self, objectName="neuron-maps", accessibleName=_("Each neuron’s map of the plane"))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._inputs = inputs
        self._layers: list[LayerFaces] = []

    def show_layers(self, layers: list[LayerFaces]) -> None:
        self._layers = layers
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(theme.px(120), theme.px(100))

    @property
    def lanes(self) -> list[LayerLane]:
        return _lanes(self._layers, QRectF(self.rect()).adjusted(0, 0, -theme.px(6), 0))

    def paintEvent(self, event: QPaintEvent) -> None:
        outlets, behind = self._inputs.outlets(), 0.0
        with paint.painting(self) as painter:
            for lane in self.lanes:
                inlets = [QPointF(box.left(), box.center().y()) for box in lane.boxes]
                kernel = lane.layer.kernel if lane.layer else None
                if kernel is not None and lane.is_one_column and len(kernel) == len(outlets):
                    _paint_weights(painter, kernel, outlets, inlets)
                else:
                    _paint_arrow(painter, behind, lane)
                _paint_lane(painter, lane)
                reachable = lane.boxes if lane.is_one_column else []
                outlets = [QPointF(box.right(), box.center().y()) for box in reachable]
                behind = max((box.right() for box in lane.boxes), default=lane.area.center().x())


def _paint_weights(painter: QPainter, kernel: Array, outlets: list[QPointF], inlets: list[QPointF]) -> None:
    shares = np.nan_to_num(kernel / ink.reach(kernel), posinf=1, neginf=-1)
    thickest = 3 if kernel.size < 40 else 1.2
    for (start, end), share in np.ndenumerate(shares):
        width = theme.stroke(0.5 + thickest * abs(share))
        pen = QPen(theme.faded(ink.sign_colour(share), 0.12 + 0.6 * abs(share)), width)
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        if share < 0:
            pen.setDashPattern([theme.px(11) / width, theme.px(4) / width])
        painter.setPen(pen)
        painter.drawLine(outlets[start], inlets[end])


def _paint_arrow(painter: QPainter, behind: float, lane: LayerLane) -> None:
    ahead = lane.boxes[0].left() if lane.boxes else lane.area.center().x()
    middle = lane.area.center().y() - theme.px(_CAPTION) / 2
    tip, size = QPointF((behind + ahead) / 2 + 2, middle), theme.px(5)
    painter.setPen(paint.pen(theme.now.muted, theme.stroke(1.5)))
    painter.drawPolyline([tip + QPointF(-size, -size), tip, tip + QPointF(-size, size)])


def _paint_lane(painter: QPainter, lane: LayerLane) -> None:
    images, spare = lane.layer.images if lane.layer else (), theme.px(_GAP) / 2
    for unit, box in enumerate(lane.boxes):
        if unit < len(images):
            ink.draw_tile(painter, box, images[unit], smooth=True)
        else:
            paint.fill(painter, box, theme.now.raised, 2)
            paint.outline(painter, box, theme.now.line, 1, 2)
    top = lane.area.bottom() - theme.px(_CAPTION)
    if lane.layer is None:
        paint.write(painter, lane.area.adjusted(0, 0, 0, -theme.px(_CAPTION)), "…", colour=theme.now.muted)
    caption = QRectF(lane.area.left() - spare, top, lane.area.width() + 2 * spare, theme.px(_CAPTION))
    paint.write(painter, caption, lane.caption, colour=theme.now.muted, size=11)
