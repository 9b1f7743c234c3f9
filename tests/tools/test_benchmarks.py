"""The benchmarks run rarely, so a change elsewhere could break them unseen."""

from pathlib import Path

import pytest

from core.project.checks import blocking
from core.project.examples import example
from core.project.project import Project


@pytest.fixture(autouse=True)
def tools(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "tools")


def test_their_networks_can_train_and_are_all_different():
    from benchmarks.stacks import random_stacks
    from benchmarks.training import different_networks

    projects = [*random_stacks(10), *different_networks(120)]
    assert len({project.layers for project in projects}) == 130
    assert not any(map(blocking, projects))


@pytest.mark.slow
def test_each_contestant_that_needs_no_peers_takes_its_turn(tmp_path):
    from benchmarks.contest import Contest

    contest, project = Contest(tmp_path, None, 1), example("iris").project.with_training(epochs=3)
    turns = (contest.ours, contest.general_path, contest.keras)
    assert [len(turn(project)[0].ends) for turn in turns] == [3, 3, 3]


def test_the_networks_for_text_can_train():
    from bench_text import STEADY, stacked, transformer

    empty = Project().with_source("brazil-towns")
    assert not any(map(blocking, [transformer(empty), *(stacked(empty, each) for each in STEADY.values())]))
