"""The application: the process-wide settings that keep the window smooth, and the event loop."""

import gc
import logging
import signal
import sys
import time
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QEvent, QObject, QTimer, qInstallMessageHandler
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from core.problems import explained
from gui.shell.import_ahead import remove_pysides_import_hook, start_importing
from gui.shell.window import Window

# Each of the window's many small Python calls waits this long for a busy worker. Python's default is 5 ms.
# Windows waits in whole milliseconds, so there anything shorter is a spin.
SWITCH_SECONDS = 0.001 if sys.platform == "win32" else 0.0002
_COLLECT_MS = 250
# After this many collections, a full one is due. With many networks traced it takes a tenth of a second,
# so it waits until the window has rested for a few of them: no pen, no camera, no training.
_FULL_AFTER, _ROUNDS_OF_REST = 120, 4
# The window rests while its thread works for less than this between two collections.
_RESTING_SECONDS = 0.01


class Collector(QObject):
    """Collects garbage on the GUI thread only: on the worker, it could destroy Qt objects there and crash."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._lab = window.lab
        self._rounds = self._resting_rounds = 0
        self._worked = time.thread_time()
        gc.disable()
        timer = QTimer(self, interval=_COLLECT_MS)
        timer.timeout.connect(self._collect)
        timer.start()

    def _collect(self) -> None:
        if not self._lab.worker.ready:
            return  # All that TensorFlow makes while it loads is here to stay.
        self._rounds += 1
        is_resting = self._lab.idle and time.thread_time() - self._worked < _RESTING_SECONDS
        self._resting_rounds = self._resting_rounds + 1 if is_resting else 0
        if self._rounds >= _FULL_AFTER and self._resting_rounds >= _ROUNDS_OF_REST:
            self._rounds = 0
            gc.collect()
        else:
            gc.collect(self._rounds % 2)
        self._worked = time.thread_time()


class _FileOpenFilter(QObject):
    """macOS hands over a double-clicked file as an event, not as an argument."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._files = window.files

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self._files.open(Path(event.file()))
        return False


def run(file: Path | None, example: str | None) -> int:
    sys.setswitchinterval(SWITCH_SECONDS)
    remove_pysides_import_hook()
    qInstallMessageHandler(lambda _kind, _context, text: logging.getLogger("qt").warning(text))
    # macOS repeats a file among the arguments as an event. Qt drops that only if it knows the arguments.
    app = QApplication.instance() or QApplication(sys.argv)
    QApplication.setApplicationName("LayerLab")
    QApplication.setDesktopFileName("layerlab")
    QApplication.setStyle("Fusion")
    window = Window()
    Collector(window)

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        window.lab.notices.report(explained(error))

    sys.excepthook = report
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, lambda _number, _frame: app.exit(0))
    app.aboutToQuit.connect(window.end)
    if sys.platform == "darwin":
        app.installEventFilter(_FileOpenFilter(window))
    if example:
        window.files.opening.open_example(example)
    window.show()
    # After the first paint, so that TensorFlow's import does not hold that up.
    QTimer.singleShot(50, lambda: start_importing(window.lab.worker))
    if file:
        QTimer.singleShot(0, lambda: window.files.open(file))
    return app.exec()
