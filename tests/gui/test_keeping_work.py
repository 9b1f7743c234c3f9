import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from PIL import Image
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QPlainTextEdit

from core.files import project_file


def test_a_saved_project_opens_whole_and_continues_as_if_never_closed(launch, tmp_path, answer):
    app = launch()
    app.open("xor", epochs=3)
    app.train()
    assert app.window.isWindowModified()
    answer(file=tmp_path / "aula 1.2")
    app.train("save")
    assert not app.window.isWindowModified()
    app.train("continue")

    other = launch()
    other.window.files.open(tmp_path / "aula 1.2.layerlab")
    other.settle()
    assert other.state == "finished" and other.find("boundary").field is not None
    other.train("continue")
    assert other.document.run.history == app.document.run.history
    assert other.window.preferences.recent == [tmp_path / "aula 1.2.layerlab"]


def test_unsaved_work_is_never_dropped_without_a_question(app, tmp_path, answer):
    app.open("xor", epochs=2)
    app.train()
    asked = answer(button="Cancel")
    app.window.files.opening.open_example("iris")
    assert not asked and len(app.document.runs) == 1, "untitled work takes an example as one more edit"
    for leaving in (app.window.files.opening.new, app.window.quit):
        leaving()
    assert len(asked) == 2 and app.window.isVisible() and len(app.document.runs) == 1
    answer(button="Save", file=tmp_path / "missing" / "kept.layerlab")
    app.window.files.opening.new()
    app.settle()
    assert len(app.document.runs) == 1 and "could not be saved" in app.lab.notices.current.headline
    answer(button="Save", file=tmp_path / "kept.layerlab")
    app.window.files.opening.new()
    app.settle()
    assert not app.document.runs and len(project_file.load(tmp_path / "kept.layerlab").runs) == 1


def test_a_damaged_file_leaves_the_open_work_alone(app, tmp_path):
    app.open("xor", epochs=2)
    before = app.document.project
    (tmp_path / "cut.layerlab").write_bytes(b"PK\x03\x04")
    app.window.files.open(tmp_path / "cut.layerlab")
    app.settle()
    assert app.document.project == before and "cut.layerlab" in app.find("notice").headline.text()


KILLED = """
import os
from PySide6.QtWidgets import QApplication
from core.files import project_file
from core.paths import home
from tools.driver import Driver
application = QApplication([])
app = Driver.launch()
app.open("xor", epochs=100_000)
app.click("train")
def has_weights(path):
    run = project_file.load(path).run
    return run and run.history
app.wait(lambda: any(map(has_weights, (home() / "recovery").glob("*.layerlab"))))
print(flush=True)
app.pause(600)
"""


def test_work_killed_in_mid_run_is_offered_back_but_not_while_its_window_lives(launch):
    root = Path(__file__).parents[2]
    with subprocess.Popen(
        [sys.executable, "-c", KILLED], cwd=root, env=os.environ, stdout=subprocess.PIPE
    ) as victim:
        try:
            assert victim.stdout.readline()
            assert not launch().all("recovery")
        finally:
            victim.kill()
    app = launch()
    assert not launch().all("recovery"), "two windows are never offered the same work"
    app.click("fix", app.find("recovery"))
    app.settle()
    run = app.document.run
    assert app.state == "stopped" and run.checkpoint.step == round(run.epoch * 16) > 0
    assert app.window.isWindowModified() and app.find("continue").isEnabled() and not app.all("recovery")


def test_a_window_closed_by_the_system_keeps_its_work_and_one_that_discards_does_not(launch, answer):
    first = launch()
    first.open("xor", epochs=7)
    first.window.close()
    second = launch()
    second.click("fix", second.find("recovery"))
    second.settle()
    assert second.document.project.training.epochs == 7
    answer(button="Don’t save")
    second.window.quit()
    assert not launch().all("recovery")


def test_the_code_follows_the_project_and_marks_the_selected_layer(app):
    app.open("xor")
    app.tab("code")
    app.click("layer-card")
    app.set("setting-units", 37)
    (mark,) = app.window.findChild(QPlainTextEdit, "code-text").extraSelections()
    assert "Dense(37" in mark.cursor.block().text()


def test_exports_are_written_and_a_model_comes_back(app, tmp_path, answer):
    app.open("xor", epochs=3)
    app.train()
    exporter, trained = app.window.files.exporter, app.document.run.checkpoint
    for name, export in (
        ("curves.svg", lambda: exporter.export_picture(app.find("curves"), "")),
        ("plane.png", lambda: exporter.export_picture(app.find("boundary"), "")),
        ("history.csv", exporter.export_history),
        ("answers.csv", exporter.export_predictions),
        ("model.keras", lambda: exporter.export("keras")),
    ):
        answer(file=tmp_path / name)
        export()
        app.settle()
    assert len(ElementTree.parse(tmp_path / "curves.svg").findall(".//{*}path")) >= 4
    assert len(Image.open(tmp_path / "plane.png").getcolors(10**6)) > 100
    assert len((tmp_path / "history.csv").read_text().splitlines()) == 1 + 3
    assert len((tmp_path / "answers.csv").read_text().splitlines()) == 1 + len(app.lab.data.dataset.labels)

    app.window.files.opening.open_example("circles")
    app.window.files.models.start_from(tmp_path / "model.keras")
    app.settle()
    assert app.document.project.source.name == "circles" and app.find("keep-weights").isChecked()
    app.window.files.open(tmp_path / "model.keras")
    app.settle()
    np.testing.assert_array_equal(
        app.document.run.checkpoint.variables["1/kernel"], trained.variables["1/kernel"]
    )


def test_work_opened_in_mid_run_is_not_marked_unsaved_by_the_run_that_it_ends(app, answer):
    app.open("xor", epochs=100_000)
    app.click("train")
    app.wait(lambda: app.document.run.history)
    answer(button="Don’t save")
    app.window.files.opening.new()
    app.settle()
    assert app.state == "idle" and not app.window.isWindowModified()


def test_an_export_is_not_cancelled_by_pressing_train_or_stop(app, tmp_path, answer):
    app.open("xor", epochs=3)
    app.train()
    answer(file=tmp_path / "answers.csv")
    app.window.files.exporter.export_predictions()
    app.lab.training.start()
    app.lab.training.stop()
    app.settle()
    assert (tmp_path / "answers.csv").exists()


def test_an_out_of_date_run_is_named_in_results_and_before_an_export(app, tmp_path, answer):
    app.open("xor", epochs=2)
    app.train()
    app.click("layer-card")
    app.set("setting-units", 3)
    app.tab("results")
    assert "run 1" in app.find("stale").cause.text()
    asked = answer(button="Cancel", file=tmp_path / "model.keras")
    app.window.files.exporter.export("keras")
    app.tab("runs")
    app.click("delete-run")
    app.settle()
    assert len(asked) == 2 and app.document.runs and not (tmp_path / "model.keras").exists()


def test_a_transfer_survives_saving_and_recovery_and_is_named_among_the_runs(launch, tmp_path):
    app = launch()
    app.open("xor", epochs=2)
    app.train()
    learned = app.document.run.checkpoint.variables["1/kernel"]
    app.window.files.saving.save_to(tmp_path / "donor.layerlab")
    app.settle()
    app.open("circles", epochs=2)
    app.window.files.models.start_from(tmp_path / "donor.layerlab")
    app.settle()
    app.window.files.saving.save_to(tmp_path / "mine.layerlab")
    app.settle()
    app.click("layer-card")
    app.click("layer-lock")
    app.window.close()

    app = launch()
    assert "mine" in app.find("recovery").headline.text()
    app.click("fix", app.find("recovery"))
    app.settle()
    assert app.document.path == tmp_path / "mine.layerlab" and app.document.modified
    app.train()
    np.testing.assert_array_equal(app.document.run.checkpoint.variables["1/kernel"], learned)
    app.train()
    app.tab("runs")
    assert "kept the weights of 2 layers" in app.find("differences").text()


def test_a_closed_window_starts_no_more_work(app):
    """pytest-qt fails it if a timer that was left running raises."""
    app.open("xor", epochs=3)
    app.window.end()
    timers = [timer for timer in app.window.findChildren(QTimer) if timer.isActive()]
    for timer in timers:
        timer.start(0)
    app.pause(0.05)
    assert app.lab.saver.idle and app.lab.loader.idle
