import tracemalloc

import pytest

from core.project.examples import example
from core.project.tasks.score import Score
from core.runs.recording import Recording
from core.runs.run import Point, Run
from core.runs.spread import Spread

PROJECT = example("xor").project
SCORE = Score(loss=1.0, accuracy=0.5)


def point(epoch):
    return Point(epoch=epoch, train=SCORE, validation=SCORE)


def test_a_run_that_was_handed_out_never_changes():
    recording = Recording(Run(project=PROJECT))
    recording.record(1, 0.1, (point(1),))
    early = recording.as_run("running")
    recording.set_rate(0.5)
    recording.record(2, 0.2, (point(2),))
    late = recording.as_run("finished")
    assert (early.epoch, early.history, early.rate_changes) == (1, (point(1),), ())
    assert (late.epoch, late.history, late.rate_changes) == (2, (point(1), point(2)), ((1, 0.5),))
    with pytest.raises(AttributeError):
        early.epoch = 2


def test_a_slice_of_a_very_long_run_copies_none_of_its_history():
    history = tuple(point(epoch + 1) for epoch in range(100_000))
    recording = Recording(Run(project=PROJECT, history=history))
    recording.record(100_001, 0, (point(100_001),))  # The list makes room for more.
    tracemalloc.start()
    recording.record(100_002, 0, (point(100_002),))
    _now, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 10_000 and len(recording.as_run("finished").history) == 100_002


def test_a_continued_run_goes_on_with_the_curves_but_not_the_experiments():
    spread = Spread((0.5, 0.7))
    parent = Run(project=PROJECT, history=(point(1), point(2)), cross_validation=spread, repeats={0: spread})
    recording = Recording(parent.child(PROJECT, 1, None))
    recording.record(2, 0, (point(1), point(2)))
    child = recording.as_run("finished")
    assert [each.epoch for each in child.history] == [1, 2, 3]
    assert child.cross_validation is None and not child.repeats
