"""Networks that were trained elsewhere: imported whole, or as the start of transfer learning."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from core.files import project_file
from core.files.project_file import SUFFIX
from core.i18n import _
from core.jobs import transfer
from core.project.project import Project
from core.runs.run import Run
from core.samples.suffixes import MODEL_SUFFIXES
from gui.files.dialogs import Dialogs, kind
from gui.files.opening import Opening
from gui.state.lab import Lab


class ModelImporter(QObject):
    def __init__(self, lab: Lab, dialogs: Dialogs, opening: Opening) -> None:
        super().__init__(dialogs.window)
        self._lab, self._document, self._dialogs, self._opening = lab, lab.document, dialogs, opening

    def choose_model(self) -> None:
        if path := self._dialogs.file(
            _("Import a Keras model or weights"), kind(_("Keras models"), MODEL_SUFFIXES)
        ):
            self.open_model(path)

    def open_model(self, path: Path) -> None:
        current = self._document.project

        def read() -> tuple[Project, Run | None]:
            from core.files.keras.model_import import import_model

            return import_model(path, current)

        def adopt(found: tuple[Project, Run | None]) -> None:
            self._lab.training.stop(lambda: self._opening.adopt(*found, _("Import a model")))

        self._lab.loader.run(self, read, adopt, self._lab.notices.report)

    def choose_source_run(self) -> None:
        title = _("Start from a trained network")
        if path := self._dialogs.file(title, kind(_("Projects and models"), (SUFFIX, *MODEL_SUFFIXES))):
            self.start_from(path)

    def start_from(self, path: Path) -> None:
        """Transfer learning: that network's layers and weights, on the data that is open."""
        current = self._document.project

        def read() -> Project:
            if path.suffix.lower() == SUFFIX:
                work = project_file.load(path)
                source_run = work.run or Run(project=work.project)
            else:
                from core.files.keras.model_import import import_source_run

                source_run = import_source_run(path, current)
            return transfer.adopt(source_run, current)

        def adopt(project: Project) -> None:
            self._opening.adopt(project, None, _("Start from a trained network"))
            self._lab.notices.tell(
                _("Train will start from those weights."),
                _("Open a layer’s card and lock it to keep it as it is."),
            )

        def stop_and_adopt(project: Project) -> None:
            self._lab.training.stop(partial(adopt, project))

        self._lab.loader.run(self, read, stop_and_adopt, self._lab.notices.report)
