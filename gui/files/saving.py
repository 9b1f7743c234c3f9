"""Saving the open work, and asking before it is lost."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from core.files import project_file
from core.files.project_file import SUFFIX
from core.i18n import _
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
        answer = self._dialogs.ask(question, detail, _("Save"), _("Don’t save"))
        if answer == 0:
            self._lab.training.stop(lambda: self.save(then))
        elif answer == 1:
            then()
