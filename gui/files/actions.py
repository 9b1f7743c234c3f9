"""The commands that both the menus and the run bar offer, with their shortcuts and when each is possible."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction, QKeySequence

from core.i18n import _
from gui.files.files import Files
from gui.state.lab import Lab
from gui.widgets.form import commit_typing


class Actions(QObject):
    updated = Signal()

    def __init__(self, lab: Lab, files: Files, parent: QObject) -> None:
        super().__init__(parent)
        self._lab = lab
        document, training, keys = lab.document, lab.training, QKeySequence.StandardKey
        self.home = self.make(_("Examples"), partial(lab.page_wanted.emit, "start"), "Ctrl+E")
        self.save = self.make(_("Save"), files.saving.save, keys.Save)
        self.undo = self.make(_("Undo"), document.undo, keys.Undo)
        self.redo = self.make(_("Redo"), document.redo, "Ctrl+Shift+Z", "Ctrl+Y")
        self.train = self.make(_("Train"), self._train, "Ctrl+R")
        self.pause = self.make(_("Pause"), training.toggle_pause, "Ctrl+P")
        self.step_batch = self.make(_("Step one batch"), partial(training.step, "batch"), "F7")
        self.step_epoch = self.make(_("Step one epoch"), partial(training.step, "epoch"), "F8")
        self.stop = self.make(_("Stop"), training.stop, "Ctrl+.")
        self.resume = self.make(_("Continue"), training.resume, "Ctrl+Shift+R")
        self.reset = self.make(_("Reset"), training.reset)
        self.resume.setStatusTip(_("Train the same weights for more epochs"))
        self.reset.setStatusTip(_("Go back to an untrained network"))
        for signal in (document.changed, document.runs.changed, document.timeline.weights_changed):
            signal.connect(self._update)
        self._state: object = None
        self._update()

    def make(self, text: str, do: Callable[[], object], *keys: str | QKeySequence.StandardKey) -> QAction:
        def trigger() -> None:
            commit_typing()
            do()

        action = QAction(text, self)
        action.setShortcuts([QKeySequence(each) for each in keys])
        action.triggered.connect(trigger)
        return action

    def _train(self) -> None:
        training = self._lab.training
        if training.active:
            training.toggle_pause()
        else:
            training.start()
            self._lab.page_wanted.emit("watch")

    def _update(self) -> None:
        document, training = self._lab.document, self._lab.training
        active, paused = (
            training.active is not None,
            bool(training.active and training.active.state == "paused"),
        )
        state = (
            active,
            paused,
            training.can_continue,
            training.can_finish,
            document.run is None,
            document.history.undo_name,
            document.history.redo_name,
        )
        if state == self._state:
            return
        self._state = state
        self.train.setEnabled(paused or not active)
        self.train.setStatusTip(_("Resume") if paused else _("Train the network from the start"))
        self.pause.setEnabled(active or training.can_finish)
        self.pause.setText(_("Resume") if paused or training.can_finish else _("Pause"))
        self.pause.setStatusTip(_("Finish this run as it was planned") if training.can_finish else "")
        self.stop.setEnabled(active)
        self.resume.setEnabled(training.can_continue)
        self.reset.setEnabled(document.run is not None)
        self.undo.setEnabled(document.history.undo_name is not None)
        self.redo.setEnabled(document.history.redo_name is not None)
        self.undo.setText(
            _("Undo: {edit}").format(edit=document.history.undo_name)
            if document.history.undo_name
            else _("Undo")
        )
        self.redo.setText(
            _("Redo: {edit}").format(edit=document.history.redo_name)
            if document.history.redo_name
            else _("Redo")
        )
        self.updated.emit()
