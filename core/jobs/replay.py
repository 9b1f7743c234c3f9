"""Doing again, on other samples or under another seed, all the training that made some weights."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from core.jobs.training import begin
from core.project.project import Project
from core.project.provenance import Leg, Origin, Provenance, of_layers
from core.runs.checkpoint import Checkpoint
from core.samples.dataset import Dataset
from core.settings import LARGEST_SEED

if TYPE_CHECKING:
    from core.engine.trainer import Trainer


def replay(
    project: Project,
    provenance: Provenance,
    dataset: Dataset,
    device: str,
    seed_shift: int,
    progress: Callable[[float], None],
) -> Checkpoint:
    """Every leg in turn, with its locks, its changes of rate and its stop. It takes at least one leg."""
    checkpoint = _from_origin(provenance.origin, dataset) if provenance.origin else None
    for done, leg in enumerate(provenance.legs):
        training = replace(leg.training, seed=(leg.training.seed + seed_shift) % (LARGEST_SEED + 1))
        trial = replace(project.data_only, layers=leg.layers, training=training)
        trainer = begin(trial, dataset, device, _start_of(leg, checkpoint))
        for share in _follow(leg, trainer):
            progress((done + share) / len(provenance.legs))
        checkpoint = trainer.checkpoint()
    assert checkpoint is not None
    return checkpoint


def _from_origin(origin: Origin, dataset: Dataset) -> Checkpoint:
    return Checkpoint(
        variables=origin.variables,
        optimizer="",
        slots={},
        step=0,
        preparation=origin.preparation or dataset.preparation,
        provenance=Provenance(origin=origin, seen=origin.seen),
    )


def _start_of(leg: Leg, before: Checkpoint | None) -> Checkpoint | None:
    if before is None or leg.resumes:
        return before
    return replace(before, variables=of_layers(before.variables, leg.kept), optimizer="", slots={}, step=0)


def _follow(leg: Leg, trainer: "Trainer") -> Iterator[float]:
    """Train as the leg did, and give the share that is done after each slice."""
    steps = trainer.steps_per_epoch
    last = trainer.total_steps if leg.epochs is None else max(1, round(leg.epochs * steps))
    changes = [(round(epoch * steps), rate) for epoch, rate in leg.rate_changes]
    while not trainer.done and trainer.step < last:
        while changes and changes[0][0] <= trainer.step:
            trainer.rate = changes.pop(0)[1]
        until = min(last, changes[0][0]) if changes else last
        trainer.advance(until - trainer.step)
        yield trainer.step / last
