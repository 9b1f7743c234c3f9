"""All the state behind one window. Panels are given this, and can be rebuilt from it at any time."""

from PySide6.QtCore import QObject, Signal

from core.runs.checkpoint import Checkpoint
from core.runs.checkpoint_cache import CheckpointCache
from core.runs.run import Run
from gui.state.data_loader import DataLoader
from gui.state.document import Document
from gui.state.focus import Focus
from gui.state.notices import Notices
from gui.state.training import TrainingController
from gui.threads.background import Background
from gui.threads.worker import Worker


class Lab(QObject):
    # A panel wants the window to show a page: "start", or the name of a tab.
    page_wanted = Signal(str)
    # The name of the tab that came into view, once its widgets exist.
    page_shown = Signal(str)
    # A picture was dropped, pasted or opened, for “Try it” to read. It carries a PIL image.
    picture_given = Signal(object)
    # The builder's selection: a layer's id, or None.
    layer_selected = Signal(object)
    # The name of an experiment that came to its end, such as "cross-validation".
    experiment_done = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.document = Document(self)
        self.notices = Notices(self)
        self.worker = Worker()
        # Two threads, so that a long import never holds up a save.
        self.loader, self.saver = Background(self), Background(self)
        self.data = DataLoader(self.document, self.loader)
        self.training = TrainingController(self.document, self.data, self.worker, self.notices)
        self.focus = Focus(self.document, self.data)
        self.closing = False
        self._checkpoint_cache = CheckpointCache()
        self._on_disk: list[Run] = []
        self.document.changed.connect(self.notices.clear)
        self.worker.loaded.connect(self.notices.report)
        self.worker.troubled.connect(self.notices.report)
        self.document.runs_changed.connect(self._move_older_runs_to_disk)

    @property
    def idle(self) -> bool:
        return self.worker.idle and self.loader.idle and self.saver.idle and not self.training.active

    def close(self) -> None:
        self.closing = True
        self.worker.close()
        self.loader.close()
        self.saver.close()
        self._checkpoint_cache.close()

    def _move_older_runs_to_disk(self) -> None:
        runs = self.document.runs
        self._on_disk = [run for run in self._on_disk if run in runs]
        for run in runs:
            if run.checkpoint and not (run.active or run is self.document.run or run in self._on_disk):
                self._move_to_disk(run, run.checkpoint)

    def _move_to_disk(self, run: Run, checkpoint: Checkpoint) -> None:
        def keep(on_disk: Checkpoint) -> None:
            run.checkpoint = on_disk

        self._on_disk.append(run)
        # With a full disk the checkpoint just stays in memory.
        self.saver.run(self, lambda: self._checkpoint_cache.put(checkpoint), keep, lambda _problem: None)
