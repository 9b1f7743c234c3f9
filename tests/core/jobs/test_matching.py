"""Models that learned outside LayerLab, by least squares on data prepared here, find their way back."""

import dataclasses

import numpy as np
import pytest
from PIL import Image

from core.engine.libraries import keras
from core.files.keras.model_import import open_model
from core.jobs import matching
from core.jobs.weights import model_of
from core.project.project import Project
from core.samples import dataset
from tests.core.files.test_model_import import in_this_process, saved  # noqa: F401

L = keras.layers
COLOURS = {"Red": (200, 40, 40), "green": (40, 200, 40), "blue": (40, 40, 200)}


def fitted(inputs, labels, *before):
    """One layer on `inputs`, as they are, after any layers `before` it."""
    count = 1 if labels.dtype.kind == "f" else labels.max() + 1
    body = keras.Sequential([keras.Input(inputs.shape[1:]), *before, L.Flatten()])
    rows = np.asarray(body(inputs), float)
    wanted = labels[:, None] if count == 1 else 8 * np.eye(count)[labels]
    centred, ridge = rows - rows.mean(axis=0), 0.02 * len(rows) * rows.var(axis=0).mean()
    kernel = np.linalg.solve(centred.T @ centred + ridge * np.eye(rows.shape[1]), centred.T @ wanted)
    bias = wanted.mean(axis=0) - rows.mean(axis=0) @ kernel
    if count == 2:
        kernel, bias = np.diff(kernel), np.diff(bias)
    last = L.Dense(len(bias), {1: None, 2: "sigmoid"}.get(count, "softmax"))
    model = keras.Sequential([keras.Input(inputs.shape[1:]), *body.layers, last])
    last.set_weights([kernel, bias])
    return model


def training_rows(name):
    data = dataset.load(Project().with_source(name))
    rows = data.train[:2000]
    return np.nan_to_num(data.inputs[rows].astype(np.float32), nan=1), data.labels[rows]


def matched(model, tmp_path, current=None):
    return matching.best_match(
        matching.matches(open_model(saved(model, tmp_path / "a.keras"), current or Project()))
    )


def answers(match, inputs):
    return model_of(match.run.project, match.run.checkpoint).answers(inputs)


def write_colours(folder):
    rng = np.random.default_rng(0)
    for name, colour in COLOURS.items():
        (folder / name).mkdir(parents=True)
        for number in range(12):
            pixels = (colour + rng.integers(-40, 40, (8, 8, 3))).astype(np.uint8)
            Image.fromarray(pixels).save(folder / name / f"{number}.png")
    return folder


def colour_model(folder, order):
    files = sorted(folder.glob("*/*.png"))
    pixels = np.array([Image.open(file) for file in files])
    return fitted(pixels / 255, np.array([order.index(file.parent.name) for file in files]))


@pytest.mark.parametrize(
    ("name", "scaling", "scale"),
    [
        ("mnist", "min-max", lambda x: x / 255),
        ("mnist", "none", lambda x: x),
        ("mnist", "centred", lambda x: x / 127.5 - 1),
        ("fashion-mnist", "min-max", lambda x: x / 255),
        ("iris", "none", lambda x: x),
    ],
)
def test_the_data_and_scaling_are_found(name, scaling, scale, tmp_path):
    inputs, labels = training_rows(name)
    model = fitted(scale(inputs), labels)
    match = matched(model, tmp_path)
    assert (match.run.project.source.name, match.scaling.name) == (name, scaling)
    assert not match.run.checkpoint.provenance.is_complete
    np.testing.assert_allclose(answers(match, inputs[:9]), model(scale(inputs[:9])), atol=1e-4)


@pytest.mark.parametrize(
    "order", [["Red", "blue", "green"], ["green", "Red", "blue"], ["blue", "green", "Red"]]
)
def test_the_order_of_the_classes_is_found(order, tmp_path):
    folder = write_colours(tmp_path / "colours")
    current = matching.with_its_data(Project(), folder, (8, 8, 3))
    match, data = matched(colour_model(folder, order), tmp_path, current), dataset.load(current)
    assert answers(match, data.inputs).argmax(axis=1).tolist() == data.labels.tolist()
    assert (", ".join(order) in match.evidence) == (tuple(order) != current.source.classes)


def test_one_unit_that_says_yes_to_the_other_class(tmp_path):
    inputs, labels = training_rows("breast-cancer")
    scaled = (inputs - inputs.mean(axis=0)) / inputs.std(axis=0)
    model = fitted(scaled, 1 - labels)
    match = matched(model, tmp_path)
    assert (match.run.project.source.name, match.scaling.name) == ("breast-cancer", "standard")
    np.testing.assert_allclose(answers(match, inputs)[:, 0], model(scaled)[:, 0], atol=1e-3)


def test_a_standardised_target_comes_back_in_its_own_units(tmp_path):
    inputs, targets = training_rows("auto-mpg")
    scaled = (inputs - inputs.mean(axis=0)) / inputs.std(axis=0)
    model = fitted(scaled, (targets - targets.mean()) / targets.std())
    wanted = np.asarray(model(scaled))[:, 0] * targets.std() + targets.mean()
    np.testing.assert_allclose(answers(matched(model, tmp_path), inputs), wanted, atol=1e-2)


def test_a_model_that_learned_with_blue_first(tmp_path):
    """Red, yellow and grey: swapping red and blue is not just another order of the classes."""
    folder = write_colours(tmp_path / "colours")
    for name, colour in (("green", (200, 200, 40)), ("blue", (120, 120, 120))):
        for number, file in enumerate(sorted((folder / name).iterdir())):
            Image.new("RGB", (8, 8), tuple(each + number for each in colour)).save(file)
    current = matching.with_its_data(Project(), folder, (8, 8, 3))
    data, copy = (
        dataset.load(current),
        L.Conv2D(3, 1, kernel_initializer=keras.initializers.Constant(np.eye(3)[None, None])),
    )
    model = fitted(data.inputs[..., ::-1] / 255, data.labels, copy)
    match = matched(model, tmp_path, current)
    assert "OpenCV" in match.evidence
    np.testing.assert_allclose(answers(match, data.inputs), model(data.inputs[..., ::-1] / 255), atol=1e-4)


def test_a_model_for_other_data_matches_nothing(tmp_path):
    inputs, labels = training_rows("mnist")
    shuffled = np.random.default_rng(0).permutation(inputs.reshape(-1, 784), axis=1)
    assert matched(fitted(shuffled / 255, labels), tmp_path) is None


def test_only_training_rows_are_scored(tmp_path, monkeypatch):
    inputs, labels = training_rows("iris")
    asked = []

    def noting(project, checkpoint):
        model = model_of(project, checkpoint)
        return dataclasses.replace(
            model, predict=lambda rows: (asked.extend(rows.tolist()), model.predict(rows))[1]
        )

    monkeypatch.setattr(matching, "model_of", noting)
    matched(fitted(inputs, labels), tmp_path)
    assert set(map(tuple, asked)) == set(map(tuple, inputs.tolist()))
