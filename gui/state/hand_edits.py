"""Weights that the user changed by hand. They make a run of their own, so the trained ones are never lost."""

from msgspec.structs import replace
from PySide6.QtCore import QObject, QTimer

from core.project.project import Project
from core.runs.checkpoint import Checkpoint
from core.runs.run import Run
from gui.state.document import Document
from gui.state.scoring import Scoring

_SCORING_PAUSE_MS = 400


class HandEdits(QObject):
    def __init__(self, document: Document, scoring: Scoring) -> None:
        super().__init__(document)
        self._document, self._runs, self._scoring = document, document.runs, scoring
        self._number: int | None = None
        self._pause = QTimer(self, singleShot=True, interval=_SCORING_PAUSE_MS)
        self._pause.timeout.connect(self._score)
        document.runs.loaded.connect(self._forget)

    @property
    def are_shown(self) -> bool:
        run = self._runs.shown
        return bool(run and run.number == self._number and self._document.weights)

    def keep(self, project: Project, checkpoint: Checkpoint) -> None:
        # No training would make these weights again.
        checkpoint = replace(checkpoint, provenance=replace(checkpoint.provenance, origin=None, legs=()))
        shown = self._runs.shown
        if shown and self.are_shown:
            self._scoring.forget(shown)
            self._runs.advance(replace(shown, checkpoint=checkpoint, scores={}))
            self._document.touch()
        else:
            self._number = self._runs.next_number
            self._runs.add(replace(self._new_run(project, checkpoint), state="finished"))
        self._pause.start()

    def _new_run(self, project: Project, checkpoint: Checkpoint) -> Run:
        if self._runs.shown and self._document.weights:
            return self._runs.shown.child(project, self._document.timeline.epoch, checkpoint)
        return Run(project=project, checkpoint=checkpoint)

    def _score(self) -> None:
        if run := self._runs.numbered(self._number):
            self._scoring.score(run)

    def _forget(self) -> None:
        self._number = None
