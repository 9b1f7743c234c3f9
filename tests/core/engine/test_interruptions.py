"""A run that fails keeps sound weights, and one that was interrupted ends as planned."""

import numpy as np
import pytest
from msgspec.structs import replace

from core.engine.loop import Loop
from core.engine.predictor import Predictor
from core.engine.trainer import Trainer
from core.files import project_file
from core.files.project_file import Work
from core.problems import Problem
from core.project.training import Augmentation
from core.runs.run import Run
from core.samples.dataset import load
from tests.core.engine.projects import AGAINST_KERAS, PICTURES, TABLE, finish, trained

LINE = AGAINST_KERAS["squared error"].with_training(epochs=50)


def validation_loss(project, checkpoint):
    dataset = load(project)
    rows = dataset.validation
    return Predictor(project, checkpoint).evaluate(dataset.inputs[rows], dataset.labels[rows])[1].loss


@pytest.mark.parametrize("most", [1, 2, None])
@pytest.mark.parametrize("sound_steps", [0, 4, 5, 6])
@pytest.mark.parametrize("rate", [5.0, 1e30])
def test_a_diverging_loss_leaves_sound_weights(rate, sound_steps, most):
    trainer = Trainer(LINE, load(LINE))
    while trainer.step < sound_steps:
        trainer.advance(1)
    trainer.rate = rate
    with pytest.raises(Problem) as caught:
        finish(trainer, most)
    assert caught.value.remedy == "lower-rate"
    checkpoint = trainer.checkpoint()
    # The last good step is given up too if nothing but the failed call ever ran on its result.
    assert checkpoint.step == trainer.step >= sound_steps - 1
    assert validation_loss(LINE, checkpoint) < 1e5
    assert all(np.isfinite(array).all() for array in checkpoint.slots.values())


def test_the_epochs_before_a_failure_are_reported_and_kept(monkeypatch):
    wanted, points = trained(TABLE)
    project = TABLE.with_training(epochs=5)
    trainer, run, reported = Trainer(project, load(project)), Loop.run, []

    def failing(*arguments):
        if trainer.step == 6:
            raise MemoryError
        return run(*arguments)

    monkeypatch.setattr(Loop, "run", failing)
    monkeypatch.setattr("core.engine.trainer.SLICE_SECONDS", 1000)
    reported += trainer.advance().ended
    with pytest.raises(Problem, match="ran out of memory"):
        trainer.advance()
    assert reported == points
    np.testing.assert_equal(trainer.checkpoint().variables, wanted.variables)


def interrupted(project, steps, start=None):
    trainer, points = Trainer(project, load(project), start=start), []
    while trainer.step < steps:
        if trainer.step == 1:
            trainer.rate /= 2
        points += trainer.advance(1).ended
    return trainer, points


@pytest.mark.parametrize("steps", [2, 6, 7])
@pytest.mark.parametrize(
    "project",
    [
        TABLE.with_training(epochs=4, schedule="warm-up"),
        PICTURES.with_training(epochs=3, augmentation=Augmentation(shift=0.2)),
        TABLE.with_training(epochs=60, patience=3, learning_rate=2.0),
    ],
    ids=["schedule", "augmented", "early stopping"],
)
def test_a_run_saved_halfway_ends_exactly_as_planned(project, steps, tmp_path):
    trainer, _points = interrupted(project, steps, start=trained(project.with_training(epochs=1))[0])
    run = Run(project=project, state="stopped", checkpoint=trainer.checkpoint())
    project_file.save(tmp_path / "paused.layerlab", Work(project, (run,), run))
    saved = project_file.load(tmp_path / "paused.layerlab").runs[0].checkpoint
    later = Trainer(project, load(project), start=saved, finishing=True)
    assert (later.step, later.rate) == (steps, trainer.rate)
    assert finish(later) == finish(trainer)
    assert later.stopped_early == bool(project.training.patience)
    ended, planned = later.checkpoint(), trainer.checkpoint()
    np.testing.assert_equal(ended.variables | ended.slots, planned.variables | planned.slots)
    assert (ended.step, ended.provenance.legs) == (planned.step, planned.provenance.legs)
    assert not ended.progress and not ended.epochs_into_plan


def test_without_its_sums_a_run_still_ends_with_the_planned_weights():
    project = TABLE.with_training(epochs=4, schedule="cosine")
    trainer, _points = interrupted(project, 4)
    later = Trainer(project, load(project), start=replace(trainer.checkpoint(), progress={}), finishing=True)
    assert finish(later)[1:] == finish(trainer)[1:]
    np.testing.assert_equal(later.checkpoint().variables, trainer.checkpoint().variables)
