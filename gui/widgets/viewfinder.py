"""A photo or a live frame with a heat map over it, and the buttons that turn the camera on and off."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFontMetrics, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.arrays import Array
from core.i18n import _
from gui.style import theme
from gui.widgets import painting as paint
from gui.widgets.basics import Choice, button, configured, icon_button, row


def _heat_colours(heat: Array) -> Array:
    """What did not matter is dimmed, and what did is tinted, so it shows on a photo of any colour."""
    heat = np.nan_to_num(heat).clip(0, 1)
    layer = np.empty((*heat.shape, 4), np.uint8)
    layer[..., :3] = np.sqrt(heat[..., None]) * theme.rgba(theme.DARK.marker)[:3]
    layer[..., 3] = 255 * (0.35 + 0.35 * heat)
    return layer


class Viewfinder(QWidget):
    def __init__(self, name: str, at_top: bool = False) -> None:
        super().__init__()
        self._is_at_top = at_top
        configured(self, objectName="viewfinder", accessibleName=name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(theme.px(100), theme.px(100))
        self.image: QImage | None = None
        self.heat: QImage | None = None
        self.badge = ""
        self._is_mirrored = False

    def show_image(self, image: QImage | None, mirrored: bool = False) -> None:
        self.image, self._is_mirrored = image, mirrored
        self.update()

    def show_heat(self, heat: Array | None) -> None:
        """A grid of any size over the whole picture, from 0 to 1."""
        self.heat = None if heat is None else paint.image_of(_heat_colours(heat))
        self.update()

    def show_badge(self, text: str) -> None:
        self.badge = text
        self.setAccessibleDescription(text)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        size = QSizeF(self.image.size()) if self.image else QSizeF(4, 3)
        box = QRectF(QPointF(), size.scaled(QSizeF(self.size()), Qt.AspectRatioMode.KeepAspectRatio))
        box.moveCenter(QRectF(self.rect()).center())
        if self._is_at_top:
            box.moveTop(0)
        with paint.painting(self) as painter:
            if self.image:
                self._draw_picture(painter, box, self.image)
            else:
                paint.fill(painter, box, theme.faded(theme.now.line, 0.45))
            if self.badge:
                self._draw_badge(painter, box)

    def _draw_picture(self, painter: QPainter, box: QRectF, image: QImage) -> None:
        painter.save()
        if self._is_mirrored:
            painter.translate(self.width(), 0)
            painter.scale(-1, 1)
        paint.draw_picture(painter, box, image)
        if self.heat:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(box, self.heat)
        painter.restore()

    def _draw_badge(self, painter: QPainter, box: QRectF) -> None:
        margin, height = theme.px(6), theme.px(22)
        width = QFontMetrics(theme.font(12, True)).horizontalAdvance(self.badge) + height + 2 * margin
        badge = QRectF(box.left() + margin, box.top() + margin, min(width, box.width() - 2 * margin), height)
        paint.fill(painter, badge, theme.faded(theme.DARK.window, 0.8), height / 2)
        painter.setBrush(theme.faded(theme.LIGHT.bad, 1))
        painter.drawEllipse(badge.topLeft() + QPointF(height / 2, height / 2), height / 4.5, height / 4.5)
        paint.write(
            painter, badge.adjusted(height, 0, 0, 0), self.badge, paint.LEFT, theme.DARK.text, 12, True
        )


class HeatLegend(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(theme.px(20))
        self._ramp = paint.image_of(_heat_colours(np.linspace(0, 1, 64)[None]))

    def paintEvent(self, event: QPaintEvent) -> None:
        least, most = _("mattered least"), _("mattered most")
        left = QFontMetrics(theme.font(12)).horizontalAdvance(least) + theme.px(6)
        ramp = QRectF(left, theme.px(5), theme.px(56), theme.px(10))
        with paint.painting(self) as painter:
            paint.write(painter, QRectF(0, 0, left, self.height()), least, paint.LEFT, theme.now.muted)
            paint.fill(painter, ramp, theme.DARK.muted, 0)
            painter.drawImage(ramp, self._ramp)
            rest = QRectF(self.rect()).adjusted(ramp.right() + theme.px(6), 0, 0, 0)
            paint.write(painter, rest, most, paint.LEFT, theme.now.muted)


class CameraButtons(QWidget):
    def __init__(
        self, start: Callable[[int | None], object], stop: Callable[[], object], video: Callable[[], object]
    ) -> None:
        """`start` is given the place of the camera that was chosen, if one was."""
        super().__init__()
        self._start = button(_("Start the camera"), lambda: start(None), symbol="camera", name="camera-start")
        self._stop = button(_("Turn it off"), stop, symbol="stop", name="camera-stop")
        self._choice = Choice(_("Camera"))
        self._choice.activated.connect(start)
        other = icon_button("video", _("Play a video file in place of the camera"), video, "camera-video")
        self.setLayout(row(self._start, self._stop, self._choice, other, gap=4))
        self.show_state(False, (), "")

    def show_state(self, is_on: bool, cameras: Sequence[str], chosen: str) -> None:
        shown, hidden = (self._stop, self._start) if is_on else (self._start, self._stop)
        shown.show()
        if hidden.hasFocus():
            shown.setFocus()
        hidden.hide()
        self._choice.offer(enumerate(cameras))
        self._choice.setCurrentText(chosen)
        self._choice.setVisible(len(cameras) > 1)
