"""The lines of a script: what they import, build and quote."""

import ast

import numpy as np
import pytest

from core import i18n
from core.data.handwriting.strokes import Drawing
from core.data.sources import SOURCES
from core.data.tables.table import Column, Table
from core.engine.build import keras_layer
from core.engine.libraries import keras
from core.export import fitting
from core.export.exporting import export
from core.export.model import layer_code
from core.export.script import script
from core.export.syntax import listed, literal
from core.project import schedules
from core.project.examples import example, examples
from core.project.layers import KINDS, Dense, Flatten
from core.project.project import Project
from core.project.stages import stages
from core.project.training import Training
from core.samples.input_kinds import suggested
from tests.core.export.scripts import (
    HOSTILE,
    assert_same_inputs,
    run_until_built,
    stacked,
    variants,
)
from tests.own_data import own_project

ALLOWED = {"pathlib", "keras", "numpy", "pandas", "sklearn", "matplotlib"}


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
