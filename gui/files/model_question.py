"""Asks what an imported model is for, when scoring could not tell."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QDialog, QFormLayout, QWidget

from core.i18n import _
from gui.style import theme
from gui.widgets.basics import Choice, button, column, configured, label, row

if TYPE_CHECKING:
    from core.jobs.matching import Match

# What `finished` gives, beside Accepted and Rejected.
OTHER_DATA = 2


class ModelQuestion(QDialog):
    def __init__(self, parent: QWidget, found: "list[list[Match]]") -> None:
        super().__init__(parent)
        configured(self, objectName="model-question", windowTitle=_("What is this model for?"))
        self._found = found
        titles = [tries[0].run.project.source.title for tries in found]
        self._data = configured(Choice(_("Data"), enumerate(titles)), objectName="model-data")
        self._scaling = configured(Choice(_("Scaling")), objectName="model-scaling")
        self._evidence = label("", "muted", wrap=True)
        self._data.activated.connect(self._offer_scalings)
        self._scaling.activated.connect(self._show_evidence)
        self._offer_scalings()

        about = _(
            "It does little better than guessing on all the data that fits it. "
            "It may be for other data, or barely trained."
        )
        form = QFormLayout()
        form.setSpacing(theme.px(8))
        form.addRow(label(_("Data")), self._data)
        form.addRow(label(_("Scaling")), self._scaling)
        other = button(_("Choose its data…"), lambda: self.done(OTHER_DATA), name="choose-model-data")
        accept = button(_("Open it like this"), self.accept, "primary", name="open-model")
        accept.setDefault(True)
        buttons = row(other, None, accept)
        self.setLayout(column(label(about, wrap=True), form, self._evidence, buttons, gap=14, margin=18))
        self.setMinimumWidth(theme.px(460))

    @property
    def match(self) -> "Match":
        return self._found[self._data.currentIndex()][self._scaling.currentIndex()]

    def _offer_scalings(self) -> None:
        tries = self._found[self._data.currentIndex()]
        self._scaling.offer((match.scaling.name, _(match.scaling.label)) for match in tries)
        self._show_evidence()

    def _show_evidence(self) -> None:
        self._evidence.setText(self.match.evidence)
