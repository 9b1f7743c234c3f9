"""A run's curves while they grow."""

from msgspec.structs import replace

from core.runs.checkpoint import Checkpoint
from core.runs.run import Glimpse, Point, Run, State

# An epoch keeps the points from inside it while they add detail to the curve.
FEWEST_GLIMPSES = 4
MOST_DETAILED_EPOCHS = 30


class Recording:
    """It belongs to whoever trains the run. A slice costs the same however long the run has grown."""

    def __init__(self, run: Run) -> None:
        self._history = list(run.history)
        self._glimpses = list(run.glimpses)
        began = run.history[-1].epoch if run.history else 0
        # How many of the glimpses are from epochs that have ended.
        self._settled = sum(glimpse.epoch <= began for glimpse in run.glimpses)
        self._without_curves = replace(run, history=(), glimpses=())
        self._earlier_seconds = run.seconds

    def as_run(self, state: State) -> Run:
        """The run so far. This copies the curves, so ask when they are needed and not after every slice."""
        return replace(
            self._without_curves, state=state, history=tuple(self._history), glimpses=tuple(self._glimpses)
        )

    @property
    def progress(self) -> float:
        return self._without_curves.progress

    def record(
        self, epoch: float, seconds: float, ended: tuple[Point, ...], glimpse: Glimpse | None = None
    ) -> None:
        """Take in a slice. Its epochs count from the start of the run, and its seconds from ours."""
        first_epoch, seconds = self._without_curves.first_epoch, self._earlier_seconds + seconds
        self._without_curves = replace(self._without_curves, epoch=first_epoch + epoch, seconds=seconds)
        if glimpse:
            self._glimpses.append(replace(glimpse, epoch=first_epoch + epoch))
        for point in ended:
            self._end_epoch(replace(point, epoch=first_epoch + point.epoch))

    def _end_epoch(self, point: Point) -> None:
        self._history.append(point)
        inside = len(self._glimpses) - self._settled
        if len(self._history) > MOST_DETAILED_EPOCHS or inside < FEWEST_GLIMPSES:
            del self._glimpses[self._settled :]
        self._settled = len(self._glimpses)

    def set_rate(self, rate: float) -> None:
        """The learning rate of the slices that follow."""
        run = self._without_curves
        if rate != run.rate:
            self._without_curves = replace(run, rate_changes=(*run.rate_changes, (run.epoch, rate)))

    def set_checkpoint(self, checkpoint: Checkpoint) -> None:
        """The weights after the last slice."""
        run = self._without_curves
        self._without_curves = replace(run, checkpoint=checkpoint, checkpoint_epoch=run.epoch)
