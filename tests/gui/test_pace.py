"""A run takes at least the chosen time, however early it ends. No clock is read: the shares are added up."""

import pytest

from core.engine.trainer import Trainer
from core.project.examples import example
from core.samples.dataset import load
from gui.threads.pace import Pace


def paced(project):
    """The share of the chosen time that the run takes, and the share of its planned steps."""
    trainer = Trainer(project, load(project))
    pace, taken = Pace(0, trainer.total_steps), 0.0
    while not trainer.done:
        share = pace.share_per_step(trainer.step, trainer.earliest_end)
        trainer.advance(1)
        pace.spend(share)
        taken += share
    return taken, trainer.step / trainer.total_steps


@pytest.mark.parametrize(
    ("name", "settings"),
    [("perceptron", {"epochs": 200}), ("iris", {"patience": 3, "learning_rate": 0.3})],
)
def test_a_run_that_stops_early_takes_the_whole_time(name, settings):
    taken, done = paced(example(name).project.with_training(**settings))
    assert done < 0.5 and 0.999 < taken < 1.5


def test_a_run_that_cannot_stop_early_takes_just_that_time():
    assert paced(example("iris").project.with_training(epochs=3)) == pytest.approx((1, 1))
