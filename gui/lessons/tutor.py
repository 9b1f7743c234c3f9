"""Where the learner is in a lesson. The window owns it, so it outlasts a change of theme or language."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from core.i18n import _
from gui.files.dialogs import kind
from gui.files.files import Files
from gui.state.lab import Lab
from gui.state.preferences import Preferences

# Lessons are imported when they are first opened, which keeps them out of the launch.
if TYPE_CHECKING:
    from core.lessons.lesson import Lesson
    from gui.lessons.attempt import Attempt
    from gui.lessons.performer import Performer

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
        files.lesson_given.connect(self.open_file)

    @cached_property
    def performer(self) -> "Performer":
        from gui.lessons.performer import Performer

        made = Performer(self._lab, self._files, self)
        made.changed.connect(self.changed)
        return made

    @property
    def lessons(self) -> list["Lesson"]:
        from core.lessons.lesson import built_in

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
        from core.lessons.lesson import read_lesson

        def begin(lesson: "Lesson") -> None:
            self._own[path.resolve()] = lesson
            self._lab.page_wanted.emit("lessons")
            self.start(lesson)

        self._lab.loader.run(self, lambda: read_lesson(path), begin, self._lab.notices.report)

    def start(self, lesson: "Lesson", place: int = 0) -> None:
        """Go to a step, unless the user is asked about unsaved work and cancels."""
        from gui.lessons.attempt import Attempt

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
        self._lab.document.leave_lesson()
        if self.attempt:
            self.attempt.end()
            self.attempt = None

    def _follow_attempt(self) -> None:
        if self.lesson and self.attempt and self.attempt.passed_with:
            self.passed.add(self.place)
            if len(self.passed) == len(self.lesson.steps):
                Preferences().set(_FINISHED, "\n".join(sorted({*self.finished, self.lesson.name})))
        self.changed.emit()
