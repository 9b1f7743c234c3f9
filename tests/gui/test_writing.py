import numpy as np
import pytest
from PySide6.QtCore import QMimeData, Qt
from PySide6.QtTest import QTest

from core.data.sequences.tokens import encode
from core.jobs.weights import model_of
from core.project.layers import Embedding
from core.project.suggestions import with_suggestion
from core.project.training import Training
from gui.widgets.written import NameList, known_text
from tests.gui.test_looks import clipped, screens
from tests.texts import names, prose


def paste(app, text):
    given = QMimeData()
    given.setText(text)
    app.window.files.take(given)
    app.settle()
    quick = [Embedding(output_dim=16)], Training(epochs=8, learning_rate=0.05)
    app.document.edit(with_suggestion(app.document.project, quick), "quick")


def listed(widget):
    return [widget.item(place) for place in range(widget.count())]


def test_pasted_names_are_learned_and_invented_one_character_at_a_time(app):
    known = names(600)
    paste(app, "\n".join(known))
    assert {item.text() for item in listed(app.find("data-names"))} <= set(known)
    app.tab("train")
    app.train()
    learned = [item.text() for item in listed(app.find("live-names"))]
    app.document.timeline.rewind(0)
    app.settle()
    noise = [item.text() for item in listed(app.find("live-names"))]
    assert sum(map(str.istitle, noise)) < 8 and sum(map(str.istitle, learned)) > 28
    app.document.timeline.rewind(None)

    app.tab("try")
    app.find("temperature").setValue(10)
    QTest.keyClicks(app.find("prompt"), "Ba")
    app.settle()
    invented = listed(app.find("written-names"))
    ticked = [bool(item.data(Qt.ItemDataRole.AccessibleDescriptionRole)) for item in invented]
    assert all(item.text().startswith("Ba") for item in invented) and any(ticked)
    assert ticked == [item.text().capitalize() in known for item in invented]
    assert f"{sum(ticked)} of 20" in app.find("written-legend").text()
    assert "others" in known_text([True, False]) and "others" not in known_text([True, True])
    run, focus = app.document.run, app.lab.focus
    assert (
        focus.text == "\nBa"
        and focus.current[0][:3].tolist() == encode("\nBa", run.project.source.vocabulary).tolist()
    )
    chances = model_of(run.project, run.checkpoint).predict(focus.current[0][None])[0, 2, 2:]
    assert app.find("next-character").shares == pytest.approx(
        np.sort(chances)[::-1][:12] / chances.sum(), abs=1e-5
    )
    for _press in range(3):
        app.click("add-character")
    app.settle()
    assert len(app.find("prompt").toPlainText()) == 5 and "It drew" in app.find("drawn-character").text()

    for page in ("results", "runs", "inside", "code", "data"):
        app.tab(page)
        app.settle()
    app.click("text-form")
    app.settle()
    assert app.document.project.source.kind == "book" and app.find("data-text").toPlainText().startswith(
        known[0]
    )
    app.document.undo()
    app.tab("results")
    app.settle()
    assert app.find("score").text() == f"{run.scores['validation'].cross_entropy:.3f}"
    assert "4-gram" in app.find("score-linear").text()


def test_a_pasted_text_is_continued_and_other_data_takes_its_place(app):
    paste(app, prose(2000))
    app.document.edit(app.document.project.with_data(validation=0, context=16), "no validation")
    app.tab("try")
    app.train()
    app.find("prompt").setPlainText("<b>😀 ba")
    app.settle()
    text = app.find("written-text").toPlainText()
    assert text.startswith("<b>😀 ba") and len(text) == 407
    assert app.find("prompt-unknown").text().endswith("< > 😀")
    app.click("write-again")
    app.settle()
    assert app.find("written-text").toPlainText() != text
    app.tab("results")
    app.settle()
    assert app.find("surprises").toPlainText().startswith(prose()[:30])
    app.find("hardest-texts").selectRow(0)
    assert app.lab.focus.text in prose(2000) and app.lab.focus.labels.shape == (16,)
    for source in ("iris", "brazil-towns"):
        app.document.edit(app.document.project.with_source(source), "other data")
        for page in ("data", "train", "try", "results"):
            app.tab(page)
            app.settle()


@pytest.mark.slow
@pytest.mark.parametrize("text", [prose(2000), "\n".join(names(600))], ids=["book", "list"])
def test_nothing_is_clipped_beside_a_text(app, text):
    paste(app, text)
    app.train()
    found = clipped(app, screens)
    assert not found, found


def test_the_tick_beside_a_real_name_can_be_seen(qtbot):
    def picture(in_data):
        shown = NameList("Names", "names")
        qtbot.addWidget(shown)
        shown.show_names([""], [in_data])
        image = shown.grab().toImage()
        return np.array(image.constBits(), int)

    assert np.abs(picture(True) - picture(False)).max() > 80
