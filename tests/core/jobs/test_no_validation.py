"""Training with a Validation share of 0."""

import json
import runpy

import numpy as np
import pytest

from core.cli import arguments
from core.export.reports import write_history
from core.files import project_file
from core.files.work import Work
from core.jobs import experiments
from core.jobs.training import train
from core.problems import Problem
from core.project.examples import example
from core.project.project import Project
from core.runs.advice import advice
from core.runs.run import Run
from core.samples.dataset import load
from core.samples.input_kinds import suggested
from tests.core.export.test_exporting import image_set_project
from tests.own_data import noisy_table, own_project


def trained(project):
    return train(Run(project=project), load(project), "CPU", lambda share: None)


@pytest.mark.parametrize("split", ["auto", "time", "random"])
def test_the_validation_rows_train_and_the_test_part_stays(split):
    project = own_project(noisy_table(50, 50), split=split)
    usual, without = load(project), load(project.with_data(validation=0))
    assert not len(without.validation) and set(without.test) == set(usual.test)
    assert set(without.train) == {*usual.train, *usual.validation}


@pytest.mark.parametrize("name", ["xor", "wave", "iris", "mnist"])
def test_no_kind_of_source_keeps_a_validation_part(name):
    assert load(Project().with_source(name).with_data(validation=0)).splits == [
        "train",
        "test",
    ]


def test_it_learns_the_same_weights_cross_validates_and_notices_an_explosion():
    project = example("xor").project.with_training(epochs=6)
    usual, run = trained(project), trained(project.with_data(validation=0))
    np.testing.assert_array_equal(
        run.checkpoint.variables["1/kernel"], usual.checkpoint.variables["1/kernel"]
    )
    assert run.validation is None and "alidation" not in getattr(advice(run), "text", "")
    assert experiments.cross_validate(run, 3, "CPU", lambda share: None).pooled.count == len(
        load(project).train
    )
    line = example("linear-regression").project.with_data(validation=0)
    with pytest.raises(Problem, match="exploded"):
        trained(line.with_training(epochs=3, learning_rate=1e3))


@pytest.mark.parametrize("kind", ["rare", "number", "photos"])
def test_the_command_line_and_the_exports_leave_validation_out(kind, tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "Agg")
    monkeypatch.setattr("matplotlib.pyplot.show", lambda: None)
    project = {
        "rare": lambda: own_project(noisy_table(190, 10)),
        "number": lambda: Project().with_source("auto-mpg"),
        "photos": image_set_project,
    }[kind]().with_data(validation=0)
    project = suggested(project).with_training(epochs=1, class_weights=kind == "rare")
    path = tmp_path / "mine.layerlab"
    project_file.save(path, Work(project))
    assert arguments.run(["train", str(path), "--out", str(path), "--json"], None) == 0
    printed = json.loads(capsys.readouterr().out)
    assert "validation" not in printed and printed["history"][0]["validation"] is None and printed["test"]
    write_history(tmp_path / "history.csv", project_file.load(path).run)
    assert "val_" not in (tmp_path / "history.csv").read_text()
    assert (
        arguments.run(["export", str(path), "--to", "python", "--out", str(tmp_path / "script.py")], None)
        == 0
    )
    names = runpy.run_path(str(tmp_path / "script.py"))
    assert len(names["x_train"]) == len(load(project).train) and "x_val" not in names
    assert (
        arguments.run(["export", str(path), "--to", "keras", "--out", str(tmp_path / "m.keras")], None) == 0
    )
