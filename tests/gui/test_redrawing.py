import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from core.jobs import codes
from core.jobs.weights import model_of
from core.project.tasks.reconstruction import as_bytes
from gui.widgets.painting import image_of
from tools.driver import LEFT, SEVEN


def test_the_map_draws_from_any_place_and_follows_rewind(app):
    app.open("digit-map", epochs=2)
    app.document.edit(app.document.project.with_data(limit=1500, validation=0.005), "less")
    app.settle()
    app.train()
    assert app.find("live-codes").survey and app.find("live-redrawn").rows["Output"]
    app.tab("try")
    app.draw(SEVEN, "redraw-pad")
    app.settle()
    plane, output, weights = app.find("code-map"), app.find("redraw-output"), app.document.weights
    model, seven = model_of(weights.project, weights.checkpoint), app.lab.focus.current[0][None]
    assert output.layers == [image_of(as_bytes(model.answers(seven)[0]))]
    assert plane.mark == pytest.approx(
        np.clip(codes.encode(model, seven)[0], plane.bounds[::2], plane.bounds[1::2])
    )

    QTest.mouseClick(plane, LEFT, pos=plane.box.center().toPoint())
    QTest.keyClick(plane, Qt.Key.Key_Right)
    app.settle()
    place = np.array([plane.mark])
    assert output.layers == [image_of(as_bytes(codes.decode(model, place)[0]))]
    app.document.timeline.rewind(0.5)
    app.settle()
    earlier = model_of(weights.project, app.document.weights.checkpoint)
    assert output.layers == [image_of(as_bytes(codes.decode(earlier, place)[0]))]

    for page in ("results", "data", "inside", "code", "runs"):
        app.tab(page)
        app.settle()
        if page == "results":
            assert "PCA with 2 components" in app.find("redrawing-comparison").text()
    for source in ("mnist-noisy", "iris"):
        app.set("dataset", source)
        for page in ("train", "try", "results", "inside", "data"):
            app.tab(page)
            app.settle()
