"""Classifying text in the window."""

from PySide6.QtGui import QTextCursor
from PySide6.QtTest import QTest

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
