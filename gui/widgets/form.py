"""Forms built from declared settings."""

import math
import re
from collections.abc import Iterable
from typing import Any

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent, QValidator, QWheelEvent
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QCheckBox, QDoubleSpinBox, QGridLayout, QWidget

from core.i18n import _, parse_number
from core.runs.differences import setting_text
from core.settings import Setting, settings_of
from gui.style import theme
from gui.widgets.basics import Choice, Line, column, configured, describe
from gui.widgets.name_box import NameBox
from gui.widgets.restraints import set_shown

_LADDER = [digit * 10.0**power for power in range(-6, 7) for digit in (1, 2, 5)]


def commit_typing(window: QWidget | None = None) -> None:
    """Take what is being typed, as Enter would. Buttons and shortcuts do not move the focus."""
    if isinstance(box := (window or QApplication).focusWidget(), QAbstractSpinBox):
        box.interpretText()
    elif isinstance(box, NameBox):
        box.commit()


class NumberBox(QDoubleSpinBox):
    def __init__(self, setting: Setting, whole: bool) -> None:
        self._setting, self._whole = setting, whole
        super().__init__()
        configured(self, keyboardTracking=False, focusPolicy=Qt.FocusPolicy.StrongFocus)
        self.setDecimals(0 if whole else 10)
        self.setRange(setting.low, setting.high)
        self.setSingleStep(setting.step)
        self.setFixedHeight(theme.px(20) + 2 * theme.px(3) + 2)

    def typed(self) -> float:
        return round(self.value()) if self._whole else self.value()

    def textFromValue(self, value: float) -> str:
        return setting_text(self._setting, round(value) if self._whole else value)

    def _parsed(self, text: str) -> float | None:
        if text == self.textFromValue(self.value()):
            return self.value()  # It may be shown rounded.
        if self._setting.zero and text.strip() in ("", _(self._setting.zero)):
            return 0
        # A whole number has no decimals, so "1.000" and "1,000" can only be a thousand.
        grouped = self._whole and re.fullmatch(r"\d{1,3}([.,]\d{3})+", text.strip())
        value = parse_number(re.sub("[.,]", "", text) if grouped else text.removesuffix("%"))
        return value / 100 if value is not None and self._setting.share else value

    def valueFromText(self, text: str) -> float:
        value = self._parsed(text)
        return self.value() if value is None else min(max(value, self.minimum()), self.maximum())

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        state = QValidator.State.Intermediate if self._parsed(text) is None else QValidator.State.Acceptable
        return state, text, position

    def fixup(self, text: str) -> str:
        return text

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # A number takes the place of a word such as “off”. Typed beside it, it would be thrown away.
        if self._setting.zero and self.text() == _(self._setting.zero) and re.match(r"[\d.,]", event.text()):
            self.selectAll()
        super().keyPressEvent(event)

    def stepBy(self, steps: int) -> None:
        self.interpretText()
        if self._setting.step:
            super().stepBy(steps)
            return
        rungs = [0, *(rung for rung in _LADDER if rung >= 10 or not self._whole)]
        others = [rung for rung in rungs if not math.isclose(rung, self.value())]
        if steps > 0:
            self.setValue(min((rung for rung in others if rung > self.value()), default=self.maximum()))
        else:
            self.setValue(max((rung for rung in others if rung < self.value()), default=0))

    def sizeHint(self) -> QSize:
        return QSize(theme.px(90), super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return QSize(theme.px(56), super().sizeHint().height())

    def wheelEvent(self, event: QWheelEvent) -> None:
        # Scrolling past a setting must not change it.
        event.ignore()


class Form(QWidget):
    """Some settings of one declared kind, each under its label. An editor is named "setting-<name>"."""

    edited = Signal(str, object)

    def __init__(self, value: Any, names: Iterable[str], columns: int = 2, least_column: int = 0) -> None:
        """With a `least_column` width, a form that gets too narrow has fewer columns."""
        super().__init__()
        self._most_columns, self._least_column = columns, theme.px(least_column)
        self._settings, self._columns = settings_of(type(value)), columns
        self.editors: dict[str, QWidget] = {}
        self._cells: dict[str, QWidget] = {}
        self._shown: list[str] = []
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setHorizontalSpacing(theme.px(8))
        self._grid.setVerticalSpacing(theme.px(6))
        for name in names:
            setting = self._settings[name]
            editor = self.editors[name] = self._editor(name, setting, getattr(value, name))
            editor.setObjectName(f"setting-{name}")
            describe(editor, _(setting.label), _(setting.help))
            above = None if isinstance(editor, QCheckBox) else Line(_(setting.label), "small")
            self._cells[name] = QWidget(self)
            self._cells[name].setLayout(column(above, editor, gap=2))
        self.show_values(value)

    def _editor(self, name: str, setting: Setting, value: object) -> QWidget:
        if setting.choices:
            choice = Choice("", [(key, _(text)) for key, text in setting.choices.items()])
            choice.activated.connect(lambda: self.edited.emit(name, choice.currentData()))
            return choice
        if isinstance(value, bool):
            check = QCheckBox(_(setting.label))
            check.clicked.connect(lambda: self.edited.emit(name, check.isChecked()))
            return check
        box = NumberBox(setting, whole=setting.whole)
        box.valueChanged.connect(lambda: self.edited.emit(name, box.typed()))
        return box

    def show_values(self, value: Any, without: Iterable[str] = ()) -> None:
        for name, editor in self.editors.items():
            with QSignalBlocker(editor):
                if isinstance(editor, Choice):
                    editor.choose(getattr(value, name))
                elif isinstance(editor, QCheckBox):
                    editor.setChecked(getattr(value, name))
                elif isinstance(editor, NumberBox) and not math.isclose(editor.value(), getattr(value, name)):
                    editor.setValue(getattr(value, name))
        shown = [name for name in self.editors if name not in without]
        if shown != self._shown:
            self._shown = shown
            self._lay_out()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._least_column:
            columns = min(max(1, self.width() // self._least_column), self._most_columns)
            if columns != self._columns:
                self._columns = columns
                self._lay_out()

    def _lay_out(self) -> None:
        for index in range(self._most_columns):
            self._grid.setColumnStretch(index, int(index < self._columns))
        for name, cell in self._cells.items():
            self._grid.removeWidget(cell)
            if name in self._shown:
                self._grid.addWidget(cell, *divmod(self._shown.index(name), self._columns))
            set_shown(cell, name in self._shown)
