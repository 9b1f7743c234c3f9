"""Networks that were trained elsewhere: imported whole, or as the start of transfer learning."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from core.data.formats.names import TABLE_SUFFIXES
from core.files import project_file
from core.files.project_file import SUFFIX
from core.i18n import _
from core.jobs import transfer
from core.problems import Problem
from core.project.layers import Shape
from core.project.project import Project
from core.runs.run import Run
from core.samples.suffixes import MODEL_SUFFIXES
from gui.files.dialogs import Dialogs, kind
from gui.files.model_question import OTHER_DATA, ModelQuestion
from gui.files.opening import Opening
from gui.state.lab import Lab
from gui.state.notices import Notice

if TYPE_CHECKING:
    from core.files.keras.model_import import OpenedModel
    from core.jobs.matching import Match


@dataclass(frozen=True)
class _ModelPaths:
    """A model's file, and what the user has since shown to go with it."""

    model: Path
    architecture: Path | None = None
    data: Path | None = None
    # The model's input, which gives the size at which that data's pictures are read.
    shape: Shape = ()


class ModelImporter(QObject):
    def __init__(self, lab: Lab, dialogs: Dialogs, opening: Opening) -> None:
        super().__init__(dialogs.window)
        self._lab, self._document, self._dialogs, self._opening = lab, lab.document, dialogs, opening

    def choose_model(self) -> None:
        if path := self._dialogs.file(
            _("Import a Keras model or weights"), kind(_("Keras models"), MODEL_SUFFIXES)
        ):
            self.open_model(path)

    def open_model(self, path: Path, architecture: Path | None = None) -> None:
        self._open(_ModelPaths(path, architecture))

    def _open(self, paths: _ModelPaths) -> None:
        current = self._document.project

        def read() -> "OpenedModel":
            from core.files.keras.model_import import open_model
            from core.jobs.matching import with_its_data

            project = with_its_data(current, paths.data, paths.shape) if paths.data else current
            return open_model(paths.model, project, paths.architecture)

        def stop_and_match(model: "OpenedModel") -> None:
            self._lab.training.stop(partial(self._match, paths, model))

        self._lab.loader.run(self, read, stop_and_match, partial(self._report, paths))

    def _report(self, paths: _ModelPaths, problem: Problem) -> None:
        from core.files.keras.model_import import IncompleteModel

        if not isinstance(problem, IncompleteModel):
            self._lab.notices.report(problem)
            return
        if problem.missing == "data":
            action = _("Choose its data…"), partial(self._choose_data, replace(paths, shape=problem.shape))
        else:
            action = _("Choose the architecture…"), partial(self._choose_architecture, paths)
        self._lab.notices.show(Notice("warning", problem.headline, problem.cause, (action,)))

    def _choose_architecture(self, paths: _ModelPaths) -> None:
        title = _("Choose the architecture that goes with these weights")
        if path := self._dialogs.file(title, kind(_("Keras models"), MODEL_SUFFIXES)):
            self._open(replace(paths, architecture=path))

    def _choose_data(self, paths: _ModelPaths) -> None:
        title = _("Choose the data that the model learned from")
        if len(paths.shape) > 1:
            path = self._dialogs.folder(title)
        else:
            path = self._dialogs.file(title, kind(_("Tables and zips"), (*TABLE_SUFFIXES, ".zip")))
        if path:
            self._open(replace(paths, data=path))

    def _match(self, paths: _ModelPaths, model: "OpenedModel") -> None:
        from core.jobs.matching import matches

        if model.is_certain:
            self._adopt(model.project, model.runs[0] if model.runs else None)
            if model.notes:
                self._lab.notices.tell(_("The model was opened."), " ".join(model.notes))
            return
        worker, notices = self._lab.worker, self._lab.notices
        notices.tell(_("Trying the model on the data that fits it…"))
        job = partial(matches, model, worker.yield_to_requests)
        worker.submit(self, "match", job, partial(self._choose, paths, model), notices.report, aside=True)

    def _choose(self, paths: _ModelPaths, model: "OpenedModel", found: "list[list[Match]]") -> None:
        """With no match, it opens on the likeliest guess, so that its layers show while the user is asked."""
        from core.jobs.matching import best_match

        best = best_match(found)

        def adopt(match: "Match") -> None:
            self._adopt(match.run.project, match.run)
            cause = " ".join([match.evidence, *model.notes])
            self._lab.notices.show(Notice("info" if best else "warning", match.headline, cause))

        def answered(question: ModelQuestion, answer: int) -> None:
            question.deleteLater()
            if answer == OTHER_DATA:
                self._choose_data(replace(paths, shape=model.project.source.shape))
            elif answer and question.match is not found[0][0]:
                if guess := self._document.run:
                    self._document.runs.delete(guess)
                adopt(question.match)

        def adopt_and_ask() -> None:
            adopt(best or found[0][0])
            if best is None:
                question = ModelQuestion(self._dialogs.window, found)
                question.finished.connect(partial(answered, question))
                question.open()

        self._lab.training.stop(adopt_and_ask)

    def _adopt(self, project: Project, run: Run | None) -> None:
        self._opening.adopt(project, run, _("Import a model"))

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
