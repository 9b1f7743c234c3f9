"""The monkey's longer errands among the kinds of data, the camera, the lessons and the exports."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu, QTabWidget, QWidget
from shiboken6 import isValid

from core.i18n import _
from core.project.examples import examples
from core.project.layers import KINDS
from tools import monkey_files
from tools.driver import LEFT
from tools.monkey_tasks import Tasks

_PADS = ("digit-pad", "redraw-pad")
_PROMPTS = ("Ba", "a casa", "\n", "😀", "<b>", "é" * 70)


class Features(Tasks):
    def _any(self, *names: str) -> QWidget | None:
        usable = [each for name in names for each in self._app.all(name) if each.isEnabled()]
        return self._random.choice(usable) if usable else None

    def _scribble(self) -> None:
        rng = self._random
        if pad := self._any(*_PADS):
            strokes = [
                [(rng.random(), rng.random()) for _point in range(4)] for _each in range(rng.randint(1, 3))
            ]
            self._app.draw(strokes, pad.objectName())

    def train_another_kind(self) -> None:
        """Each kind of input is as likely as any other, however few examples it has."""
        kind = self._random.choice(sorted({each.project.source.kind for each in examples()}))
        chosen = self._random.choice([each for each in examples() if each.project.source.kind == kind])
        opening = self._app.window.files.opening
        opening.open_built_in(chosen.project.with_data(limit=200), None, "train")
        self.train_briefly()

    def change_job(self) -> None:
        self._show("data")
        self._choose(
            self._random.choice(["table-job", "job-column", "text-form", "setting-learns", "setting-tokens"])
        )
        for name in ("setting-window", "setting-context", "setting-validation"):
            if self._any(name) and self._random.random() < 0.3:
                self._app.set(name, self._random.choice([0, 1, 8, 30]))

    def add_layer(self) -> None:
        """Of any kind, and then the fixes that are offered."""
        self._show("train")
        self._press("add-layer")
        self._app.pause(0.02)
        self._press(f"add-{self._random.choice(sorted(KINDS))}")
        for _fix in range(self._random.randrange(4)):
            self._app.pause(0.02)
            self._press("fix")

    def ask(self) -> None:
        """In whichever way the page offers."""
        self._have_weights()
        self._show(self._random.choice(["try", "try", "inside"]))
        self._scribble()
        if box := self._any("prompt", "inside-text", "message-text"):
            typed = QInputMethodEvent()
            typed.setCommitString(self._random.choice(_PROMPTS))
            QApplication.sendEvent(box, typed)
        if self._random.random() < 0.2:
            self._app.window.files.open(monkey_files.photo(self._random, self._folder / "monkey-photo"))
        self._app.pause(0.1)

    def fool(self) -> None:
        self._show("try")
        if isinstance(tabs := self._any("digit-tabs"), QTabWidget):
            tabs.setCurrentIndex(tabs.count() - 1)
            self._scribble()
            self._app.pause(0.1)
            self._choose("fool-target")
            self._press("fool-it")

    def draw_classes(self) -> None:
        self._app.window.files.opening.draw_own_classes()
        self._app.pause(0.05)
        for _drawing in range(self._random.choice([1, 10])):
            self._scribble()
            self._press("class-add")

    def record(self) -> None:
        """A video file stands in for the camera."""
        app = self._app
        if not app.document.project.source.collection:
            app.window.files.opening.teach_with_camera()
        self._show("data")
        for place in range(len(app.all("class-record"))):
            if not app.all("class-record"):
                # A lesson or a slow example has brought other data, and the camera's buttons went too.
                break
            app.lab.camera.play(monkey_files.video(self._random, self._folder / "monkey"))
            app.wait(lambda: app.lab.camera.frame or not app.lab.camera.is_on)
            for button in app.all("class-record")[place : place + 1]:
                QTest.mousePress(button, LEFT)
                app.pause(0.2)
                if isValid(button):
                    QTest.mouseRelease(button, LEFT)
            app.wait(lambda: app.lab.photos.comparer.idle)
        self.train_briefly()

    def watch_live(self) -> None:
        self._app.window.files.open(monkey_files.video(self._random, self._folder / "monkey"))
        self._app.pause(0.3)

    def take_a_lesson(self) -> None:
        tutor = self._app.window.tutor
        if not tutor.attempt or self._random.random() < 0.5:
            self._show("lessons")
            lesson = self._random.choice(tutor.lessons)
            tutor.start(lesson, self._random.randrange(len(lesson.steps)))
            self._app.pause(0.1)
        self._press(self._random.choice(["lesson-do", "lesson-next", "lesson-maths"]))
        self._app.pause(0.1)

    def leave_lessons(self) -> None:
        self._app.window.tutor.close()

    def export(self) -> None:
        """Anything in the Export menu, which is filled as it opens."""
        self._have_weights()
        menus = self._app.window.menuBar().findChildren(QMenu)
        menu = next(each for each in menus if each.title() == _("Export"))
        menu.aboutToShow.emit()
        entry = self._random.choice([each for each in menu.actions() if each.text()])
        if isinstance(submenu := entry.menu(), QMenu):
            entry = self._random.choice(submenu.actions())
        entry.trigger()

    def compare_runs(self) -> None:
        self.train_briefly()
        self._show("runs")
        self._press(self._random.choice(["repeat", "final-run"]))
        self._app.pause(0.3)

    def report(self) -> None:
        app = self._app
        self._have_weights()
        app.lab.report_wanted.emit()
        for dialog in app.all("report"):
            # The monkey dismisses whatever is modal.
            dialog.hide()
            dialog.setWindowModality(Qt.WindowModality.NonModal)
            dialog.show()
        self._press("save-report")
        for _tenth in range(self._random.choice([1, 100])):
            if app.all("report") and not self._any("save-report"):
                app.pause(0.1)
        self._press("close-report")
