"""The tightest screens, in Portuguese and in presentation mode."""

import numpy as np
from PIL import ImageDraw
from PySide6.QtCore import QSize

from core.data.images.image_set import ImageSet
from core.files.work import Work
from core.runs.headline import headline_text
from core.samples.input_kinds import suggested
from tests.core.data.handwriting.test_whole_numbers import page, written
from tests.gui.clipping import cut_off
from tests.gui.test_looks import PROJECTOR, USUAL, show_at
from tests.own_data import noisy_table, own_project


def assert_whole(app):
    app.settle()
    assert not cut_off(app.window)


def test_long_input_names_blocks_and_ten_classes_fit_a_small_projector(app):
    show_at(app, "pt_BR", PROJECTOR)
    app.open("iris")
    app.tab("inside")
    app.click("inside-step")
    assert_whole(app)

    app.open("deep-residual")
    app.window.workspace.folder.setChecked(True)
    assert_whole(app)
    app.window.workspace.folder.setChecked(False)

    rows, pixels = (
        np.arange(200),
        np.random.default_rng(0).integers(256, size=(200, 12, 12, 3), dtype=np.uint8),
    )
    classes = tuple(f"Pomegranat{letter}" for letter in "abcdefghij")
    photos = ImageSet(
        name="fruit",
        classes=classes,
        pixels=pixels,
        labels=rows % 10,
        original=rows,
        split=rows * 0,
        notes=("Ok.",),
    )
    app.window.files.opening.show(Work(suggested(own_project(photos)).with_training(epochs=1)), None, "data")
    app.lab.notices.tell("A notice takes some height.")
    assert_whole(app)
    app.train()
    app.tab("results")
    assert_whole(app)


def test_a_narrow_window_keeps_the_scores_of_a_run_that_stopped_early(app):
    show_at(app, "pt_BR", USUAL)
    app.window.resize(1024, 740)
    project = suggested(own_project(noisy_table(200, 200))).with_training(epochs=60, patience=1)
    app.window.files.opening.show(Work(project), None)
    app.settle()
    app.train()
    assert app.document.run.kept
    assert headline_text(app.document.run) in app.find("run-status").shown_text()
    for readout in app.find("curves").readouts:
        assert readout.shown_text().endswith(readout.text().split(" · ")[-1])
    app.tab("results")
    app.settle()
    doubt = app.find("score-doubt")
    assert doubt.height() < 3 * doubt.fontMetrics().height()


def test_a_number_with_every_note_fits_a_wide_projector(app, tmp_path):
    show_at(app, "pt_BR", QSize(1280, 720))
    app.window.files.opening.draw_a_digit()
    assert_whole(app)
    image = page(written("42#"))
    ImageDraw.Draw(image).line((0, 180, 520, 180), 150, 3)
    image.save(tmp_path / "number.png")
    app.window.files.open(tmp_path / "number.png")
    app.wait(lambda: app.all("digit-note") and app.find("digit-note").text().count(".") == 2)
    assert_whole(app)
    app.window.files.opening.open_example("fashion", "try")
    assert_whole(app)
