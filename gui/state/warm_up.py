"""Traces the network while the user pauses between edits, so that Train starts at once."""

from PySide6.QtCore import QObject, QTimer

from core.data.pretrained import weights_file
from core.jobs.training import encode_ahead
from core.project.checks import blocking
from core.project.stages import stages
from gui.state.data_loader import DataLoader
from gui.state.document import Document
from gui.state.training import TrainingController
from gui.threads.worker import Worker

_EDITING_PAUSE_MS = 350
# Larger networks are built only when Train is pressed.
_MOST_PARAMETERS = 2_000_000


class WarmUp(QObject):
    def __init__(
        self, document: Document, data: DataLoader, training: TrainingController, worker: Worker
    ) -> None:
        super().__init__(document)
        self._document, self._data, self._training, self._worker = document, data, training, worker
        self._wanted = False
        self._editing_pause = QTimer(self, singleShot=True, interval=_EDITING_PAUSE_MS)
        self._editing_pause.timeout.connect(self._prepare)
        document.changed.connect(self._editing_pause.start)
        data.changed.connect(self._editing_pause.start)

    def set_wanted(self, wanted: bool) -> None:
        """Tracing keeps the worker from answering the pad, so it is wanted only where Train may be next."""
        self._wanted = wanted
        self._editing_pause.start()

    def expect_photos(self) -> None:
        """The pretrained network is readied while the user answers a question, and the photos are read."""

        def job() -> None:
            from core.engine.encoder.features import warm_up

            warm_up()

        if weights_file.is_present():
            self._worker.submit(self, "encoder", job, lambda _none: None, lambda _problem: None)

    def _prepare(self) -> None:
        project, dataset = self._document.project.for_training, self._data.dataset
        device = self._training.device
        if self._training.active or not (self._wanted and dataset) or blocking(project):
            return
        if sum(stage.parameters for stage in stages(project)) > _MOST_PARAMETERS:
            return

        def job() -> None:
            from core.engine.trainer import prepare

            encode_ahead(project, dataset, self._worker.yield_to_requests)
            prepare(project, dataset, device)

        # Whatever fails here fails again, and is reported, when Train is pressed.
        self._worker.submit(self, "prepare", job, lambda _none: None, lambda _problem: None)
