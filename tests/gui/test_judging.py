"""The depths of Results, and the list of runs."""

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from shiboken6 import isValid
from sklearn.metrics import confusion_matrix, f1_score

from core.engine.predictor import Predictor
from core.files import project_file
from core.files.work import Work
from core.lessons.lesson import built_in
from core.samples.dataset import load
from core.samples.input_kinds import suggested
from gui.panels.results import run_table
from gui.widgets.confusion import Confusion
from tests.own_data import noisy_table, own_project
from tools.driver import LEFT


def column(app, header):
    runs = app.find("run-list")
    place = [runs.headerItem().text(each) for each in range(runs.columnCount())].index(header)
    rows = map(runs.topLevelItem, range(runs.topLevelItemCount()))
    return None if runs.isColumnHidden(place) else [row.text(place) for row in rows]


def saved_numbers(app, path):
    app.window.files.saving.save_to(path)
    app.settle()
    return [run.number for run in project_file.load(path).runs]


def test_the_matrix_follows_the_threshold_from_part_to_part(app):
    project = suggested(own_project(noisy_table(100, 300))).with_training(epochs=5)
    app.window.files.opening.show(Work(project), None)
    app.settle()
    app.train()
    app.tab("results")
    app.settle()
    assert "logistic regression" in app.find("score-linear").text()
    matrix, figure = app.find("page-results").findChild(Confusion), app.find("score").text()
    usual, dataset = matrix.counts.copy(), load(project)
    app.find("result-tabs").setCurrentIndex(3)
    chart = app.find("roc")

    def check(rows):
        threshold = float(app.find("roc-facts").text().split()[1].rstrip(":"))
        of_a = 1 - Predictor(project, app.document.run.checkpoint).predict(dataset.inputs[rows])[:, 0]
        truth, guesses = dataset.labels[rows], np.where(of_a >= threshold, 0, 1)
        np.testing.assert_array_equal(matrix.counts, confusion_matrix(truth, guesses))
        assert app.find("roc-facts").text().endswith(f"F1 {f1_score(truth, guesses, pos_label=0):.1%}")
        return matrix.counts[:, 0].sum()

    QTest.mousePress(chart, LEFT, pos=chart.point_at(*chart.handle).toPoint())
    QTest.mouseMove(chart, chart.point_at(0.7, 0.9).toPoint())
    QTest.mouseRelease(chart, LEFT)
    called = check(dataset.validation)
    QTest.keyClick(chart, Qt.Key.Key_Right)
    assert check(dataset.validation) == called + 1 > usual[:, 0].sum() and app.find("score").text() == figure
    for split in ("train", "test", "validation"):
        app.train(f"score-{split}")
        check(dataset.rows(split))
    moved = matrix.counts.copy()
    app.window.prefer("theme", "dark")
    app.wait(lambda: not isValid(matrix))
    app.settle()
    matrix = app.find("page-results").findChild(Confusion)
    np.testing.assert_array_equal(matrix.counts, moved)
    app.find("result-tabs").setCurrentIndex(3)
    app.click("reset-threshold")
    np.testing.assert_array_equal(matrix.counts, usual)
    app.find("result-tabs").setCurrentIndex(4)
    app.settle()
    assert (
        app.find("importance").model().rowCount() == 4 and "80 samples" in app.find("importance-about").text()
    )


def test_runs_keep_their_words_and_test_score_and_are_compared_on_one_dataset(app, tmp_path):
    app.open("xor", epochs=2)
    app.train()
    app.tab("runs")
    assert column(app, "Test") is None
    assert column(app, "Loss") == [f"{app.document.run.validation.loss:.4f}"]
    QTest.keyClicks(app.find("run-name"), "<b>a b")
    QTest.keyClicks(app.find("run-note"), "{x} &")
    app.tab("results")
    app.settle()
    app.train("score-test")
    figure = app.find("score").text()
    app.train("continue")
    app.open("moons", epochs=2)
    app.train()
    app.tab("runs")
    runs = app.find("run-list")
    assert column(app, "Run") == ["Moons", "3", "XOR", "2", "1  <b>a b"] and runs.chosen.number == 3
    assert column(app, "Test") == ["", "", "", "", figure] and "same data" in app.find("differences").text()
    assert column(app, "What changed")[4] == "“{x} &” · XOR"
    for row in (1, 4):
        runs.topLevelItem(row).setCheckState(0, Qt.CheckState.Checked)
    assert runs.topLevelItem(1).checkState(0) == Qt.CheckState.Unchecked and not app.document.runs.overlaid
    assert [run.number for run in app.document.runs.compared] == [1, 2]
    assert saved_numbers(app, tmp_path / "mine.layerlab") == [1, 2, 3]
    first = project_file.load(tmp_path / "mine.layerlab").runs[0]
    assert (first.name, first.note, f"{first.scores['test'].lead:.1%}") == ("<b>a b", "{x} &", figure)


def test_runs_of_lessons_and_examples_stay_out_of_the_users_file(app, tmp_path):
    app.open("perceptron")
    app.train()
    app.train()
    app.document.describe(app.document.run, "mine", "")
    app.document.edit(app.document.project.with_training(epochs=1), "settings")
    app.train()
    app.window.tutor.start(built_in()[1])
    app.wait(lambda: app.window.tutor.attempt and not app.window.tutor.performer.busy)
    app.document.edit(app.document.project.with_training(epochs=1), "settings")
    app.train()
    app.window.tutor.close()
    assert not app.document.left_out - {1}, "the runs on the project's own data belong to it"
    app.window.files.opening.adopt(
        suggested(own_project(noisy_table(60, 60))).with_training(epochs=1), None, ""
    )
    app.settle()
    app.train()
    own = app.document.run.number
    assert saved_numbers(app, tmp_path / "mine.layerlab") == [2, 3, own] and len(app.document.runs) == own > 4


def test_a_saved_run_of_an_example_is_never_taken_out_again(app, tmp_path):
    app.open("perceptron")
    app.train()
    assert saved_numbers(app, tmp_path / "mine.layerlab") == [1]
    app.set("dataset", "moons")
    app.click("reset")
    assert saved_numbers(app, tmp_path / "mine.layerlab") == [1]


def test_among_200_runs_a_key_rewrites_only_the_rows_that_it_changes(app, monkeypatch):
    app.open("xor", epochs=1)
    app.train()
    runs = tuple(replace(app.document.run, number=number, checkpoint=None) for number in range(1, 201))
    app.window.files.opening.show(Work(runs[0].project, runs, runs[20]), None, "runs")
    app.settle()
    table, written, write = app.find("run-list"), [], run_table._run_item
    monkeypatch.setattr(run_table, "_run_item", lambda row: written.append(row) or write(row))
    QTest.keyClicks(app.find("run-name"), "a")
    assert [row.run.number for row in written] == [22, 21]
    assert table.viewport().rect().intersects(table.visualItemRect(table.currentItem()))
