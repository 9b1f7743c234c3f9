"""Numbers on the pad, through the widgets."""

import numpy as np
import pytest
from PIL import Image, ImageDraw
from PySide6.QtCore import QCoreApplication, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QWidget

from core.data.handwriting.digits import on_pad
from core.data.handwriting.whole_numbers import read_number, sure_of_everything
from core.jobs.weights import model_of
from gui.widgets.bars import Bars
from gui.widgets.pad import CANVAS
from tools.driver import LEFT

FOUR = [[(0.3, 0.3), (0.15, 0.58), (0.42, 0.58)], [(0.35, 0.35), (0.35, 0.75)]]
TWO = [[(0.55, 0.4), (0.62, 0.31), (0.72, 0.31), (0.77, 0.42), (0.7, 0.58), (0.55, 0.74), (0.82, 0.74)]]
CROSS = [[(0.3, 0.3), (0.7, 0.7)], [(0.7, 0.3), (0.3, 0.7)]]


@pytest.fixture
def pad(app):
    app.click("door-draw")
    app.settle()
    return app


def guess(app):
    app.settle()
    return app.find("digit-guess").text()


def longest_bar(app):
    app.settle()
    (bars,) = [each for each in app.window.findChildren(Bars) if each.isVisible()]
    return bars.shares.argmax()


def click_box(app, place):
    canvas = app.find("digit-pad")
    QTest.mouseClick(canvas, LEFT, pos=canvas.area_of(canvas.boxes[place]).center().toPoint())


def test_each_digit_has_a_box_and_a_click_on_it_shows_why(pad):
    pad.draw(FOUR + TWO)
    canvas, focus = pad.find("digit-pad"), pad.window.lab.focus
    assert guess(pad) == "42"
    assert [box.text for box in canvas.boxes] == ["4", "2"]
    assert longest_bar(pad) == 2
    two, why_two = focus.current[0], pad.find("what-mattered").layers
    click_box(pad, 0)
    assert (longest_bar(pad), guess(pad), len(canvas.strokes)) == (4, "42", 3)
    assert not np.array_equal(focus.current[0], two)
    assert pad.find("what-mattered").layers != why_two
    pad.click("digit-next")
    assert longest_bar(pad) == 2 and np.array_equal(focus.current[0], two)

    pad.draw([[(0.48, 0.76)], [(0.9, 0.05)]])
    assert guess(pad) == "4.2"
    assert pad.find("digit-note").text() == "1 mark was left out."
    assert [box.text for box in canvas.boxes] == ["4", "2", ""]

    pad.click("digit-clear")
    assert (guess(pad), canvas.boxes) == ("", [])
    pad.draw(CROSS)
    assert guess(pad) == "?"
    assert "Not sure" in pad.find("digit-guess-verdict").text()


def test_a_click_on_a_digit_of_a_photo_keeps_the_photo(pad, tmp_path):
    page = Image.new("RGB", (900, 500), (225, 220, 205))
    for stroke in FOUR + TWO:
        ImageDraw.Draw(page).line([(300 + x * 400, y * 400) for x, y in stroke], (20, 30, 120), 7)
    page.save(tmp_path / "photo.jpg")
    pad.window.files.open(tmp_path / "photo.jpg")
    assert guess(pad) == "42"
    canvas = pad.find("digit-pad")
    middle = canvas.area_of(canvas.boxes[0]).center().x()
    assert middle == pytest.approx(canvas.width() * (0.025 + 0.95 * 414 / 900), abs=4)
    click_box(pad, 0)
    assert longest_bar(pad) == 4 and canvas.picture is not None


def open_teaching(pad, reading):
    if reading == "uncropped":
        pad.click("step-crop")
    elif reading == "untrained":
        readers = pad.find("digit-reader")
        pad.set("digit-reader", readers.itemData(1 - readers.currentIndex()))
    pad.find("digit-tabs").setCurrentIndex(1)


@pytest.mark.parametrize("reading", ["as usual", "uncropped", "untrained", "quick"])
def test_a_whole_number_never_joins_the_collection_as_one_digit(pad, reading):
    open_teaching(pad, reading)
    if reading == "quick":
        pad.click("quick")
    key = pad.find("quick-next" if reading == "quick" else "that-was-4")
    pad.draw(FOUR + TWO)
    key.click()
    pad.settle()
    key.click()
    assert not pad.document.project.drawings
    assert any("one digit at a time" in each.text() for each in pad.find("digit-tabs").findChildren(QLabel))
    pad.click("digit-undo")
    pad.settle()
    key.click()
    pad.settle()
    assert [len(each.strokes) for each in pad.document.project.drawings] == [2]


@pytest.mark.parametrize("reading", ["unanswered", "uncropped", "untrained"])
def test_nor_does_a_pair_that_only_a_network_can_part(pad, reading):
    def counts(strokes):
        writing = on_pad([np.array(stroke) * CANVAS for stroke in strokes], CANVAS, 14)
        return [len(read_number(writing, each).digits) for each in (sure_of_everything, reader)]

    shipped = pad.lab.reader.shipped
    reader = model_of(shipped.project, shipped.checkpoint).answers
    closer = ([*FOUR, np.subtract(TWO[0], (shift, 0)).tolist()] for shift in np.arange(0.1, 0.3, 0.01))
    touching = [strokes for strokes in closer if counts(strokes) == [1, 2]]
    open_teaching(pad, reading)
    key = pad.find("that-was-4")
    for strokes, kept in ((touching[len(touching) // 2], 0), (FOUR, 1)):
        pad.click("digit-clear")
        pad.draw(strokes)
        if reading != "unanswered":
            pad.settle()
        key.click()
        pad.settle()
        assert len(pad.document.project.drawings) == kept


def test_a_number_is_not_left_on_the_pad_of_other_things_and_no_tip_there_speaks_of_digits(pad):
    pad.draw(FOUR + TWO)
    pad.window.files.opening.draw_own_classes()
    assert not pad.find("digit-pad").strokes
    pad.window.files.opening.open_example("fashion", "try")
    assert pad.find("what-mattered")
    shown = filter(QWidget.isVisible, pad.find("page-try").findChildren(QWidget))
    assert not [each.toolTip() for each in shown if "digit" in each.toolTip()]


def test_the_pad_gets_every_move_of_a_stroke_and_reads_a_backlog_once(pad):
    canvas, changes = pad.find("digit-pad"), []
    canvas.changed.connect(lambda: changes.append(canvas.strokes))
    skips_moves = Qt.ApplicationAttribute.AA_CompressHighFrequencyEvents
    assert not QCoreApplication.testAttribute(skips_moves)
    pad.draw(TWO)
    assert changes == [canvas.strokes] and len(canvas.strokes[0]) == len(TWO[0])
    pad.tab("train")
    assert QCoreApplication.testAttribute(skips_moves)


def test_inside_shows_the_one_digit_that_it_explains(pad):
    pad.draw(FOUR + TWO)
    assert guess(pad) == "42"
    pad.tab("inside")
    pad.settle()
    assert pad.find("inside-pad").picture is not None and not pad.find("inside-pad").strokes
    pad.tab("try")
    assert guess(pad) == "42"
