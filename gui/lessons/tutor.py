"""Where the learner is in a lesson. The window owns it, so it outlasts a change of theme or language."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal

from core.i18n import _
from core.lessons.lesson import Lesson, built_in, read_lesson
from gui.files.dialogs import kind
from gui.files.files import Files
from gui.lessons.attempt import Attempt
from gui.lessons.performer import Performer
from gui.state.lab import Lab
from gui.state.preferences import Preferences

_FINISHED = "finished-lessons"


class Tutor(QObject):
    changed = Signal()

    def __init__(self, lab: Lab, files: Files) -> None:
        super().__init__(files)
        self._lab, self._files = lab, files
        self.is_open = False
        # With no lesson the panel lists them all. With a lesson and no attempt, it sums that one up.
        self.lesson: Lesson | None = None
        self.attempt: Attempt | None = None
        # The places of the lesson's steps whose goals were met.
        self.passed: set[int] = set()
        # Opened from a teacher's files.
        self._own: dict[Path, Lesson] = {}
        self.performer = Performer(lab, files, self)
        self.performer.changed.connect(self.changed)
        files.lesson_given.connect(self.open_file)

    @property
    def lessons(self) -> list[Lesson]:
        return [*self._own.values(), *built_in()]

    @property
    def finished(self) -> list[str]:
        """The names of the lessons whose every goal was met, in this launch or an earlier one."""
        return Preferences().text(_FINISHED).splitlines()

    @property
    def place(self) -> int:
        """Of the step in its lesson, from 0."""
        return self.lesson.steps.index(self.attempt.step) if self.lesson and self.attempt else 0

    def open(self) -> None:
        self.is_open = True
        self.changed.emit()

    def close(self) -> None:
        self.is_open = False
        self.leave()

    def leave(self) -> None:
        """Back to the list. The lesson's work stays open, with every control given back."""
        self._end_attempt()
        self.lesson = None
        self.changed.emit()

    def choose_file(self) -> None:
        if path := self._files.dialogs.file(_("Open a lesson"), kind(_("Lessons"), [".toml"])):
            self.open_file(path)

    def open_file(self, path: Path) -> None:
        def begin(lesson: Lesson) -> None:
            self._own[path.resolve()] = lesson
            self._lab.page_wanted.emit("lessons")
            self.start(lesson)

        self._lab.loader.run(self, lambda: read_lesson(path), begin, self._lab.notices.report)

    def start(self, lesson: Lesson, place: int = 0) -> None:
        """Go to a step, unless the user is asked about unsaved work and cancels."""

        def begin() -> None:
            if lesson is not self.lesson:
                self.lesson, self.passed = lesson, set()
            if self.attempt:
                self.attempt.end()
            self.attempt = Attempt(lesson.steps[place], self._lab, self.performer, self)
            self.attempt.changed.connect(self._follow_attempt)
            self.changed.emit()

        self.performer.set_up(lesson.steps[place], begin)

    def move(self, by: int) -> None:
        """To another step of the lesson, or past its last one to the summary."""
        if self.lesson and self.place + by < len(self.lesson.steps):
            self.start(self.lesson, max(0, self.place + by))
        else:
            self._end_attempt()
            self.changed.emit()

    def _end_attempt(self) -> None:
        self.performer.cancel()
        if self.attempt:
            self.attempt.end()
            self.attempt = None

    def _follow_attempt(self) -> None:
        if self.lesson and self.attempt and self.attempt.passed_with:
            self.passed.add(self.place)
            if len(self.passed) == len(self.lesson.steps):
                Preferences().set(_FINISHED, "\n".join(sorted({*self.finished, self.lesson.name})))
        self.changed.emit()
