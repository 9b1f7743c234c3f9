"""Exports from the window."""

import json

from core.export.exporting import export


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


def keep_busy(worker):
    while True:
        worker.yield_to_requests()
