"""Version 1 did not note where weights came from. This works it out from the runs that a file holds."""

import numpy as np
from msgspec.structs import replace

from core.data.shared import Shared
from core.files.work import Work
from core.problems import Problem
from core.project.project import Project
from core.project.provenance import Leg, Provenance
from core.project.stages import stages
from core.runs.checkpoint import Checkpoint
from core.runs.hand_in import HandIn
from core.runs.run import Run
from core.samples.dataset import load


def with_provenance(work: Work) -> Work:
    runs: list[Run] = []
    for run in work.runs:
        if run.checkpoint:
            checkpoint = replace(run.checkpoint, provenance=_provenance(run, run.checkpoint, runs))
            start = Shared(checkpoint.as_trained(run.project)) if _has_locks(run.project) else None
            run = replace(run, checkpoint=checkpoint, project=replace(run.project, start=start))
        runs.append(run)
    current = runs[work.runs.index(work.run)] if work.run else None
    project = work.project
    # A locked layer had the weights of the run on screen.
    if _has_locks(project) and current and current.checkpoint:
        start = current.project.start or Shared(current.checkpoint.as_trained(current.project))
        project = replace(project, start=start)
    return Work(project, tuple(runs), current, HandIn(has_uncounted_looks=True))


def _has_locks(project: Project) -> bool:
    return not all(layer.trainable for layer in project.layers)


def _provenance(run: Run, checkpoint: Checkpoint, earlier: list[Run]) -> Provenance:
    try:
        seen = checkpoint.provenance.seen | load(run.project).seen
    except Problem:
        return replace(checkpoint.provenance, is_complete=False)
    if not run.epoch:
        # Imported, or taken from another file.
        return Provenance(seen=seen, is_complete=False)
    if not (run.first_epoch or run.kept_layers):
        return Provenance(legs=(_leg(run, ()),), seen=seen)
    parent = next((other for other in earlier if _is_parent(other, run, checkpoint)), None)
    if not (parent and parent.checkpoint):
        return Provenance(seen=seen)
    before = parent.checkpoint.provenance
    legs = before.legs
    if legs and 0 < run.first_epoch < parent.epoch:
        legs = (*legs[:-1], replace(legs[-1], epochs=run.first_epoch - parent.first_epoch))
    with_weights = tuple(stage.layer.id for stage in stages(run.project) if stage.parameters)
    kept = with_weights if run.first_epoch else with_weights[: run.kept_layers]
    return Provenance(legs=(*legs, _leg(run, kept)) if legs else (), seen=seen | before.seen)


def _leg(run: Run, kept: tuple[int, ...]) -> Leg:
    changes = [
        (epoch - run.first_epoch, rate) for epoch, rate in run.rate_changes if epoch >= run.first_epoch
    ]
    return Leg(
        layers=run.project.layers,
        training=run.project.training,
        kept=kept,
        resumes=bool(run.first_epoch),
        epochs=None if run.state == "finished" else run.epoch - run.first_epoch,
        rate_changes=tuple(changes),
    )


def _is_parent(other: Run, run: Run, checkpoint: Checkpoint) -> bool:
    """A continued run begins with its parent's curves. A run with locked layers still has their weights."""
    if other.checkpoint is None or not other.shares_data(run.project):
        return False
    if run.first_epoch:
        ours, theirs = ([p for p in each.history if p.epoch <= run.first_epoch] for each in (run, other))
        return bool(ours) and ours == theirs and other.first_epoch < run.first_epoch <= other.epoch
    locked = [
        name for stage in stages(run.project) if not stage.layer.trainable for name in stage.variable_shapes
    ]
    theirs_by_name = other.checkpoint.variables
    return bool(locked) and all(
        name in theirs_by_name and np.array_equal(theirs_by_name[name], checkpoint.variables[name])
        for name in locked
    )
