"""Noting down what a run does to its weights, so that each of its checkpoints can tell its own past."""

from functools import cached_property

from msgspec.structs import replace

from core.data.identity import Seen
from core.project.project import Project
from core.project.provenance import Leg, Provenance, layer_ids
from core.runs.checkpoint import Checkpoint
from core.samples.dataset import Dataset


class LegRecorder:
    def __init__(self, project: Project, dataset: Dataset, start: Checkpoint | None) -> None:
        self._dataset, self._rate = dataset, project.training.learning_rate
        self._before = start.provenance if start else Provenance()
        self._leg = Leg(
            layers=project.layers,
            training=project.training,
            kept=layer_ids(start.variables) if start else (),
            resumes=bool(start and start.optimizer),
        )

    def reopen(self) -> float:
        """Carry on with the last leg, in place of a new one. Gives the rate that it had come to."""
        *earlier, last = self._before.legs
        self._before, self._leg = replace(self._before, legs=tuple(earlier)), replace(last, epochs=None)
        self._rate = last.rate_changes[-1][1] if last.rate_changes else last.training.learning_rate
        return self._rate

    def note_rate(self, epoch: float, rate: float) -> None:
        """Call it before each stretch of steps, with the rate that they will use."""
        if rate != self._rate:
            self._rate = rate
            self._leg = replace(self._leg, rate_changes=(*self._leg.rate_changes, (epoch, rate)))

    def provenance(self, epoch: float, is_done: bool) -> Provenance:
        if not epoch:
            return self._before
        leg = self._leg if is_done else replace(self._leg, epochs=epoch)
        return replace(self._before, legs=(*self._before.legs, leg), seen=self._seen)

    @cached_property
    def _seen(self) -> Seen:
        return self._before.seen | self._dataset.seen
