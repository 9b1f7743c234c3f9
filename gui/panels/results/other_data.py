"""The button that chooses labelled data from outside the project."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu

from core.data.formats.names import TABLE_SUFFIXES
from core.i18n import _
from core.samples.held_back import LabelledFile
from core.samples.suffixes import STROKES_SUFFIXES
from gui.files.dialogs import Dialogs, kind
from gui.widgets.basics import MenuButton, describe


class OtherData(MenuButton):
    chosen = Signal()

    def __init__(self, dialogs: Dialogs) -> None:
        super().__init__(_("Other"), "", "score-other")
        self.setCheckable(True)
        describe(
            self,
            _("Other data"),
            _("Score it on a labelled table, a text, a folder of pictures or a strokes file."),
        )
        self.file: LabelledFile | None = None
        title, kinds = (
            _("Choose the labelled data"),
            kind(_("Data"), (*TABLE_SUFFIXES, ".zip", *STROKES_SUFFIXES)),
        )
        menu = QMenu(self)
        menu.addAction(_("A file…"), lambda: self.choose(dialogs.file(title, kinds)))
        menu.addAction(_("A folder…"), lambda: self.choose(dialogs.folder(title)))
        self.setMenu(menu)

    def nextCheckState(self) -> None:
        """A click only opens the menu. It is checked once there is a file."""
        # A button group calls this to uncheck it, and ignores the attempt while no other button is checked.
        self.setChecked(False)

    def choose(self, path: Path | None) -> None:
        if path:
            self.file = LabelledFile(path)
            self.setChecked(True)
            self.chosen.emit()
