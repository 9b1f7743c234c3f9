"""Moves the weights of runs that are not on screen from memory to disk."""

from PySide6.QtCore import QObject

from core.runs.checkpoint import Checkpoint
from core.runs.checkpoint_cache import CheckpointCache
from gui.state.runs import RunList
from gui.threads.background import Background


class RunStorage(QObject):
    def __init__(self, runs: RunList, copier: Background) -> None:
        super().__init__(runs)
        self._runs, self._copier = runs, copier
        self._cache = CheckpointCache()
        # The checkpoints that are on disk, or on their way there.
        self._moved: set[Checkpoint] = set()
        runs.changed.connect(self._move_older_runs)

    def close(self) -> None:
        """Call once the copier has ended."""
        self._cache.close()

    def _move_older_runs(self) -> None:
        self._moved &= {run.checkpoint for run in self._runs}
        for run in self._runs:
            is_in_use = run.active or run is self._runs.shown
            if run.checkpoint and not is_in_use and run.checkpoint not in self._moved:
                self._move(run.checkpoint)

    def _move(self, checkpoint: Checkpoint) -> None:
        def keep(on_disk: Checkpoint) -> None:
            self._moved.discard(checkpoint)
            self._moved.add(on_disk)
            for run in self._runs:
                # A run may be back on screen by now, and views know its weights by their identity.
                if run.checkpoint is checkpoint and not (run.active or run is self._runs.shown):
                    self._runs.move_checkpoint(run, on_disk)

        self._moved.add(checkpoint)
        # With a full disk the checkpoint just stays in memory.
        self._copier.run(self, lambda: self._cache.put(checkpoint), keep, lambda _problem: None)
