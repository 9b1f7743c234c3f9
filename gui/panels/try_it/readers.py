"""The list from which the user chooses whose guess the pad shows."""

from PySide6.QtGui import QStandardItemModel

from core.i18n import _
from gui.state.lab import Lab
from gui.widgets.basics import Choice


class Readers(Choice):
    def __init__(self, lab: Lab) -> None:
        super().__init__(_("Whose guess"), [("shipped", _("LayerLab’s reader")), ("own", "")])
        self.setObjectName("digit-reader")
        self._reader = lab.reader
        self.activated.connect(lambda: lab.reader.choose(own=self.currentData() == "own"))
        lab.document.timeline.weights_changed.connect(self._redraw)
        lab.reader.changed.connect(self._redraw)
        lab.reader.load_shipped()
        self._redraw()

    def _redraw(self) -> None:
        run, model = self._reader.own_run, self.model()
        assert isinstance(model, QStandardItemModel)
        model.item(0).setEnabled(self._reader.has_choice)
        if run:
            self.setItemText(1, _("Your network (run {number})").format(number=run.number))
        else:
            self.setItemText(1, _("Your network (not trained yet)"))
        self.choose("own" if self._reader.is_own else "shipped")
