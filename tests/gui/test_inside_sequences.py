"""Inside, for networks that read a text or a series."""

import math
import re

import numpy as np
import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPlainTextEdit, QPushButton

from core.data.sequences.pieces import tokenized
from core.jobs.weights import model_of
from core.lessons.controls import INSIDE_PARTS
from core.project.layers import GRU, LSTM, Dense, Embedding, Positions, SimpleRNN, Transformer
from gui.panels.inside.part import Part
from tests.core.engine.projects import stacked
from tests.gui.test_inside import enter, turn_to
from tests.gui.test_lessons import calm, open_own, ringed
from tests.gui.test_looks import clipped
from tests.gui.test_rebuilding import press_f11
from tools.driver import LEFT

Key = Qt.Key
SMALL = (
    Embedding(output_dim=8),
    Positions(),
    GRU(units=6, return_sequences=True),
    Transformer(num_heads=2),
    LSTM(units=5, return_sequences=True),
)


def build(app, example, *layers, **data):
    enter(app, example, epochs=1)
    project = replace(app.document.project.with_data(**data), layers=())
    app.document.edit(stacked(project, *layers, project.task.output_layer()), "layers")
    app.settle()


def offered(app):
    return [
        name for name in INSIDE_PARTS if not app.window.findChild(QPushButton, f"inside-{name}").isHidden()
    ]


def type_in(app, text):
    app.find("inside-text").selectAll()
    QTest.keyClicks(app.find("inside-text"), text)
    app.settle()


def click_column(picture, position, y):
    QTest.mouseClick(picture, LEFT, pos=QPoint(round(picture.grid.middle(position)), y))


def assert_sums_hold(working):
    """Works out each “arithmetic = result” that is written in numbers alone."""
    plain = working.replace("−", "-").replace("×", "*").replace("÷", "/").replace(",", "").replace("%", "e-2")
    checked = 0
    for statement in re.split(r"[;\n]", plain):
        *_words, written, result = statement.split(" = ")
        if "[" not in result:
            found = eval(written, {"tanh": math.tanh, "exp": math.exp})
            assert found == pytest.approx(float(result), rel=0.01, abs=0.003), statement
            checked += 1
    assert checked


def test_a_typed_name_goes_through_every_part_and_the_choices_outlast_a_rebuild(app):
    build(app, "towns-invent", *SMALL, limit=200, context=10)
    assert {part.name for part in app.window.findChildren(Part)} == set(INSIDE_PARTS)
    assert offered(app) == ["tokens", "embeddings", "recurrence", "attention", "gradients"]
    type_in(app, "Rio <b")
    columns = app.find("inside-token-columns")
    assert columns.places.names == ("↵", "R", "i", "o", "␣", "�", "b")
    click_column(columns, 3, 10)
    token = app.document.project.source.vocabulary.index("o")
    assert app.find("inside-working").text().startswith(f"“o” → token {token} →")

    turn_to(app, "embeddings")
    tokens = app.find("inside-token-map")
    QTest.mouseMove(tokens, tokens.spots[token, None].center().toPoint())
    assert app.find("inside-working").text().startswith("Most like “o”")

    turn_to(app, "recurrence")
    for depth in (3, 5):
        app.set("inside-which-layer", depth)
        app.settle()
        QTest.keyClick(app.find("inside-unrolled"), Key.Key_Down)
        assert app.find("inside-working").text().startswith("“o”")
        assert_sums_hold(app.find("inside-working").text())
        app.window.grab()

    turn_to(app, "attention")
    heads = app.find("inside-heads")
    heads.grab()
    QTest.mouseClick(heads, LEFT, pos=heads.panes()[1].center().toPoint())
    head = app.find("inside-head")
    QTest.keyClick(head, Key.Key_Right)
    for key in (1, 6):  # The second lies ahead, where it may not look.
        click_column(head, key, head.height() - 20)
    head.grab()
    working = app.find("inside-working").text()
    assert (head.position, head.key) == (4, 1) and working.startswith("“R”")
    assert_sums_hold(working)

    press_f11(app)
    app.settle()
    assert app.find("inside-working").text() == working and app.find("inside-text").text() == "Rio <b"
    turn_to(app, "gradients")
    app.tab("try")
    assert app.find("prompt").toPlainText() == "Rio <b"
    app.find("prompt").setPlainText("Foz")
    app.tab("inside")
    turn_to(app, "tokens")
    assert app.find("inside-text").text() == "Foz" and app.find("inside-token-columns").position == 3
    assert app.lab.notices.current is None


@pytest.mark.slow
def test_the_guesses_follow_training_and_rewind(app):
    build(app, "towns-invent", Embedding(output_dim=4), SimpleRNN(units=4, return_sequences=True), limit=200)
    type_in(app, "Rio <b")
    columns = app.find("inside-token-columns")
    untrained = columns.probabilities
    app.train()
    weights = app.document.weights
    expected = model_of(weights.project, weights.checkpoint).predict(app.lab.focus.current[0][None])[0, :7]
    assert columns.probabilities == pytest.approx(expected, abs=1e-5) and not np.allclose(expected, untrained)
    assert f"{expected[-1].max():.0%}" in app.find("inside-answer").text()
    app.document.timeline.rewind(0)
    app.settle()
    assert columns.probabilities == pytest.approx(untrained, abs=1e-5)


def test_a_text_to_classify_is_shared_with_try_it_and_keeps_its_padding(app):
    enter(app, "towns-country")
    assert offered(app) == ["tokens", "embeddings", "representation", "gradients"]
    for text in ("Rio", " "):
        type_in(app, text)
        columns = app.find("inside-token-columns")
        columns.grab()
        pieces = [piece.replace(" ", "␣") for piece in tokenized(text, "pieces")]
        assert list(columns.places.names) == ["∅"] * (len(columns.places.names) - len(pieces)) + pieces
        vectors, mean, _chances = columns.flow.outputs.values()
        assert mean == pytest.approx(vectors.mean(axis=0), abs=1e-6)
    app.click("inside-another")
    text = app.find("inside-text").text()
    assert text in app.lab.data.dataset.samples.texts
    for part in offered(app):
        turn_to(app, part)
        app.window.grab()
    app.tab("try")
    assert text in [each.toPlainText() for each in app.window.findChildren(QPlainTextEdit)]


def test_a_forecast_is_unrolled_along_its_window(app):
    build(app, "sunspots", SimpleRNN(units=3), Dense(units=2), window=30)
    assert offered(app) == ["network", "recurrence", "matrices", "representation", "gradients"]
    for part in offered(app)[::-1][:-1]:
        turn_to(app, part)
        app.window.grab()
    app.set("inside-which-unit", 2)
    picture = app.find("inside-unrolled")
    assert picture.places.names[::29] == ("−30", "−1") and picture.grid.shown[-1] == 29
    assert_sums_hold(app.find("inside-working").text())
    for _press in range(40):
        QTest.keyClick(picture, Key.Key_Left)
    assert picture.position == picture.grid.shown[0] == 0 and app.lab.notices.current is None
    assert np.array_equal(app.find("inside-window").values, app.lab.focus.current[0][:, 0])


LESSON = """
title = "Heads"

[[steps]]
title = "One"
task = "Open Attention."
explanation = "Because."
setup = { example = "tiny-gpt", inside = "embeddings", typed = "Santa" }
action = { inside = "attention", typed = "Rio" }
goal.inside = "attention"
"""


def test_a_lesson_types_a_text_and_opens_a_part(app, tmp_path):
    open_own(app, tmp_path, LESSON)
    attempt = app.window.tutor.attempt
    assert app.find("inside-token-map") and app.lab.focus.writing.prompt == "Santa"
    assert not attempt.passed_with and ringed(app) & {"inside-attention", "inside-parts"}
    attempt.do_it()
    calm(app)
    assert attempt.passed_with and app.find("inside-heads").places.names == tuple("↵Rio")


@pytest.mark.slow
def test_nothing_is_clipped_inside_a_network_for_text(app):
    def parts(app):
        app.tab("inside")
        for part in offered(app):
            turn_to(app, part)
            for name in ("inside-which-unit", "inside-which-head"):
                for choice in (0, -1) if app.all(name) else ():
                    app.set(name, choice)
                    yield f"{part} {choice}"
            yield part

    build(app, "towns-invent", *SMALL, limit=200)
    app.lab.inside.sequence.depths["recurrence"] = 5
    found = clipped(app, parts)
    assert not found, found
