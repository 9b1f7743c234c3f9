"""A Validation share of 0, in every view."""

import pytest
from PySide6.QtWidgets import QComboBox, QLabel

from core.files.work import Work
from core.project.examples import example
from core.samples.input_kinds import suggested
from gui.shell.workspace import PAGES

PROJECTS = {
    "points": lambda: example("xor").project,
    "classes": lambda: suggested(example("penguins").project),
    "number": lambda: suggested(example("iris").project.with_source("auto-mpg")),
    "digits": lambda: example("mnist-flat").project,
}


@pytest.mark.parametrize("kind", PROJECTS)
def test_every_view_copes_and_none_claims_a_validation_score(app, kind):
    app.window.files.opening.show(Work(PROJECTS[kind]().with_training(epochs=1)), None, "data")
    app.settle()
    app.set("setting-validation", 0)
    app.settle()
    if app.document.project.training.patience:
        app.train()
        assert "Early stopping" in app.lab.notices.current.headline and not app.document.runs
        app.click("fix", app.find("notice"))
    app.train()
    app.train("continue")
    assert app.state == "finished" and not len(app.lab.data.dataset.validation)
    assert "no validation part" in app.find("run-status").text() and "%" not in app.find("run-status").text()
    for page in PAGES:
        app.tab(page)
        app.settle()
    app.tab("inside")
    parts = app.window.findChild(QComboBox, "inside-parts")
    for index in range(parts.count()):
        parts.setCurrentIndex(index)
        parts.activated.emit(index)
        app.settle()
    if kind == "digits":
        app.lab.teaching.score()
    app.settle()
    app.tab("train")
    assert "alidation pictures" not in " ".join(
        each.text() for each in app.find("page-train").findChildren(QLabel)
    )
    readout = app.find("curves").readouts[0].text()
    assert readout.startswith("training") and "validation" not in readout
    app.tab("results")
    app.settle()
    assert (
        app.find("score-facts").text().startswith("Training") and not app.find("score-validation").isEnabled()
    )
    app.train("score-test")
    assert "95% interval" in app.find("score-doubt").text()
    app.tab("runs")
    assert app.find("run-list").topLevelItem(0).text(1) == "–" and not app.all("repeat")
    assert not app.lab.notices.current
