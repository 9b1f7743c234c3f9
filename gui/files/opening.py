"""Putting other work in the window: a new project, an example or a saved project."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from core.data.sources.collected import CollectedPhotos
from core.files import project_file
from core.files.work import Work
from core.i18n import _, number
from core.jobs import digit_reader
from core.project.examples import DEFAULT, example
from core.project.project import Project
from core.runs.hand_in import HandIn
from core.runs.run import Run
from core.samples import collecting
from core.samples.drawing_classes import drawn_classes, on_drawn_classes
from core.samples.input_kinds import input_kind
from gui.files.saving import Saving
from gui.state.data_loader import worked_out
from gui.state.lab import Lab
from gui.state.notices import Notice
from gui.state.preferences import Preferences
from gui.widgets.one_change import one_change


class Opening(QObject):
    def __init__(self, lab: Lab, saving: Saving, preferences: Preferences) -> None:
        super().__init__(saving)
        self._lab, self._document, self._saving, self._preferences = lab, lab.document, saving, preferences
        self._wanted: Path | None = None

    def new(self) -> None:
        self._saving.discarding(lambda: self.show(Work(Project().with_source("mnist")), None))

    def show(self, work: Work, path: Path | None, page: str = "train") -> None:
        with one_change():
            self._document.load(work, path)
            self._lab.page_wanted.emit(page)
        if work.run and work.run.is_unfinished:
            self._offer_to_finish(work.run)

    def _offer_to_finish(self, run: Run) -> None:
        def finish() -> None:
            self._lab.notices.clear()
            self._lab.training.finish()

        headline = _("Run {number} was saved at epoch {done} of {total}.").format(
            number=run.number,
            done=number(round(run.epoch - run.first_epoch, 2), ",g"),
            total=number(run.project.training.epochs),
        )
        cause = _("It can go on from there, as if it had never stopped.")
        self._lab.notices.show(Notice("info", headline, cause, ((_("Resume"), finish),)))

    def open_example(self, name: str, page: str = "train") -> None:
        project = example(name).project
        self._lab.data.when_ready(
            "example",
            lambda: project,
            lambda ready: self.open_built_in(ready, None, page),
            project.source.has_slow_meaning,
        )

    def open_built_in(self, project: Project, run: Run | None, page: str, for_lesson: bool = False) -> None:
        """Untitled work takes it as one more edit, so that nothing is lost and nothing need be asked."""
        document = self._document

        def put_in(afresh: bool) -> None:
            if afresh:
                hand_in = (
                    document.hand_in.of_the_learner if for_lesson or self._lab.lesson_hint.text else HandIn()
                )
                self.show(Work(project, (run,) if run else (), run, hand_in), None, page)
            else:
                self.adopt(project, run, _("Open an example"), page)
            if run and document.run:
                document.borrowed.add(document.run.number)

        if document.path or not document.modified:
            self._saving.discarding(lambda: put_in(afresh=True))
        else:
            self._lab.training.stop(lambda: put_in(afresh=False))

    def adopt(self, project: Project, run: Run | None, name: str, page: str = "train") -> None:
        """Take `project` as one more edit of the open work. `name` says what Undo would take back."""
        document = self._document
        with one_change():
            document.replaced.emit()
            document.edit(project.with_belongings_of(document.project), name)
            if run:
                document.runs.add(run)
            else:
                document.runs.show(None)
            self._lab.page_wanted.emit(page)

    def draw_a_digit(self) -> None:
        document = self._document
        is_untouched = document.example == example(DEFAULT) and not (document.run or document.path)
        if input_kind(document.project).reads_digits and not is_untouched:
            self._lab.page_wanted.emit("try")
        else:
            self.open_example("handwriting", "try")

    def draw_own_classes(self) -> None:
        project = self._document.project
        if drawn_classes(project):
            self._lab.page_wanted.emit("try")
        else:
            self._lab.training.stop(lambda: self.adopt(on_drawn_classes(project), None, _("Dataset"), "try"))

    def teach_with_camera(self) -> None:
        """Photos that were collected here go on where they were left."""
        if isinstance(self._document.project.source, CollectedPhotos):
            self._lab.page_wanted.emit("data")
        else:
            self.open_built_in(collecting.empty_project(), None, "data")

    def open_reader(self) -> None:
        project, run = digit_reader.shipped()
        self.open_built_in(project, run, "try")

    def open_project(self, path: Path) -> None:
        """Of several that are opened in quick succession, the last is the one that stays."""
        self._wanted = path

        def read() -> Work:
            work = project_file.load(path)
            worked_out(work.project)
            return work

        self._lab.loader.run(self, read, partial(self._opened, path), self._lab.notices.report)

    def _opened(self, path: Path, work: Work) -> None:
        self._preferences.add_recent(path)
        revision = self._document.saved_revision

        def show() -> None:
            if path != self._wanted:
                return
            if revision == self._document.saved_revision:
                self.show(work, path)
            else:
                # The answer was to save, perhaps over this very file, so what was read may be out of date.
                self.open_project(path)

        if path == self._wanted:
            self._saving.discarding(show)
