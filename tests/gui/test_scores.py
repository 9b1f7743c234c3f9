"""One figure everywhere, with its doubt."""

import threading

import numpy as np
import pytest
from msgspec.structs import replace

from core.files.work import Work
from core.jobs import experiments
from core.project.provenance import Provenance
from core.samples.dataset import load
from core.samples.input_kinds import suggested
from gui.widgets.sheet import Sheet
from tests.own_data import noisy_table, own_project


def show(app, project):
    app.window.files.opening.show(Work(project), None)
    app.settle()


def results(app):
    app.tab("results")
    app.settle()
    return app.find("score").text()


def with_past(app, provenance):
    run = app.document.run
    run = replace(run, checkpoint=replace(run.checkpoint, provenance=provenance), scores={})
    app.window.files.opening.show(Work(run.project, (run,), run), None)
    app.settle()


@pytest.fixture
def gate(monkeypatch):
    """Holds each training of an experiment back until it is set."""
    opened, replay = threading.Event(), experiments.replay

    def held(*given):
        while not opened.wait(0.01):
            given[-1](0.0)
        return replay(*given)

    monkeypatch.setattr(experiments, "replay", held)
    return opened


def test_after_early_stopping_every_view_shows_the_kept_epoch(app):
    project = suggested(own_project(noisy_table(300, 300)))
    show(app, project.with_training(epochs=200, patience=30, learning_rate=0.03))
    app.train()
    run, curves = app.document.run, app.find("curves")
    figure = f"{run.kept.validation.accuracy:.1%}"
    assert run.kept_epoch == run.epoch - 30 and figure != f"{run.history[-1].validation.accuracy:.1%}"
    assert f"kept epoch {run.kept_epoch:g} of {run.epoch:g} · {figure} on validation (120 samples" in (
        app.find("run-status").text()
    )
    assert curves.readouts[1].text().endswith(f"validation {figure}")
    assert curves.loss.kept.isVisible() and curves.loss.kept.value() == run.kept_epoch
    assert results(app) == figure
    app.tab("runs")
    assert app.find("run-list").topLevelItem(0).text(1) == figure
    app.train("continue")
    assert app.document.run.first_epoch == run.kept_epoch


def test_on_little_data_the_folds_lead_and_give_way_to_everything(app, gate):
    show(app, suggested(own_project(noisy_table(5, 5, 5))).with_training(epochs=3))
    finished = []
    app.lab.experiments.finished.connect(finished.append)
    for number in (1, 2):
        app.click("train")
        app.wait(lambda number=number: len(app.document.runs) == number and app.document.run.scores)
        assert "cross-validating" in app.find("run-status").text()
        assert "%" not in app.find("run-status").text()
    app.tab("results")
    assert app.find("score").text() == "…"
    gate.set()
    app.settle()
    assert [run.cross_validation.pooled.count for run in app.document.runs] == [12, 12] and not finished
    figure = app.find("score").text()
    assert f"{figure} in cross-validation (12 samples" in app.find("run-status").text()
    assert "95% interval" in app.find("score-doubt").text()


def test_experiments_start_and_are_cancelled_one_by_one(app, gate):
    app.open("xor", epochs=2)
    app.train()
    app.train()
    first, second = app.document.runs
    app.lab.experiments.cross_validate(first)
    app.lab.experiments.repeat(first, second)
    app.lab.experiments.cancel("repeat")
    gate.set()
    app.settle()
    first, second = app.document.runs
    assert first.cross_validation and not first.cross_validation.leads and not second.repeats


def test_a_dominant_class_is_named_and_class_weights_help(app):
    show(app, suggested(own_project(noisy_table(2850, 150))).with_training(epochs=8, patience=0))
    app.train()
    plain = app.document.run.validation
    assert f"balanced accuracy {plain.lead:.1%}" in app.find("run-status").text()
    assert "95% of the training samples are “a”" in app.find("coach").cause.text()
    app.click("fix", app.find("coach"))
    app.train()
    weighted = app.document.run.validation
    assert weighted.lead > plain.lead + 0.1 and weighted.accuracy < plain.accuracy
    assert results(app) == f"{weighted.lead:.1%}" and "50.0%" in app.find("score-doubt").text()


def test_results_tell_of_the_past_of_the_weights(app):
    app.open("penguins", epochs=1)
    app.train()
    dataset = load(app.document.project)
    with_past(app, Provenance(seen=dataset.identity.of(dataset.validation[:7])))
    results(app)
    assert "7 samples were moved" in app.find("score-notes").cause.text()
    with_past(app, Provenance(is_complete=False))
    results(app)
    assert "may have trained on these" in app.find("score-notes").cause.text()
    with_past(app, Provenance(seen=dataset.identity.of(np.arange(len(dataset.labels)))))
    app.tab("results")
    app.settle()
    assert "cannot be scored fairly" in app.find("score-refusal").text() and not app.lab.notices.current


def test_curves_depend_on_neither_the_limit_nor_the_pace_and_join_no_estimates(app):
    runs = []
    for epochs, pace in ((1, 2.0), (2, 0.0)):
        app.open("mnist-flat", epochs=epochs)
        app.lab.training.set_pace(pace)
        app.train()
        runs.append(app.document.run)
    short, long = ([(each.epoch, each.validation) for each in run.glimpses] for run in runs)
    assert len(short) == 33 and long[:33] == short
    assert app.find("curves").loss.validation.getData()[0].tolist() == [1, 2]
    with_past(app, Provenance(is_complete=False))
    results(app)
    assert app.find("score-facts").text().startswith("Test, 10,000 samples")


def test_the_perceptrons_training_figure_is_that_of_its_line(app):
    drawn = []
    for epochs in (3, 5):
        app.open("perceptron", epochs=epochs)
        app.train()
        app.tab("train")
        curves, dataset = app.find("curves"), load(app.document.project)
        weights = app.document.run.checkpoint.variables
        said = dataset.inputs[dataset.train] @ weights["1/kernel"][:, 0] + weights["1/bias"] >= 0
        assert f"training {np.mean(said == dataset.labels[dataset.train]):.1%}" in curves.readouts[1].text()
        drawn.append(np.array(curves.metric_chart.train.getData()))
    np.testing.assert_array_equal(drawn[0], drawn[1][:, :3])


def test_results_write_only_the_cells_in_view(app, monkeypatch):
    written = []
    monkeypatch.setattr("core.samples.wording.cell_text", lambda cell: written.append(cell) or "")
    show(app, suggested(own_project(noisy_table(100, 100, columns=800))).with_training(epochs=1))
    app.train()
    written.clear()
    results(app)
    (sheet,) = [each for each in app.find("page-results").findChildren(Sheet) if each.isVisible()]
    assert sheet.model().columnCount() == 803 and 0 < len(written) < 2000
