"""The runs of the open work. GUI thread only."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from core.runs.checkpoint import Checkpoint
from core.runs.datasets import DataKey, data_key
from core.runs.run import Run
from gui.widgets.one_change import one_change


class RunList(QObject):
    """A run is a value, so a newer one takes its place here. To follow a run, remember its number.

    A number is never given twice, until other work is loaded.
    """

    # A run began, ended, paused, or was chosen, scored or deleted.
    changed = Signal()
    # The curves grew, or are another run's.
    progressed = Signal()
    overlay_changed = Signal()
    # These four come before `changed`.
    added = Signal(int)
    deleted = Signal()
    other_shown = Signal()
    # The numbers now mean the runs of other work.
    loaded = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._runs: dict[int, Run] = {}
        self.next_number = 1
        self._shown: int | None = None
        self._overlaid: list[int] = []
        self._data: dict[int, DataKey] = {}

    def __iter__(self) -> Iterator[Run]:
        """The oldest first."""
        return iter(list(self._runs.values()))

    def __len__(self) -> int:
        return len(self._runs)

    def numbered(self, number: int | None) -> Run | None:
        return None if number is None else self._runs.get(number)

    @property
    def shown(self) -> Run | None:
        return self.numbered(self._shown)

    @property
    def ticked(self) -> list[Run]:
        """In the order that they were ticked."""
        return [self._runs[number] for number in self._overlaid]

    @property
    def overlaid(self) -> list[Run]:
        """The runs whose curves are drawn beside those of the run on screen."""
        return self.on_data_of(self.shown, self.ticked) if self.shown else self.ticked

    def data_of(self, run: Run) -> DataKey:
        if run.number not in self._data:
            self._data[run.number] = data_key(run.project)
        return self._data[run.number]

    def on_data_of(self, run: Run, others: Iterable[Run]) -> list[Run]:
        return [other for other in others if self.data_of(other) == self.data_of(run)]

    @property
    def compared(self) -> list[Run]:
        """At most two, on one dataset: the last ticked, then the run on screen, then the latest."""
        shown = [self.shown] if self.shown and not self.shown.active else []
        ended = [run for run in self if not run.active]
        wanted = list(dict.fromkeys(reversed([*ended, *shown, *self.ticked])))
        pair = self.on_data_of(wanted[0], wanted)[:2] if wanted else []
        return sorted(pair, key=lambda run: run.number)

    # Which runs there are, and which are on screen

    def add(self, run: Run) -> Run:
        """Give `run` the next number, and show it."""
        if run.number != self.next_number:
            run = replace(run, number=self.next_number)
        self.next_number += 1
        self._runs[run.number] = run
        self.added.emit(run.number)
        self.show(run)
        return run

    def delete(self, run: Run) -> None:
        del self._runs[run.number]
        self._data.pop(run.number, None)
        self._overlaid = [number for number in self._overlaid if number != run.number]
        self.deleted.emit()
        self.show(self.shown)

    def show(self, run: Run | None) -> None:
        number = run.number if run else None
        if number != self._shown:
            self._shown = number
            self.other_shown.emit()
        self.announce()

    def overlay(self, runs: Iterable[Run]) -> None:
        self._overlaid = [run.number for run in runs]
        self.overlay_changed.emit()

    def load(self, runs: tuple[Run, ...], shown: Run | None) -> None:
        """Call `announce` once the rest of the work is in place."""
        self._runs, self._shown, self._overlaid = {}, None, []
        self._data = {}
        self.next_number = 1 + max((run.number for run in runs), default=0)
        for run in runs:
            number = run.number
            if number in self._runs:  # The file was put together by another program.
                number = self.next_number
                self.next_number += 1
            self._runs[number] = replace(run, number=number)
            if run is shown:
                self._shown = number
        self.loaded.emit()

    def announce(self) -> None:
        with one_change():
            self.changed.emit()
            self.progressed.emit()

    # Newer values of a run

    def update(self, run: Run) -> None:
        """`run` began, paused or ended."""
        self._runs[run.number] = run
        self.announce()

    def advance(self, run: Run) -> None:
        """`run` has longer curves or other weights."""
        self._runs[run.number] = run
        self.progressed.emit()

    def add_findings(self, run: Run) -> None:
        """`run` has the same curves and weights, and more is known about them."""
        self._runs[run.number] = run
        self.changed.emit()

    def move_checkpoint(self, run: Run, moved: Checkpoint) -> None:
        """`moved` holds the same numbers in another place, so no view need hear of it."""
        self._runs[run.number] = replace(run, checkpoint=moved)
