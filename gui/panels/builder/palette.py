"""The kinds of layer that can be added, by group, with those that suit the data first."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QSizePolicy, QWidget

from core.i18n import _
from core.project.editing import palette_for
from core.project.layers import KINDS, Shape
from gui.style import theme
from gui.widgets.basics import button, column, configured, describe, label, restyle, row
from gui.widgets.dragging import Draggable

_GAP = 4
# In less room than this, kinds go by their short names.
_ROOM_FOR_FULL_NAMES = 620


class Palette(QWidget):
    # A kind's name.
    chosen = Signal(str)
    # Its height may have changed.
    arranged = Signal()

    def __init__(self) -> None:
        super().__init__()
        configured(self, objectName="palette")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._shape: Shape = (1,)
        # Made once and only moved, because a lesson may be holding any of them.
        self._chips = {name: self._chip(name) for name in KINDS}
        self._titles = {group: label(_(group.title), "small") for group in palette_for(self._shape)}
        self._lines = column(gap=_GAP)
        self.setLayout(self._lines)
        self._arrange()

    def _chip(self, name: str) -> QPushButton:
        chip = button(name, partial(self.chosen.emit, name), "kind", name=f"add-{name}")
        describe(chip, name, _(KINDS[name].help))
        Draggable(chip, lambda at: (name, chip.rect()))
        return chip

    def offer_for(self, shape: Shape) -> None:
        if shape != self._shape:
            self._shape = shape
            self._arrange()

    def focus_first(self) -> None:
        names = [name for names in palette_for(self._shape).values() for name in names]
        usable = [chip for name in names if (chip := self._chips[name]).isEnabled() and not chip.isHidden()]
        if usable:
            usable[0].setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._arrange()

    def _arrange(self) -> None:
        """A line for each group, and more lines under it where the width runs out."""
        while self._lines.count() and (item := self._lines.takeAt(0)):
            if old_line := item.layout():
                while old_line.count():
                    old_line.takeAt(0)
                old_line.deleteLater()
        is_narrow = self.width() < theme.px(_ROOM_FOR_FULL_NAMES)
        widest = max(title.sizeHint().width() for title in self._titles.values())
        indent = widest + theme.px(3 * _GAP) if self.width() > 3 * widest else 0
        for group, names in palette_for(self._shape).items():
            title, line = self._titles[group], self._new_line()
            used = max(indent, title.sizeHint().width() + theme.px(2 * _GAP))
            line.addWidget(title)
            line.addSpacing(used - title.sizeHint().width() - theme.px(_GAP))
            for name in names:
                chip = self._chips[name]
                chip.setText((KINDS[name].short_name or name) if is_narrow else name)
                restyle(chip, "suits", group.suits(self._shape))
                width = chip.sizeHint().width() + theme.px(_GAP)
                if used + width > self.width():
                    line.addStretch()
                    line, used = self._new_line(), indent
                    line.addSpacing(indent)
                line.addWidget(chip)
                used += width
            line.addStretch()
        self.arranged.emit()

    def _new_line(self) -> QHBoxLayout:
        line = row(gap=_GAP)
        self._lines.addLayout(line)
        return line
