"""Where the learner is in a lesson. The window owns it, so it outlasts a change of theme or language."""

import re
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from core.files.project_file import SUFFIX
from core.i18n import _
from core.runs.hand_in import LessonAnswer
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
        self.lab, self.files = lab, files
        self.is_open = False
        # The one that the list shows.
        self.track = "school"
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

        made = Performer(self.lab, self.files, self)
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

    def show_track(self, track: str) -> None:
        self.track = track
        self.changed.emit()

    def choose_file(self) -> None:
        if path := self.files.dialogs.file(_("Open a lesson"), kind(_("Lessons"), [".toml"])):
            self.open_file(path)

    def open_file(self, path: Path) -> None:
        from core.lessons.lesson import read_lesson

        def begin(lesson: "Lesson") -> None:
            self._own[path.resolve()] = lesson
            self.lab.page_wanted.emit("lessons")
            self.start(lesson)

        self.lab.loader.run(self, lambda: read_lesson(path), begin, self.lab.notices.report)

    def start(self, lesson: "Lesson", place: int = 0) -> None:
        """Go to a step, unless the user is asked about unsaved work and cancels."""
        from gui.lessons.attempt import Attempt

        def begin() -> None:
            if lesson is not self.lesson:
                self.lesson, self.passed, self.track = lesson, set(), lesson.track
            if self.attempt:
                self.attempt.end()
            self.attempt = Attempt(lesson.steps[place], self.lab, self.performer, self)
            self.attempt.changed.connect(self._follow_attempt)
            self.attempt.predicted.connect(self._record)
            self.changed.emit()

        self.performer.set_up(lesson.steps[place], begin)

    def move(self, by: int) -> None:
        """To another step of the lesson, or past its last one to the summary."""
        if self.lesson and self.place + by < len(self.lesson.steps):
            self.start(self.lesson, max(0, self.place + by))
        else:
            self._end_attempt()
            self.changed.emit()

    # Handing in

    @property
    def answers(self) -> dict[int, LessonAnswer]:
        """The first that was given to each question of the lesson, by its step's place."""
        from core.lessons.answers import first_answers

        return first_answers(self.lab.document.hand_in, self.lesson) if self.lesson else {}

    def _record(self, choice: int) -> None:
        from core.lessons.answers import with_answer

        document = self.lab.document
        if self.lesson:
            document.set_hand_in(with_answer(document.hand_in, self.lesson, self.place, choice))

    def sign(self, student: str) -> None:
        self.lab.document.set_hand_in(replace(self.lab.document.hand_in, student=student.strip()))

    def hand_in(self) -> None:
        """A teacher who gets forty files should not find them all under one name."""
        document = self.lab.document
        student = " ".join(re.findall(r"\w+", document.hand_in.student))
        name = document.name if document.path or not student else student
        if path := self.files.dialogs.destination(
            _("Save the project"), name, {SUFFIX: _("LayerLab project")}
        ):
            self.files.saving.save_to(path)

    # Ending a step

    def _end_attempt(self) -> None:
        self.performer.cancel()
        self.lab.document.leave_lesson()
        if self.attempt:
            self.attempt.end()
            self.attempt = None

    def _follow_attempt(self) -> None:
        if self.lesson and self.attempt and self.attempt.passed_with:
            self.passed.add(self.place)
            if len(self.passed) == len(self.lesson.steps):
                Preferences().set(_FINISHED, "\n".join(sorted({*self.finished, self.lesson.name})))
        self.changed.emit()
