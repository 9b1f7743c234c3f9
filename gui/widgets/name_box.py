"""A box for the name of a class."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit

from gui.widgets.basics import describe

_LONGEST = 200


class NameBox(QLineEdit):
    renamed = Signal(str)

    def __init__(self, meaning: str) -> None:
        super().__init__()
        describe(self, meaning)
        self.setMaxLength(_LONGEST)
        self._name = ""
        self.editingFinished.connect(self.commit)
        # So that Ctrl+Z goes to the project again.
        self.returnPressed.connect(self.clearFocus)

    def show_name(self, name: str) -> None:
        """What is being typed stays, unless the name itself has changed."""
        if name != self._name:
            self._name = name
            self.setText(name)
            self.setCursorPosition(0)

    def commit(self) -> None:
        if self.isModified():
            typed = self.text()
            # It stays so if the new name is refused.
            self.setText(self._name)
            if typed != self._name:
                self.renamed.emit(typed)
