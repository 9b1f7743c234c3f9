"""Seeded random actions in the real window: python tools/monkey.py --actions 5000 --seed 0

It fails on a crash, a hang, a logged exception, work that does not come back the same from its file, or a
wrapper that could outlive its Qt object.
It needs a display (xvfb-run will do).
"""

import argparse
import collections
import faulthandler
import logging
import os
import random
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from unittest import mock

sys.path.insert(0, str(Path(__file__).parents[1]))

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QDesktopServices, QDrag
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QDoubleSpinBox,
    QLineEdit,
    QSlider,
    QTabBar,
    QToolButton,
    QWidget,
)
from shiboken6 import isValid

from core.data.pretrained import weights_file
from core.problems import explained
from core.project.examples import examples
from gui.files.dialogs import Dialogs
from gui.shell.app import SWITCH_SECONDS, Collector
from gui.shell.workspace import PAGES
from gui.state.pretrained_file import PretrainedFile
from tools.driver import LEFT, Driver
from tools.monkey_features import Features
from tools.qt_wrappers import unwatched_wrappers
from tools.round_trip import reopen_and_compare, save_and_compare

_KEYS = (
    Qt.Key.Key_Up,
    Qt.Key.Key_Down,
    Qt.Key.Key_Left,
    Qt.Key.Key_Right,
    Qt.Key.Key_Space,
    Qt.Key.Key_Delete,
    Qt.Key.Key_Tab,
)
# These would turn on the camera of whoever runs this, or use the network.
_LEFT_ALONE = ("camera-start", "download-pretrained")
_HANG_SECONDS = 40
_TYPED = ("0", "1", "2", "3", "5", "10", "0,3", "0.01", "30", "-1", "x", "", "1e-12", "nan")


class Monkey:
    def __init__(self, app: Driver, seed: int, folder: Path) -> None:
        self._app, self._random, self._folder = app, random.Random(seed), folder
        tasks = self._tasks = Features(app, self._random, folder)
        self._actions = {
            self.press: 30,
            self.edit: 14,
            self.drag: 14,
            self.key: 6,
            self.turn_page: 14,
            self.train: 6,
            self.stop: 3,
            self.undo: 4,
            self.open_example: 3,
            self.save: 1,
            self.open: 1,
            self.reopen: 1.5,
            self.wait: 4,
            self.restyle: 0.2,
            self.check_saving: 6,
            tasks.train_briefly: 5,
            tasks.lock: 3,
            tasks.keep_weights: 2,
            tasks.change_split: 3,
            tasks.import_data: 4,
            tasks.switch_dataset: 3,
            tasks.switch_own_data: 1,
            tasks.paint: 2,
            tasks.restore_run: 3,
            tasks.cross_validate: 1,
            tasks.start_from_trained: 2,
            tasks.train_another_kind: 3,
            tasks.change_job: 3,
            tasks.add_layer: 3,
            tasks.ask: 4,
            tasks.fool: 1,
            tasks.draw_classes: 1,
            tasks.record: 1,
            tasks.watch_live: 1,
            tasks.take_a_lesson: 2,
            tasks.leave_lessons: 2,
            tasks.export: 3,
            tasks.compare_runs: 1,
            tasks.report: 1,
        }

    def play(self, count: int, before_each: Callable[[], object] = lambda: None) -> collections.Counter[str]:
        done: collections.Counter[str] = collections.Counter()
        # A dialog would otherwise wait for an answer for ever, and a dragged card for a real mouse.
        dismissing = QTimer(interval=200)
        dismissing.timeout.connect(lambda: (dialog := QApplication.activeModalWidget()) and dialog.close())
        # The offscreen platform has no drag to cancel, and says so with “Unimplemented code.”
        dismissing.timeout.connect(QDrag.cancel)
        dismissing.start()
        dialogs = mock.patch.multiple(
            Dialogs,
            ask=lambda *_given: self._random.choice([0, 1, 1, None]),
            destination=lambda _self, _title, name, kinds: self._folder / f"monkey{next(iter(kinds))}",
            file=lambda *_given: self._random.choice([None, *sorted(self._folder.glob("monkey*"))]),
            files=lambda *_given: [],
            folder=lambda *_given: None,
        )
        # Notices offer the download too, and to open a file in another program, on buttons with no name.
        with (
            dialogs,
            mock.patch.object(PretrainedFile, "download"),
            mock.patch.object(QDesktopServices, "openUrl"),
        ):
            self.open_example()
            for _turn in range(count):
                action = self._random.choices(list(self._actions), list(self._actions.values()))[0]
                before_each()
                action()
                if getattr(action, "__self__", None) is self._tasks:
                    self.check_saving()
                done[action.__name__] += 1
                self._app.pause(0.002)
            self._app.lab.training.stop()
            self._app.lab.worker.cancel_tasks()
            self._app.settle()
            self.check_saving()
        dismissing.stop()
        return done

    def _pick(self, *kinds: type[QWidget], own: bool = False) -> QWidget | None:
        """A widget that a person could use now; with `own`, one that handles the mouse by our own code."""
        usable = [
            each
            for each in self._app.window.findChildren(QWidget)
            if each.isVisible()
            and each.isEnabled()
            and each.objectName() not in _LEFT_ALONE
            and ("mousePressEvent" in vars(type(each)) if own else isinstance(each, kinds))
        ]
        return self._random.choice(usable) if usable else None

    def press(self) -> None:
        button = self._pick(QAbstractButton)
        if isinstance(button, QToolButton) and button.menu():
            self._random.choice(button.menu().actions()).trigger()
        elif isinstance(button, QAbstractButton):
            button.click()

    def edit(self) -> None:
        editor, rng = (
            self._pick(QComboBox, QDoubleSpinBox, QSlider, QLineEdit, QTabBar, QAbstractItemView),
            self._random,
        )
        if isinstance(editor, QComboBox) and editor.count():
            editor.setCurrentIndex(rng.randrange(editor.count()))
            editor.activated.emit(editor.currentIndex())
        elif isinstance(editor, QSlider):
            editor.setValue(rng.randint(editor.minimum(), editor.maximum()))
        elif isinstance(editor, QTabBar):
            editor.setCurrentIndex(rng.randrange(max(1, editor.count())))
        elif isinstance(editor, QAbstractItemView):
            QTest.mouseClick(editor.viewport(), LEFT, pos=QPoint(12, rng.randrange(1, 80)))
        elif isinstance(editor, QDoubleSpinBox | QLineEdit):
            editor.selectAll()
            QTest.keyClicks(editor, rng.choice(_TYPED))
            QTest.keyClick(editor, Qt.Key.Key_Return)

    def drag(self) -> None:
        """Draws on a pad, paints on a plane, rewinds on a curve, or opens or drags a card."""
        widget, rng = self._pick(own=True), self._random
        if widget is None:
            return
        is_click = widget.objectName() == "layer-card" and rng.random() < 0.8
        places = [
            QPoint(rng.randint(1, max(1, widget.width())), rng.randint(1, max(1, widget.height())))
            for _each in range(4)
        ]
        if is_click:
            QTest.mouseClick(widget, LEFT, pos=QPoint(12, 12))
            return
        widget = widget.viewport() if hasattr(widget, "viewport") else widget
        QTest.mousePress(widget, LEFT, pos=places[0])
        for place in places[1:]:
            if isValid(widget):
                QTest.mouseMove(widget, place)
        if isValid(widget):
            QTest.mouseRelease(widget, LEFT, pos=places[-1])

    def key(self) -> None:
        if widget := self._pick(own=True):
            widget.setFocus()
            QTest.keyClick(widget, self._random.choice(_KEYS))

    def turn_page(self) -> None:
        if popup := QApplication.activePopupWidget():
            popup.close()
        self._app.lab.page_wanted.emit(self._random.choice(PAGES))

    def _click(self, name: str) -> None:
        for button in self._app.all(name):
            button.click()

    def train(self) -> None:
        self._click(self._random.choice(["train", "train", "continue", "pause"]))

    def stop(self) -> None:
        self._click("stop")

    def undo(self) -> None:
        self._click(self._random.choice(["undo", "undo", "redo"]))

    def open_example(self) -> None:
        self._app.window.files.opening.open_example(self._random.choice(examples()).name)

    def save(self) -> None:
        self._app.window.files.saving.save()

    def check_saving(self) -> None:
        """Beside the window, so that the work stays as untitled and as unsaved as it was."""
        save_and_compare(self._app.document.work(), self._folder / "monkey-checked.layerlab")

    def open(self) -> None:
        self._app.window.files.open(self._folder / "monkey.layerlab")

    def reopen(self) -> None:
        """Through the window's own Save and Open."""
        reopen_and_compare(self._app, self._folder / "monkey.layerlab")

    def wait(self) -> None:
        self._app.pause(0.25)

    def restyle(self) -> None:
        name, values = self._random.choice([("theme", ["light", "dark"]), ("language", ["en", "pt_BR"])])
        self._app.window.prefer(name, self._random.choice(values))


class _Counter(logging.StreamHandler):
    errors = 0

    def emit(self, record: logging.LogRecord) -> None:
        self.errors += 1
        super().emit(record)


def watch_for_a_hang() -> None:
    faulthandler.dump_traceback_later(_HANG_SECONDS, exit=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--actions", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--pretrained", type=Path, help="a folder that has the pretrained network")
    options = parser.parse_args()
    faulthandler.enable()
    sys.setswitchinterval(SWITCH_SECONDS)
    counter = _Counter()
    counter.setLevel(logging.ERROR)
    logging.getLogger().addHandler(counter)
    sys.excepthook = lambda _kind, error, _trace: explained(error)
    application = QApplication([])
    application.setStyle("Fusion")
    with tempfile.TemporaryDirectory() as home:
        os.environ["LAYERLAB_HOME"] = home
        if options.pretrained:
            weights_file.install_from(options.pretrained)
        app = Driver.launch()
        Collector(app.window)
        try:
            done = Monkey(app, options.seed, Path(home)).play(options.actions, watch_for_a_hang)
            assert not unwatched_wrappers(), unwatched_wrappers()
        finally:
            app.window.end()
    print(f"{done.total()} actions, {counter.errors} logged errors: {dict(done)}")
    return bool(counter.errors)


if __name__ == "__main__":
    sys.exit(main())
