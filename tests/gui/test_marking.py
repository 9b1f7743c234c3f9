"""Scoring other data in Results, the final run, looks at the test, and marking a folder."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from core.export.marks import ON_SCREEN
from core.files import project_file
from core.files.work import Work
from core.samples.input_kinds import suggested
from tests.gui.clipping import cut_off
from tests.own_data import noisy_table, own_project

HEADER, *ROWS = noisy_table(300, 300).split("\n")


def train_on_own_table(app):
    project = suggested(own_project("\n".join([HEADER, *ROWS[:500]]))).with_training(epochs=2)
    app.window.files.opening.show(Work(project), None)
    app.settle()
    app.train()


def held_back(tmp_path):
    (tmp_path / "held.csv").write_text("\n".join([HEADER, *ROWS[490:]]))
    return tmp_path / "held.csv"


def test_results_score_other_data_and_only_the_test_part_is_a_look(app, answer, tmp_path):
    train_on_own_table(app)
    app.tab("results")
    app.settle()
    leaked = sum(row >= 490 for row in app.lab.data.dataset.train.tolist())
    answer(opening=held_back(tmp_path))
    app.find("score-other").menu().actions()[0].trigger()
    app.settle()
    assert app.find("score-facts").text().startswith(f"held.csv, {110 - leaked} samples")
    app.find("score-other").nextCheckState()
    assert app.find("score-other").isChecked()
    assert "logistic regression" in app.find("score-linear").text()
    assert not app.document.hand_in.looks and "test" not in app.document.run.scores
    (tmp_path / "other.csv").write_text("a,b\n1,2\n3,4")
    answer(opening=tmp_path / "other.csv")
    app.find("score-other").menu().actions()[0].trigger()
    app.settle()
    assert "is missing" in app.lab.notices.current.headline and app.find("score-validation").isChecked()
    assert not app.find("score-other").isChecked()
    for split in ("test", "validation", "test"):
        app.train(f"score-{split}")
    app.document.runs.delete(app.document.run)
    app.document.undo()
    assert len(app.document.work().hand_in.looks) == 1


def test_a_folder_is_marked_sorted_and_saved(app, answer, tmp_path, monkeypatch):
    train_on_own_table(app)
    app.tab("runs")
    app.click("final-run")
    app.document.edit(app.document.project.with_layer(0, units=2), "units")
    app.train()
    project_file.save(tmp_path / "ana.layerlab", app.document.work())
    app.document.runs.delete(app.document.runs.numbered(1))
    assert app.document.hand_in.final is None
    project_file.save(tmp_path / "Bia.layerlab", app.document.work())
    (tmp_path / "caio.layerlab").write_text("no project")
    (file_menu, *_rest) = app.window.menuBar().actions()
    next(each for each in file_menu.menu().actions() if each.text() == "Mark projects…").trigger()
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *given: str(tmp_path))
    app.click("marking-folder")
    answer(file=tmp_path / "marks.csv", opening=held_back(tmp_path))
    app.find("marking-data").menu().actions()[0].trigger()
    app.settle()
    dialog, sheet = app.find("marking"), app.find("marks")
    assert [(each.file.stem, each.run) for each in dialog.marks] == [("ana", 1), ("Bia", 2), ("caio", None)]
    sheet.horizontalHeader().setSortIndicator(5, Qt.SortOrder.AscendingOrder)
    assert [sheet.model().index(row, 0).data() for row in range(3)] == ["Bia", "ana", "caio"]
    hidden = [each.header for place, each in enumerate(ON_SCREEN) if sheet.isColumnHidden(place)]
    assert hidden == ["Right in lessons"] and not sheet.horizontalScrollBar().maximum()
    sheet.selectRow(2)
    assert "not a LayerLab project" in app.find("mark-details").toPlainText() and not cut_off(dialog)
    app.train("save-marks")
    assert len((tmp_path / "marks.csv").read_text("utf-8-sig").splitlines()) == 4
