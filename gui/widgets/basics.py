"""Short ways to make the ordinary widgets, so that all are spaced, named and escaped alike."""

import html
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QStandardItem, QStandardItemModel, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from gui.style import theme
from gui.style.icons import icon

Made = TypeVar("Made", bound=QWidget)
Box = TypeVar("Box", bound=QBoxLayout)
# A widget or layout, one of those with its stretch factor, or None for empty space that stretches.
Item = QWidget | QLayout | tuple[QWidget | QLayout, int] | None


def configured(made: Made, **properties: object) -> Made:
    """Set Qt properties by name. PySide's constructors can too, but their type stubs know only a few."""
    for name, value in properties.items():
        if not made.setProperty(name, value):
            raise AttributeError(name)
    return made


def label(text: str = "", look: str = "", wrap: bool = False) -> QLabel:
    """Always plain text, so that nothing from a user's file can act as markup."""
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("look", look)
    return made


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is markup, so every one is made markup, with the text escaped."""
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


def describe(widget: QWidget, name: str, help: str = "") -> None:
    widget.setAccessibleName(name)
    widget.setAccessibleDescription(help)
    widget.setToolTip(tooltip(help or name))


def button(
    text: str, clicked: Callable[[], object] | None = None, look: str = "", symbol: str = "", name: str = ""
) -> QPushButton:
    made = configured(
        QPushButton(text.replace("&", "&&")), objectName=name, accessibleName=text, autoDefault=False
    )
    made.setProperty("look", look)
    made.setCursor(Qt.CursorShape.PointingHandCursor)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if symbol:
        colours = {"primary": theme.now.on_accent, "link": theme.now.accent}
        made.setIcon(icon(symbol, colours.get(look, "")))
        made.setIconSize(QSize(theme.px(16), theme.px(16)))
    if clicked:
        made.clicked.connect(lambda: clicked())
    return made


def icon_button(
    symbol: str, meaning: str, clicked: Callable[[], object] | None = None, name: str = ""
) -> QPushButton:
    made = button("", clicked, "flat", symbol, name)
    made.setIconSize(QSize(theme.px(18), theme.px(18)))
    describe(made, meaning)
    return made


class MenuButton(QToolButton):
    """It opens a menu. Qt shows screen readers only a split button's menu, so it is one, with no arrow."""

    def __init__(self, text: str, symbol: str, name: str, look: str = "framed") -> None:
        """With the look "icon", `text` is only its tooltip."""
        super().__init__()
        configured(self, objectName=name, accessibleName=text)
        self.setPopupMode(QToolButton.ToolButtonPopupMode.MenuButtonPopup)
        self.clicked.connect(self.showMenu)
        self.setProperty("look", look)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        side = theme.px(18 if look == "icon" else 16)
        self.setIconSize(QSize(side, side))
        if symbol:
            self.setIcon(icon(symbol, theme.now.accent if look == "link" else ""))
        if look == "icon":
            describe(self, text)
        else:
            self.setText(text)
            self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)


def _filled(box: Box, items: Iterable[Item], gap: int, margin: int) -> Box:
    box.setSpacing(theme.px(gap))
    box.setContentsMargins(*[theme.px(margin)] * 4)
    for item in items:
        child, stretch = item if isinstance(item, tuple) else (item, 0)
        if child is None:
            box.addStretch(1)
        elif isinstance(child, QWidget):
            box.addWidget(child, stretch)
        else:
            box.addLayout(child, stretch)
    return box


def row(*items: Item, gap: int = 8, margin: int = 0) -> QHBoxLayout:
    return _filled(QHBoxLayout(), items, gap, margin)


def column(*items: Item, gap: int = 8, margin: int = 0) -> QVBoxLayout:
    return _filled(QVBoxLayout(), items, gap, margin)


def frame(layout: QLayout, look: str = "") -> QFrame:
    made = QFrame()
    made.setProperty("look", look)
    made.setLayout(layout)
    return made


def card(*items: Item, gap: int = 8) -> QFrame:
    return frame(column(*items, gap=gap, margin=14), "card")


def figure(widget: QFrame, title: str) -> QFrame:
    """Offer a widget under File ▸ Export, as a picture."""
    widget.setProperty("figure", title)
    return widget


def step_heading(step: int, title: str) -> QHBoxLayout:
    badge = label(str(step), "step")
    badge.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return row(badge, label(title, "title"))


def rule() -> QFrame:
    made = frame(row(), "rule")
    made.setFixedHeight(1)
    return made


def scrolling(layout: QLayout) -> QScrollArea:
    content = configured(QWidget(), objectName="scrolled")
    content.setLayout(layout)
    area = configured(QScrollArea(), widgetResizable=True, focusPolicy=Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area


def clear(layout: QLayout) -> None:
    """Delete all that is in a layout."""
    while layout.count() and (item := layout.takeAt(0)):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            clear(inner)


def restyle(widget: QWidget, name: str, value: object) -> None:
    """Set a property that the style sheet looks at."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


class Line(QLabel):
    """One line of plain text that shortens itself with “…”, and so never widens the window."""

    def __init__(self, text: str = "", look: str = "") -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText)
        self.setProperty("look", look)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._shorter: dict[str, tuple[str, ...]] = {}

    def set_wordings(self, text: str, *shorter: str) -> None:
        """Where `text` does not fit, the first of the `shorter` ones that does is shown."""
        self._shorter = {text: shorter}
        self.setText(text)

    def shown_text(self) -> str:
        metrics, wordings = self.fontMetrics(), (self.text(), *self._shorter.get(self.text(), ()))
        fitting = (each for each in wordings if metrics.horizontalAdvance(each) < self.width())
        return metrics.elidedText(next(fitting, wordings[-1]), Qt.TextElideMode.ElideRight, self.width())

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.shown_text()
        self.setToolTip(tooltip(self.text()) if shown != self.text() else "")
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), shown)


class Choice(QComboBox):
    """A combo box of (value, text) pairs. Connect to `activated`, which only the user sets off."""

    def __init__(self, name: str, options: Iterable[tuple[object, str]] = (), help: str = "") -> None:
        super().__init__()
        configured(self, focusPolicy=Qt.FocusPolicy.StrongFocus, maxVisibleItems=24)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(4)
        describe(self, name, help)
        self.offer(options)

    def offer(self, options: Iterable[tuple[object, str]]) -> None:
        self.clear()
        for value, text in options:
            self.addItem(text, value)

    def offer_groups(self, groups: Mapping[str, Sequence[tuple[object, str]]]) -> None:
        """Each group that has options stands under a heading, which cannot be chosen."""
        self.clear()
        model = self.model()
        assert isinstance(model, QStandardItemModel)
        for title, options in groups.items():
            if options:
                heading = QStandardItem(title.upper())
                heading.setFlags(Qt.ItemFlag.NoItemFlags)
                heading.setFont(theme.font(11, bold=True))
                heading.setForeground(QColor(theme.now.accent))
                model.appendRow(heading)
            for value, text in options:
                self.addItem(text, value)

    def choose(self, value: object) -> None:
        self.setCurrentIndex(self.findData(value))

    def fitted(self) -> "Choice":
        """Make it as wide as its longest option."""
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        return self

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + theme.px(24))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        # Scrolling past a setting must not change it.
        event.ignore()
