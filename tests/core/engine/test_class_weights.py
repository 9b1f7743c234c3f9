"""Class weights against Keras's `class_weight`, with scikit-learn's weights."""

import numpy as np
import pytest
from sklearn.utils.class_weight import compute_class_weight

from core.engine import recipe
from core.engine.fast import shortcuts
from core.engine.libraries import keras
from core.jobs.training import evaluate
from core.project.layers import Conv2D, Dense, Flatten
from core.project.stages import loss_name
from core.samples.dataset import load
from tests.core.engine.projects import THREE, build, on, on_pictures, read_variables, trained

WEIGHTED = {"optimizer": "SGD", "learning_rate": 0.1, "class_weights": True, "epochs": 1}
PROJECTS = {
    "softmax": on("penguins", Dense(units=5, l2=0.01), THREE, **WEIGHTED),
    "one unit": on("breast-cancer", Dense(units=1, activation="sigmoid"), **WEIGHTED),
    "three sigmoids": on("penguins", Dense(units=3, activation="sigmoid"), **WEIGHTED),
    "shards": on_pictures(Conv2D(filters=2), Flatten(), THREE, **WEIGHTED).with_data(limit=35),
}


@pytest.mark.parametrize("fast", [True, False], ids=["shortcuts", "general"])
@pytest.mark.parametrize("name", PROJECTS)
def test_the_steps_and_every_loss_are_those_of_keras(name, fast, monkeypatch):
    monkeypatch.setattr(shortcuts, "AVAILABLE", fast)
    monkeypatch.setattr(recipe, "_shards", lambda *_: 2)
    project = PROJECTS[name]
    dataset, model = load(project), build(project)
    labels, rows = dataset.labels, np.random.default_rng([0, 0]).permutation(dataset.train)
    weights = compute_class_weight("balanced", classes=np.unique(labels), y=labels[rows])
    assert np.ptp(weights) > 0.05
    x = dataset.preparation.apply(dataset.inputs)
    y = dataset.task.targets(labels, model.output_shape[1], dataset.preparation)
    model.compile(keras.optimizers.SGD(0.1), loss_name(project), run_eagerly=True)
    held_out = dataset.validation
    history = model.fit(
        x[rows],
        y[rows],
        batch_size=16,
        shuffle=False,
        class_weight=dict(enumerate(weights)),
        validation_data=(x[held_out], y[held_out], weights[labels[held_out]]),
        verbose=0,
    ).history
    checkpoint, (point,) = trained(project)
    _predictions, afterwards = evaluate(project, checkpoint, dataset, "validation", lambda: None)
    assert point.train.loss == pytest.approx(history["loss"][0], rel=1e-4)
    assert [point.validation.loss, afterwards.loss] == pytest.approx(2 * history["val_loss"], rel=1e-4)
    for variable, value in read_variables(model).items():
        np.testing.assert_allclose(checkpoint.variables[variable], value, atol=2e-5)
