"""Classifying text in the window."""

import threading

from PySide6.QtGui import QTextCursor
from PySide6.QtTest import QTest

from core.data.sources import messages
from tests.core.samples.test_messages import reviews
from tests.gui.test_own_data import drop


def test_texts_are_guessed_and_the_telling_word_is_tinted(app, tmp_path):
    reviews(200).to_csv(tmp_path / "reviews.csv", index=False)
    drop(app, tmp_path / "reviews.csv")
    assert app.find("data-messages").model().rowCount() == 120
    app.tab("train")
    app.train()
    guesses = app.find("text-guesses")
    ticks = sum(guesses.topLevelItem(place).text(2).startswith("✓") for place in range(40))
    assert ticks / 40 == app.document.run.scores["validation"].accuracy
    for page in ("inside", "code", "results"):
        app.tab(page)
        app.settle()
    assert "SVM" in app.find("score-linear").text()

    app.tab("try")
    app.find("message-text").clear()
    QTest.keyClicks(app.find("message-text"), "<b>we</b> saw it, odiei very much")
    app.settle()
    assert app.find("guess").text() == "ruim" and app.lab.focus.text == "<b>we</b> saw it, odiei very much"
    mattered = app.find("text-mattered")
    cursor, tints = QTextCursor(mattered.document()), []
    for place in range(len(app.lab.focus.text)):
        cursor.setPosition(place + 1)
        brush = cursor.charFormat().background()
        tints.append(brush.color().alpha() if brush.style().value else 0)
    assert mattered.toPlainText()[tints.index(max(tints)) :].startswith("odiei")


def test_the_window_never_waits_for_a_vocabulary(app, monkeypatch, qtlog):
    threads, build = [], messages.vocabulary_from

    def watched(texts, tokens):
        threads.append(threading.current_thread())
        return build(texts[:200], tokens)

    monkeypatch.setattr(messages, "vocabulary_from", watched)
    messages._meaning.cache_clear()
    try:
        app.open("towns-country")
        app.tab("data")
        for name, value in (("split_seed", 1), ("test", 15), ("split_seed", 2)):
            app.set(f"setting-{name}", value)
        app.settle()
        assert (app.document.project.data.split_seed, app.document.project.data.test) == (2, 0.15)
        app.click("suggest-LSTM")
        app.settle()
        project = app.document.project
        assert (project.source.tokens, project.layers[1].kind) == ("characters", "LSTM")
        app.tab("inside")

        # Of two examples, the one that was clicked last stays, though the first is slower.
        app.window.files.opening.open_example("towns-country")
        app.open("iris")
        app.settle()
        assert app.document.project.source.name == "iris"
        messages._meaning.cache_clear()
        app.set("dataset", "towns")
        app.settle()
        assert app.document.project.source.name == "towns"
    finally:
        messages._meaning.cache_clear()
    assert len(threads) >= 4 and threading.main_thread() not in threads
    assert not [record for record in qtlog.records if "Negative" in record.message]
