"""Text that a network reads or wrote. It is never taken for markup."""

from collections.abc import Iterable, Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPixmap, QResizeEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QListView, QListWidget, QListWidgetItem, QPlainTextEdit

from core.i18n import _, number
from gui.style import theme
from gui.style.icons import icon
from gui.widgets.basics import configured, tooltip

_TYPE_SIZE = 16
Span = tuple[str, QTextCharFormat]


def ink(
    colour: str = "", bold: bool = False, tint: QColor | None = None, size: int = _TYPE_SIZE
) -> QTextCharFormat:
    made = QTextCharFormat()
    made.setFont(theme.font(size, bold))
    made.setForeground(QColor(colour or theme.now.text))
    if tint is not None:
        made.setBackground(tint)
    return made


class Passage(QPlainTextEdit):
    def __init__(self, title: str, name: str) -> None:
        super().__init__()
        configured(self, objectName=name, accessibleName=title, readOnly=True, tabChangesFocus=True)
        self.setUndoRedoEnabled(False)

    def show_spans(self, spans: Iterable[Span]) -> None:
        scrolled = self.verticalScrollBar().value()
        self.clear()
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        for text, look in spans:
            cursor.insertText(text, look)
        cursor.endEditBlock()
        self.moveCursor(QTextCursor.MoveOperation.Start)
        self.verticalScrollBar().setValue(scrolled)


class NameList(QListWidget):
    """Names in columns. Those that the data has already are ticked."""

    def __init__(self, title: str, name: str) -> None:
        super().__init__()
        configured(self, objectName=name, accessibleName=title, isWrapping=True)
        self.setFlow(QListView.Flow.LeftToRight)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setIconSize(QSize(theme.px(14), theme.px(14)))

    def show_names(self, names: Sequence[str], in_data: Sequence[bool] | None = None) -> None:
        self.clear()
        blank = QPixmap(self.iconSize())
        blank.fill(Qt.GlobalColor.transparent)
        tick = icon("check", theme.now.muted)
        for place, name in enumerate(names):
            item = QListWidgetItem(name, self)
            item.setFont(theme.font(_TYPE_SIZE - 1))
            item.setToolTip(tooltip(name))
            if in_data is not None:
                item.setIcon(tick if in_data[place] else blank)
            if in_data is not None and in_data[place]:
                item.setForeground(QColor(theme.now.muted))
                item.setData(Qt.ItemDataRole.AccessibleDescriptionRole, _("It is in the data."))
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()
        super().resizeEvent(event)

    def _fit(self) -> None:
        # Room for a scroll bar is always left, so that its coming and going moves nothing.
        room = self.width() - self.verticalScrollBar().sizeHint().width() - theme.px(6)
        height = QFontMetrics(theme.font(_TYPE_SIZE)).height() + theme.px(6)
        size = QSize(room // max(1, room // theme.px(190)), height)
        for place in range(self.count()):
            self.item(place).setSizeHint(size)


def known_text(in_data: Sequence[bool] | None) -> str:
    """The legend of a `NameList`."""
    if in_data is None:
        return ""
    text = _("✓ Really in the data: {known} of {count}. The others are new.")
    if all(in_data):
        text = _("✓ Really in the data: {known} of {count}.")
    return text.format(known=number(sum(in_data)), count=number(len(in_data)))
