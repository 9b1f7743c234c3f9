"""Blocks come back from our own exports, and students' residual networks open as blocks."""

import numpy as np
import pytest
from msgspec.structs import replace

from core.engine.libraries import keras
from core.engine.predictor import initial_checkpoint
from core.export.exporting import export
from core.files.keras.model_import import import_model, open_model
from core.project.layers import BatchNormalization, ConvBlock, Dense, Flatten, Residual
from core.project.project import Project
from core.runs.run import Run
from core.samples.dataset import load
from tests.core.engine.projects import stacked
from tests.core.files.test_model_import import in_this_process, outputs, refusal, saved  # noqa: F401
from tests.core.files.test_model_kinds import DIGIT, assert_same_answers, shaken

L = keras.layers
# Many of its layers have weights of one shape, so only their order tells them apart.
OURS = stacked(
    Project(),
    ConvBlock(filters=2),
    Residual(strides=2, kernel_size=1, skip="normalized", batch_normalization=True, trainable=False),
    BatchNormalization(),
    ConvBlock(filters=2, batch_normalization=False, pooling="none", activation="gelu", l2=0.01),
    Flatten(),
    Dense(units=4, kernel_initializer="random_normal"),
    Residual(depth=1, last_activation="none", skip="projection", kernel_initializer="he_normal"),
    Residual(activation="tanh", last_activation="before"),
    Dense(units=4, kernel_initializer="zeros"),
    Residual(depth=3),
    Dense(units=10, activation="softmax"),
).with_data(limit=40)


@pytest.fixture(scope="module")
def run():
    start, rng = initial_checkpoint(OURS, load(OURS)), np.random.default_rng(0)
    variables = {
        name: each + rng.random(each.shape, np.float32) / 9 for name, each in start.variables.items()
    }
    return Run(project=OURS, state="finished", checkpoint=replace(start, variables=variables))


@pytest.mark.parametrize("to", ["keras", "h5", "weights"])
def test_our_export_comes_back_with_the_same_cards_and_weights(to, run, tmp_path):
    path = tmp_path / {"keras": "m.keras", "h5": "m.h5", "weights": "m.weights.h5"}[to]
    export(OURS, run, to, path)
    project, back = import_model(path, Project())
    assert project.layers == OURS.layers
    np.testing.assert_equal(dict(back.checkpoint.variables), run.checkpoint.variables)


def test_our_export_answers_in_keras_and_opens_again_once_keras_has_saved_it(run, tmp_path):
    export(OURS, run, "keras", tmp_path / "m.keras")
    model, pictures = keras.saving.load_model(tmp_path / "m.keras"), load(OURS).inputs[:4]
    np.testing.assert_allclose(model(pictures), outputs(run, pictures), atol=1e-5)
    project, back = import_model(saved(model, tmp_path / "again.keras"), Project())
    assert [layer.kind for layer in project.layers].count("Residual") == 4
    np.testing.assert_allclose(outputs(back, pictures), outputs(run, pictures), atol=1e-5)


def resnet():
    start = keras.Input(DIGIT)
    x = L.Conv2D(3, 3, strides=2, activation="relu")(start)
    for filters, strides in ((3, 1), (4, 2)):
        skip = x if strides == 1 else L.BatchNormalization()(L.Conv2D(filters, 1, strides)(x))
        y = L.ReLU()(L.BatchNormalization()(L.Conv2D(filters, 3, strides, "same")(x)))
        y = L.BatchNormalization()(L.Conv2D(filters, 3, padding="same")(y))
        x = L.Activation("relu")(L.Add()([skip, y]))
    x = L.Dense(5, "tanh")(L.GlobalAveragePooling2D()(x))
    x = L.add([L.Dense(5)(x), L.Dense(5, "tanh")(x)])
    x = L.add([L.Dense(5)(x), L.Dense(5)(L.Dropout(0.2)(L.Dense(5, "relu")(x)))])
    return keras.Model(start, L.Dense(10, "softmax")(x))


@pytest.mark.parametrize("suffix", [".keras", ".h5"])
def test_a_students_residual_network_opens_as_blocks(suffix, tmp_path):
    model = shaken(resnet())
    path = saved(model, tmp_path / f"a{suffix}")
    blocks = [layer for layer in assert_same_answers(path, model).layers if layer.has_skip]
    assert [(block.skip, block.last_activation) for block in blocks] == [
        ("identity", "after"),
        ("normalized", "after"),
        ("projection", "before"),
        ("projection", "none"),
    ]
    assert "momentum, Dropout" in open_model(path, Project()).notes[0]


def test_a_sum_written_with_a_plus_sign_is_a_skip_too(tmp_path):
    start = keras.Input(DIGIT)
    x = L.Dense(5)(L.Flatten()(start))
    model = shaken(keras.Model(start, L.Dense(10, "softmax")(x + L.Dense(5, "relu")(x))))
    assert assert_same_answers(saved(model, tmp_path / "a.keras"), model).layers[2].has_skip


def test_other_sums_are_refused(tmp_path):
    x = keras.Input((4,))
    for branches in (
        [x, x],
        [x, L.Dense(1)(x)],
        [x, L.Dense(4)(L.Dense(8, "relu")(x))],
        [x, L.Dense(4, "tanh")(L.Dense(4, "relu")(x))],
        [x, L.Dense(4)(L.ReLU()(x))],
        [x, L.Dense(4)(x), L.Dense(4)(x)],
        [L.Dense(4, "relu")(x), L.Dense(4, "relu")(x)],
        [x, L.add([x, L.Dense(4)(x)])],
    ):
        model = keras.Model(x, L.Dense(3, "softmax")(L.add(branches)))
        assert "branches that meet in its Add layer" in refusal(saved(model, tmp_path / "a.json"))
