import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from core.inside.race import STEPS
from core.jobs.training import scores
from core.project.layers import Dense
from gui.widgets.inside import ink
from tests.gui.test_inside import enter, turn_to
from tests.gui.test_rebuilding import press_f11
from tools.driver import LEFT


def weights_on_show(app):
    variables = app.document.weights.checkpoint.variables
    return [variables[f"1/{name}"].item() for name in ("kernel", "bias")]


def test_the_path_follows_training_and_rewind_and_a_click_starts_a_race(app):
    enter(app, "linear-regression", epochs=10)
    turn_to(app, "surface")
    picture = app.find("surface-map")
    assert "true surface" in app.find("surface-heading").text()
    (start,) = picture.tracks[1].places
    app.train()
    whole, travelled = (track.places for track in picture.tracks)
    assert travelled[0] == pytest.approx(start)
    assert travelled[-1] == pytest.approx(weights_on_show(app))
    surface = picture.surface
    app.document.timeline.rewind(1)
    app.settle()
    assert picture.surface is surface
    assert picture.tracks[1].places[-1] == pytest.approx(weights_on_show(app))
    assert len(picture.tracks[1].places) < len(picture.tracks[0].places) == len(whole)

    QTest.mouseClick(picture, LEFT, pos=picture.place(0.5, 1).toPoint())
    app.wait(lambda: len(picture.tracks) == 5 and len(picture.tracks[2].places) > 2)
    assert [track.places[0] for track in picture.tracks[2:]] == [pytest.approx([0.5, 1], abs=0.02)] * 3
    press_f11(app)
    app.settle()
    picture = app.find("surface-map")
    assert [len(track.places) for track in picture.tracks[2:]] == [STEPS + 1] * 3
    assert picture.mark == pytest.approx((0.5, 1), abs=0.02)
    app.click("surface-race")
    app.settle()
    assert picture.tracks[2].places[0] == pytest.approx(start)
    assert len(app.document.runs) == 1


def test_a_slice_says_so_a_race_can_explode_and_a_large_network_gets_a_sentence(app):
    enter(app, "mpg-network")
    app.document.edit(app.document.project.with_layer(0, units=8), "units")
    turn_to(app, "surface")
    assert "A slice" in app.find("surface-heading").text()
    assert "cannot leave the slice" in app.find("inside-caption").text()
    picture = app.find("surface-map")
    app.set("surface-rate", 1.0)
    app.set("surface-zoom", 10)
    app.settle()
    for key in (*[Qt.Key.Key_Right] * 14, Qt.Key.Key_Space):
        QTest.keyClick(picture, key)
    app.wait(lambda: "SGD: exploded" in picture.accessibleDescription())
    assert not app.window.grab().isNull()
    assert np.isfinite(picture.tracks[4].places).all()
    app.document.edit(app.document.project.with_layer(0, units=4), "units")
    app.settle()
    assert len(picture.tracks) == 2
    app.document.edit(app.document.project.with_layer(0, units=4096), "units")
    app.settle()
    assert "A slice" in app.find("surface-heading").text()
    app.document.edit(app.document.project.insert(1, Dense(units=8)), "layer")
    app.settle()
    assert "25,000 weights" in app.find("surface-empty").text.text()


def test_the_network_trains_from_a_clicked_place(app):
    enter(app, "linear-regression", epochs=3)
    turn_to(app, "surface")
    picture = app.find("surface-map")
    assert not app.all("surface-train")
    QTest.mouseClick(picture, LEFT, pos=picture.place(0.5, 1).toPoint())
    app.train("surface-train")
    travelled = picture.tracks[1].places
    assert travelled[0] == pytest.approx([0.5, 1], abs=0.02)
    assert travelled[-1] == pytest.approx(weights_on_show(app)) and travelled[-1, 0] < 0.4
    assert (len(app.document.runs), app.document.run.epoch) == (1, 3)


def test_hand_made_inputs_have_a_surface_whose_loss_is_the_runs(app):
    enter(app, "circles-features", epochs=3)
    app.train()
    turn_to(app, "surface")
    run = app.document.run
    expected = scores(run, app.lab.data.dataset, ["train"])["train"].loss
    assert f"Its loss: {ink.short(expected)}" in app.find("surface-map").accessibleDescription()
