"""What the window offers when a run fails."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject

from core.data.pretrained.weights_file import MEGABYTES
from core.i18n import _, number
from core.problems import Problem
from core.runs.run import Run
from gui.state.document import Document
from gui.state.notices import Notice, Notices
from gui.state.pretrained_file import PretrainedFile
from gui.state.training import TrainingController


class Remedies(QObject):
    def __init__(
        self, document: Document, training: TrainingController, notices: Notices, pretrained: PretrainedFile
    ) -> None:
        super().__init__(document)
        self._document, self._training, self._notices = document, training, notices
        self._pretrained = pretrained

    def offer(self, run: Run, problem: Problem) -> None:
        actions: list[tuple[str, Callable[[], object]]] = []
        if problem.remedy == "lower-rate":
            lower = max(1e-6, min(run.rate / 10, 0.01))
            text = _("Try again at {rate}").format(rate=number(lower, "g"))
            actions.append((text, partial(self._train_at, lower)))
        elif problem.remedy == "use-cpu":
            actions.append((_("Train on the CPU"), partial(self._train_on, "CPU")))
        elif problem.remedy == "get-pretrained":
            actions.append((_("Download ({size} MB)").format(size=MEGABYTES), self._download))
        self._notices.show(Notice("bad", problem.headline, problem.cause, tuple(actions)))

    def _download(self) -> None:
        """The builder shows how far it has come."""
        self._notices.clear()
        self._pretrained.download()

    def _train_at(self, rate: float) -> None:
        self._document.edit(self._document.project.with_training(learning_rate=rate), _("Learning rate"))
        self._training.start()

    def _train_on(self, device: str) -> None:
        self._training.set_device(device)
        self._training.start()
