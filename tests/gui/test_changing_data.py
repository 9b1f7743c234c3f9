"""Gestures that meet a change of data. A test fails on any logged error."""

import pytest
from PySide6.QtTest import QTest

from core.data.images.shapes import write_shapes
from core.data.sources.plane import painted_points
from gui.panels.try_it.answer import FocusAnswer
from tools.driver import LEFT
from tools.videos import scene, write_video


def choose_data(app, name):
    app.document.edit(app.document.project.with_source(name), "other data")


@pytest.mark.parametrize("way_back", ["undo", "restore"])
@pytest.mark.parametrize("example", ["digit-map", "towns-invent", "sunspots", "mnist-flat"])
def test_the_page_that_a_change_of_data_takes_away_is_not_asked_about_the_new_data(app, example, way_back):
    app.open(example, epochs=1)
    app.document.edit(app.document.project.with_data(limit=200), "fewer")
    app.train()
    run = app.document.run
    for page in ("try", "train", "inside", "results", "data"):
        app.tab(page)
        for other in ("iris", "xor"):
            app.lab.focus.choose_row(0)
            choose_data(app, other)
            app.settle()
            app.document.undo() if way_back == "undo" else app.document.restore(run)
            app.settle()
            assert app.document.weights
            assert not any(each.answer.guess.text() for each in app.window.findChildren(FocusAnswer))


def test_the_brush_is_put_away_as_soon_as_data_is_chosen_that_takes_no_paint(app):
    app.open("xor")
    app.tab("try")
    app.click("paint-A")
    plane = app.find("plane")
    choose_data(app, "wave")
    assert app.lab.data.dataset is None and not app.all("clear-points")
    QTest.mouseClick(plane, LEFT)
    app.settle()
    assert app.document.project.source.name == "wave" and not painted_points(app.document.project.source)


@pytest.mark.parametrize("chosen", ["live video", "video", "photos", "classes"])
def test_a_file_that_was_chosen_for_photos_is_not_read_into_other_data(app, tmp_path, monkeypatch, chosen):
    """Slow data can arrive while the file dialog is open."""
    app.window.files.opening.teach_with_camera()
    app.settle()
    photos = app.window.files.photos
    name = app.document.project.source.collection.classes[0].name
    video = write_video(tmp_path / "take.avi", scene((220, 30, 30), 0))
    write_shapes(tmp_path / "shapes", each=3)
    found = {"video": [video], "photos": [next((tmp_path / "shapes").rglob("*.*"))]}

    def meanwhile(answer):
        return lambda *_given: choose_data(app, "iris") or answer

    monkeypatch.setattr(photos._dialogs, "file", meanwhile(video))
    monkeypatch.setattr(photos._dialogs, "files", meanwhile(found.get(chosen)))
    monkeypatch.setattr(photos._dialogs, "folder", meanwhile(tmp_path / "shapes"))
    choose = {"live video": photos.choose_live_video, "classes": photos.choose_classes}
    choose.get(chosen, lambda: photos.choose_files(name))()
    app.pause(0.3)
    app.settle()
    assert app.document.project.source.name == "iris" and not app.lab.camera.is_on
    assert app.lab.notices.current is None
