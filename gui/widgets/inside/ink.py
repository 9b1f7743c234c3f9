"""How the Inside tab writes and colours a number: green for positive, purple for negative."""

import math
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QImage, QPainter

from core.arrays import Array
from core.i18n import number, percent
from gui.style import theme
from gui.widgets import painting as paint

_ZERO = 127
# A number can be read in a cell this many pixels wide.
_LEGIBLE_CELL = 19


def short(value: float) -> str:
    """About four significant digits."""
    if not math.isfinite(value):
        return "?"
    if value and not 1e-4 <= abs(value) < 1e6:
        return number(value, ".1e").replace("e−0", "e−").replace("e+0", "e").replace("e+", "e")
    return number(value + 0.0, ",.0f" if abs(value) >= 1000 else ".4g" if abs(value) >= 1 else ".3g")


def shorter(value: float) -> str:
    """For a small cell."""
    if not abs(value) < 1e4:
        return short(value)
    return number(round(float(value), 0 if abs(value) >= 100 else 1 if abs(value) >= 10 else 2) + 0.0, "g")


def share_text(share: float, decimals: int = 1) -> str:
    """Weights that have exploded give no share."""
    return percent(share, decimals) if math.isfinite(share) else "?"


def factor(value: float) -> str:
    """In brackets if negative, to follow a + or a ×."""
    return f"({short(value)})" if value < 0 else short(value)


def reach(values: Array) -> float:
    """The size of the largest finite value, which gets the strongest colour."""
    sizes = np.abs(values)
    return float(sizes.max(initial=0, where=np.isfinite(sizes))) or 1.0


def sign_colour(value: float) -> str:
    return theme.now.negative if value < 0 else theme.now.positive


@lru_cache(maxsize=32)
def _table(negative: str, zero: str, positive: str) -> list[int]:
    stops = np.array([theme.rgba(colour)[:3] for colour in (negative, zero, positive)])
    channels = [np.interp(np.arange(255), [0, _ZERO, 254], stops[:, channel]) for channel in range(3)]
    return [QColor(*colour).rgb() for colour in np.column_stack(channels).round().astype(int).tolist()]


def _levels(values: Array, limit: float) -> Array:
    shares = np.clip(np.nan_to_num(np.asarray(values, float) / limit), -1, 1)
    return np.ascontiguousarray(np.rint(_ZERO + _ZERO * shares), np.uint8)


def shade(value: float, limit: float) -> QColor:
    share = 0 if math.isnan(value) else min(1, max(-1, value / limit))
    colours = _table(theme.now.negative, theme.now.raised, theme.now.positive)
    return QColor(colours[round(_ZERO + _ZERO * share)])


def ink_on(colour: QColor) -> str:
    """The text colour that can be read on `colour`."""
    brightness = 0.299 * colour.redF() + 0.587 * colour.greenF() + 0.114 * colour.blueF()
    return theme.LIGHT.text if brightness > 0.52 else theme.LIGHT.surface


def heat(values: Array, limit: float | None = None, negative: str = "", positive: str = "") -> QImage:
    """A matrix as a picture."""
    levels = _levels(values, limit or reach(values))
    height, width = levels.shape
    image = QImage(levels.data, width, height, width, QImage.Format.Format_Indexed8)
    image.setColorTable(
        _table(negative or theme.now.negative, theme.now.raised, positive or theme.now.positive)
    )
    return image.convertToFormat(QImage.Format.Format_RGB32)


def photo(values: Array) -> QImage:
    """Height × width × channels, stretched from its darkest value to its lightest."""
    finite = np.nan_to_num(values, posinf=0, neginf=0)
    return paint.image_of((finite - finite.min()) * (255 / (float(np.ptp(finite)) or 1.0)))


def write_to_fit(painter: QPainter, box: QRectF, text: str, colour: str, size: float, bold: bool) -> None:
    """In smaller type where it must be, because half a number would be a wrong one."""
    while size > 6 and QFontMetrics(theme.font(size, bold)).horizontalAdvance(text) > box.width():
        size -= 1
    paint.write(painter, box, text, colour=colour, size=size, bold=bold)


def draw_tile(painter: QPainter, box: QRectF, image: QImage, smooth: bool = False) -> None:
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth or box.width() < image.width())
    painter.drawImage(box, image)
    # Without antialiasing a frame is crisp, and many times quicker.
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setPen(QColor(theme.now.line))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(box)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)


def draw_grid(painter: QPainter, box: QRectF, values: Array, limit: float | None = None) -> None:
    """A matrix in colour, with its numbers if there is room. NaN is an empty cell."""
    limit = limit or reach(values)
    draw_tile(painter, box, heat(values, limit))
    width, height = box.width() / values.shape[1], box.height() / values.shape[0]
    if width < _LEGIBLE_CELL or height < _LEGIBLE_CELL * 0.7:
        return
    seam = theme.faded(theme.now.line, 0.6)
    for row in range(1, values.shape[0]):
        painter.fillRect(QRect(int(box.left()), round(box.top() + row * height), int(box.width()), 1), seam)
    for column in range(1, values.shape[1]):
        painter.fillRect(
            QRect(round(box.left() + column * width), int(box.top()), 1, int(box.height())), seam
        )
    texts = {place: shorter(value) for place, value in np.ndenumerate(values) if not math.isnan(value)}
    longest = max([3, *map(len, texts.values())])
    font = theme.font()
    font.setPixelSize(max(7, min(theme.px(14), int(1.7 * width / longest), int(height * 0.7))))
    painter.setFont(font)
    for (row, column), text in texts.items():
        cell = QRectF(box.left() + column * width, box.top() + row * height, width, height)
        painter.setPen(ink_on(shade(values.item(row, column), limit)))
        painter.drawText(cell, paint.CENTRE | Qt.TextFlag.TextDontClip, text)


def fitted(box: QRectF, rows: int, columns: int) -> QRectF:
    """The largest box of square cells in the middle of `box`."""
    cell = min(box.width() / columns, box.height() / rows)
    inner = QRectF(0, 0, cell * columns, cell * rows)
    inner.moveCenter(box.center())
    return inner


def draw_bar(painter: QPainter, box: QRectF, value: float, limit: float) -> None:
    """From the middle of `box`: to the right if positive, to the left if negative."""
    middle = box.center().x()
    length = 0 if math.isnan(value) else min(1, max(-1, value / limit)) * box.width() / 2
    painter.fillRect(QRectF(middle - 0.5, box.top() - 3, 1, box.height() + 6), QColor(theme.now.line))
    paint.fill(painter, QRectF(middle, box.top(), length, box.height()).normalized(), sign_colour(value), 2)
