"""One network on screen, and classes that the user draws."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from core.data.handwriting.strokes import read_strokes
from core.jobs import digit_reader
from gui.panels.inside.subject import Subject
from gui.widgets.bars import Bars
from tests.gui.clipping import cut_off
from tests.gui.test_looks import PROJECTOR, show_at
from tools.driver import LEFT, SEVEN

SHAPES = {
    "plus": [[(0.5, 0.2), (0.5, 0.8)], [(0.2, 0.5), (0.8, 0.5)]],
    "R&D <b>": [[(0.2, 0.8), (0.5, 0.2), (0.8, 0.8), (0.2, 0.8)]],
}


def draw(app, name, rng):
    app.draw([rng.normal(stroke, 0.02).tolist() for stroke in SHAPES[name]])


def wait_for_training(app):
    app.wait(lambda: app.document.run and app.document.run.project.source == app.document.project.source)
    app.settle()


def test_the_sidebar_and_inside_show_the_network_that_answers(app):
    app.click("door-draw")
    app.settle()
    assert app.document.example.name == "handwriting"
    app.draw(SEVEN)
    app.settle()
    verdict = app.find("digit-guess-verdict").text()
    app.tab("inside")
    app.settle()
    subject = app.window.findChild(Subject)
    assert subject.weights.checkpoint is digit_reader.shipped()[1].checkpoint
    assert app.find("inside-answer").text() == f"It says 7 ({verdict.split()[0]})"
    assert app.all("reader-layers") and not app.all("network-step")
    app.click("show-own-network")
    app.settle()
    assert subject.project.layers == app.document.project.layers and app.all("network-step")
    app.tab("try")
    assert (app.find("digit-guess").text(), app.find("digit-guess-verdict").text()) == (
        "",
        "Press Train first.",
    )


def test_named_classes_are_drawn_learned_saved_and_undone(app, answer, tmp_path):
    rng = np.random.default_rng(0)
    app.click("example-drawn-classes")
    app.find("class-name")
    for place, name in enumerate(SHAPES):
        editor = app.all("class-name")[place]
        editor.selectAll()
        QTest.keyClicks(editor, name)
        for _drawing in range(3):
            assert not app.document.run
            draw(app, name, rng)
            QTest.mouseClick(app.all("class-add")[place], LEFT)
    wait_for_training(app)
    for name in SHAPES:
        draw(app, name, rng)
        app.settle()
        assert app.find("digit-guess").text() == name
        app.click("digit-clear")
    for _tangle in range(3):
        app.draw([rng.uniform(0.1, 0.9, (14, 2)).tolist()])
        app.settle()
        assert app.find("digit-guess").text() == "Not sure"
        (bars,) = filter(Bars.isVisible, app.window.findChildren(Bars))
        assert bars.is_dimmed
        app.click("digit-clear")
        assert not bars.is_dimmed
    app.tab("results")
    assert app.find("score-test").isChecked()
    app.tab("try")

    app.click("add-class")
    QTest.keyClicks(app.all("class-name")[2], "sun")
    QTest.keyClick(app.all("class-name")[2], Qt.Key.Key_Return)
    assert app.find("classes-status").text() == "“sun” needs 3 more drawings."
    app.document.undo()
    app.document.undo()
    assert [editor.text() for editor in app.all("class-name")] == list(SHAPES)

    answer(file=tmp_path / "mine")
    app.window.files.exporter.export_drawings()
    app.settle()
    assert read_strokes(tmp_path / "mine.jsonl") == app.document.project.source.drawings
    friend = (tmp_path / "mine.jsonl").read_text().replace("]]]", "],[140,140]]]").splitlines()[2:4]
    (tmp_path / "friend.jsonl").write_text("\n".join(friend))
    app.window.files.open(tmp_path / "mine.jsonl", tmp_path / "friend.jsonl")
    app.wait(lambda: len(app.document.project.source.drawings) > 6)
    wait_for_training(app)
    assert app.find("classes-status").text().startswith("8 drawings by 2 writers")
    assert list(app.lab.data.dataset.test) == [6, 7] and len(app.document.runs) == 1

    show_at(app, "pt_BR", PROJECTOR)
    app.draw([rng.uniform(0.1, 0.9, (14, 2)).tolist()])
    app.settle()
    assert app.find("digit-guess").text() == "Em dúvida" and not cut_off(app.window)


@pytest.mark.parametrize("door", ["draw_own_classes", "teach_with_camera"])
def test_the_status_line_does_not_say_ready_of_data_that_cannot_train(app, door):
    getattr(app.window.files.opening, door)()
    app.settle()
    assert app.find("run-status").text() == app.lab.data.problem.headline
