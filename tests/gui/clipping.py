"""Finding the text on screen that cannot be read in full."""

from unittest.mock import patch

from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QLabel,
    QScrollArea,
    QStyle,
    QStyleOptionComboBox,
    QTabBar,
    QWidget,
)

from gui.widgets import painting


def cut_off(window):
    """A sentence for each page that scrolls, and for each text that is shortened or runs out of its room."""
    found = [f"“{text}” is painted short" for text in painted_short(window)]
    for widget in filter(QWidget.isVisible, window.findChildren(QWidget)):
        if isinstance(widget, QScrollArea):
            is_page = widget.objectName().startswith("page-")
            if widget.horizontalScrollBar().maximum() or (is_page and widget.verticalScrollBar().maximum()):
                found.append(f"“{widget.objectName()}” scrolls")
        elif isinstance(widget, QTabBar) and widget.width() < widget.sizeHint().width():
            found.append(f"the tabs of “{widget.parent().objectName()}” are cut")
        elif (text := text_of(widget)) and (lacks_room(widget) or sticks_out(widget)):
            found.append(f"“{text}” is cut")
    return found


def painted_short(window):
    short, write = set(), painting.write

    def noted(painter, box, text, *look, **named):
        write(painter, box, text, *look, **named)
        if painter.fontMetrics().horizontalAdvance(text) > box.width() + 1:
            short.add(text)

    with patch.object(painting, "write", noted):
        window.grab()
    return sorted(short)


def text_of(widget):
    if isinstance(widget, QComboBox):
        return widget.currentText()
    return widget.text() if isinstance(widget, (QLabel, QAbstractButton)) else ""


def lacks_room(widget):
    if isinstance(widget, QComboBox):
        option = QStyleOptionComboBox()
        widget.initStyleOption(option)
        parts = QStyle.ComplexControl.CC_ComboBox, option, QStyle.SubControl.SC_ComboBoxEditField, widget
        room = widget.style().subControlRect(*parts).width()
        return widget.fontMetrics().horizontalAdvance(widget.currentText()) > room
    if isinstance(widget, QLabel) and widget.wordWrap():
        longest = max(map(widget.fontMetrics().horizontalAdvance, widget.text().replace("-", " ").split()))
        return widget.heightForWidth(widget.width()) > widget.height() or longest > widget.width()
    if isinstance(widget, QLabel):
        return widget.fontMetrics().size(0, widget.text()).width() > widget.width()
    return widget.width() < widget.sizeHint().width()


def sticks_out(widget):
    """Of any widget that holds it, up to one that scrolls."""
    holder = widget
    while not holder.isWindow() and holder.objectName() != "scrolled":
        holder = holder.parentWidget()
        if not holder.rect().contains(QRect(widget.mapTo(holder, QPoint()), widget.size())):
            return True
    return False
