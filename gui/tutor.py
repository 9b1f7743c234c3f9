"""Where the learner is in a lesson. It belongs to the window, and so outlasts a change of theme or language."""

from PySide6.QtCore import QObject

from gui.files import Files
from gui.lab import Lab


class Tutor(QObject):
    def __init__(self, lab: Lab, files: Files) -> None:
        super().__init__(files)
        self.is_open = False

    def open(self) -> None:
        self.is_open = True
