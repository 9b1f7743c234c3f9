import json
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace

from core.data.images.image_set import ImageSet
from core.data.probabilities import probabilities
from core.data.tables.table import Column, Table, Use
from core.engine.libraries import keras
from core.engine.predictor import Predictor, initial_checkpoint
from core.export.exporting import FORMATS, export
from core.files.keras.model_import import import_model, import_source_run
from core.problems import Problem
from core.project.examples import example
from core.project.layers import BatchNormalization, Conv2D, Dense, Dropout, Flatten, MaxPooling2D
from core.project.project import Project
from core.runs.run import Run
from core.samples import dataset
from core.samples.new_rows import encode_row
from tests.own_data import own_project


def finished(project):
    """Random weights in place of trained ones, so that no weight is left at its starting value."""
    rng, start = np.random.default_rng(0), initial_checkpoint(project, dataset.load(project))
    variables = {
        name: value + rng.normal(0, 0.1, value.shape).astype("f") if value.dtype.kind == "f" else value
        for name, value in start.variables.items()
    }
    return Run(project=project, state="finished", checkpoint=replace(start, variables=variables))


def outputs(run, inputs):
    return Predictor(run.project, run.checkpoint).predict(inputs)


def exported_predict(run, folder, to="keras"):
    files = export(Project(), run, to, folder / f"it's a model{FORMATS[to].suffix}")
    return runpy.run_path(str(files[1]), run_name="__main__" if run.project.layout else "script")["predict"]


def image_set_project(channels=3, white=0):
    pixels = np.random.default_rng(0).integers(10, 240, (30, 12, 12, channels), np.uint8)
    rows = np.arange(30)
    classes = ('a"b', "maçã", "c\nd")
    image_set = ImageSet(
        name="fruit",
        classes=classes,
        pixels=pixels,
        labels=rows % 3,
        original=rows,
        split=rows * 0,
        white=white,
    )
    project = own_project(image_set, scaling="standard", split_seed=7)
    for layer in (
        Conv2D(filters=3, padding="same", l2=0.01, trainable=False),
        BatchNormalization(),
        MaxPooling2D(),
        Flatten(),
        Dropout(),
        Dense(units=3, activation="softmax"),
    ):
        project = project.append(layer)
    return project


def awkward_table(scaling):
    """Numbers far from 0, a column that never varies, a code for gaps and a category with no rows."""
    rng, rows = np.random.default_rng(0), np.arange(40.0)
    far = (1e6 + rng.random(40, "f")).astype(float) if scaling != "none" else rows / 40
    columns = (
        Column(name='when\n"', type="number", role="input", values=far),
        Column(name="same", type="number", role="input", values=rows * 0 + 3),
        Column(name="coded", type="number", role="input", values=np.where(rows % 7, rows / 40, -200)),
        Column(name="doors", type="category", role="input", values=rows % 2, categories=("2", "4", "5")),
        Column(name="y", type="category", role="target", values=rows % 2, categories=("não", "sim")),
    )
    uses = (Use(name="coded", missing_code=-200),)
    project = own_project(Table(name="cars.csv", columns=columns), scaling=scaling, columns=uses)
    return project.append(Dense(units=1, activation="sigmoid"))


@pytest.mark.parametrize("to", ["keras", "h5"])
def test_a_row_with_gaps_gets_the_apps_chances(to, tmp_path):
    run = finished(example("penguins").project)
    predict = exported_predict(run, tmp_path, to)
    row = {column.name: column.cell(0) for column in run.project.layout.inputs}
    for cells in (row, row | {"bill_depth_mm": None, "sex": None, "island": "Atlantis"}):
        answer = predict(cells)
        assert list(answer) == ["Adelie", "Chinstrap", "Gentoo"]
        wanted = probabilities(outputs(run, encode_row(run.project, cells)[0]))[0]
        np.testing.assert_allclose(list(answer.values()), wanted, atol=1e-5)


@pytest.mark.parametrize("scaling", ["none", "min-max", "standard"])
@pytest.mark.parametrize("doors", ["input", "ignored"])
def test_awkward_columns_get_the_apps_chances(scaling, doors, tmp_path):
    project = awkward_table(scaling)
    run = finished(project.with_data(columns=(*project.source.columns, Use(name="doors", role=doors))))
    predict = exported_predict(run, tmp_path)
    row = {column.name: column.cell(1) for column in run.project.layout.inputs}
    for cells in (row | {"doors": 4}, row | {"same": 9, "coded": -200, "doors": "5"}):
        wanted = probabilities(outputs(run, encode_row(run.project, cells)[0]))[0]
        np.testing.assert_allclose(list(predict(cells).values()), wanted, atol=1e-5)


def test_the_classes_are_listed_beside_a_model(tmp_path):
    run = finished(image_set_project())
    export(run.project, run, "keras", tmp_path / "a.keras")
    assert tuple(json.loads((tmp_path / "a_keras_classes.json").read_text())) == run.project.source.classes


def test_a_regression_answers_in_the_targets_own_units(tmp_path):
    run = finished(example("linear-regression").project)
    wanted = run.project.task.decode(outputs(run, np.float32([[3000]])), run.checkpoint.preparation)[0]
    assert wanted > 10
    assert exported_predict(run, tmp_path)({"weight": 3000}) == pytest.approx(wanted, abs=1e-5)


def test_the_threshold_unit_becomes_plain_layers(tmp_path):
    run = finished(example("perceptron").project)
    run.checkpoint.variables.update({"1/kernel": np.float32([[1], [-1]]), "1/bias": np.float32([0])})
    path = export(run.project, run, "keras", tmp_path / "step.keras")[0]
    points = np.float32([[1, 1], [1, 1.0001], [1.0001, 1], [1e12, 0], [0, 1e12]])
    assert keras.models.load_model(path).predict(points, verbose=0)[:, 0].tolist() == [1, 0, 1, 1, 0]


def test_json_and_weights_together_are_the_model(tmp_path):
    run = finished(example("penguins").project)
    [described], [weights] = (export(run.project, run, to, tmp_path / to) for to in ("json", "weights"))
    model = keras.models.model_from_json(described.read_text())
    model.load_weights(weights.rename(tmp_path / "penguins.weights.h5"))
    rows = dataset.load(run.project).inputs[:3]
    np.testing.assert_allclose(model(rows), outputs(run, rows), atol=1e-5)


def test_json_is_the_network_as_it_is_now_and_not_an_older_runs(tmp_path):
    run = finished(example("iris").project)
    edited = run.project.with_layer(0, units=5)
    assert import_model(export(edited, run, "json", tmp_path / "a.json")[0], Project()) == (edited, None)


@pytest.mark.parametrize("to", ["keras", "h5", "weights"])
@pytest.mark.parametrize("name", ["penguins", "mpg-network", "perceptron", "album"])
def test_our_exports_come_back_whole(name, to, tmp_path):
    project = image_set_project() if name == "album" else example(name).project.with_seed(3)
    run = finished(project)
    path = export(project, run, to, tmp_path / f"model{FORMATS[to].suffix}")[0]
    current = (
        project.with_data(split_seed=99)
        if to == "weights"
        else Project().with_belongings_of(project.with_source("xor") if project.own_data else Project())
    )
    back, imported = import_model(path, current)
    assert back == imported.project and replace(back, start=None) == project and imported.state == "finished"
    assert imported.checkpoint.preparation == run.checkpoint.preparation
    inputs = dataset.load(project).inputs[:8]
    np.testing.assert_array_equal(outputs(imported, inputs), outputs(run, inputs))


def test_an_export_that_keras_saved_again_keeps_its_scaling(tmp_path):
    run = finished(example("mpg-network").project)
    keras.models.load_model(export(Project(), run, "keras", tmp_path / "a.keras")[0]).save(
        tmp_path / "b.keras"
    )
    _project, imported = import_model(tmp_path / "b.keras", run.project)
    assert imported.checkpoint.preparation == run.checkpoint.preparation


def test_an_untrained_architecture_comes_back_and_weights_need_training(tmp_path):
    project = example("fashion").project
    assert import_model(export(project, None, "json", tmp_path / "a.json")[0], Project()) == (project, None)
    with pytest.raises(Problem, match="without trained weights"):
        import_source_run(tmp_path / "a.json", project)
    for to in (name for name, each in FORMATS.items() if each.needs_weights):
        with pytest.raises(Problem, match="Train the network first"):
            export(project, Run(project=project), to, tmp_path / f"a{FORMATS[to].suffix}")


def test_a_model_of_the_users_data_asks_for_that_data(tmp_path):
    path = export(Project(), finished(awkward_table("none")), "keras", tmp_path / "a.keras")[0]
    with pytest.raises(Problem, match=r"trained on “cars\.csv”"):
        import_model(path, Project())


@pytest.mark.parametrize(
    ("to", "name", "cause"),
    [
        ("keras", "model.h5", r"ends in \.keras"),
        ("python", "keras.py", "Choose another name"),
        ("python", "", "That is a folder"),
        ("json", "missing/model.json", "could not be saved"),
    ],
)
def test_a_name_that_would_not_work_is_refused(to, name, cause, tmp_path):
    run = finished(example("iris").project)
    with pytest.raises(Problem, match=cause):
        export(run.project, run, to, tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_a_full_disk_leaves_the_earlier_export_whole(tmp_path, monkeypatch):
    def fill_disk(*arguments):
        raise OSError(28, "No space left on device")

    before = {p: p.read_bytes() for p in export(example("iris").project, None, "python", tmp_path / "a.py")}
    monkeypatch.setattr("os.fsync", fill_disk)
    with pytest.raises(Problem, match="No space left"):
        export(example("xor").project, None, "python", tmp_path / "a.py")
    with pytest.raises(Problem, match="No space left"):
        export(Project(), finished(example("xor").project), "keras", tmp_path / "a.keras")
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_code_export_and_model_import_need_no_tensorflow(tmp_path):
    code = (
        "import sys, pathlib, core.files.keras.model_import;"
        "import core.project.examples as e, core.export.exporting as x;"
        "x.export(e.example('xor').project, None, 'notebook', pathlib.Path(sys.argv[1]));"
        "sys.exit('tensorflow' in sys.modules or 'keras' in sys.modules)"
    )
    subprocess.run(
        [sys.executable, "-c", code, tmp_path / "a.ipynb"], cwd=Path(__file__).parents[3], check=True
    )
