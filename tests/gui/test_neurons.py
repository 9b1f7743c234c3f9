import numpy as np
from msgspec.structs import replace

from core.files import project_file
from core.project.layers import Dense, Dropout
from gui.widgets.boundary import grid
from gui.widgets.inside import ink
from gui.widgets.neuron_maps.faces import SIDE


def pixels(image):
    return np.frombuffer(image.constBits(), np.uint8).astype(int)


def test_each_map_is_that_neurons_output_at_the_moment_on_screen(app):
    app.open("circles", epochs=4)
    app.click("input-x1*x2")
    app.click("input-x1")
    app.train()
    assert app.document.run.project.source.inputs == ("x2", "x1*x2")
    x1, x2 = grid(app.find("boundary").bounds, SIDE).T
    kernels = []
    for epoch in (None, 1):
        app.document.timeline.rewind(epoch)
        app.settle()
        variables, lanes = app.document.weights.checkpoint.variables, app.find("neuron-maps").lanes
        outputs = np.column_stack([x2, x1 * x2])
        for number, lane in enumerate(lanes[:2], 1):
            outputs = np.maximum(0, outputs @ variables[f"{number}/kernel"] + variables[f"{number}/bias"])
            assert len(lane.boxes) == 10 and lane.is_one_column
            for image, plane in zip(lane.layer.images, outputs.T, strict=True):
                wanted = ink.heat(plane.reshape(SIDE, SIDE))
                assert np.abs(pixels(image) - pixels(wanted)).max() <= 3
        kernels.append(lanes[0].layer.kernel)
    assert not np.array_equal(*kernels)


def test_hand_made_inputs_cross_the_other_tabs_and_are_saved(app, tmp_path, answer):
    app.open("circles-features", epochs=10)
    app.click("input-x1^2")
    app.click("input-x2^2")
    assert app.document.project.source.inputs == ("x2^2",) and app.find("input-x2^2").isChecked()
    app.click("input-x1^2")
    app.click("input-sin(x1)")
    app.train()
    app.tab("try")
    app.click("paint-B")
    app.draw([[(0.5, 0.5)]], "plane")
    app.wait(lambda: app.document.run.project.source.painted and app.state == "finished")
    app.click("ask")
    app.draw([[(0.3, 0.4)]], "plane")
    assert app.lab.focus.current[0].shape == (2,) and app.document.run.first_epoch == 10
    for page in ("data", "results", "runs", "code", "inside"):
        app.tab(page)
        app.settle()
        app.window.grab()
    assert app.lab.notices.current is None
    answer(file=tmp_path / "rings.layerlab")
    app.train("save")
    work = project_file.load(tmp_path / "rings.layerlab")
    assert work.project.source.input_names == ("x₁²", "x₂²", "sin x₁")
    assert work.run.checkpoint.preparation == app.document.run.checkpoint.preparation


def test_what_does_not_fit_is_counted(app):
    app.open("spiral", epochs=1)
    lanes = app.find("neuron-maps").lanes
    assert lanes[0].caption == f"{len(lanes[0].boxes)} of 100" and len(lanes[0].boxes) >= 24
    project = replace(app.document.project, layers=())
    for layer in [*[Dense(units=3), Dropout()] * 12, Dense(units=1, activation="sigmoid")]:
        project = project.append(layer)
    app.document.edit(project, "layers")
    maps = app.find("neuron-maps")
    assert maps.lanes[-2].caption == f"{13 - (len(maps.lanes) - 1)} more"
    assert all(maps.rect().contains(box.toRect()) for lane in maps.lanes for box in lane.boxes)
    app.click("show-neurons")
    assert not maps.isVisible()
