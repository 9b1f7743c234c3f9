"""Trains by itself while the user paints points or draws classes, so that the answers follow at once."""

from PySide6.QtCore import QObject, QTimer

from core.project.checks import blocking
from core.runs.run import Run
from core.samples.drawing_classes import drawn_classes
from gui.state.data_loader import DataLoader
from gui.state.document import Document
from gui.state.training import TrainingController

_RETRAIN_MS = 400


class Retraining(QObject):
    def __init__(self, document: Document, data: DataLoader, training: TrainingController) -> None:
        super().__init__(document)
        self._document, self._data, self._training = document, data, training
        # The run that the last painting started. One that continues it takes its place in the list.
        self._number: int | None = None
        self._is_afresh = False
        self._timer = QTimer(self, singleShot=True, interval=_RETRAIN_MS)
        self._timer.timeout.connect(self._stop_and_train)
        document.replaced.connect(self._forget)

    @property
    def is_waiting(self) -> bool:
        return self._timer.isActive()

    def train_afresh_soon(self) -> None:
        """Weights that went on could have trained on a drawing that has since moved to the test."""
        self.train_soon()
        self._is_afresh = True

    def train_soon(self) -> None:
        self._is_afresh = False
        if not self._timer.isActive():
            self._timer.start()

    def _stop_and_train(self) -> None:
        training, data = self._training, self._data
        if data.problem or blocking(self._document.project):
            return
        if self._is_afresh and not self._has_new_drawings:
            return
        if not data.dataset or (training.active and not training.placed):
            self._timer.start()
        else:
            training.stop(self._train)

    @property
    def _has_new_drawings(self) -> bool:
        run, classes = self._document.run, drawn_classes(self._document.project)
        return classes is not None and not (run and run.project.source == classes)

    def _train(self) -> None:
        """Go on from the present weights where they still fit, so the boundary bends and does not jump."""
        training, earlier = self._training, self._document.run
        goes_on = training.can_continue and not self._is_afresh
        if goes_on:
            training.resume(unpaced=True)
        else:
            training.start(unpaced=True)
        is_a_step = goes_on or self._is_afresh
        if is_a_step and training.active and earlier and self._is_only_a_step(earlier):
            self._document.runs.delete(earlier)
        self._number = training.active.number if training.active else None

    def _is_only_a_step(self, run: Run) -> bool:
        """A run that is marked final, or holds the user's words or the results of an experiment stays."""
        is_final = run.number == self._document.hand_in.final
        is_worth_keeping = is_final or run.is_described or run.cross_validation or run.repeats
        return run.number == self._number and not is_worth_keeping

    def _forget(self) -> None:
        self._timer.stop()
        self._number = None
