import ast
import json
import os
import runpy
import subprocess
import sys

import numpy as np
import pytest
from msgspec.structs import asdict, replace
from PIL import Image

from core import i18n
from core.data.handwriting.strokes import Drawing
from core.data.sources import SOURCES
from core.data.tables.table import Column, Table
from core.engine.build import keras_layer
from core.engine.libraries import keras
from core.engine.predictor import Predictor
from core.engine.trainer import Trainer
from core.export import fitting
from core.export.exporting import export
from core.export.model import layer_code
from core.export.reports import write_history
from core.export.script import script
from core.export.syntax import listed, literal
from core.jobs.training import dataset_of, scores
from core.project import schedules
from core.project.examples import example, examples
from core.project.kept_weights import keeping
from core.project.layers import KINDS, Conv2D, Dense, Flatten, MaxPooling2D
from core.project.project import Project
from core.project.provenance import Provenance
from core.project.stages import stages
from core.project.training import Augmentation, Training
from core.samples import dataset
from core.samples.importing import read_data, with_imported
from core.samples.input_kinds import suggested
from core.settings import settings_of
from tests.core.export.test_exporting import finished, image_set_project
from tests.core.jobs.test_kept_weights import locked, trained
from tests.own_data import noisy_table, own_project

ALLOWED = {"pathlib", "keras", "numpy", "pandas", "sklearn", "matplotlib"}
HOSTILE = [
    'say "hi"',
    "it's",
    "two\nlines",
    "ação",
    "NA",
    "007",
    "=1+1",
    "a;=b",
    "{x}\\",
    '"""\nexit(3)#',
    "a\rb",
]


@pytest.fixture(autouse=True)
def no_display(monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "Agg")
    monkeypatch.setattr("matplotlib.pyplot.show", lambda: None)


def stacked(project, *layers):
    project = replace(project, layers=())
    for layer in layers:
        project = project.append(layer)
    return project


def app_score(project):
    data = dataset.load(project)
    trainer = Trainer(project, data)
    while not trainer.done:
        trainer.advance()
    return trainer.score(data.test)


def run_script(project, folder, capsys):
    """The script's variables, and the number on the last line that it printed."""
    path = export(project, None, "python", folder / "lesson.py")[0]
    variables = runpy.run_path(str(path))
    return variables, float(capsys.readouterr().out.splitlines()[-1].split()[-1])


def run_until_built(project, folder):
    path = export(project, None, "python", folder / "lesson.py")[0]
    variables = {"__file__": str(path)}
    exec(path.read_text("utf-8").partition("history = ")[0], variables)
    return variables


def assert_same_inputs(variables, project):
    data = dataset.load(project)
    for name, rows in (("train", data.train), ("val", data.validation), ("test", data.test)):
        given = variables[f"x_{name}"]
        given = variables["scale"](given) if "scale" in variables else given
        np.testing.assert_allclose(given, data.preparation.apply(data.inputs[rows]), atol=1e-4)
    if project.source.has_scribbles:
        np.testing.assert_array_equal(variables["y_test"], np.eye(10)[data.labels[data.test]])
    elif data.task.source.classes:
        np.testing.assert_array_equal(variables["y_test"], data.labels[data.test])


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


def photos(folder, count=20):
    rng = np.random.default_rng(0)
    for name, colour in (("maçã's", (180, 60, 60)), ("pear", (60, 180, 60)), ("plum", (60, 60, 180))):
        (folder / name).mkdir(parents=True)
        for index in range(count):
            pixels = rng.normal(colour, 30, (40, 56, 3)).clip(0, 255).astype(np.uint8)
            Image.fromarray(pixels).save(folder / name / f"{index}.png")
    return with_imported(Project(), read_data(folder, size=16))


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


def test_hostile_names_stay_text(tmp_path):
    rng, words = np.random.default_rng(0), tuple(HOSTILE)
    places = np.arange(110, dtype=float) % len(words)
    numbers = [Column(name=n, type="number", role="input", values=rng.random(110)) for n in HOSTILE[2:]]
    columns = (
        Column(
            name=HOSTILE[0], type="category", role="input", values=rng.permutation(places), categories=words
        ),
        Column(name=HOSTILE[1], type="category", role="target", values=places, categories=words),
    )
    table = Table(name='"\nexit(3)', columns=(*columns, *numbers))
    project = own_project(table, scaling="none")
    project = project.append(Dense(units=len(words), activation="softmax"))
    variables = run_until_built(project, tmp_path)
    assert variables["classes"] == HOSTILE
    assert_same_inputs(variables, project)
    written = (tmp_path / "lesson_python_data.csv").read_text("utf-8")
    assert "'=1+1" in written and ",=" not in written and ";=" not in written


def test_any_text_survives_as_a_literal():
    rng = np.random.default_rng(0)
    letters = list("'\"\\\n\r\0{}#é\u2028\u202e a")
    texts = ["".join(letters[i] for i in rng.integers(len(letters), size=8)) for _turn in range(500)]
    assert [ast.literal_eval(literal(text)) for text in texts] == texts
    assert ast.literal_eval("\n".join(listed("", texts))) == texts


@pytest.mark.parametrize("source", [name for name in SOURCES if name != "imported"])
def test_every_source_has_a_script_that_loads_its_data(source, tmp_path):
    drawings = [Drawing(label=n % 2, strokes=(((0, 0), (n, 40), (30, 30)),)) for n in range(20)]
    project = Project(drawings=tuple(drawings)).with_source(source)
    if source == "drawn-classes":
        project = project.with_data(names=("0", "1"), drawings=tuple(drawings), validation=0.2)
    if source == "handwriting":
        project = project.with_data(limit=500)
    if source == "painted":
        project = project.with_data(painted=tuple((n, -n, n % 3) for n in range(30)))
    ast.parse(script(project).text)
    if "mnist" not in source and not project.task.answers_with_picture:
        classes = len(project.source.classes)
        output = Dense(units=classes or 1, activation="softmax" if classes else "linear")
        project = suggested(project) if project.source.vocabulary else stacked(project, Flatten(), output)
        assert_same_inputs(run_until_built(project, tmp_path), project)


@pytest.mark.parametrize("each", examples(), ids=lambda each: each.name)
def test_an_example_imports_only_common_libraries_and_knows_its_layers_lines(each):
    written = script(each.project)
    found = [node for node in ast.parse(written.text).body if isinstance(node, ast.Import | ast.ImportFrom)]
    assert {getattr(node, "module", node.names[0].name).split(".")[0] for node in found} <= ALLOWED
    lines = [written.text.split("\n")[written.layer_lines[layer.id]] for layer in each.project.layers]
    assert lines == [
        f"    {stage.layer.kind.lower()}_1(shape={stage.input}),"
        if stage.parts
        else f"    {layer_code(stage.layer)},"
        for stage in stages(each.project)
    ]


def test_an_unfinished_network_says_so():
    assert "# This network is not finished: Flatten is missing." in script(Project().append(Dense())).text


def test_translations_cannot_break_the_code(monkeypatch):
    monkeypatch.setattr(i18n._catalog, "gettext", lambda text: f'"{text}\n\'"')
    text = script(example("penguins").project).text
    assert '"Train it' in text and ast.parse(text)


def variants(kind):
    yield kind()
    yield kind(trainable=False)
    for name, setting in settings_of(kind).items():
        usual = asdict(kind())[name]
        others = [not usual] if isinstance(usual, bool) else [3 if isinstance(usual, int) else 0.5]
        for value in set(setting.choices) - {"threshold"} or others:
            yield kind(**{name: value})
    if "l1" in settings_of(kind):
        yield kind(l1=0.1, l2=0.2)


@pytest.mark.parametrize("kind", [kind for kind in KINDS.values() if not kind().parts((8, 8, 1))])
def test_a_layers_line_builds_the_layer_that_the_app_trains(kind):
    def described(layer):
        config, penalty = layer.get_config(), getattr(layer, "kernel_regularizer", None)
        config["kernel_initializer"] = config.get("kernel_initializer", {}).get("class_name")
        ignored = ("name", "seed", "kernel_regularizer")
        kept = {key: value for key, value in config.items() if key not in ignored}
        return kept, getattr(penalty, "l1", 0), getattr(penalty, "l2", 0)

    for layer in variants(kind):
        layer = layer.for_vocabulary(9)
        written = eval(layer_code(layer), {"keras": keras, "layers": keras.layers})
        assert described(written) == described(keras_layer(layer, 0)), layer


@pytest.mark.parametrize("name", ["steps", "cosine", "warm-up"])
def test_a_schedule_gives_the_apps_rates(name):
    variables = {"keras": keras, "np": np, "x_train": range(3190)}
    exec("\n".join(fitting.schedule(Training(schedule=name, learning_rate=0.5))), variables)
    steps = np.arange(3, 1000, 41)
    rates = [float(variables["rate"](step)) for step in steps]
    np.testing.assert_allclose(rates, 0.5 * schedules.factors(name, steps, 1000), atol=0.004)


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


def test_locked_layers_keep_their_weights_and_score_as_in_the_app(tmp_path, capsys):
    spiral = example("spiral").project
    first = trained(spiral)
    hidden = range(len(spiral.layers) - 1)
    project = locked(spiral, first, *hidden).with_training(epochs=12, learning_rate=0.05, batch_size=32)
    variables, score = run_script(project, tmp_path, capsys)
    for place in hidden:
        kernel = first.checkpoint.variables[f"{project.layers[place].id}/kernel"]
        np.testing.assert_array_equal(variables["model"].layers[place].kernel, kernel)
    wanted = scores(trained(project), dataset.load(project), ["test"])["test"].accuracy
    assert score > 0.95 and score == pytest.approx(wanted, abs=0.03)
    on_screen = script(project).text
    assert "set_weights" in on_screen
    assert (tmp_path / "lesson.py").read_text("utf-8").replace("lesson_python_", "").startswith(on_screen)


@pytest.mark.parametrize("name", ["penguins", "mpg-network", "album"])
def test_kept_weights_come_with_their_scaling_and_a_split_that_they_never_saw(name, tmp_path):
    earlier = image_set_project() if name == "album" else example(name).project
    earlier = earlier.with_training(augmentation=Augmentation(flip=name == "album"))
    checkpoint = replace(finished(earlier).checkpoint, provenance=Provenance(seen=dataset.load(earlier).seen))
    project = keeping(earlier, checkpoint.as_trained(earlier)).with_data(split_seed=99, scaling="none")
    variables = run_until_built(project, tmp_path)
    data = dataset_of(project, checkpoint)
    assert not np.array_equal(data.test, dataset.load(project).test)
    np.testing.assert_array_equal(variables["y_test"], data.labels[data.test])
    outputs = Predictor(earlier, checkpoint).predict(data.inputs[data.test])
    np.testing.assert_allclose(variables["model"](variables["x_test"], training=False), outputs, atol=1e-5)
    if "y_std" in variables:
        targets = data.task.targets(data.labels[data.train], 1, checkpoint.preparation)
        np.testing.assert_allclose(variables["y_train"], targets[:, 0], atol=1e-6)


def test_the_data_file_keeps_every_digit(tmp_path):
    rng = np.random.default_rng(0)
    inputs, targets = 84334762.85 + rng.random(50), rng.random(50) * 1e12
    targets[3] = np.nan
    columns = (
        Column(name="x", type="number", role="input", values=inputs),
        Column(name="y", type="number", role="target", values=targets),
    )
    project = own_project(Table(name="t", columns=columns)).append(Dense(units=1, activation="linear"))
    written = np.loadtxt(
        export(project, None, "python", tmp_path / "a.py")[1], delimiter=",", skiprows=1, usecols=(0, 1)
    )
    assert sorted(map(tuple, written)) == sorted(
        zip(np.delete(inputs, 3), np.delete(targets, 3), strict=True)
    )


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


def test_a_notebook_loads_the_kept_weights(tmp_path, monkeypatch):
    run = finished(example("iris").project)
    path = export(
        locked(run.project, run, 0).with_training(epochs=1), None, "notebook", tmp_path / "a.ipynb"
    )[0]
    monkeypatch.chdir(tmp_path)
    variables = {}
    for cell in json.loads(path.read_text())["cells"]:
        if cell["cell_type"] == "code":
            exec(cell["source"], variables)
    np.testing.assert_array_equal(variables["model"].layers[0].kernel, run.checkpoint.variables["1/kernel"])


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
