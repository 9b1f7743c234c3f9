"""Offers to predict the test file without answers that came with a table, once a network is trained."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from core.data.formats.pixel_set import PixelSet
from core.data.tables.table import Table
from core.i18n import _
from gui.files.exporter import Exporter
from gui.files.importer import Importer
from gui.state.lab import Lab
from gui.state.notices import Notice


class UnlabelledOffer(QObject):
    def __init__(self, lab: Lab, importer: Importer, exporter: Exporter) -> None:
        super().__init__(importer)
        self._lab, self._exporter = lab, exporter
        # A project does not keep the paths of its files, so the offer lasts until other data is read.
        self._waiting: tuple[Table | PixelSet, Path] | None = None
        self._offered_run = 0
        importer.was_read.connect(self._remember)
        lab.document.runs.changed.connect(self._offer)

    def _remember(self, opened: Path, data: object) -> None:
        from core.data.formats.finding import path_to_predict

        self._waiting, self._offered_run = None, 0
        if isinstance(data, Table | PixelSet) and data.unlabelled:
            self._waiting = data, path_to_predict(opened, data.unlabelled)

    def _offer(self) -> None:
        run = self._lab.document.run
        if not (self._waiting and run and run.state == "finished" and run.number > self._offered_run):
            return
        data, path = self._waiting
        if run.project.source.own_contents is data:
            self._offered_run = run.number
            headline = _("The network can now answer “{name}”.").format(name=data.unlabelled)
            action = (_("Predict it and save…"), partial(self._exporter.predict_file, path))
            self._lab.notices.show(Notice("info", headline, "", (action,)))
