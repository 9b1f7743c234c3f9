"""The vector icons in resources/icons, in the theme's colours."""

from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

import resources
from gui.style import theme

# The grey that the files are drawn in, which the style sheet can use as it is in both themes.
_INK = b"#808a9c"
_PIXELS = 96


def icon(name: str, colour: str = "") -> QIcon:
    return _icon(name, colour or theme.now.text)


@cache
def _icon(name: str, colour: str) -> QIcon:
    drawing = resources.path("icons", f"{name}.svg").read_bytes()
    result = QIcon()
    for mode, ink, opacity in ((QIcon.Mode.Normal, colour.encode(), 1.0), (QIcon.Mode.Disabled, _INK, 0.45)):
        pixmap = QPixmap(_PIXELS, _PIXELS)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            painter.setOpacity(opacity)
            QSvgRenderer(drawing.replace(_INK, ink)).render(painter)
        result.addPixmap(pixmap, mode)
    return result
