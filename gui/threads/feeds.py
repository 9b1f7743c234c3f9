"""Frames from a camera or a video file. This is the only code that imports Qt Multimedia."""

from pathlib import Path

from PIL import Image
from PySide6.QtCore import QCameraPermission, QCoreApplication, QObject, Qt, QTimer, QUrl, Signal
from PySide6.QtGui import QImage, QTransform
from PySide6.QtMultimedia import (
    QCamera,
    QCameraDevice,
    QCameraFormat,
    QMediaCaptureSession,
    QMediaDevices,
    QMediaPlayer,
    QVideoFrame,
    QVideoSink,
)

from core.i18n import _
from core.problems import Problem, unreadable

# Larger frames would only cost time: the network gets far fewer pixels.
_WANTED_HEIGHT, _WANTED_RATE = 480, 29
# On Linux, a camera that is unplugged reports no error. It only falls silent.
SILENCE_MS = 8000


def picture_of(frame: QVideoFrame) -> Image.Image:
    """Upright, and no larger than the window has a use for. Any thread may call this."""
    # This already turns a video as its file says. What a tablet's camera says is left to do.
    image = frame.toImage().transformed(QTransform().rotate(frame.rotation().value))
    if image.isNull():
        raise Problem(_("The frames cannot be read."), _("They are in a format that LayerLab does not know."))
    image.convertTo(QImage.Format.Format_RGB888)
    size, stride = (image.width(), image.height()), image.bytesPerLine()
    picture = Image.frombytes("RGB", size, bytes(image.constBits()), "raw", "RGB", stride)
    return picture.reduce(max(1, min(size) // _WANTED_HEIGHT))


def camera_names() -> list[str]:
    return [device.description() for device in QMediaDevices.videoInputs()]


class FrameFeed(QObject):
    # A QVideoFrame, on the GUI thread.
    frame_arrived = Signal(object)
    # A Problem.
    failed = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.name = ""
        self.is_closed = False
        self.sink = QVideoSink(self)
        self.sink.videoFrameChanged.connect(self._pass_on, Qt.ConnectionType.QueuedConnection)

    def start(self) -> None:
        raise NotImplementedError

    def close(self) -> None:
        """No signal follows, not even for a frame that was on its way."""
        self.is_closed = True
        self.deleteLater()

    def _pass_on(self, frame: QVideoFrame) -> None:
        if frame.isValid() and not self.is_closed:
            self.frame_arrived.emit(frame)

    def _fail(self, problem: Problem) -> None:
        if not self.is_closed:
            self.failed.emit(problem)


class CameraFeed(FrameFeed):
    def __init__(self, parent: QObject, place: int | None) -> None:
        """`place` is among `camera_names`. None takes the system's usual camera."""
        super().__init__(parent)
        devices = QMediaDevices.videoInputs()
        is_chosen = place is not None and place < len(devices)
        self._device = devices[place or 0] if is_chosen else QMediaDevices.defaultVideoInput()
        self.name = self._device.description()
        self._camera: QCamera | None = None
        self._session, self._devices = QMediaCaptureSession(self), QMediaDevices(self)
        self._devices.videoInputsChanged.connect(self._check_plug)
        self._silence = QTimer(self, singleShot=True, interval=SILENCE_MS)
        self._silence.timeout.connect(self._report_silence)
        self.frame_arrived.connect(lambda _frame: self._silence.start())

    def start(self) -> None:
        app = QCoreApplication.instance()
        assert app
        if self._device.isNull():
            cause = _("Plug one in and try again, or use a video file.")
            self._fail(Problem(_("No camera was found."), cause))
        elif app.checkPermission(QCameraPermission()) == Qt.PermissionStatus.Undetermined:
            app.requestPermission(QCameraPermission(), self, self._open)
        else:
            self._open()

    def _open(self, _answer: object = None) -> None:
        app = QCoreApplication.instance()
        if self.is_closed or not app:
            return
        if app.checkPermission(QCameraPermission()) != Qt.PermissionStatus.Granted:
            cause = _("Allow it in the system’s privacy settings, under Camera, and try again.")
            self._fail(Problem(_("LayerLab is not allowed to use the camera."), cause))
            return
        self._camera = QCamera(self._device, self)
        self._camera.setCameraFormat(_best_format(self._device))
        self._camera.errorOccurred.connect(self._report_error)
        self._session.setCamera(self._camera)
        self._session.setVideoSink(self.sink)
        self._silence.start()
        self._camera.start()

    def close(self) -> None:
        super().close()
        self._silence.stop()
        if self._camera:
            self._camera.stop()

    def _check_plug(self) -> None:
        if self._device not in QMediaDevices.videoInputs():
            cause = _("What you recorded is kept. Plug it in, and start it again.")
            self._fail(Problem(_("The camera was unplugged."), cause))

    def _report_silence(self) -> None:
        self._report_error(QCamera.Error.CameraError, "")

    def _report_error(self, _error: QCamera.Error, detail: str) -> None:
        self._check_plug()
        # Windows gives no other sign that its privacy settings forbid the camera.
        cause = _("Close other programs that use it, and check its cable and the system’s privacy settings.")
        self._fail(Problem(_("The camera gives no picture."), f"{cause} ({detail})" if detail else cause))


def _best_format(device: QCameraDevice) -> QCameraFormat:
    def shortfall(each: QCameraFormat) -> tuple[float, int, float]:
        slowness = max(0, _WANTED_RATE - each.maxFrameRate())
        return slowness, abs(each.resolution().height() - _WANTED_HEIGHT), each.maxFrameRate()

    return min(device.videoFormats(), key=shortfall, default=QCameraFormat())


class VideoFeed(FrameFeed):
    """It has no audio output, so it plays in silence."""

    # The file's length in seconds, or 0 if it does not say.
    opened = Signal(float)
    ended = Signal()

    def __init__(self, parent: QObject, path: Path, repeats: bool) -> None:
        super().__init__(parent)
        self.name, self._path, self._has_opened = path.name, path, False
        self._player = QMediaPlayer(self)
        self._player.setVideoSink(self.sink)
        self._player.setLoops(QMediaPlayer.Loops.Infinite if repeats else QMediaPlayer.Loops.Once)
        # Queued like the frames, so that the end comes after the last of them.
        self._player.mediaStatusChanged.connect(self._follow, Qt.ConnectionType.QueuedConnection)
        self._player.errorOccurred.connect(self.refuse, Qt.ConnectionType.QueuedConnection)

    def start(self) -> None:
        if self._player.isAvailable():
            self._player.setSource(QUrl.fromLocalFile(self._path.absolute()))
        else:
            self._fail(unreadable(self._path, _("Qt’s video decoder could not be loaded.")))

    def set_speed(self, speed: float) -> None:
        self._player.setPlaybackRate(speed)

    def close(self) -> None:
        super().close()
        self._player.stop()

    def refuse(self) -> None:
        self._fail(
            unreadable(self._path, _("It is not a video that LayerLab can read, or it was cut short."))
        )

    def _follow(self, status: QMediaPlayer.MediaStatus) -> None:
        if self.is_closed:
            return
        if status == QMediaPlayer.MediaStatus.EndOfMedia:
            self.ended.emit()
        elif status == QMediaPlayer.MediaStatus.LoadedMedia and not self._has_opened:
            self._has_opened = True
            if self._player.hasVideo():
                self.opened.emit(self._player.duration() / 1000)
            else:
                self.refuse()
            if not self.is_closed:
                self._player.play()
