"""`layerlab train` loses neither its own run nor what was saved meanwhile."""

import numpy as np
from msgspec.structs import replace

from core.cli import arguments
from core.files import project_file
from core.files.work import Work
from core.jobs import training
from core.project.examples import example
from core.runs.recording import Recording
from core.runs.run import Run
from core.samples.dataset import load

PROJECT = example("xor").project.with_training(epochs=3, schedule="cosine")


def trained(path, *options):
    assert arguments.run(["train", str(path), *options, "--out", str(path.with_stem("out"))], None) == 0
    return project_file.load(path.with_stem("out"))


def test_a_file_saved_during_the_training_is_kept_and_so_is_the_run(tmp_path, monkeypatch, capsys):
    path, train = tmp_path / "a.layerlab", training.train
    project_file.save(path, Work(PROJECT))

    def train_while_a_window_saves(*given, **named):
        project_file.save(path, Work(PROJECT.with_training(epochs=99)))
        return train(*given, **named)

    monkeypatch.setattr(training, "train", train_while_a_window_saves)
    assert arguments.run(["train", str(path), "--out", str(path)], None) != 0
    assert "a-2.layerlab" in capsys.readouterr().err
    assert project_file.load(path).project.training.epochs == 99
    assert project_file.load(tmp_path / "a-2.layerlab").run.epoch == 3


def test_continue_finishes_an_unfinished_run_unless_it_is_given_epochs(tmp_path):
    path, recording = tmp_path / "a.layerlab", Recording(Run(project=PROJECT))
    trainer = training.begin(PROJECT, load(PROJECT), "auto", None)
    while trainer.step < 21:
        piece = trainer.advance(21 - trainer.step)
        recording.record(piece.epoch, 1000.0, piece.ended)
    recording.set_checkpoint(trainer.checkpoint())
    paused = recording.as_run("paused").as_saved()
    project_file.save(path, Work(PROJECT, (paused, replace(paused, number=2)), paused))

    unbroken, finished = trained(path).run, trained(path, "--continue")
    assert [run.state for run in finished.runs] == ["finished", "stopped"]
    assert finished.run.history == unbroken.history and finished.run.seconds > 1000
    assert finished.run.checkpoint.provenance.legs == unbroken.checkpoint.provenance.legs
    for name, array in unbroken.checkpoint.variables.items():
        np.testing.assert_array_equal(finished.run.checkpoint.variables[name], array)
    assert trained(path, "--continue", "--epochs", "3").run.epoch == paused.epoch + 3
