import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from core.jobs.training import train
from core.runs import snapshots
from core.runs.run import Run
from core.samples.dataset import load
from tools.driver import LEFT, SEVEN


def same_weights(first, second):
    return all(np.array_equal(first.variables[name], second.variables[name]) for name in first.variables)


def step(app, stride, until):
    app.find("step").menu().actions()[stride == "epoch"].trigger()
    app.wait(lambda: app.document.run.checkpoint_epoch >= until and app.state == "paused")
    app.pause(0.1)
    assert app.document.run.epoch == until


def test_pacing_pausing_and_stepping_never_change_the_result(app):
    app.open("xor", epochs=12)
    app.lab.training.set_pace(2.0)
    step(app, "batch", until=1 / 16)
    step(app, "epoch", until=1)
    # Slow enough that the run cannot end before the click on Pause.
    app.lab.training.set_pace(120.0)
    app.click("train")
    app.wait(lambda: app.state == "running" and app.document.run.epoch > 1)
    app.click("pause")
    app.wait(lambda: app.state == "paused")
    paused_at = app.document.run.epoch
    app.pause(0.1)
    assert app.document.run.epoch == paused_at < 12
    app.find("speed").setValue(app.find("speed").maximum())
    app.train("pause")

    project = app.document.project
    plain = train(Run(project=project), load(project), "auto", lambda _share: None)
    assert app.state == "finished" and app.document.run.history == plain.history
    assert same_weights(app.document.run.checkpoint, plain.checkpoint)


def test_stop_continue_and_reset(app):
    app.open("xor", epochs=50_000)
    app.click("train")
    app.wait(lambda: app.document.run.history)
    app.train("stop")
    stopped = app.document.run
    assert app.state == "stopped" and stopped.checkpoint
    app.set("setting-epochs", 3)
    app.train("continue")
    assert app.document.run.epoch == stopped.epoch + 3
    assert app.document.run.checkpoint.step == stopped.checkpoint.step + 3 * 16
    app.click("reset")
    assert app.state == "idle" and app.find("boundary").field is None and len(app.document.runs) == 2


def test_stopping_before_the_run_has_begun(app):
    app.window.files.opening.open_example("xor")
    app.find("train").click()
    app.find("stop").click()
    assert app.state == "stopped"
    app.train()
    assert app.state == "finished"


def test_the_rate_changes_mid_run_and_other_edits_wait_for_the_next(app):
    app.open("xor", epochs=4)
    step(app, "epoch", until=1)
    app.set("setting-learning_rate", 0.5)
    app.set("setting-batch_size", 7)
    app.train()
    run = app.document.run
    assert run.rate_changes == ((1.0, 0.5),) and run.checkpoint.step == 4 * 16
    assert run.validation.accuracy > 0.95
    assert "Out of date" in app.find("coach").cause.text()


def test_a_diverging_loss_stops_the_run_and_offers_a_lower_rate(app):
    app.open("mpg-network", optimizer="SGD", learning_rate=100.0, epochs=20)
    app.train()
    assert app.state == "failed"
    app.click("fix", app.find("notice"))
    app.settle()
    assert app.state == "finished" and app.document.project.training.learning_rate <= 0.01


def test_a_missing_gpu_offers_the_cpu(app):
    app.open("xor", epochs=2)
    app.lab.training.set_device("GPU:7")
    app.train()
    assert app.state == "failed"
    app.click("fix", app.find("notice"))
    app.settle()
    assert app.state == "finished" and app.find("run-status").text().endswith("CPU")


def test_curves_move_inside_an_epoch_and_the_pad_answers_during_training(app):
    app.open("mnist-flat", epochs=1)
    app.lab.training.set_pace(45.0)
    app.click("train")
    curves = app.find("curves")
    app.wait(lambda: len(curves.loss.estimates.getData()[0]) >= 3)
    assert not app.document.run.history and "left" in app.find("run-status").text()
    QTest.mouseMove(curves.loss.viewport(), QPoint(60, 40))
    app.wait(lambda: curves.readouts[0].text().startswith("epoch"), 5)
    app.tab("try")
    app.draw(SEVEN)
    app.wait(lambda: app.find("digit-guess").text())
    assert app.state == "running"
    # The fixture now closes the window in mid-run, and checks that the worker ends.


def test_rewinding_shows_the_past_and_continues_from_it(app):
    app.open("xor", epochs=40)
    app.train()
    first, final_picture = app.document.run, app.find("boundary").field
    chart = app.find("curves").loss.viewport()
    QTest.mouseClick(chart, LEFT, pos=QPoint(chart.width() // 4, 40))
    app.settle()
    moment = app.document.timeline.moment
    assert 0 < moment.epoch < 15 and app.find("boundary").field != final_picture
    app.set("setting-epochs", 2)
    app.train("continue-from-here")
    child = app.document.run
    assert child.number != first.number and child.epoch == pytest.approx(moment.epoch + 2)
    assert child.checkpoint.step == moment.checkpoint.step + 32 and len(first.history) == 40


def test_snapshots_stay_within_their_budget_and_crowd_the_start(app, monkeypatch):
    monkeypatch.setattr(snapshots, "BUDGET", 20_000)
    app.open("xor", epochs=40)
    app.train()
    gaps = np.diff([snapshot.epoch for snapshot in app.document.timeline.snapshots])
    assert len(gaps) > 5 and gaps[0] < gaps[-1] / 5
    for _more in range(3):
        app.train("continue")
        assert sum(snapshot.checkpoint.size for snapshot in app.document.timeline.snapshots) <= 20_000


def test_trained_layers_are_kept_and_locked_when_asked(app):
    app.open("xor", epochs=3)
    app.train()
    learned = app.document.run.checkpoint.variables["1/kernel"]
    app.click("layer-card")
    app.click("layer-lock")
    app.click("add-layer")
    app.click("add-Dense")
    app.click("keep-weights")
    app.train()
    assert len(app.document.run.project.layers) == 3
    np.testing.assert_array_equal(app.document.run.checkpoint.variables["1/kernel"], learned)


def test_a_score_from_inside_an_epoch_is_marked_as_an_estimate(app):
    app.open("mnist-flat", epochs=1)
    app.lab.training.step("batch")
    status = app.find("run-status")
    app.wait(lambda: app.state == "paused" and app.document.run.epoch and "on validation" in status.text())
    assert "≈" in status.text()
    app.train("pause")
    app.wait(lambda: app.state == "finished")
    assert "≈" not in app.find("run-status").text()
    assert "on validation" in status.text().split(" · ")[1], "a narrow window has room for no more"
