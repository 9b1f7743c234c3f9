import itertools

import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QPushButton

from core.jobs.weights import model_of
from core.project.examples import example
from core.project.layers import BatchNormalization
from core.runs.run import Run
from gui.panels.inside.part import Part
from tests.gui.clipping import cut_off
from tests.gui.test_looks import PROJECTOR, show_at
from tests.gui.test_rebuilding import press_f11
from tools.driver import LEFT, SEVEN

Key = Qt.Key
PARTS = ("perceptron", "network", "matrices", "representation", "step", "surface", "gradients", "convolution")


def enter(app, name, train=False, **training):
    app.open(name, **training)
    app.tab("inside")
    app.settle()
    if train:
        app.train()


def turn_to(app, part):
    if app.all("inside-parts"):  # A narrow window has a list in place of the buttons.
        title = app.window.findChild(Part, f"inside-part-{part}").title
        choice = app.find("inside-parts")
        app.set("inside-parts", choice.itemData(choice.findText(title)))
    else:
        app.click(f"inside-{part}")
    app.settle()


def offered(app):
    return [part for part in PARTS if not app.window.findChild(QPushButton, f"inside-{part}").isHidden()]


def click_spot(app, name, spot):
    app.pause(0.01)
    picture = app.find(name)
    QTest.mouseClick(picture, LEFT, pos=picture.spots[spot].center().toPoint())


def keras_output(app):
    weights = app.document.weights
    return model_of(weights.project, weights.checkpoint).predict(app.lab.focus.current[0][None])[0]


def paint_every_part(app):
    for part in offered(app):
        turn_to(app, part)
        assert not app.window.grab().isNull()
    turn_to(app, "network")
    network = app.find("inside-part-network")
    for depth in range(1, network.look.last + 1):
        for unit in (None, 0):
            network.open((depth, unit))
            network.grab()
            assert network.caption.text()
    assert app.lab.notices.current is None


def test_from_the_whole_network_to_one_neuron_and_back(app):
    enter(app, "xor", train=True, epochs=3)
    assert offered(app) == ["network", "matrices", "representation", "step", "surface", "gradients"]
    plane = app.find("inside-plane")
    QTest.mouseClick(plane, LEFT, pos=plane.place(2, -3).toPoint())
    app.settle()
    assert app.lab.focus.current[0] == pytest.approx([2, -3], abs=0.2)
    click_spot(app, "inside-map", (2, None))
    assert app.find("inside-here").text() == "Layer 2: Dense"
    click_spot(app, "inside-layer", (2, 0))
    terms = app.find("inside-sum").terms
    assert len(terms) == 11
    total = sum(term.weight * (1 if term.input is None else term.input) for term in terms)
    assert 1 / (1 + np.exp(-total)) == pytest.approx(keras_output(app)[0], abs=1e-5)
    assert app.find("inside-activation").point == pytest.approx((total, keras_output(app)[0]), abs=1e-5)
    app.click("inside-whole")
    for key in (Key.Key_Down, Key.Key_Down, Key.Key_Return):
        QTest.keyClick(app.find("inside-map"), key)
    assert app.find("inside-here").text() == "Neuron 1"
    QTest.keyClick(app.find("inside-sum"), Key.Key_Backspace)
    assert app.find("inside-here").text() == "Layer 1: Dense"
    app.document.timeline.rewind(0)
    app.settle()
    assert app.find("inside-part-network").look.checkpoint.step == 0


def test_a_changed_weight_moves_the_boundary_and_keeps_the_trained_run(app):
    enter(app, "logistic-regression", train=True, epochs=3)
    trained, kernel, bias = app.document.run, *sorted(app.document.run.checkpoint.variables, reverse=True)
    before = {name: value.copy() for name, value in trained.checkpoint.variables.items()}
    picture, field = app.find("inside-map"), app.find("inside-plane").field
    wire = next(wire for wire in picture.wires if wire.start == 1)
    start = wire.line.center().toPoint()
    QTest.mousePress(picture, LEFT, pos=start)
    for height in (20, 60):
        QTest.mouseMove(picture, start - QPoint(0, height))
        app.settle()
    QTest.mouseRelease(picture, LEFT)
    click_spot(app, "inside-map", (1, 0))
    for key in (Key.Key_Down, Key.Key_Down, Key.Key_Left, Key.Key_Left):
        QTest.keyClick(app.find("inside-sum"), key)
    app.wait(lambda: app.document.run.scores)
    changed = app.document.weights.checkpoint.variables
    assert changed[kernel] - before[kernel] == pytest.approx(np.array([[0], [1]]), abs=1e-5)
    assert changed[bias] - before[bias] == pytest.approx([-0.2], abs=1e-5)
    trained, by_hand = app.document.runs
    assert by_hand is app.document.run
    assert all((trained.checkpoint.variables[name] == value).all() for name, value in before.items())
    assert app.find("inside-plane").field != field
    assert "by hand" in app.find("inside-status").text()


def test_one_step_of_learning_lowers_the_loss_and_can_be_kept(app):
    enter(app, "iris")
    assert "Not trained" in app.find("inside-status").text()
    turn_to(app, "step")
    phases = []
    for _moment in range(5):
        app.click("step-next")
        app.window.grab()
        phases += [
            name for name in ("forward", "loss", "backward", "update") if app.find(f"step-{name}").isChecked()
        ]
    assert phases == ["forward", "loss", "backward", "backward", "update"]
    for _name, *texts in app.find("step-figures").rows[1:]:
        old, gradient, new = (float(text.replace("−", "-")) for text in texts)
        assert new == pytest.approx(old - 0.1 * gradient, abs=2e-3)
    step = app.find("inside-part-step").step
    app.click("step-keep")
    app.settle()
    assert step.loss_after < step.gradients.loss
    assert -np.log(keras_output(app)[app.lab.focus.current[1]]) == pytest.approx(step.loss_after, abs=1e-5)


def test_a_clicked_line_is_followed_from_the_loss_even_after_f11(app):
    enter(app, "iris")
    turn_to(app, "step")
    app.click("step-backward")
    picture = app.find("step-map")
    app.pause(0.01)
    wire = next(wire for wire in picture.wires if (wire.depth, wire.start, wire.end) == (1, 0, 0))
    QTest.mouseClick(picture, LEFT, pos=wire.line.center().toPoint())
    way = picture.way_back
    lit = [(each.depth, each.start, each.end) for each in picture.wires]
    assert [each for each in lit if way.includes(*each)].count((1, 0, 0)) == 1
    assert {each for each in lit if way.includes(*each)} == {(1, 0, 0), (2, 0, 0), (2, 0, 1), (2, 0, 2)}
    for row in (1, -1):
        written = app.find("inside-working").text()
        assert written.startswith("δ = f′(z) × Σ w·δ = ")
        assert written.endswith(app.find("step-figures").rows[row][-1])
        app.set("step-weight", 4)
    press_f11(app)
    app.settle()
    assert app.find("inside-working").text() == written


def test_the_chosen_neuron_kernel_and_photo_outlast_the_widgets(app, tmp_path, answer):
    enter(app, "digits")
    click_spot(app, "inside-map", (3, 1))
    turn_to(app, "convolution")
    Image.effect_noise((60, 40), 50).save(tmp_path / "photo.png")
    answer(opening=tmp_path / "photo.png")
    app.set("convolution-picture", "photo")
    app.settle()
    app.set("convolution-stride", 2)
    app.find("kernel-0").selectAll()
    QTest.keyClicks(app.find("kernel-0"), "7")
    result = app.find("convolution-window").scene.result
    press_f11(app)
    app.settle()
    assert result.shape == (31, 47)
    np.testing.assert_array_equal(app.find("convolution-window").scene.result, result)
    assert (app.find("kernel-0").text(), app.find("convolution-preset").currentIndex()) == ("7", -1)
    turn_to(app, "network")
    assert app.find("inside-here").text() == "Map 2"


def test_a_sample_in_the_representation_can_be_followed(app):
    enter(app, "iris")
    turn_to(app, "representation")
    sheets = app.find("inside-sheets")
    at = QPoint(*sheets.places(0)[7].round().astype(int).tolist())
    QTest.mouseMove(sheets, at)
    said = app.find("inside-caption").text()
    QTest.mouseClick(sheets, LEFT, pos=at)
    sample, label = app.lab.focus.current
    assert app.document.project.source.class_names[label] in said
    assert f"petal_length: {sample[2]:.4g}" in said
    assert app.all("inside-map")


def test_the_maps_follow_a_drawing_and_the_explorer_convolves(app, tmp_path, monkeypatch):
    enter(app, "digits")
    assert offered(app) == ["network", "matrices", "representation", "surface", "gradients", "convolution"]
    network = app.find("inside-part-network")
    before = network.look.outputs[1]
    app.draw(SEVEN, "inside-pad")
    app.settle()
    assert app.lab.focus.strokes
    assert not np.allclose(network.look.outputs[1], before)
    click_spot(app, "inside-map", (3, 1))
    app.pause(0.01)
    window = app.find("inside-window")
    QTest.mouseClick(window, LEFT, pos=window.boxes(window.scene)[1].topLeft().toPoint() + QPoint(3, 3))
    QTest.keyClick(window, Key.Key_Right)
    assert (window.scene.pixel, window.scene.origin[1]) == ((0, 1), (0, 3, 13))
    assert window.scene.window.total == pytest.approx(network.look.sums[3][0, 1, 1], abs=1e-6)
    paint_every_part(app)

    turn_to(app, "convolution")
    explorer = app.find("convolution-window")
    assert explorer.scene.result.tolist() == [[0, 30, 30, 0]] * 4
    for _step in range(2):
        app.click("convolution-step")
    assert (explorer.scene.pixel, explorer.scene.unfinished) == ((0, 1), True)
    assert app.find("inside-working").text().endswith("= 30")
    for typed, first in (("2,5", 15), ("x", 15)):
        app.find("kernel-0").selectAll()
        QTest.keyClicks(app.find("kernel-0"), typed)
        assert explorer.scene.result[0, 0] == first
    app.set("convolution-stride", 2)
    app.set("convolution-padding", "same")
    assert explorer.scene.result.shape == (3, 3)
    Image.new("RGB", (300, 150), "grey").save(tmp_path / "photo.png")
    (tmp_path / "broken.png").write_text("no picture")
    for name, done in (
        ("photo", lambda: explorer.scene.source.shape == (48, 96)),
        ("broken", lambda: app.lab.notices.current),
    ):
        monkeypatch.setattr(
            QFileDialog, "getOpenFileName", lambda *_any, n=name: (str(tmp_path / f"{n}.png"), "")
        )
        app.set("convolution-picture", "photo")
        app.wait(done, 10)
    assert explorer.scene.source.shape == (48, 96)


def test_the_perceptron_takes_the_marked_point_and_makes_the_written_update(app):
    enter(app, "perceptron")
    part, plane, dataset = (
        app.find("inside-part-perceptron"),
        app.find("perceptron-plane"),
        app.lab.data.dataset,
    )

    def step_and_compare(index):
        turn, following = part.turn, plane.next
        assert (turn.index, plane.mark) == (index, tuple(dataset.inputs[index]))
        app.click("perceptron-next")
        app.wait(lambda: app.state == "paused" and part.turn.look.checkpoint.step > turn.look.checkpoint.step)
        app.pause(0.03)
        assert part.turn.update.weights == pytest.approx(turn.update.new_weights, abs=1e-6)
        assert part.turn.update.bias == pytest.approx(turn.update.new_bias, abs=1e-6)
        if following is not None:
            np.testing.assert_allclose(plane.now, following, atol=1e-3)

    for index in range(17):
        if index == 3:
            assert "w₁ = 0 + 0.1 × (1 − 0) × 5 = 0.5" in app.find("perceptron-update").text()
        step_and_compare(index % 14)
    # A run that goes on from a stopped one begins again at the first point.
    app.click("stop")
    app.settle()
    for index in range(3):
        step_and_compare(index)
    app.set("perceptron-speed", 60)
    app.click("perceptron-play")
    app.wait(lambda: part.turn.index > 5)
    app.click("perceptron-reset")
    app.settle()
    assert part.turn.update.weights.tolist() == [0, 0]
    app.train()
    assert "settled" in app.find("perceptron-verdict").cause.text()
    app.document.edit(app.document.project.with_source("xor").with_training(epochs=3), "data")
    app.settle()
    app.train()
    assert "never settles" in app.find("perceptron-verdict").cause.text()


def test_linear_layers_are_said_to_collapse(app):
    enter(app, "spiral-linear")
    turn_to(app, "matrices")
    assert "2×1" in app.find("inside-collapse").cause.text()
    assert "32×2 · 2×100 → 32×100" in app.find("inside-products").accessibleDescription()
    app.document.edit(example("spiral").project, "layers")
    app.settle()
    assert not app.all("inside-collapse")


@pytest.mark.parametrize("name", ["moons", "linear-regression", "penguins"])
def test_every_part_shows_something_for_untrained_and_exploded_weights(app, name):
    enter(app, name)
    paint_every_part(app)
    page = app.find("inside-part-network")
    checkpoint = page.look.checkpoint
    values = np.array([np.nan, np.inf, -1e38, 3], np.float32)
    broken = {key: np.resize(values, each.shape) for key, each in checkpoint.variables.items()}
    app.document.runs.add(
        Run(project=page.look.project, state="stopped", checkpoint=replace(checkpoint, variables=broken))
    )
    app.window.resize(960, 700)
    app.settle()
    paint_every_part(app)


def test_an_edit_is_pointed_out_a_mistake_explained_and_a_hidden_tab_rests(app, monkeypatch):
    enter(app, "xor", train=True, epochs=1)
    app.document.edit(app.document.project.with_layer(0, units=4), "units")
    app.settle()
    network = app.find("inside-part-network")
    assert network.look.units(1) == 10
    app.click("fix", app.find("inside-warning"))
    app.settle()
    assert network.look.units(1) == 4
    app.document.edit(app.document.project.with_layer(1, units=5), "units")
    app.settle()
    assert "do not match" in app.find("inside-empty").text.text()
    app.document.undo()
    app.tab("code")
    app.settle()
    calls = []
    monkeypatch.setattr("core.engine.inside.flow", lambda *given: calls.append(given))
    # The Train button would turn to a tab that has neuron maps of its own.
    app.lab.training.start()
    app.settle()
    assert not calls


@pytest.mark.parametrize("page", ["inside", "try", "data"])
def test_a_chosen_input_comes_back_with_its_data_after_any_other_kind(app, page):
    kinds = ("digits", "fashion", "xor", "iris", "linear-regression")
    app.open("xor")
    app.tab(page)
    for home, away in itertools.permutations(kinds, 2):
        app.document.edit(example(home).project, "")
        app.settle()
        app.lab.focus.choose_row(3)
        chosen = app.lab.focus.current[0]
        for name in (away, home):
            app.document.edit(example(name).project, "")
            app.settle()
        np.testing.assert_array_equal(app.lab.focus.current[0], chosen, strict=True)


@pytest.mark.parametrize(
    ("name", "part"),
    [("xor", "step"), ("xor", "gradients"), ("perceptron", "perceptron"), ("digits", "convolution")],
)
def test_an_open_part_gives_way_to_a_network_that_it_does_not_suit(app, name, part):
    xor = example("xor").project
    normalized = replace(xor, layers=(BatchNormalization(id=9), *xor.layers))
    for other in (normalized, example("perceptron").project, example("digits").project):
        enter(app, name)
        app.click(f"inside-{part}")
        app.settle()
        app.document.edit(other, "")
        app.settle()
        (shown,) = (each for each in app.window.findChildren(Part) if each.isVisible())
        assert shown.suits(other)


def test_a_block_opens_to_the_layers_in_it(app):
    enter(app, "deep-residual")
    depth = next(depth for depth, layer in enumerate(app.document.project.layers, 1) if layer.has_skip)
    click_spot(app, "inside-map", (depth, None))
    app.settle()
    block = app.find("inside-block")
    block.grab()
    names = [name for name, _note in block.titles]
    assert names[0] == f"{depth}.1 Dense" and "+ the skip" in names
    assert block.steps[-1].outputs == pytest.approx(
        app.find("inside-part-network").look.outputs[depth], abs=1e-5
    )
    QTest.keyClick(block, Key.Key_Backspace)
    assert app.find("inside-here").text() == "Whole network"


def test_the_headings_of_many_layers_can_be_read_on_a_projector(app):
    enter(app, "fashion")
    show_at(app, "pt_BR", PROJECTOR)
    app.tab("inside")
    app.settle()
    assert not cut_off(app.window)
    headings = [box for (_depth, unit), box in app.find("inside-map").spots.items() if unit is None]
    assert not any(first.intersects(second) for first, second in itertools.combinations(headings, 2))
