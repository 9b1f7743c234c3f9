"""What the user made or chose outlasts other datasets, restored runs, examples, and saving and reopening."""

import os
import sys

import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from core.cli import arguments
from core.files import project_file
from core.project.layers import Dense, Dropout
from core.project.project import MOST_LAYERS
from tools.driver import SEVEN


@pytest.fixture
def reopen(app, tmp_path):
    def save_and_reopen():
        app.window.files.saving.save_to(tmp_path / "mine.layerlab")
        app.settle()
        assert not app.document.modified, app.lab.notices.current
        opened = app.document.opened
        app.window.files.open(tmp_path / "mine.layerlab")
        app.settle()
        assert app.document.opened == opened + 1, app.lab.notices.current
        return tmp_path / "mine.layerlab"

    return save_and_reopen


def import_table(app, path):
    rows = "".join(f"{n * n % 17}.5,{n * 7 % 23}.25,{'ab'[n % 2]}\n" for n in range(40))
    path.write_text("x,y,class\n" + rows)
    app.window.files.open(path)
    app.settle()
    app.set("setting-epochs", 1)


def choose_dataset(app, title):
    choice = app.find("dataset")
    assert choice.findText(title) >= 0
    app.set("dataset", choice.itemData(choice.findText(title)))
    app.settle()


def paint(app, y):
    app.tab("try")
    app.settle()
    app.click("paint-A")
    last = app.document.runs.next_number
    app.draw([[(0.4, y), (0.6, y)]], "plane")
    app.wait(lambda: app.document.runs.next_number > last and app.state == "finished")
    return app.document.project.source.painted


def restore(app, number):
    app.tab("runs")
    runs = app.find("run-list")
    rows = map(runs.topLevelItem, range(runs.topLevelItemCount()))
    runs.setCurrentItem(next(row for row in rows if row.text(0) == str(number)))
    app.click("restore-run")
    app.settle()


def test_painted_points_and_column_choices_outlast_other_datasets_and_reopening(app, tmp_path, reopen):
    app.open("xor", epochs=1)
    painted, chosen = paint(app, 0.5), {}
    import_table(app, tmp_path / "mine.csv")
    for title in ("mine.csv", "Penguins"):
        choose_dataset(app, title)
        app.tab("data")
        role = app.all("column")[1].role
        role.choose("ignored")
        role.activated.emit(0)
        chosen[title] = app.document.project.source.columns
    choose_dataset(app, "Moons")
    reopen()
    for title, columns in chosen.items():
        choose_dataset(app, title)
        assert app.document.project.source.columns == columns != ()
    choose_dataset(app, "XOR")
    assert app.document.project.source.painted == painted != ()


def test_restoring_a_run_on_an_earlier_table_keeps_the_newer_one(app, tmp_path, reopen):
    import_table(app, tmp_path / "older.csv")
    app.train()
    import_table(app, tmp_path / "newer.csv")
    restore(app, 1)
    assert app.find("dataset").currentText() == "older.csv"
    reopen()
    for title in ("newer.csv", "older.csv"):
        choose_dataset(app, title)
        assert app.document.project.source.title == title and app.lab.data.dataset


@pytest.mark.parametrize("way", ["restore", "example"])
def test_painted_points_and_drawings_outlast_a_restored_run_and_an_example(app, tmp_path, reopen, way):
    app.open("xor", epochs=1)
    app.train()
    painted = paint(app, 0.5)
    (tmp_path / "mine.jsonl").write_text(f'{{"label": 7, "strokes": {np.array(SEVEN).tolist()}}}')
    app.window.files.open(tmp_path / "mine.jsonl")
    app.settle()
    restore(app, 1) if way == "restore" else app.open("xor", epochs=1)
    assert not app.document.project.source.painted
    others = paint(app, 0.3)
    reopen()
    assert len(app.document.project.drawings) == 1 and others != painted
    for points in (painted, others):
        choose_dataset(app, f"XOR, with {len(points)} painted points")
        assert app.document.project.source.painted == points


def test_a_locked_layer_keeps_its_weights_whatever_comes_next(app, reopen, tmp_path):
    app.open("xor", epochs=2)
    app.train()
    learned = app.document.run.checkpoint.variables["1/kernel"].copy()
    app.click("layer-card")
    app.click("layer-lock")

    def split_anew():
        app.tab("data")
        app.set("setting-split_seed", 5)

    def unlock_and_undo():
        app.click("reset")
        app.click("layer-lock")
        app.click("undo")

    for change in (lambda: app.click("reset"), split_anew, unlock_and_undo, reopen):
        change()
        app.settle()
        app.train()
        assert app.state == "finished"
        np.testing.assert_array_equal(app.document.run.checkpoint.variables["1/kernel"], learned)
    app.click("reset")
    marked = tmp_path / "marked.layerlab"
    assert arguments.run(["train", str(reopen()), "--out", str(marked)], None) == 0
    np.testing.assert_array_equal(project_file.load(marked).run.checkpoint.variables["1/kernel"], learned)


def test_nothing_in_the_builder_makes_one_layer_too_many(app, reopen):
    app.open("xor")
    layers = (Dense(id=1, units=3, activation="relu"), *(Dropout(id=id) for id in range(2, MOST_LAYERS + 1)))
    app.document.edit(replace(app.document.project, layers=layers), "layers")
    app.click("add-layer")
    app.click("add-Dense")
    app.find("layers").dropped.emit("Dense", 3)
    app.find("layer-card").commanded.emit(1, "duplicate")
    assert app.document.project.layers == layers
    for count in (MOST_LAYERS - 1, MOST_LAYERS):
        app.find("fix", app.find("mistake")).click()
        app.pause(0.01)
        assert len(app.document.project.layers) == count
    reopen()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_data_whose_names_are_not_utf_8_is_saved(app, tmp_path, reopen):
    name = os.fsdecode("feijão".encode("cp1252"))
    import_table(app, tmp_path / f"{name}.csv")
    assert app.document.project.source.title.startswith("feij")
    reopen()
    rng = np.random.default_rng(0)
    for label in (name, "arroz"):
        (tmp_path / name / label).mkdir(parents=True)
        (tmp_path / name / label / f"{name}.jpg").write_bytes(b"no picture")
        for count in range(8):
            noise = rng.integers(0, 255, (30, 30, 3), np.uint8)
            Image.fromarray(noise).save(tmp_path / name / label / f"{name}{count}.png")
    QTimer.singleShot(100, lambda: QApplication.activeModalWidget().accept())
    app.window.files.open(tmp_path / name)
    app.settle()
    reopen()
    source = app.document.project.source
    assert len(source.classes) == 2 and len(source.skipped) == 2
    app.window.files.saving.save_to(tmp_path / f"{name}.layerlab")
    app.settle()
    assert project_file.load(tmp_path / f"{name}.layerlab").project.source.classes == source.classes
