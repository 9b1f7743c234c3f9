"""The inputs that a network for points can be given, each a switch with its own map of the plane."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QImage, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from core.data.hand_made import HAND_MADE, InputName, derive
from core.i18n import _
from gui.style import theme
from gui.widgets import painting as paint
from gui.widgets.basics import column, configured, describe
from gui.widgets.boundary import Bounds, grid
from gui.widgets.inside import ink
from gui.widgets.neuron_maps.faces import SIDE

_WIDTH, _LARGEST = 82, 36


class _InputSwitch(QAbstractButton):
    def __init__(self, name: InputName) -> None:
        super().__init__()
        configured(self, objectName=f"input-{name}", checkable=True, text=HAND_MADE[name].label)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Ignored)
        describe(self, self.text(), _("Give the network {name} as an input.").format(name=self.text()))
        self.image: QImage | None = None

    def sizeHint(self) -> QSize:
        return QSize(theme.px(_WIDTH), theme.px(_LARGEST))

    def paintEvent(self, event: QPaintEvent) -> None:
        side, is_on = min(self.height() - 4, theme.px(_LARGEST)), self.isChecked()
        box = QRectF(self.width() - side - 2, (self.height() - side) // 2, side, side)
        with paint.painting(self) as painter:
            words = QRectF(0, 0, box.left() - theme.px(6), self.height())
            colour = theme.now.text if is_on else theme.now.muted
            paint.write(painter, words, self.text(), paint.RIGHT, colour, 13, bold=is_on)
            if self.hasFocus():
                paint.outline(painter, QRectF(self.rect()).adjusted(1, 1, -1, -1), theme.now.accent)
            if self.image:
                painter.setOpacity(1 if is_on else 0.3)
                ink.draw_tile(painter, box, self.image, smooth=True)
            if is_on:
                paint.outline(painter, box, theme.now.text, 2, 1)


class InputSwitches(QWidget):
    switched = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        configured(self, objectName="inputs")
        self._switches = {name: _InputSwitch(name) for name in HAND_MADE}
        for name, switch in self._switches.items():
            switch.clicked.connect(partial(self._click, name))
        self.setLayout(column(*((switch, 1) for switch in self._switches.values()), gap=0))

    def _click(self, name: InputName, _checked: bool = False) -> None:
        self.switched.emit(name)

    def show_chosen(self, names: Sequence[InputName]) -> None:
        for name, switch in self._switches.items():
            switch.setChecked(name in names)

    def show_maps(self, bounds: Bounds) -> None:
        values = derive(grid(bounds, SIDE), tuple(HAND_MADE))
        for switch, plane in zip(self._switches.values(), values.T, strict=True):
            switch.image = ink.heat(plane.reshape(SIDE, SIDE))
        self.update()

    def outlets(self) -> list[QPointF]:
        """Where a line leaves each chosen input, from the left edge of the widget beside this one."""
        chosen = (switch for switch in self._switches.values() if switch.isChecked())
        return [QPointF(0, switch.geometry().center().y()) for switch in chosen]
