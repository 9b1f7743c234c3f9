"""A script trains and scores as the app does."""

import json
import os
import runpy
import subprocess
import sys

import numpy as np
import pytest
from msgspec.structs import replace

from core.export.exporting import export
from core.export.reports import write_history
from core.jobs.training import scores
from core.project.examples import example
from core.project.layers import Conv2D, Dense, Flatten, MaxPooling2D
from core.project.project import Project
from core.project.stages import stages
from core.project.training import Augmentation, Training
from core.samples import dataset
from core.samples.importing import read_data, with_imported
from tests.core.export.scripts import (
    app_score,
    assert_same_inputs,
    photos,
    run_script,
    run_until_built,
    stacked,
)
from tests.core.export.test_exporting import finished
from tests.core.jobs.test_kept_weights import trained
from tests.own_data import noisy_table, own_project


@pytest.mark.slow
def test_a_script_teaches_a_scribble_as_an_even_spread(tmp_path, capsys):
    project = stacked(example("handwriting").project, Flatten(), Dense(units=10, activation="softmax"))
    project = project.with_data(limit=1500, validation=0.01).with_training(class_weights=True)
    variables, accuracy = run_script(project, tmp_path, capsys)
    data = dataset.load(project)
    is_scribble = data.labels[data.train] == -1
    assert is_scribble.any() and (variables["y_train"][is_scribble] == 0.1).all()
    np.testing.assert_allclose(variables["weights"], data.class_weights[:10], rtol=1e-5)
    assert accuracy == pytest.approx(app_score(project).accuracy, abs=0.05)


def test_a_point_set_scores_as_in_the_app(tmp_path, capsys):
    project = example("xor").project.with_training(epochs=5, learning_rate=0.05, schedule="steps", patience=3)
    variables, score = run_script(project, tmp_path, capsys)
    assert_same_inputs(variables, project)
    assert score > 0.95 and score == pytest.approx(app_score(project).accuracy, abs=0.03)


def test_a_messy_table_scores_as_in_the_app(tmp_path, capsys):
    rng = np.random.default_rng(0)
    lines = ['id;"peso ""kg""";cor;part;espécie']
    for row in range(200):
        weight = "?" if row % 17 == 0 else f"{rng.normal(10 + 6 * (row % 2)):.2f}".replace(".", ",")
        colour = "" if row % 13 == 0 else rng.choice(["azul", "limão", "verde"])
        lines.append(f"{row};{weight};{colour};{rng.integers(90)};{['gato', 'cão'][row % 2] * (row != 5)}")
    (tmp_path / "lesson.csv").write_text("\n".join(lines), "cp1252")
    project = with_imported(Project(), read_data(tmp_path / "lesson.csv"), "espécie")
    project = project.with_training(epochs=6, learning_rate=0.05, batch_size=16, schedule="cosine")
    variables, score = run_script(project, tmp_path, capsys)
    assert_same_inputs(variables, project)
    assert score > 0.85 and score == pytest.approx(app_score(project).accuracy, abs=0.08)
    assert (tmp_path / "lesson.csv").read_text("cp1252") == "\n".join(lines)


def test_a_regression_scores_as_in_the_app_in_its_own_units(tmp_path, capsys):
    project = example("linear-regression").project.with_training(epochs=6, learning_rate=0.2)
    variables, rmse = run_script(project, tmp_path, capsys)
    assert_same_inputs(variables, project)
    assert rmse == pytest.approx(app_score(project).rmse, rel=0.03)


def test_an_image_folder_scores_as_in_the_app(tmp_path, capsys):
    layers = Conv2D(filters=4), MaxPooling2D(), Flatten(), Dense(units=3, activation="softmax")
    augmentation = Augmentation(shift=0.1, rotate=15, zoom=0.1, flip=True)
    training = Training(epochs=4, learning_rate=0.01, batch_size=8, augmentation=augmentation)
    project = replace(stacked(photos(tmp_path / "fruit"), *layers), training=training)
    variables, score = run_script(project, tmp_path, capsys)
    assert_same_inputs(variables, project)
    assert sum(type(layer).__name__.startswith("Random") for layer in variables["model"].layers) == 4
    assert score == app_score(project).accuracy == 1
    project = project.with_data(scaling="min-max")
    assert_same_inputs(run_until_built(project, tmp_path), project)


def test_mnist_scores_as_in_the_app(tmp_path, capsys):
    project = example("mnist-flat").project.with_data(limit=4000)
    project = project.with_training(epochs=2, learning_rate=0.01, schedule="warm-up")
    variables, score = run_script(project, tmp_path, capsys)
    assert len(variables["x_train"]) == 4000
    assert_same_inputs(variables, project)
    assert score > 0.85 and score == pytest.approx(app_score(project).accuracy, abs=0.02)


def test_the_perceptron_follows_its_rule(tmp_path, capsys):
    project = example("perceptron").project.with_training(learning_rate=0.5, epochs=3)
    variables, _score = run_script(project, tmp_path, capsys)
    w, b = np.zeros(2), -1.0
    for x, wanted in 3 * list(zip(variables["x_train"], variables["y_train"], strict=True)):
        step = 0.5 * (wanted - (w @ x + b >= 0))
        w, b = w + step * x, b + step
    kernel, bias = variables["model"].get_weights()
    assert (kernel[:, 0].tolist(), bias[0]) == (w.tolist(), b)


def test_a_notebook_runs_cell_by_cell_with_a_loss_that_needs_one_hot_targets(tmp_path, monkeypatch):
    project = example("iris").project.with_training(epochs=1, loss="mean_squared_error", optimizer="AdamW")
    path, _data = export(project, None, "notebook", tmp_path / "iris.ipynb")
    monkeypatch.chdir(tmp_path)
    variables = {}
    for cell in json.loads(path.read_text())["cells"]:
        if cell["cell_type"] == "code":
            exec(cell["source"], variables)
    outputs, wanted = variables["model"](variables["x_test"]).numpy(), variables["y_test"]
    assert variables["loss"] == pytest.approx(np.mean((outputs - wanted) ** 2), rel=1e-4)
    assert variables["accuracy"] == pytest.approx(np.mean(outputs.argmax(1) == wanted.argmax(1)))


@pytest.mark.slow
@pytest.mark.parametrize(("name", "noise"), [("digits", 0.005), ("penguins", 0.03), ("moons", 0.05)])
def test_a_whole_example_runs_by_itself_from_another_folder(name, noise, tmp_path):
    project = example(name).project
    path, _data = export(project, None, "python", tmp_path / "lesson.py")
    bare = {key: value for key, value in os.environ.items() if "DISPLAY" not in key and key != "MPLBACKEND"}
    done = subprocess.run([sys.executable, path], cwd="/", env=bare, capture_output=True, check=True)
    assert float(done.stdout.split()[-1]) == pytest.approx(app_score(project).accuracy, abs=noise)


@pytest.mark.parametrize(
    ("name", "loss"), [("penguins", "auto"), ("penguins", "mean_squared_error"), ("breast-cancer", "auto")]
)
def test_the_script_weighs_the_classes_as_the_app_does(name, loss, tmp_path, capsys):
    project = example(name).project.with_training(epochs=1, loss=loss, class_weights=True)
    variables, _score = run_script(project, tmp_path, capsys)
    data = dataset.load(project)
    assert variables["weights"] == pytest.approx(data.class_weights[:-1])
    validation = variables["x_val"], variables["y_val"]
    weights = data.class_weights[data.labels[data.validation]]
    weighted = variables["model"].evaluate(*validation, sample_weight=weights, verbose=0)[0]
    assert variables["history"].history["val_loss"] == pytest.approx([weighted])


@pytest.mark.parametrize("name", ["breast-cancer", "mpg-network"])
def test_early_stopping_marks_the_kept_epoch_and_gives_its_figure(name, tmp_path, capsys):
    project = example(name).project.with_training(
        epochs=20, patience=1, learning_rate=0.2, optimizer="Adam", batch_size=8, schedule="constant"
    )
    variables = runpy.run_path(str(export(project, None, "python", tmp_path / "a.py")[0]))
    printed = dict(
        line.split(": ")
        for line in capsys.readouterr().out.splitlines()
        if line.startswith(("Kept", "Valid"))
    )
    losses = variables["history"].history["val_loss"]
    assert int(printed.pop("Kept epoch")) == np.argmin(losses) + 1 < len(losses)
    metric = variables["model"].evaluate(variables["x_val"], variables["y_val"], verbose=0)[1]
    assert float(*printed.values()) == pytest.approx(metric * variables.get("y_std", 1), rel=1e-3)
    assert variables["plt"].gca().lines[-1].get_xdata()[0] == np.argmin(losses) + 1

    run = trained(project)
    write_history(tmp_path / "history.csv", run)
    history = np.loadtxt(tmp_path / "history.csv", delimiter=",", skiprows=1, encoding="utf-8-sig")
    [(epoch, *_others, figure, _kept)] = history[history[:, 5] == 1]
    assert epoch == run.kept_epoch < len(history)
    assert figure == pytest.approx(
        scores(run, dataset.load(project), ["validation"])["validation"].metric, rel=1e-4
    )


@pytest.mark.parametrize(
    ("counts", "units", "loss"), [((570, 30), 1, "auto"), ((560, 20, 20), 3, "mean_squared_error")]
)
def test_a_script_leads_with_balanced_accuracy_where_the_app_does(counts, units, loss, tmp_path, capsys):
    output = Dense(units=units, activation="sigmoid" if units == 1 else "softmax")
    project = own_project(noisy_table(*counts)).append(output)
    project = project.with_training(epochs=3, patience=1, learning_rate=0.1, class_weights=True, loss=loss)
    variables = runpy.run_path(str(export(project, None, "python", tmp_path / "a.py")[0]))
    lines = capsys.readouterr().out.splitlines()
    run, data = finished(project), dataset.load(project)
    weights = dict(zip(stages(project)[0].variable_shapes, variables["model"].get_weights(), strict=True))
    run = replace(run, checkpoint=replace(run.checkpoint, variables=weights))
    wanted = scores(run, data, ["validation", "test"])
    assert wanted["test"].balanced_accuracy != wanted["test"].accuracy
    assert lines[-3:] == [
        f"Validation balanced accuracy: {wanted['validation'].balanced_accuracy:.4f}",
        f"Test accuracy: {wanted['test'].accuracy:.4f}",
        f"Test balanced accuracy: {wanted['test'].balanced_accuracy:.4f}",
    ]
