"""The settings that only one kind of source has, such as a series' window."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from core.data.sources import Source
from gui.widgets.basics import column
from gui.widgets.form import Form


class OwnSettings(QWidget):
    edited = Signal(str, object)

    def __init__(self) -> None:
        super().__init__()
        self._forms: dict[tuple[str, ...], Form] = {}
        self._box = column()
        self.setLayout(self._box)

    def show_source(self, source: Source) -> None:
        wanted = source.own_settings
        if wanted and wanted not in self._forms:
            self._forms[wanted] = Form(source, wanted)
            self._forms[wanted].edited.connect(self.edited)
            self._box.addWidget(self._forms[wanted])
        for names, form in self._forms.items():
            form.setVisible(names == wanted)
        if wanted:
            self._forms[wanted].show_values(source)
        self.setVisible(bool(wanted))
