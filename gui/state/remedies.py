"""What the window offers when a run fails."""

from functools import partial

from PySide6.QtCore import QObject

from core.i18n import _, number
from core.problems import Problem
from core.runs.run import Run
from gui.state.document import Document
from gui.state.notices import Notice, Notices
from gui.state.training import TrainingController


class Remedies(QObject):
    def __init__(self, document: Document, training: TrainingController, notices: Notices) -> None:
        super().__init__(document)
        self._document, self._training, self._notices = document, training, notices

    def offer(self, run: Run, problem: Problem) -> None:
        actions = []
        if problem.remedy == "lower-rate":
            lower = max(1e-6, min(run.rate / 10, 0.01))
            text = _("Try again at {rate}").format(rate=number(lower, "g"))
            actions.append((text, partial(self._train_at, lower)))
        elif problem.remedy == "use-cpu":
            actions.append((_("Train on the CPU"), partial(self._train_on, "CPU")))
        self._notices.show(Notice("bad", problem.headline, problem.cause, tuple(actions)))

    def _train_at(self, rate: float) -> None:
        self._document.edit(self._document.project.with_training(learning_rate=rate), _("Learning rate"))
        self._training.start()

    def _train_on(self, device: str) -> None:
        self._training.set_device(device)
        self._training.start()
