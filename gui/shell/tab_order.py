"""Makes Tab follow the layout. Qt's own order is that of creation, and tabs and cards are made late."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QScrollArea, QTabWidget, QWidget


def _in_layout(layout: QLayout) -> Iterator[QWidget]:
    # Not by `itemAt`: PySide keeps each item's address after Qt has deleted it, and later corrupts the heap.
    owner = layout.parentWidget()
    candidates = [*(owner.children() if owner else []), *layout.children()]
    places = {layout.indexOf(each): each for each in candidates if isinstance(each, QWidget | QLayout)}
    for place in range(layout.count()):
        member = places.get(place)
        yield from _in_layout(member) if isinstance(member, QLayout) else _stops(member)


def _stops(widget: QWidget | None) -> Iterator[QWidget]:
    if widget is None or not widget.isVisible():
        return
    if isinstance(widget, QTabWidget):
        yield from _stops(widget.cornerWidget(Qt.Corner.TopLeftCorner))
        yield widget.tabBar()
        yield from _stops(widget.currentWidget())
    elif isinstance(widget, QScrollArea):
        yield from _stops(widget.widget())
    else:
        if widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
            yield widget
        if layout := widget.layout():
            yield from _in_layout(layout)


def follow_layout(root: QWidget) -> None:
    for earlier, later in pairwise(_stops(root)):
        QWidget.setTabOrder(earlier, later)
