"""Saving the open work, and asking before it is lost."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject

from core.files import project_file
from core.files.project_file import SUFFIX
from core.files.stamps import ChangedElsewhere
from core.i18n import _
from core.problems import Problem
from gui.files.dialogs import Dialogs
from gui.state.lab import Lab
from gui.state.preferences import Preferences
from gui.widgets.form import commit_typing


class Saving(QObject):
    def __init__(self, lab: Lab, dialogs: Dialogs, preferences: Preferences) -> None:
        super().__init__(dialogs.window)
        self._lab, self._document, self._dialogs, self._preferences = lab, lab.document, dialogs, preferences

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        if self._document.path:
            self.save_to(self._document.path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] = lambda: None) -> None:
        if path := self._dialogs.destination(
            _("Save the project"), self._document.name, {SUFFIX: _("LayerLab project")}
        ):
            self.save_to(path, then)

    def save_to(self, path: Path, then: Callable[[], object] = lambda: None, force: bool = False) -> None:
        """Without `force`, the user is asked before changes that were made elsewhere are replaced."""
        commit_typing()
        document = self._document
        work, revision, opened = document.work(), document.revision, document.opened
        stamps = document.stamps

        def write() -> None:
            file = path.resolve()
            stamps[file] = project_file.save(path, work, None if force else stamps.get(file))

        def failed(problem: Problem) -> None:
            if isinstance(problem, ChangedElsewhere) and document.opened == opened:
                self._ask_about(problem, path, then)
            else:
                self._lab.notices.report(problem)

        def saved(_none: None) -> None:
            self._preferences.add_recent(path)
            if document.opened == opened:
                document.mark_saved(path, revision)
                then()

        self._lab.saver.run(self, write, saved, failed)

    def _ask_about(self, change: ChangedElsewhere, path: Path, then: Callable[[], object]) -> None:
        answer = self._dialogs.ask(change.headline, change.cause, _("Save under another name…"), _("Replace"))
        if answer == 0:
            self.save_as(then)
        elif answer == 1:
            self.save_to(path, then, force=True)

    def discarding(self, then: Callable[[], object]) -> None:
        """Call `then` once the open work is saved, or the user has agreed to lose it."""
        commit_typing()
        if not self._document.modified:
            then()
            return
        question = _("Save “{name}” first?").format(name=self._document.name)
        detail = _("Otherwise its changes and trained weights are lost.")
        answer = self._dialogs.ask(question, detail, _("Save"), _("Don’t save"))
        project = self._document.project

        def saved() -> None:
            # A slow disk leaves time for more edits.
            if self._document.project is project:
                then()
            else:
                self.discarding(then)

        if answer == 0:
            self._lab.training.stop(lambda: self.save(saved))
        elif answer == 1:
            then()
