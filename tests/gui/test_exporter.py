"""Exports from the window."""

import json

from PySide6.QtWidgets import QMenu

from core.export.exporting import export
from tests.own_data import noisy_table


def test_the_window_asks_before_it_replaces_an_edited_side_file(app, tmp_path, answer):
    app.open("xor")
    exporter, data = app.window.files.exporter, tmp_path / "a_python_data.csv"

    def export_script(button):
        asked = answer(file=tmp_path / "a.py", button=button)
        exporter.export("python")
        app.settle()
        return asked

    assert not export_script("Cancel") and not export_script("Cancel")
    data.write_text("mine")
    [question] = export_script("Cancel")
    assert "“a_python_data.csv” was edited" in question and data.read_text() == "mine"
    export_script("Replace")
    assert data.read_text().startswith("x1,x2")


def test_json_is_as_on_the_command_line_and_quitting_waits_for_exports(app, tmp_path, answer):
    app.open("iris", epochs=2)
    app.train()
    project, run = app.document.project, app.document.run
    # The worker is busy with a long run, so both exports are still waiting when the window closes.
    app.lab.worker.submit(app.window, "long", lambda: keep_busy(app.lab.worker), print, lambda _why: None)
    for to in ("json", "keras"):
        answer(file=tmp_path / f"a.{to}")
        app.window.files.exporter.export(to)
    app.window.end()
    assert (tmp_path / "a.keras").exists() and (tmp_path / "a_keras_rows" / "spelling.py").exists()
    export(project, run, "json", tmp_path / "b.json")
    ours, theirs = (json.loads((tmp_path / name).read_text()) for name in ("a.json", "b.json"))
    assert ours["layerlab"] == theirs["layerlab"] and ours["layerlab"]["preparation"]


def test_the_code_tab_shows_and_exports_the_chosen_language(app, tmp_path, answer):
    app.open("xor")
    app.tab("code")
    app.set("code-language", "r")
    app.click("layer-card")
    app.set("setting-units", 37)
    (mark,) = app.find("code-text").extraSelections()
    assert "layer_dense(units = 37" in mark.cursor.block().text()
    answer(file=tmp_path / "a.R")
    app.click("export-script")
    app.settle()
    written = (tmp_path / "a.R").read_text("utf-8").replace("a_r_", "")
    assert written.startswith(app.find("code-text").toPlainText()) and (tmp_path / "a_r_data.csv").exists()


def test_the_code_tab_has_balanced_accuracy_once_the_data_is_loaded(app, tmp_path):
    (tmp_path / "rare.csv").write_text(noisy_table(570, 30))
    app.window.files.open(tmp_path / "rare.csv")
    app.settle()
    app.tab("code")
    app.wait(lambda: "balanced_accuracy_score" in app.find("code-text").toPlainText(), 10)


def test_the_less_used_model_formats_are_one_level_down(app):
    app.open("xor")
    menu = next(menu for menu in app.window.findChildren(QMenu) if menu.title() == "Export")
    for _opening in range(2):
        menu.aboutToShow.emit()
        app.pause(0.05)
    [others] = [action.menu() for action in menu.actions() if action.menu()]
    assert {"Keras model…", "R script…"} <= {action.text() for action in menu.actions()}
    assert [action.text() for action in others.actions()] == [
        "HDF5 model…",
        "Weights alone…",
        "Architecture as JSON…",
    ]


def keep_busy(worker):
    while True:
        worker.yield_to_requests()
