"""The gradients of two runs, side by side in Inside."""

import pytest

from tests.gui.test_inside import enter, turn_to


def test_a_deep_network_is_drawn_beside_the_previous_deep_run_on_its_data(app):
    enter(app, "circles", train=True, epochs=1)
    enter(app, "xor", train=True, epochs=1)
    enter(app, "deep-plain", train=True, epochs=2)
    turn_to(app, "gradients")
    (plain,) = app.find("inside-profile").lines
    assert app.find("inside-beside").currentIndex() == 0, "the shallow run is offered, and not chosen"
    assert "vanishes" in app.find("inside-finding").cause.text()

    enter(app, "deep-residual", train=True, epochs=2)
    turn_to(app, "gradients")
    residual, beside = app.find("inside-profile").lines
    assert beside == pytest.approx(plain, rel=1e-4, abs=0) and len(residual) == len(plain) == 30
    assert residual[0] > 1e9 * plain[0] > 0
    app.set("inside-beside", 0)
    assert app.find("inside-profile").lines == [residual]


def test_a_shallow_network_is_compared_only_with_a_ticked_run(app):
    enter(app, "xor", train=True, epochs=1)
    first = app.document.run
    app.document.edit(app.document.project.with_layer(0, kernel_initializer="zeros"), "zeros")
    app.train()
    turn_to(app, "gradients")
    assert app.all("inside-beside") and not app.all("inside-profile")
    assert "start at 0" in app.find("inside-finding").cause.text()
    app.document.runs.overlay([first])
    app.settle()
    zeros, beside = app.find("inside-profile").lines
    assert zeros == [0, 0] and min(beside) > 0


def test_a_network_of_blocks_is_rewound_and_continued(app):
    enter(app, "deep-residual", train=True, epochs=4)
    turn_to(app, "gradients")
    (now,) = app.find("inside-profile").lines
    slider = app.find("rewind")
    slider.setValue(slider.minimum())
    app.settle()
    assert app.find("inside-profile").lines[0] != pytest.approx(now)
    slider.setValue(slider.maximum())
    app.settle()
    assert app.find("inside-profile").lines[0] == pytest.approx(now)
    app.train("continue")
    assert (app.document.run.state, app.document.run.epoch) == ("finished", 8)
