"""Panels hold no work: they can be built anew at any time, and results stay with their runs."""

import threading

import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QTabWidget
from shiboken6 import isValid

from core.files.work import Work
from core.jobs import experiments
from tools.driver import SEVEN


def press_f11(app):
    old = app.find("train")
    next(
        each for each in app.window.findChildren(QAction) if each.shortcut() == QKeySequence("F11")
    ).trigger()
    app.wait(lambda: not isValid(old))


def show_cross_validation(app):
    app.tab("results")
    app.find("result-tabs").setCurrentIndex(2)


@pytest.fixture
def gate(monkeypatch):
    """Holds each training of an experiment back until it is set. The worker still answers meanwhile."""
    opened, replay = threading.Event(), experiments.replay

    def held(*given):
        progress = given[-1]
        while not opened.wait(0.01):
            progress(0.0)
        return replay(*given)

    monkeypatch.setattr(experiments, "replay", held)
    return opened


def test_experiments_outlast_their_panels_and_are_saved_with_their_runs(launch, gate, tmp_path):
    app = launch()
    app.open("xor", epochs=2)
    app.train()
    app.set("setting-epochs", 3)
    app.train()
    app.tab("runs")
    app.click("repeat")
    press_f11(app)
    assert app.all("repeat-cancel") and not app.all("repeat")
    gate.set()
    app.settle()
    repeated = app.find("repeat-outcome").text()
    assert "Run 1, 5 seeds" in repeated and "Run 2, 5 seeds" in repeated

    app.window.files.saving.save_to(tmp_path / "a.layerlab")
    show_cross_validation(app)
    app.settle()
    assert not app.document.modified
    gate.clear()
    app.click("cross-validate")
    press_f11(app)
    app.document.runs.show(app.document.runs.numbered(1))
    gate.set()
    app.settle()
    first, second = app.document.runs
    assert app.document.modified and first.cross_validation is None
    assert len(second.cross_validation.values) == 5
    show_cross_validation(app)
    assert not app.find("cross-validate-outcome").text()
    app.document.runs.show(second)
    validated = app.find("cross-validate-outcome").text()
    assert validated.startswith("Run 2:")
    app.window.files.saving.save()
    app.settle()

    other = launch()
    other.window.files.open(tmp_path / "a.layerlab")
    other.settle()
    show_cross_validation(other)
    assert other.find("cross-validate-outcome").text() == validated
    other.tab("runs")
    assert other.find("repeat-outcome").text() == repeated


def test_an_experiment_can_be_cancelled_from_a_rebuilt_panel(app, gate):
    app.open("xor", epochs=2)
    app.train()
    app.train()
    app.tab("runs")
    app.click("repeat")
    press_f11(app)
    app.train("repeat-cancel")
    assert app.all("repeat") and not any(run.repeats for run in app.document.runs)


def test_what_was_under_way_never_lands_on_the_runs_of_other_work(app):
    app.open("xor", epochs=2)
    app.train()
    saved = replace(app.document.run, scores={})
    app.open("circles", epochs=100_000)
    app.window.files.opening.show(Work(app.document.project), None)
    app.click("train")
    app.wait(lambda: app.document.run.history)
    assert app.document.run.number == saved.number
    app.window.files.opening.show(Work(saved.project, (saved, saved), saved), None)
    app.settle()
    assert [run.number for run in app.document.runs] == [1, 2] and not app.document.modified
    assert all(run.history == saved.history and not run.scores for run in app.document.runs)


def test_teaching_outlasts_its_panel(app):
    app.open("mnist-flat", epochs=1)
    app.train()
    app.tab("try")
    app.set("digit-reader", "shipped")

    def teach():
        app.window.findChild(QTabWidget, "digit-tabs").setCurrentIndex(1)
        app.settle()
        return app.find("collection-scores").text()

    teach()
    for lean in range(6):
        app.draw([[(x + 0.03 * lean * y, y) for x, y in SEVEN[0]]])
        app.click("that-was-7")
        app.wait(lambda: not app.find("digit-pad").strokes)
    app.click("quick")
    press_f11(app)
    assert "of 6" in teach() and app.find("quick").isChecked()
    assert app.find("digit-reader").currentData() == "shipped"
    app.set("digit-reader", "own")
    app.settle()
    app.click("fine-tune")
    press_f11(app)
    assert "Before fine-tuning" in teach()


def test_a_photo_of_a_digit_stays_on_the_pad(app, tmp_path):
    pixels = np.full((100, 100), 255, np.uint8)
    pixels[20:80, 46:54] = 0
    Image.fromarray(pixels).save(tmp_path / "one.png")
    app.open("mnist-flat")
    app.window.files.open(tmp_path / "one.png")
    app.settle()
    press_f11(app)
    app.settle()
    assert app.find("digit-guess").text() == "1"
    app.click("digit-clear")
    press_f11(app)
    assert app.find("digit-pad").picture is None


def test_painting_still_retrains_and_keeps_one_run(app):
    app.open("xor", epochs=2)
    app.tab("try")
    for number, height in ((1, 0.4), (2, 0.6)):
        app.click("paint-A")
        app.draw([[(0.4, height), (0.6, height)]], "plane")
        press_f11(app)
        app.wait(lambda number=number: app.document.runs.numbered(number) and app.state == "finished")
    assert [run.number for run in app.document.runs] == [2]


def test_weights_changed_by_hand_stay_one_run_and_are_scored(app):
    app.open("logistic-regression", epochs=2)
    app.train()
    trained = app.document.run
    app.tab("inside")
    for factor in (0, -1):
        variables = {name: factor * value for name, value in trained.checkpoint.variables.items()}
        app.lab.hand_edits.keep(trained.project, replace(trained.checkpoint, variables=variables))
        press_f11(app)
    app.wait(lambda: app.document.run.scores)
    assert len(app.document.runs) == 2 and "by hand" in app.find("inside-status").text()
    assert app.document.run.validation.accuracy == pytest.approx(1 - trained.validation.accuracy)
