"""Which weights of the run on screen the views show: its latest, or those of an earlier moment."""

from PySide6.QtCore import QObject, Signal

from core.jobs.weights import Weights
from core.runs.snapshots import Snapshot
from gui.state.runs import RunList


class Timeline(QObject):
    # Views that show the network's answers should ask again.
    weights_changed = Signal()

    def __init__(self, runs: RunList) -> None:
        super().__init__(runs)
        self._runs = runs
        self.snapshots: list[Snapshot] = []
        # The snapshot that the views are rewound to.
        self.moment: Snapshot | None = None
        # Stands for the weights inside the worker while a run is active.
        self.live: Weights | None = None
        runs.other_shown.connect(self._forget)
        runs.loaded.connect(self._forget)
        runs.progressed.connect(self.weights_changed)

    def _forget(self) -> None:
        self.snapshots, self.moment = [], None

    def end_at(self, epoch: float) -> None:
        """Forget the moments after `epoch`."""
        self.snapshots = [snapshot for snapshot in self.snapshots if snapshot.epoch <= epoch]
        if self.moment and self.moment.epoch >= epoch:
            self.moment = None

    def rewind(self, epoch: float | None) -> None:
        """Show the snapshot nearest to `epoch` in every view, or the present for None."""
        run, moment = self._runs.shown, None
        if epoch is not None and run and self.snapshots and epoch < self.snapshots[-1].epoch:
            nearest = min(self.snapshots, key=lambda snapshot: abs(snapshot.epoch - epoch))
            moment = nearest if nearest.epoch < run.epoch else None
        if moment is not self.moment:
            self.moment = moment
            self.weights_changed.emit()

    @property
    def epoch(self) -> float:
        """The epoch that `weights` are from."""
        if self.moment:
            return self.moment.epoch
        return self._runs.shown.kept_epoch if self._runs.shown else 0.0

    @property
    def weights(self) -> Weights | None:
        """As rewound, as they are in training, or as the run left them."""
        run = self._runs.shown
        if run is None:
            return None
        if self.moment:
            return Weights(run.project, self.moment.checkpoint)
        if run.state == "running" or (run.active and not run.checkpoint):
            return self.live
        return Weights(run.project, run.checkpoint) if run.checkpoint else None
