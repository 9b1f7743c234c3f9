"""Build, train, draw: the whole job, through the widgets."""

import numpy as np
import pytest
from PIL import Image, ImageDraw
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QTabWidget

from core.data.handwriting.strokes import read_strokes
from core.data.sources.drawings import drawing_fingerprints
from gui.widgets.bars import Bars
from gui.widgets.pad import erased
from tools.driver import LEFT, SEVEN

ONE = [[(0.5, 0.2), (0.5, 0.5), (0.5, 0.8)]]
ZERO = [[(0.5 + 0.17 * np.sin(turn), 0.5 - 0.28 * np.cos(turn)) for turn in np.linspace(0, 6.4, 30)]]


def test_a_newcomer_builds_a_cnn_trains_it_and_it_reads_a_seven(app):
    app.window.files.opening.new()
    for kind in ("Conv2D", "MaxPooling2D", "Flatten"):
        app.click(f"add-{kind}")
    app.click("fix")
    assert [layer.kind for layer in app.document.project.layers] == [
        "Conv2D",
        "MaxPooling2D",
        "Flatten",
        "Dense",
    ]
    app.tab("data")
    app.set("setting-limit", 3000)
    app.set("setting-epochs", 2)
    app.set("setting-learning_rate", "0,01")
    app.train()
    assert app.state == "finished"
    assert app.document.run.validation.accuracy > 0.9

    app.tab("try")
    app.draw(SEVEN)
    app.settle()
    assert app.find("digit-guess").text() == "7"
    assert app.find("digit-reader").currentData() == "own"
    app.click("digit-clear")
    assert app.find("digit-guess").text() == ""


@pytest.fixture
def pad(app):
    app.click("door-draw")
    app.settle()
    return app


def guess(app):
    app.settle()
    return app.find("digit-guess").text()


def test_the_shipped_reader_reads_at_first_launch_and_during_the_stroke(pad):
    assert pad.find("digit-reader").currentData() == "shipped"
    canvas = pad.find("digit-pad")
    QTest.mousePress(canvas, LEFT, pos=QPoint(200, 60))
    assert guess(pad) == "", "a lone dot is no digit"
    QTest.mouseMove(canvas, QPoint(200, 250))
    assert guess(pad) == "1"
    assert [b.shares.argmax() for b in pad.window.findChildren(Bars) if b.isVisible()] == [1]


@pytest.mark.parametrize(
    ("example", "tab", "name"),
    [("digits", "try", "digit-pad"), ("digits", "inside", "inside-pad"), ("digit-map", "try", "redraw-pad")],
)
def test_an_answer_that_arrives_between_two_moves_never_cuts_the_stroke(app, example, tab, name):
    app.open(example)
    app.tab(tab)
    app.settle()
    canvas = app.find(name)
    QTest.mousePress(canvas, LEFT, pos=QPoint(20, 20))
    for step in range(1, 5):
        QTest.mouseMove(canvas, QPoint(20 + 10 * step, 20 + 15 * step))
        app.lab.focus.choose(np.zeros((28, 28, 1), np.uint8))
        app.pause(0)
    QTest.mouseRelease(canvas, LEFT, pos=QPoint(70, 95))
    assert [len(stroke) for stroke in canvas.strokes] == [6]
    assert app.lab.focus.strokes == canvas.strokes


def test_undo_and_the_eraser_take_ink_away(pad):
    pad.draw(ZERO)
    pad.draw([[(0.9, 0.1), (0.9, 0.9)]])
    pad.click("digit-undo")
    assert guess(pad) == "0"
    pad.click("digit-eraser")
    pad.draw(ZERO)
    assert guess(pad) == ""


def test_the_eraser_cuts_a_fast_stroke_in_two():
    left, right = erased((((0, 100), (200, 100)),), (100, 100))
    assert left[-1][0] <= 84 and right[0][0] >= 116


def test_switching_the_steps_off_breaks_a_small_digit_in_a_corner(pad):
    pad.draw([[(0.05 + x / 5, 0.05 + y / 5) for x, y in SEVEN[0]]])
    assert guess(pad) == "7"
    assert pad.find("what-mattered").layers and pad.find("position-map").layers
    for step in ("crop", "scale", "centre"):
        pad.click(f"step-{step}")
    assert guess(pad) != "7" or "Not sure" in pad.find("digit-guess-verdict").text()


def test_a_dropped_and_a_pasted_picture_are_read(pad, tmp_path):
    page = Image.new("RGB", (400, 300), (225, 220, 205))
    ImageDraw.Draw(page).line([(x * 300, y * 300) for x, y in SEVEN[0]], fill=(20, 30, 120), width=7)
    page.save(tmp_path / "photo.JPG")
    pad.window.files.open(tmp_path / "photo.JPG")
    assert guess(pad) == "7"
    pad.click("digit-clear")
    QApplication.clipboard().setImage(page.toqimage().copy())
    pad.window.files.take(QApplication.clipboard().mimeData())
    assert guess(pad) == "7"
    QApplication.clipboard().clear()


def test_drawings_are_collected_saved_and_fine_tuned_on_without_forgetting(pad, tmp_path, answer):
    pad.window.findChild(QTabWidget, "digit-tabs").setCurrentIndex(1)
    pad.click("quick")
    for strokes in (ZERO, ONE):
        pad.draw(strokes)
        pad.click("quick-next")
        pad.wait(lambda: not pad.find("digit-pad").strokes)
    pad.click("quick")
    for lean in range(6):
        pad.draw([[(x + 0.03 * lean * y, y) for x, y in SEVEN[0]]])
        pad.click("that-was-7")
        pad.wait(lambda: not pad.find("digit-pad").strokes)
    answer(file=tmp_path / "class")
    pad.window.files.exporter.export_drawings()
    pad.settle()
    assert [drawing.label for drawing in read_strokes(tmp_path / "class.jsonl")] == [0, 1, *[7] * 6]
    pad.window.files.open(tmp_path / "class.jsonl")
    pad.settle()
    assert len(pad.document.project.drawings) == 8, "merging the same drawings adds none"
    assert "of 8" in pad.find("collection-scores").text()

    pad.train("fine-tune")
    kept_out = (
        8
        - pad.document.run.checkpoint.provenance.seen.holds(
            drawing_fingerprints(pad.document.project.drawings)
        ).sum()
    )
    scores = pad.find("collection-scores").text()
    assert 0 < kept_out < 8 and f"of {kept_out})" in scores and "Before" in scores
    assert pad.document.run.validation.accuracy > 0.98


def test_a_finger_draws_too(pad):
    canvas, screen = pad.find("digit-pad"), QTest.createTouchDevice()
    handle = pad.window.windowHandle()
    top, middle, bottom = (canvas.mapTo(pad.window, QPoint(200, y)) for y in (50, 150, 250))
    for touch, place in (("press", top), ("move", middle), ("move", bottom), ("release", bottom)):
        sequence = QTest.touchEvent(handle, screen, False)
        getattr(sequence, touch)(0, place, handle)
        sequence.commit()
    assert guess(pad) == "1"


def test_the_pads_of_try_it_and_inside_share_one_drawing(pad):
    pad.draw(SEVEN)
    pad.settle()
    pad.tab("inside")
    assert pad.find("inside-pad").strokes == pad.lab.focus.strokes != ()
    pad.click("inside-clear")
    pad.draw(ZERO, "inside-pad")
    pad.tab("try")
    assert guess(pad) == "0"
