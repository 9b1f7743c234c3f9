"""Whose guess the pad shows: the shipped reader's, or the user's own network's."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QStandardItemModel

from core.i18n import _
from core.jobs import digit_reader
from core.jobs.weights import Weights
from core.runs.run import Run
from gui.state.lab import Lab
from gui.widgets.basics import Choice


class Readers(Choice):
    """It switches to the user's network whenever there is a new one."""

    changed = Signal()

    def __init__(self, lab: Lab) -> None:
        super().__init__(_("Whose guess"), [("shipped", _("LayerLab’s reader")), ("own", "")])
        self.setObjectName("digit-reader")
        self._document = lab.document
        self._shipped: Run | None = None
        self._seen: Run | None = None
        lab.loader.run(self, digit_reader.shipped, self._keep, lab.notices.report)
        lab.document.weights_changed.connect(self._follow)
        self.activated.connect(self.changed)
        self._follow()

    def _keep(self, loaded: tuple[object, Run]) -> None:
        self._shipped = loaded[1]
        self.changed.emit()

    def _own(self) -> Weights | None:
        weights = self._document.run_weights
        return weights if weights and weights.project.source.is_digits else None

    def _follow(self) -> None:
        run, model = self._document.run if self._own() else None, self.model()
        assert isinstance(model, QStandardItemModel)
        model.item(1).setEnabled(run is not None)
        own = (
            _("Your network (run {number})").format(number=run.number)
            if run
            else _("Your network (not trained yet)")
        )
        self.setItemText(1, own)
        was_own = self.currentData() == "own"
        if run is not self._seen:
            self._seen = run
            self.choose("own" if run else "shipped")
        if was_own or self.currentData() == "own":
            self.changed.emit()

    @property
    def weights(self) -> Weights | None:
        if self.currentData() == "own":
            return self._own()
        return Weights(self._shipped.project, self._shipped.checkpoint) if self._shipped else None
