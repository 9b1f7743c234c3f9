"""Opening and saving: projects, examples, and whatever is dropped or pasted on the window."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QMimeData, QObject, Signal
from PySide6.QtGui import QImage

from core.data.handwriting.strokes import Drawing, merge, read_strokes
from core.files import project_file
from core.files.project_file import SUFFIX, Work
from core.i18n import _, ngettext, number
from core.jobs import digit_reader, transfer
from core.project.examples import DEFAULT, example
from core.project.project import Project
from core.runs.run import Run
from core.samples.inputs import MODEL_SUFFIXES, PICTURE_SUFFIXES, STROKES_SUFFIXES, open_for
from gui.files.dialogs import Dialogs, kind
from gui.files.exporter import Exporter
from gui.files.importer import TABLE_SUFFIXES, Importer
from gui.state.lab import Lab
from gui.state.preferences import Preferences
from gui.widgets.form import commit_typing


class Files(QObject):
    # The path of a lesson file that was dropped or opened.
    lesson_given = Signal(object)

    def __init__(self, lab: Lab, dialogs: Dialogs, preferences: Preferences) -> None:
        super().__init__(dialogs.window)
        self._lab, self._document, self.dialogs, self._preferences = lab, lab.document, dialogs, preferences
        self.importer, self.exporter = Importer(lab, dialogs), Exporter(lab, dialogs)

    # Saving

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        if self._document.path:
            self.save_to(self._document.path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] = lambda: None) -> None:
        if path := self.dialogs.destination(
            _("Save the project"), self._document.name, {SUFFIX: _("LayerLab project")}
        ):
            self.save_to(path, then)

    def save_to(self, path: Path, then: Callable[[], object] = lambda: None) -> None:
        commit_typing()
        document = self._document
        work, revision, opened = document.work(), document.revision, document.opened

        def saved(_none: None) -> None:
            self._preferences.add_recent(path)
            if document.opened == opened:
                document.mark_saved(path, revision)
                then()

        self._lab.saver.run(self, partial(project_file.save, path, work), saved, self._lab.notices.report)

    def discarding(self, then: Callable[[], object]) -> None:
        """Call `then` once the open work is saved, or the user has agreed to lose it."""
        commit_typing()
        if not self._document.modified:
            then()
            return
        question = _("Save “{name}” first?").format(name=self._document.name)
        detail = _("Otherwise its changes and trained weights are lost.")
        answer = self.dialogs.ask(question, detail, _("Save"), _("Don’t save"))
        if answer == 0:
            self._lab.training.stop(lambda: self.save(then))
        elif answer == 1:
            then()

    # Opening

    def new(self) -> None:
        self.discarding(lambda: self.show(Work(Project().with_source("mnist")), None))

    def show(self, work: Work, path: Path | None, page: str = "train") -> None:
        self._document.load(work, path)
        self._lab.page_wanted.emit(page)

    def open_example(self, name: str, page: str = "train") -> None:
        self.open_built_in(example(name).project, None, page)

    def open_built_in(self, project: Project, run: Run | None, page: str) -> None:
        """Untitled work takes it as one more edit, so that nothing is lost and nothing need be asked."""
        document = self._document
        if document.path or not document.modified:
            self.discarding(lambda: self.show(Work(project, (run,) if run else (), run), None, page))
        else:
            self._lab.training.stop(lambda: self._adopt(project, run, _("Open an example"), page))

    def _adopt(self, project: Project, run: Run | None, name: str, page: str = "train") -> None:
        document = self._document
        document.replaced.emit()
        document.edit(document.with_own_data(project), name)
        if run:
            document.add_run(run)
        else:
            document.show_run(None)
        self._lab.page_wanted.emit(page)

    def draw_a_digit(self) -> None:
        if self._document.project.source.is_digits:
            self._lab.page_wanted.emit("try")
        else:
            self.open_example(DEFAULT, "try")

    def open_reader(self) -> None:
        project, run = digit_reader.shipped()
        self.open_built_in(project, run.as_saved(), "try")

    def choose_file(self) -> None:
        everything = kind(
            _("Projects, models and data"),
            (SUFFIX, *MODEL_SUFFIXES, *TABLE_SUFFIXES, ".zip", *STROKES_SUFFIXES),
        )
        if path := self.dialogs.file(_("Open"), everything):
            self.open(path)

    def choose_picture(self) -> None:
        if path := self.dialogs.file(_("Open a picture"), kind(_("Pictures"), PICTURE_SUFFIXES)):
            self._open_picture(path)

    def choose_strokes(self) -> None:
        if paths := self.dialogs.files(_("Add drawings"), kind(_("Strokes files"), STROKES_SUFFIXES)):
            self._add_strokes(paths)

    def choose_model(self) -> None:
        if path := self.dialogs.file(
            _("Import a Keras model or weights"), kind(_("Keras models"), MODEL_SUFFIXES)
        ):
            self._import_model(path)

    def open(self, *paths: Path) -> None:
        """Whatever kind of file it is. Several at once must be strokes files, or the folders of classes."""
        path = paths[0]
        suffix = "" if path.is_dir() else path.suffix.lower()
        if all(each.suffix.lower() in STROKES_SUFFIXES for each in paths):
            self._add_strokes(list(paths))
        elif len(paths) > 1:
            self._lab.notices.tell(
                _("Drop one thing at a time."),
                _("For photos, drop the folder that holds a sub-folder for each class."),
            )
        elif suffix == SUFFIX:
            self._lab.loader.run(
                self, partial(project_file.load, path), partial(self._opened, path), self._lab.notices.report
            )
        elif suffix == ".toml":
            self.lesson_given.emit(path)
        elif suffix in MODEL_SUFFIXES:
            self._import_model(path)
        elif suffix in PICTURE_SUFFIXES:
            self._open_picture(path)
        else:
            self.importer.read(path)

    def _opened(self, path: Path, work: Work) -> None:
        self._preferences.add_recent(path)
        # If the answer is to save over this very file, what was read from it is no longer what it holds.
        revision = self._document.saved_revision
        self.discarding(
            lambda: self.show(work, path) if revision == self._document.saved_revision else self.open(path)
        )

    def take(self, given: QMimeData) -> None:
        """What was dropped or pasted. A spreadsheet offers its range as a picture too, so text goes first."""
        if paths := [Path(url.toLocalFile()) for url in given.urls() if url.isLocalFile()]:
            self.open(*paths)
        elif "\n" in given.text().strip():
            self.importer.read_pasted(given.text())
        elif given.hasImage():
            self._show_picture(_pillow_image(given.imageData()))
        else:
            self._lab.notices.tell(
                _("There is nothing to paste."), _("Copy a picture, or a range of a spreadsheet, first.")
            )

    def _open_picture(self, path: Path) -> None:
        self._lab.loader.run(
            self,
            partial(open_for, self._document.project, path),
            self._show_picture,
            self._lab.notices.report,
        )

    def _show_picture(self, image: object) -> None:
        if self._document.project.source.kind == "pictures":
            self._lab.page_wanted.emit("try")
            self._lab.picture_given.emit(image)
        else:
            self._lab.notices.tell(
                _("This network does not read pictures."), _("Choose a dataset of pictures first.")
            )

    def _add_strokes(self, paths: list[Path]) -> None:
        def add(read: list[Drawing]) -> None:
            project = self._document.project
            merged = merge(project.drawings, read)
            added = len(merged) - len(project.drawings)
            self._document.edit(replace(project, drawings=merged), _("Add drawings"))
            self._lab.page_wanted.emit("try" if project.source.is_digits else "")
            text = ngettext(
                "{count} drawing was added to your collection.",
                "{count} drawings were added to your collection.",
                added,
            )
            self._lab.notices.tell(
                text.format(count=number(added)),
                _("Those without a label, or already in it, were left out.") if added < len(read) else "",
            )

        self._lab.loader.run(
            self,
            lambda: [each for path in paths for each in read_strokes(path)],
            add,
            self._lab.notices.report,
        )

    # Models made elsewhere

    def _import_model(self, path: Path) -> None:
        current = self._document.project

        def read() -> tuple[Project, Run | None]:
            from core.files.keras.model_import import import_model

            return import_model(path, current)

        def adopt(found: tuple[Project, Run | None]) -> None:
            self._lab.training.stop(lambda: self._adopt(*found, _("Import a model")))

        self._lab.loader.run(self, read, adopt, self._lab.notices.report)

    def choose_source_run(self) -> None:
        title = _("Start from a trained network")
        if path := self.dialogs.file(title, kind(_("Projects and models"), (SUFFIX, *MODEL_SUFFIXES))):
            self.start_from(path)

    def start_from(self, path: Path) -> None:
        """Transfer learning: that network's layers and weights, on the data that is open."""
        current = self._document.project

        def read() -> tuple[Project, Run]:
            if path.suffix.lower() == SUFFIX:
                work = project_file.load(path)
                source_run = work.run or Run(project=work.project)
            else:
                from core.files.keras.model_import import import_source_run

                source_run = import_source_run(path, current)
            return transfer.adopt(source_run, current), source_run

        def adopt(project: Project, run: Run) -> None:
            self._adopt(project, run, _("Start from a trained network"))
            self._lab.training.set_source_run(run)
            self._lab.notices.tell(
                _("Train will start from those weights."),
                _("Open a layer’s card and lock it to keep it as it is."),
            )

        def build(found: tuple[Project, Run]) -> None:
            project, source_run = found
            job, then = partial(transfer.as_run, source_run, project), partial(adopt, project)
            self._lab.training.stop(
                lambda: self._lab.worker.submit(self, "donor", job, then, self._lab.notices.report)
            )

        self._lab.loader.run(self, read, build, self._lab.notices.report)


def _pillow_image(image: QImage) -> object:
    from PIL import Image

    packed = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return Image.frombytes("RGBA", (packed.width(), packed.height()), bytes(packed.constBits()))
