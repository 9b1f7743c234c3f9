"""Recording and live answers. A video file stands in for the camera."""

import json
import sys

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtMultimedia import QCamera, QMediaDevices
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from core.cli.arguments import run
from core.files import project_file
from core.paths import home
from core.project.layers import Flatten
from gui.panels.try_it.photo_answer import PhotoAnswer
from gui.state.takes import MOST_FRAMES, Take
from gui.threads import feeds
from gui.widgets.gallery import Gallery
from tests.core.engine.projects import THREE, on_pictures
from tests.gui.clipping import cut_off
from tools.driver import LEFT
from tools.videos import scene, write_video

RED, BLUE = (220, 30, 30), (30, 30, 220)


@pytest.fixture
def video(tmp_path):
    return lambda colour, place: write_video(tmp_path / f"{colour}{place}.avi", scene(colour, place, 30))


def photos(app):
    return app.document.project.source.collection


def play(app, answer, path):
    answer(opening=path)
    app.click("camera-video")
    app.wait(lambda: app.lab.camera.frame, 20)


def hold(app, place):
    record = app.find("class-record", app.find(f"class-{place}"))
    QTest.mousePress(record, LEFT)
    app.wait(lambda: len(app.lab.camera.take.frames) >= 3)
    return record


def add_video(app, place, path):
    before = photos(app).size
    app.window.files.photos.add(photos(app).classes[place].name, [path])
    app.wait(lambda: photos(app).size > before, 20)


def test_from_the_start_page_to_live_answers_and_a_score(app, answer, video, tmp_path, capsys):
    app.click("door-camera")
    assert not app.lab.camera.is_on and not app.find("class-record").isEnabled()
    for place, (name, colour) in enumerate((("red", RED), ("blue", BLUE))):
        play(app, answer, video(colour, 0))
        box = app.find("class-name", app.find(f"class-{place}"))
        box.setFocus()
        box.selectAll()
        QTest.keyClicks(box, name)
        QTest.mouseRelease(hold(app, place), LEFT)
        app.wait(lambda: app.lab.photos.comparer.idle)
    assert [(each.name, len(each.takes)) for each in photos(app).classes] == [("red", 1), ("blue", 1)]
    app.document.edit(app.document.project.with_training(epochs=30), "settings")
    app.train()
    assert app.state == "finished" and not app.lab.camera.is_on
    app.tab("results")
    assert not app.all("score") and "second take in another place" in app.find("run-status").text()

    app.tab("try")
    app.click("heat-map")
    for name, colour in (("blue", BLUE), ("red", RED)):
        play(app, answer, video(colour, 0))
        app.wait(lambda name=name: app.find("guess").text() == name and app.find("viewfinder").heat)
    assert app.find("viewfinder").badge
    app.tab("data")
    assert not app.lab.camera.is_on

    saved = tmp_path / "one.layerlab"
    project_file.save(saved, app.document.work())
    for place, colour in enumerate((RED, BLUE)):
        add_video(app, place, video(colour, 1))
    app.lab.photos.rename(0, "rose")
    app.tab("try")
    play(app, answer, video(RED, 0))
    app.wait(lambda: app.find("guess").text() == "rose", 20)
    app.tab("data")
    assert app.document.run.project.source.classes == ("red", "blue")
    app.lab.photos.delete_class(0)
    assert app.document.weights is None, "blue now stands where red stood"
    app.document.undo()
    app.train()
    app.tab("results")
    app.settle()
    assert app.find("score").text().endswith("%") and not app.find("score-test").isEnabled()

    capsys.readouterr()
    assert run(["train", str(saved), "--epochs", "1", "--json"], None) == 0
    printed = json.loads(capsys.readouterr().out)
    assert "another place" in printed["no_score"] and not {"train", "validation", "test"} & set(printed)


def test_photos_takes_and_classes_are_deleted_and_come_back(app, video):
    app.click("door-camera")
    for place in (0, 1):
        add_video(app, 0, video(RED, place))
    whole = photos(app)
    assert [len(take.pixels) for take in whole.classes[0].takes] == [6, 6]
    side = whole.shape[0]
    assert np.allclose(whole.classes[0].takes[0].pixels[:, side // 4, side // 4], RED, atol=20)
    strip = app.find("class-photos")

    def choose(place):
        strip.scrollTo(strip.model().index(place))
        QTest.mouseClick(strip.viewport(), LEFT, pos=strip.visualRect(strip.model().index(place)).center())

    choose(1)
    QTest.keyClick(strip, Qt.Key.Key_Delete)
    assert [len(take.pixels) for take in photos(app).classes[0].takes] == [5, 6]
    choose(0)
    app.click("take-delete")
    assert photos(app).classes[0].takes == whole.classes[0].takes[1:]
    app.click("add-class")
    app.click("class-delete", app.find("class-0"))
    assert (photos(app).size, app.document.project.source.classes) == (0, ("Class 2", "Class 3"))
    for _step in range(4):
        app.document.undo()
    assert photos(app) is whole and app.find("class-count").text() == "12 photos · 2 takes"


def test_a_take_outlasts_other_data_a_new_theme_and_closing(app, answer, video):
    app.click("door-camera")
    play(app, answer, video(RED, 0))
    hold(app, 0)
    app.window.prefer("theme", "dark")
    app.wait(lambda: photos(app).size)
    assert len(photos(app).classes[0].takes) == 1 and not app.lab.camera.is_on
    app.set("dataset", "iris")
    app.set("dataset", "imported")
    play(app, answer, video(BLUE, 0))
    hold(app, 1)
    app.window.end()
    (copy,) = (home() / "recovery").glob("*.layerlab")
    assert [len(each.takes) for each in project_file.load(copy).project.source.collection.classes] == [1, 1]


def test_whatever_goes_wrong_gets_a_plain_message(app, monkeypatch, tmp_path, video):
    camera = app.lab.camera

    def said(words):
        app.wait(lambda: app.lab.notices.current and words in str(app.lab.notices.current), 20)
        assert not camera.is_on and not photos(app).size

    app.click("door-camera")
    broken = tmp_path / "broken.mp4"
    broken.write_text("no video")
    camera.play(broken)
    said("not a video")
    app.window.files.photos.add("Class 1", [broken])
    said("not a video")
    if QMediaDevices.videoInputs():
        pytest.skip("the rest would turn on this computer's camera")
    app.click("camera-start")
    said("No camera")

    # A device that is in no list, as after it was unplugged.
    monkeypatch.setattr(feeds.QCameraDevice, "isNull", lambda _device: False)
    monkeypatch.setattr(QCamera, "start", lambda _camera: None)
    app.click("camera-start")
    assert app.find("viewfinder").badge == "The camera is on"
    camera.findChildren(QMediaDevices)[-1].videoInputsChanged.emit()
    said("unplugged")
    monkeypatch.setattr(feeds.CameraFeed, "_check_plug", lambda _feed: None)
    monkeypatch.setattr(feeds, "SILENCE_MS", 1)
    app.click("camera-start")
    said("no picture")
    monkeypatch.setattr(QApplication.instance(), "checkPermission", lambda _asked: Qt.PermissionStatus.Denied)
    app.click("camera-start")
    said("not allowed")
    monkeypatch.setitem(sys.modules, "gui.threads.feeds", None)
    app.click("camera-start")
    said("system library")


@pytest.mark.parametrize(("seconds", "rate", "kept"), [(2, 30, 12), (2, 4, 8), (300, 25, MOST_FRAMES)])
def test_a_take_is_thinned_evenly(seconds, rate, kept):
    take = Take(seconds)
    times = [time for time in np.arange(seconds * rate) / rate if take.wants(time)]
    assert len(times) == kept and np.ptp(np.diff(times)) < 1.01 / rate


@pytest.mark.slow
def test_the_pretrained_network_guesses_explains_and_doubts(launch, pretrained, samples):
    app = launch()
    app.click("door-camera")
    for place, fruit in enumerate(("Banana", "Lemon")):
        app.lab.photos.rename(place, fruit)
        app.window.files.photos.add(fruit, sorted((samples / "fruit" / fruit).glob("train_*"))[::5])
    app.settle()
    app.window.files.open(min((samples / "fruit" / "Banana").glob("test_*")))
    app.click("heat-map")
    app.wait(lambda: app.find("viewfinder").heat)
    assert "banana" in app.find("untrained-guesses").accessibleDescription()
    app.train()
    assert app.find("guess").text() == "Banana" and app.find("viewfinder").heat
    assert app.find("nearest-photos").findChild(Gallery).captions[0].text == "Banana"
    app.lab.picture_given.emit(Image.fromarray(scene(BLUE, 0)[0]))
    app.settle()
    assert app.find("guess").text() == "Not sure"


def test_a_space_bar_records_and_a_dropped_file_joins_its_class(app, answer, video):
    app.click("door-camera")
    play(app, answer, video(RED, 0))
    record = app.find("class-record")
    QTest.keyPress(record, Qt.Key.Key_Space)
    app.wait(lambda: len(app.lab.camera.take.frames) >= 2)
    QTest.keyRelease(record, Qt.Key.Key_Space)
    given = QMimeData()
    given.setUrls([QUrl.fromLocalFile(video(BLUE, 1))])
    drop = QDropEvent(QPointF(), Qt.DropAction.MoveAction, given, LEFT, Qt.KeyboardModifier.NoModifier)
    app.find("class-1").dropEvent(drop)
    app.wait(lambda: [len(each.takes) for each in photos(app).classes] == [1, 1], 20)
    app.wait(lambda: app.lab.data.dataset)
    app.pause(0)
    assert not cut_off(app.window)


@pytest.mark.parametrize("other", ["iris", "mnist", "xor"])
def test_an_answer_that_arrives_after_the_classes_changed_is_not_shown(app, other):
    app.open("xor")
    app.document.edit(on_pictures(Flatten(), THREE), "photos")
    app.settle()
    app.train()
    app.tab("try")
    app.settle()
    shown = app.window.findChild(PhotoAnswer)
    shown.ask(None, is_live=False, with_heat=False)
    waiting = shown.answer.guess.text()
    shown.ask(app.lab.data.dataset.inputs[0], is_live=False, with_heat=False)
    # The page is left, so it does not hear of the change.
    app.lab.page_wanted.emit("code")
    app.document.edit(app.document.project.with_source(other), "other data")
    app.settle()
    assert shown.answer.guess.text() == waiting
