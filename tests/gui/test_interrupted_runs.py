"""A run that fails keeps its last sound weights, and one that was saved half-way can be finished."""

import math

import numpy as np
import pytest

from core.files import project_file
from core.jobs.training import scores
from core.samples.dataset import load


def stride(app, whole_epoch):
    """Weights also arrive on the way, so this waits for the very step at which the stride ends."""
    project, active = app.document.project, app.lab.training.active
    per_epoch = math.ceil(len(app.lab.data.dataset.train) / project.training.batch_size)
    before = (active or app.document.run).checkpoint.step if app.document.run else 0
    wanted = (before // per_epoch + 1) * per_epoch if whole_epoch else before + 1
    app.lab.training.step("epoch" if whole_epoch else "batch")

    def has_arrived():
        checkpoint = app.document.run.checkpoint
        return app.state == "paused" and checkpoint and checkpoint.step == wanted

    app.wait(has_arrived)


def assert_same_weights(first, second):
    assert first.step == second.step
    for name, array in first.variables.items():
        np.testing.assert_array_equal(array, second.variables[name])


@pytest.mark.parametrize("cause", ["divergence", "memory"])
def test_a_failed_run_keeps_its_last_sound_weights(app, tmp_path, answer, monkeypatch, cause):
    app.open("mpg-network", optimizer="SGD", learning_rate=0.01, epochs=20, schedule="constant", patience=0)
    for _epoch in range(3):
        stride(app, whole_epoch=True)
    sound = app.document.run.history[-1].validation
    with monkeypatch.context() as patch:
        if cause == "divergence":
            app.set("setting-learning_rate", 1000)
        else:
            from core.engine.devices import explaining_memory
            from core.engine.libraries import tf
            from core.engine.loop import Loop

            def exhausted(*_given):
                with explaining_memory():
                    raise tf.errors.ResourceExhaustedError(None, None, "OOM")

            patch.setattr(Loop, "run", exhausted)
        app.train("pause")
    run = app.document.run
    assert app.state == "failed" and app.lab.notices.current.tone == "bad"
    assert not run.is_out_of_date(app.document.project)
    assert run.epoch == run.checkpoint_epoch == 3 and "epoch 3 are kept" in app.find("run-status").text()
    assert scores(run, load(run.project), ["validation"])["validation"].loss == pytest.approx(
        sound.loss, 1e-4
    )

    timeline = app.document.timeline
    assert max(snapshot.epoch for snapshot in timeline.snapshots) <= 3
    timeline.rewind(1)
    assert 0 < timeline.epoch < 2 and app.document.weights
    timeline.rewind(None)
    answer(file=tmp_path / "failed.layerlab")
    app.train("save")
    assert_same_weights(project_file.load(tmp_path / "failed.layerlab").run.checkpoint, run.checkpoint)
    answer(file=tmp_path / "failed.keras", button="Export")
    app.window.files.exporter.export("keras")
    app.settle()
    assert (tmp_path / "failed.keras").exists()
    app.set("setting-learning_rate", 0.01)
    app.train("continue")
    assert app.state == "finished" and app.document.run.first_epoch == 3
    assert app.document.run.validation.loss < sound.loss


@pytest.mark.parametrize("is_continued", [False, True])
def test_a_run_saved_while_paused_ends_as_the_unbroken_one(launch, tmp_path, is_continued):
    app = launch()
    app.open("xor", epochs=6, schedule="cosine", learning_rate=0.03, patience=4)
    if is_continued:
        app.train()
    for whole_epoch, rate in ((True, 0.05), (True, 0.05), (False, 0.02)):
        stride(app, whole_epoch)
        app.set("setting-learning_rate", rate)
    app.window.files.saving.save_to(tmp_path / "paused.layerlab")
    app.wait(lambda: app.document.path)
    app.train("pause")
    unbroken = app.document.run

    other = launch()
    other.window.files.open(tmp_path / "paused.layerlab")
    other.settle()
    assert "epoch 2.06 of 6" in other.find("notice").headline.text()
    other.click(*(("pause",) if is_continued else ("fix", other.find("notice"))))
    other.settle()
    run = other.document.run
    assert other.state == "finished" and other.document.modified and not other.find("pause").isEnabled()
    assert len(other.document.runs) == len(run.checkpoint.provenance.legs) == 1 + is_continued
    assert run.checkpoint.provenance.legs == unbroken.checkpoint.provenance.legs
    assert (run.history, run.rate_changes) == (unbroken.history, unbroken.rate_changes)
    assert run.scores == unbroken.scores
    assert_same_weights(run.checkpoint, unbroken.checkpoint)
