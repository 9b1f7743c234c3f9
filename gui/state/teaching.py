"""Teach it: collecting labelled drawings, scoring a network on them, and fine-tuning it."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from core.data.handwriting.strokes import Drawing, Stroke, merge
from core.i18n import _
from core.jobs import digit_reader
from core.jobs.teaching import ReadingScores, is_blank, reading_scores
from core.problems import Problem
from core.runs.checkpoint import Checkpoint
from gui.state.document import Document
from gui.state.notices import Notices
from gui.state.reader_choice import ReaderChoice
from gui.state.training import TrainingController
from gui.threads.worker import Worker


class Teaching(QObject):
    # There are new scores.
    scored = Signal()

    def __init__(
        self,
        document: Document,
        reader: ReaderChoice,
        training: TrainingController,
        worker: Worker,
        notices: Notices,
    ) -> None:
        super().__init__(document)
        self._document, self._reader, self._training = document, reader, training
        self._worker, self._notices = worker, notices
        # The digit that the quick mode is asking for.
        self.asked: int | None = None
        self.scores: ReadingScores | None = None
        self.before_tuning: ReadingScores | None = None
        # The weights that `scores` are of, and the weights and drawings last sent to be scored.
        self._scored: Checkpoint | None = None
        self._sent: tuple[Checkpoint, tuple[Drawing, ...]] | None = None
        document.runs.loaded.connect(self._forget_tuning)

    def toggle_quick(self) -> None:
        self.asked = 0 if self.asked is None else None

    def add(self, digit: int, strokes: tuple[Stroke, ...]) -> bool:
        """Whether the strokes leave any ink, and so were taken."""
        drawing = Drawing(label=digit, strokes=strokes)
        if is_blank(drawing):
            return False
        self._set_drawings(merge(self._document.project.drawings, [drawing]), _("Add a drawing"))
        if self.asked is not None:
            self.asked = self.asked + 1 if self.asked < 9 else None
        return True

    def remove_all(self) -> None:
        self._set_drawings((), _("Remove all drawings"))

    def _set_drawings(self, drawings: tuple[Drawing, ...], name: str) -> None:
        self._document.edit(replace(self._document.project, drawings=drawings), name)

    def fine_tune(self) -> None:
        document, weights = self._document, self._reader.weights
        if not (weights and weights.checkpoint):
            return
        tuned = digit_reader.fine_tuning(weights.project, weights.checkpoint, document.project.drawings)
        self.before_tuning = self.scores
        replaces = tuned.layers != document.project.layers
        document.edit(tuned.with_belongings_of(document.project), _("Fine-tune"))
        self._training.start(unpaced=True)
        if replaces:
            self._notices.tell(
                _("The builder now shows the network being fine-tuned."),
                _("Undo brings back the layers that you had."),
            )

    def _forget_tuning(self) -> None:
        self.before_tuning = None

    @property
    def can_score(self) -> bool:
        weights = self._reader.weights
        return bool(weights and weights.checkpoint and self._reader.has_choice and not self._training.active)

    @property
    def are_scores_current(self) -> bool:
        """Whether `scores` are of the chosen reader's weights."""
        weights = self._reader.weights
        return bool(self.scores and weights and weights.checkpoint is self._scored)

    def score(self) -> None:
        """Bring `scores` up to date. It takes seconds, so it is for a view that is on show to ask."""
        weights, drawings, worker = self._reader.weights, self._document.project.drawings, self._worker
        if not (self.can_score and weights and weights.checkpoint):
            return
        checkpoint = weights.checkpoint
        if self._sent == (checkpoint, drawings):
            return
        self._sent = checkpoint, drawings
        known = self.scores.mnist if self.scores and self._scored is checkpoint else None
        job = partial(reading_scores, weights.project, checkpoint, drawings, worker.yield_to_requests, known)
        worker.submit(self, "reading scores", job, partial(self._keep, checkpoint), self._fail, aside=True)

    def _keep(self, checkpoint: Checkpoint, scores: ReadingScores) -> None:
        self._scored, self.scores = checkpoint, scores
        self.scored.emit()

    def _fail(self, problem: Problem | None) -> None:
        self._sent = None
        self._notices.report(problem)
