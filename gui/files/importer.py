"""Bringing in the user's own table or folder of pictures, in the background.

The readers are imported where they are used, which keeps them out of the launch.
"""

import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QMenu, QProgressDialog, QWidget

from core.data.formats.names import TABLE_SUFFIXES
from core.data.sources.tables import OwnTable
from core.data.tables.guesses import with_use
from core.i18n import _, ngettext, number
from core.problems import Problem
from core.project.project import Project
from core.samples import dataset
from gui.files.dialogs import Dialogs, kind
from gui.files.picture_options import PictureOptions
from gui.files.target_question import TargetQuestion
from gui.state.lab import Lab
from gui.state.notices import Notice
from gui.widgets.one_change import one_change

if TYPE_CHECKING:
    from core.samples.importing import OwnData

ReportProgress = Callable[[int, int], None]


class Importer(QObject):
    # The path that was opened, and the table or the pictures that it gave.
    was_read = Signal(object, object)
    _advanced = Signal(int, int)

    def __init__(self, lab: Lab, dialogs: Dialogs) -> None:
        super().__init__(dialogs.window)
        self._lab, self._dialogs = lab, dialogs
        self._progress: QProgressDialog | None = None
        self._advanced.connect(self._show_progress, Qt.ConnectionType.QueuedConnection)

    def menu(self, parent: QWidget) -> QMenu:
        menu = QMenu(_("Use my own data"), parent)
        menu.addAction(_("A table or a zip of pictures…"), self._choose_file)
        menu.addAction(_("A folder of pictures…"), self._choose_folder)
        menu.addAction(_("A text or a list of names…"), self._choose_text)
        menu.addAction(
            _("Paste a range of a spreadsheet"), lambda: self.read_pasted(QApplication.clipboard().text())
        )
        menu.addAction(_("Paste a text or a list of names"), self._paste_text)
        menu.addSeparator()
        menu.addAction(_("Make an example folder of shapes…"), self._choose_shapes_folder)
        return menu

    def _choose_file(self) -> None:
        if path := self._dialogs.file(
            _("Open data"), kind(_("Tables and zips"), (*TABLE_SUFFIXES, ".zip", ".tm"))
        ):
            self.read(path)

    def _choose_text(self) -> None:
        from core.data.sequences.text_reader import TEXT_SUFFIXES, read_text

        if path := self._dialogs.file(_("Open data"), kind(_("Texts"), (*TEXT_SUFFIXES, ".csv"))):
            self._load(lambda _progress: read_text(path))

    def _paste_text(self) -> None:
        from core.data.sequences.text_reader import pasted_text

        text = QApplication.clipboard().text()
        self._load(lambda _progress: pasted_text(text))

    def _choose_folder(self) -> None:
        if path := self._dialogs.folder(_("Choose the folder that holds a sub-folder for each class")):
            self.read(path)

    def _choose_shapes_folder(self) -> None:
        from core.data.images.shapes import write_shapes

        if path := self._dialogs.folder(_("Choose where to make the example folder")):
            self._lab.loader.run(
                self, partial(write_shapes, path / _("shapes")), self.read, self._lab.notices.report
            )

    def read(self, path: Path) -> None:
        from core.samples import importing

        size, colour = None, True
        if importing.is_image_set(path):
            self._lab.warm_up.expect_photos()
            options = PictureOptions(self._lab.pretrained, self._dialogs)
            accepted, size, colour = options.exec(), options.size_chosen, options.colour.currentData()
            options.deleteLater()
            if not accepted:
                return

        def read(progress: ReportProgress) -> "OwnData":
            data = importing.read_data(path, size, colour, progress)
            self.was_read.emit(path, data)
            return data

        self._load(read)

    def read_pasted(self, text: str) -> None:
        from core.data.sequences.text_reader import is_pasted_table, pasted_text
        from core.data.tables.table_reader import read_pasted

        self._load(lambda _progress: read_pasted(text) if is_pasted_table(text) else pasted_text(text))

    def _load(self, read: Callable[[ReportProgress], "OwnData"]) -> None:
        from core.samples import importing

        if self._progress:
            # The newer data would take the place of the older in any case.
            self._progress.canceled.emit()
        project, cancelled = self._lab.document.project, threading.Event()
        dialog = self._progress = QProgressDialog(
            _("Reading your data…"), _("Cancel"), 0, 0, self._dialogs.window
        )
        dialog.setWindowTitle("LayerLab")
        dialog.setMinimumDuration(300)
        dialog.setAutoReset(False)
        dialog.canceled.connect(cancelled.set)
        dialog.setValue(0)

        def progress(done: int, total: int) -> None:
            if cancelled.is_set() or self._lab.closing:
                raise Problem(_("Loading was cancelled."), "")
            if done % (1 + total // 100) == 0:
                self._advanced.emit(done, total)

        def job() -> tuple[Project, Problem | None]:
            imported = importing.with_imported(project, read(progress))
            try:
                dataset.load(imported)
            except Problem as problem:
                return imported, problem
            return imported, None

        def end(outcome: tuple[Project, Problem | None] | Problem) -> None:
            if self._progress is dialog:
                self._progress = None
            was_cancelled = cancelled.is_set()
            dialog.reset()
            dialog.deleteLater()
            if was_cancelled:
                return
            if isinstance(outcome, Problem):
                self._lab.notices.report(outcome)
            else:
                self._offer(*outcome)

        self._lab.loader.run(self, job, end, end)

    def _offer(self, project: Project, problem: Problem | None) -> None:
        """Data that cannot train as it was read leaves the project alone, though a guess may be to blame."""
        use = partial(self._lab.training.stop, partial(self._use, project, problem is None))
        if problem is None:
            use()
        else:
            actions = ((_("Open it anyway, to change the columns"), use),) if project.layout else ()
            self._lab.notices.show(Notice("bad", problem.headline, problem.cause, actions))

    def _show_progress(self, done: int, total: int) -> None:
        if self._progress and not self._progress.wasCanceled():
            self._progress.setMaximum(total)
            self._progress.setValue(done)

    def _use(self, project: Project, is_ready: bool) -> None:
        document = self._lab.document
        with one_change():
            document.edit(
                project.with_belongings_of(document.project).without_other_own_data(), _("Use my own data")
            )
            document.runs.show(None)
            self._lab.page_wanted.emit("data")
        self._ask_for_target(project)
        if not is_ready:
            return
        skipped = len(project.source.skipped)
        text = ngettext("{count} file was skipped.", "{count} files were skipped.", skipped).format(
            count=number(skipped)
        )
        self._lab.notices.tell(
            _("A network that suits this data is ready. Check the preview, then press Train."),
            text if skipped else "",
        )

    def _ask_for_target(self, project: Project) -> None:
        """The best guess is in place already, and stays if the question is dismissed."""
        from core.samples import importing

        source, document = project.source, self._lab.document
        if not (isinstance(source, OwnTable) and source.table.runners_up):
            return
        question = TargetQuestion(
            self._dialogs.window, source.layout, [source.target, *source.table.runners_up]
        )

        def choose() -> None:
            if document.project.source == source and question.chosen != source.target:
                uses = with_use(source.table, source.columns, question.chosen, role="target")
                document.edit(importing.with_columns(document.project, uses), _("Change a column"))

        question.accepted.connect(choose)
        document.changed.connect(question.close)
        question.open()
