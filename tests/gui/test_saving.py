"""Saving never loses anybody's work, and opening never ignores a file."""

import os
import stat
import threading

import pytest

from core.files import project_file
from core.files.work import Work
from core.paths import home
from core.project.examples import example
from core.samples import importing


def epochs_in(path):
    return project_file.load(path).project.training.epochs


def saved_xor(path, epochs):
    project_file.save(path, Work(example("xor").project.with_training(epochs=epochs)))
    return path


def opened(app, path):
    app.window.files.open(path)
    app.settle()
    return app


def restored(app):
    app.click("fix", app.find("recovery"))
    app.settle()
    return app


@pytest.mark.parametrize("is_recovered", [False, True])
def test_what_another_window_saved_is_replaced_only_on_request(launch, tmp_path, answer, is_recovered):
    shared = saved_xor(tmp_path / "shared.layerlab", 1)
    ours, theirs = opened(launch(), shared), opened(launch(), shared)
    ours.set("setting-epochs", 2)
    if is_recovered:
        ours.window.close()
    before = shared.stat()
    theirs.set("setting-epochs", 3)
    theirs.train("save")
    os.utime(shared, ns=(before.st_atime_ns, before.st_mtime_ns))
    if is_recovered:
        ours = restored(launch())

    asked = answer(button="Cancel")
    ours.train("save")
    assert "changed elsewhere" in asked[0] and epochs_in(shared) == 3 and ours.document.modified
    answer(button="Replace")
    ours.train("save")
    assert epochs_in(shared) == 2 and not ours.document.modified
    answer(button="Save under another name…", file=tmp_path / "mine.layerlab")
    theirs.train("save")
    assert (epochs_in(shared), epochs_in(tmp_path / "mine.layerlab")) == (2, 3)
    assert theirs.document.name == "mine"


def test_a_file_that_nobody_else_changed_is_saved_without_a_question(launch, tmp_path, answer):
    asked, path = answer(button="Cancel"), saved_xor(tmp_path / "mine.layerlab", 1)
    app, gate = opened(launch(), path), threading.Event()
    path.touch()
    app.lab.saver.run(app.window, gate.wait, id, id)
    for epochs in (2, 3):  # Both wait in the queue.
        app.set("setting-epochs", epochs)
        app.click("save")
    gate.set()
    app.settle()
    app.set("setting-epochs", 4)
    app.window.close()
    app = restored(launch())
    app.train("save")
    assert epochs_in(path) == 4
    path.unlink()
    app.train("save")
    assert epochs_in(path) == 4 and not asked


def test_an_edit_made_while_the_last_save_is_written_is_asked_about_too(app, tmp_path, answer):
    asked, path, gate = answer(button="Save"), saved_xor(tmp_path / "mine.layerlab", 1), threading.Event()
    opened(app, path).set("setting-epochs", 2)
    app.lab.saver.run(app.window, gate.wait, id, id)
    app.window.files.opening.new()
    app.set("setting-epochs", 3)
    gate.set()
    app.settle()
    assert len(asked) == 2 and epochs_in(path) == 3 and app.document.path is None


def test_save_does_not_wait_for_a_recovery_copy(app, tmp_path, monkeypatch):
    copying, gate, save = threading.Event(), threading.Event(), project_file.save

    def slow_disk(path, *given):
        if home() in path.parents:
            copying.set()
            gate.wait()
        return save(path, *given)

    opened(app, saved_xor(tmp_path / "mine.layerlab", 1))
    monkeypatch.setattr(project_file, "save", slow_disk)
    try:
        app.set("setting-epochs", 2)
        app.wait(copying.is_set)
        app.click("save")
        app.wait(lambda: not app.document.modified, 30)
    finally:
        gate.set()
    app.settle()
    assert epochs_in(tmp_path / "mine.layerlab") == 2 and not list(home().glob("recovery/*.layerlab"))


def test_a_file_keeps_its_permissions_and_a_read_only_one_is_left_alone(app, tmp_path):
    path = saved_xor(tmp_path / "mine.layerlab", 1)
    path.chmod(0o640)
    mode = stat.S_IMODE(path.stat().st_mode)
    draft = tmp_path / ".layerlab-00000000-1-00.tmp"
    draft.touch()
    os.utime(draft, (0, 0))
    opened(app, path).set("setting-epochs", 2)
    app.train("save")
    assert stat.S_IMODE(path.stat().st_mode) == mode and list(tmp_path.iterdir()) == [path]
    path.chmod(0o444)
    app.set("setting-epochs", 3)
    app.train("save")
    assert "read-only" in app.find("notice").cause.text() and app.document.modified
    assert epochs_in(path) == 2 and list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("first", ["first.csv", "first.layerlab"])
@pytest.mark.parametrize("second", ["second.csv", "second.layerlab"])
def test_a_file_opened_while_another_loads_is_the_one_that_stays(
    app, tmp_path, answer, monkeypatch, first, second
):
    for name, epochs in (("first", 1), ("second", 2)):
        saved_xor(tmp_path / f"{name}.layerlab", epochs)
        rows = "".join(f"{n * n % 17}.5,{'ab'[n % 2]}\n" for n in range(40))
        (tmp_path / f"{name}.csv").write_text("x,class\n" + rows)
    answer(button="Don’t save")
    gate, read = threading.Event(), importing.read_data
    monkeypatch.setattr(importing, "read_data", lambda *given: gate.wait() and read(*given))
    app.window.files.open(tmp_path / first)
    app.window.files.open(tmp_path / second)
    gate.set()
    app.settle()
    assert second in (app.document.project.source.title, f"{app.document.name}.layerlab")
    assert second.endswith(".csv") or app.document.project.source.name == "xor"
