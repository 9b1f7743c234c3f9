import csv
import json
import mmap

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QTabBar, QTabWidget

from gui.widgets.confusion import Confusion
from gui.widgets.sheet import Sheet
from tools.driver import LEFT


def drop(app, path):
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(path)])
    app.window.dropEvent(
        QDropEvent(QPointF(), Qt.DropAction.CopyAction, mime, LEFT, Qt.KeyboardModifier.NoModifier)
    )
    app.pause(0.01)
    app.settle()


@pytest.fixture
def fruit(tmp_path):
    rng, lines = np.random.default_rng(0), ["Feira de sábado", "", "id;<b>peso</b>;cor;acidez;fruta"]
    for row in range(90):
        name, weight = [("limão", 60), ("=maçã", 150)][row % 2]
        colour = rng.choice(["verde", "amarela"])
        acidity = "-200" if row % 9 == 0 else f"{rng.uniform(2, 4):.2f}"
        lines.append(f"{row + 1};{rng.normal(weight, 8):.1f};{colour};{acidity};{name}".replace(".", ","))
    (tmp_path / "feira.csv").write_text("\r\n".join(lines), "cp1252")
    return tmp_path / "feira.csv"


def test_a_dropped_table_is_previewed_trained_and_scored(app, fruit):
    drop(app, fruit)
    columns = {row.name.text(): row for row in app.all("column")}
    assert {name: row.role.currentData() for name, row in columns.items()} == {
        "fruta": "target", "id": "ignored", "<b>peso</b>": "input", "cor": "input", "acidez": "input",
    }  # fmt: skip
    assert "id" in columns["id"].facts.text()
    assert "10 gaps" in columns["acidez"].facts.text()
    app.click("treat-as-gap")
    assert "gaps" not in columns["acidez"].facts.text()
    app.click("treat-as-gap")
    app.train()
    app.tab("results")
    app.settle()
    assert app.find("score").text() == "100.0%"
    marked_up = [
        each.text()
        for each in app.window.findChildren(QLabel)
        if each.textFormat() != Qt.TextFormat.PlainText
    ]
    assert not any("peso" in text for text in marked_up)


def test_a_typed_row_and_a_whole_file_are_predicted(app, fruit, tmp_path, answer):
    drop(app, fruit)
    app.train()
    app.tab("try")
    for field, text in zip(app.all("row-field"), ("55,5", "roxa", ""), strict=True):
        field.selectAll()
        QTest.keyClick(field, Qt.Key.Key_Delete)
        QTest.keyClicks(field, text)
    app.settle()
    assert app.find("guess").text() == "limão" and "roxa" in app.find("row-notes").cause.text()
    answer(opening=fruit, file=tmp_path / "out.csv")
    app.click("predict-file")
    app.settle()
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert [row["predicted"] for row in rows] == ["limão", "'=maçã"] * 45


def test_another_target_gives_regression_in_its_own_units(app, fruit):
    drop(app, fruit)
    role = next(row for row in app.all("column") if "peso" in row.name.text()).role
    role.choose("target")
    role.activated.emit(0)
    app.train()
    assert app.state == "finished" and 3 < app.document.run.validation.mae < 12


def test_a_weak_guess_is_asked_about(app, tmp_path):
    rows = [
        {"a": n * n % 17 / 2, "smokes": ["yes", "no"][n % 2], "b": n % 7 / 4, "c": n % 11 / 8}
        for n in range(40)
    ]
    (tmp_path / "people.json").write_text(json.dumps(rows))
    drop(app, tmp_path / "people.json")
    listed = app.find("target-list")
    assert [listed.topLevelItem(place).text(0) for place in range(2)] == ["c", "smokes"]
    listed.setCurrentItem(listed.topLevelItem(1))
    app.click("choose-target")
    app.train()
    assert app.state == "finished" and app.document.project.source.classes == ("no", "yes")


def test_a_test_file_without_answers_is_offered_after_training(app, tmp_path, answer):
    (tmp_path / "train.csv").write_text(labelled("ab" * 20))
    (tmp_path / "test.csv").write_text("x,y\n1.5,2.25\n3.5,4.25\n")
    drop(app, tmp_path / "test.csv")
    assert not app.all("target-list")
    app.train()
    answer(file=tmp_path / "out.csv")
    app.click("fix", app.find("notice"))
    app.settle()
    assert len((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()) == 3


def labelled(classes):
    return "x,y,class\n" + "".join(
        f"{n * n % 7}.5,{n * 3 % 11}.25,{name}\n" for n, name in enumerate(classes)
    )


@pytest.mark.parametrize(
    "text", ["", "a,b\n1,x\n", "just words", *map(labelled, ["a", "a" * 20, "a" * 20 + "bb"])]
)
def test_a_table_that_cannot_be_used_leaves_the_project_untouched(app, tmp_path, text):
    app.open("xor")
    before = app.document.project
    (tmp_path / "bad.csv").write_text(text)
    drop(app, tmp_path / "bad.csv")
    assert app.document.project == before and app.lab.notices.current.tone == "bad"


def test_a_table_with_a_useless_target_opens_on_request_and_takes_another(app, tmp_path):
    (tmp_path / "one.csv").write_text(labelled("a" * 20))
    drop(app, tmp_path / "one.csv")
    assert "only one class" in app.lab.notices.current.headline
    app.click("fix", app.find("notice"))
    app.settle()
    assert app.lab.notices.current is None
    role = app.all("column")[1].role
    role.choose("target")
    role.activated.emit(role.currentIndex())
    app.settle()
    app.train()
    assert app.state == "finished" and app.document.project.source.target == "x"


def test_a_folder_of_pictures_is_loaded_and_a_photo_is_read(app, tmp_path):
    rng = np.random.default_rng(0)
    for channel, name in enumerate(("red", "green")):
        (tmp_path / "photos" / name).mkdir(parents=True)
        for count in range(12):
            pixels = rng.integers(0, 90, (30, 40, 3), np.uint8) + np.uint8(150) * (np.arange(3) == channel)
            Image.fromarray(pixels).save(tmp_path / "photos" / name / f"{count}.png")
    (tmp_path / "photos" / "red" / "broken.jpg").write_bytes(b"no picture")

    def choose():
        QApplication.activeModalWidget().side.choose(28)
        app.click("load-pictures")

    QTimer.singleShot(100, choose)
    drop(app, tmp_path / "photos")
    assert app.document.project.source.shape == (28, 28, 3)
    assert app.find("page-data").findChild(QTabBar).tabText(2) == "Skipped (1)"
    app.train()
    Image.new("RGB", (80, 50), (40, 200, 40)).save(tmp_path / "new.webp")
    drop(app, tmp_path / "new.webp")
    assert app.find("guess").text() == "green"


def test_the_boundary_follows_painted_points(app):
    app.open("xor", learning_rate=0.03)
    app.set("dataset", "painted")
    app.settle()
    plane = app.find("plane")
    for name, x in (("A", -4), ("B", 0), ("C", 4)):
        app.click(f"paint-{name}")
        QTest.mousePress(plane, LEFT, pos=plane.place(x, -4).toPoint())
        for y in np.linspace(-4, 4, 20):
            QTest.mouseMove(plane, plane.place(x, y).toPoint())
        QTest.mouseRelease(plane, LEFT)
    # On a slow machine, a run on the first classes alone ends first.
    app.wait(
        lambda: app.state == "finished" and app.document.run.project.source == app.document.project.source
    )
    app.click("ask")
    for name, x in (("A", -4), ("B", 0), ("C", 4)):
        QTest.mouseClick(plane, LEFT, pos=plane.place(x, 1).toPoint())
        app.settle()
        assert app.find("guess").text() == name


def test_results_show_the_test_part_only_on_a_click_and_cells_open_their_samples(app):
    app.open("iris", epochs=30)
    app.train()
    app.tab("results")
    app.settle()
    matrix = app.find("page-results").findChild(Confusion)
    assert matrix.counts.sum() == 20
    app.click("score-test")
    app.settle()
    assert matrix.counts.sum() == 50
    assert app.find("score").text() == f"{matrix.counts.trace() / 50:.1%}"
    QTest.mouseClick(matrix, LEFT, pos=matrix.cell_box(0, 0).center().toPoint() + QPoint())
    (samples,) = [each for each in app.find("page-results").findChildren(Sheet) if each.isVisible()]
    assert samples.model().rowCount() == matrix.counts[0, 0] > 0
    app.window.findChild(QTabWidget, "result-tabs").setCurrentIndex(2)
    app.train("cross-validate")
    assert app.find("cross-validate-outcome").text().count("%") == 2 + 5
    app.train("continue")
    app.tab("results")
    app.settle()
    assert matrix.counts.sum() == 20


def test_two_runs_are_compared_repeated_and_restored(app):
    app.open("xor", epochs=20, learning_rate=0.03)
    app.train()
    first = app.document.run
    weights = first.checkpoint.variables["1/kernel"].copy()
    app.click("layer-card")
    app.set("setting-activation", "linear")
    app.train()
    app.tab("runs")
    assert "Dense ReLU → linear" in app.find("differences").text()
    app.train("repeat")
    assert "more than luck" in app.find("repeat-outcome").text()
    runs = app.find("run-list")
    runs.topLevelItem(1).setCheckState(0, Qt.CheckState.Checked)
    assert [run.number for run in app.document.runs.overlaid] == [first.number]
    runs.setCurrentItem(runs.topLevelItem(1))
    app.click("restore-run")
    assert app.document.run.number == first.number and app.document.project.layers[0].activation == "relu"
    on_disk = app.document.run.checkpoint.variables["1/kernel"]
    assert isinstance(on_disk.base, mmap.mmap) and np.array_equal(on_disk, weights)


def test_painted_points_and_their_run_outlast_painting_on_other_data(app):
    app.open("xor", epochs=2)
    app.tab("try")
    for name in ("xor", "circles"):
        app.set("dataset", name)
        app.settle()
        app.click("paint-A")
        count = len(app.document.runs)
        app.draw([[(0.5, 0.4), (0.6, 0.5)]], "plane")
        app.wait(lambda count=count: len(app.document.runs) > count and app.state == "finished")
    app.set("dataset", "xor")
    assert app.document.project.source.painted == app.document.runs.numbered(1).project.source.painted != ()
