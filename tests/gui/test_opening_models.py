import numpy as np
from PySide6.QtWidgets import QDialog, QFileDialog, QPushButton

from tests.core.files.test_model_import import L, saved, sequential
from tests.core.jobs.test_matching import colour_model, write_colours


def test_weights_ask_for_their_architecture_and_data_and_say_what_was_chosen(
    app, answer, tmp_path, monkeypatch
):
    folder = write_colours(tmp_path / "colours")
    model, notices = colour_model(folder, ["Red", "blue", "green"]), app.lab.notices
    app.window.files.open(saved(model, tmp_path / "a.weights.h5"))
    app.settle()
    answer(opening=saved(model, folder / "elsewhere.json"))
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *given: str(folder))
    for wanted in ("Choose the architecture…", "Choose its data…"):
        ((label, act),) = notices.current.actions
        assert label == wanted
        act()
        app.settle()
    assert notices.current.headline == "The model was opened on “colours”, with pixels from 0 to 1."
    assert "100" in notices.current.cause and "Red, blue, green" in notices.current.cause
    assert app.document.run.project.source.shape == (8, 8, 3)


def test_a_model_that_only_guesses_is_asked_about(app, tmp_path):
    model = sequential((4,), L.Dense(3, "softmax", kernel_initializer="zeros"))
    path = saved(model, tmp_path / "a.keras")
    app.window.files.open(path)
    app.settle()
    question = app.window.findChild(QDialog, "model-question")
    assert question.isVisible() and app.lab.notices.current.tone == "warning"
    scaling = app.find("model-scaling")
    scaling.choose("none")
    question.findChild(QPushButton, "open-model").click()
    app.settle()
    assert (app.document.project.source.name, app.document.project.data.scaling) == ("iris", "none")
    assert len(list(app.document.runs)) == 1
    np.testing.assert_array_equal(app.document.run.checkpoint.preparation.factor, 1)
