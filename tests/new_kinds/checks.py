"""These run only in the copy of the code that test_manual.py has added the kinds to."""

import numpy as np
import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from core.engine.build import initial_variables
from core.engine.libraries import keras
from core.engine.predictor import Predictor
from core.engine.recipe import recipe_for
from core.export import model as model_code
from core.export.exporting import export
from core.files.keras.model_import import import_model
from core.inside import formula
from core.inside.learning import checkup
from core.inside.look import look_at
from core.problems import Problem
from core.project.layers import (
    GRU,
    Conv2D,
    Dense,
    Embedding,
    Flatten,
    GaussianNoise,
    MultiHeadAttention,
    PReLU,
)
from core.project.stages import stages
from core.runs.run import Run
from core.samples.dataset import load
from tests.core.engine.projects import THREE, on, on_pictures, trained
from tests.core.engine.reference import assert_matches_keras
from tests.core.engine.sequences import on_made_up
from tests.gui.conftest import answer, app, launch  # noqa: F401
from tests.gui.test_inside import paint_every_part
from tools.driver import LEFT

NOISY = on("iris", Dense(units=5), GaussianNoise(stddev=0.3), THREE)
ATTENTIVE = on_made_up(
    Embedding(output_dim=5),
    MultiHeadAttention(dropout=0.2),
    MultiHeadAttention(trainable=False),
    GRU(units=4),
    THREE,
    tokens=9,
    optimizer="SGD",
    learning_rate=0.5,
)
PROJECTS = {
    "noise": NOISY,
    "attention": ATTENTIVE,
    "padded": on("iris", Dense(units=5, activation="linear"), PReLU(), THREE),
    "pictures": on_pictures(Conv2D(filters=2), GaussianNoise(), PReLU(), Flatten(), THREE),
}


@pytest.mark.parametrize("name", PROJECTS)
def test_it_trains_as_keras_does(name, monkeypatch):
    monkeypatch.setattr("core.engine.recipe._FEWEST_COMPILED_STEPS", 0)
    project = PROJECTS[name]
    recipe = recipe_for(project, load(project), "CPU")
    assert (recipe.shortcuts, recipe.shards, recipe.xla) == (False, 1, name == "padded")
    assert_matches_keras(project)


@pytest.mark.parametrize("project", [NOISY, ATTENTIVE])
def test_a_seed_repeats_in_any_slices_and_from_a_checkpoint(project):
    whole = trained(project)[0]
    first_half = trained(project.with_training(epochs=1))[0]
    for other in trained(project, most=1)[0], trained(project.with_training(epochs=1), start=first_half)[0]:
        np.testing.assert_equal(other.variables | other.slots, whole.variables | whole.slots)


def test_keras_starts_each_weight_in_its_own_way():
    first, again, other = (initial_variables(ATTENTIVE.with_training(seed=seed)) for seed in (1, 1, 2))
    np.testing.assert_equal(first, again)
    assert not np.array_equal(first["1/embeddings"], other["1/embeddings"])
    assert 0.04 < np.abs(first["1/embeddings"]).max() <= 0.05
    assert not np.array_equal(first["2/query/kernel"], first["2/key/kernel"])
    assert first["2/seed_generator_state"][0] != other["2/seed_generator_state"][0]


@pytest.mark.parametrize("to", ["keras", "h5", "weights"])
@pytest.mark.parametrize("name", ["noise", "attention", "padded"])
def test_an_export_answers_the_same_and_imports_again(name, to, tmp_path):
    project = PROJECTS[name]
    checkpoint, inputs = trained(project)[0], load(project).inputs
    wanted = Predictor(project, checkpoint).predict(inputs)
    path = tmp_path / {"keras": "m.keras", "h5": "m.h5", "weights": "m.weights.h5"}[to]
    export(project, Run(project=project, state="finished", checkpoint=checkpoint), to, path)
    if to != "weights":
        np.testing.assert_allclose(keras.saving.load_model(path)(inputs), wanted, atol=1e-5)
    imported, run = import_model(path, project)
    assert imported.layers == project.layers
    np.testing.assert_array_equal(Predictor(imported, run.checkpoint).predict(inputs), wanted)


def test_attention_that_was_called_in_another_way_is_refused(tmp_path):
    x = keras.Input((4, 5))
    causal = keras.Model(x, keras.layers.MultiHeadAttention(2, 3)(x, x, use_causal_mask=True))
    layers = [keras.layers.Embedding(9, 5), causal, keras.layers.Flatten(), keras.layers.Dense(3, "softmax")]
    keras.Sequential([keras.Input((4,)), *layers]).save(tmp_path / "causal.keras")
    with pytest.raises(Problem, match="MultiHeadAttention layer"):
        import_model(tmp_path / "causal.keras", ATTENTIVE)


@pytest.mark.parametrize("project", [NOISY, ATTENTIVE])
def test_the_scripts_model_answers_as_the_app_does(project):
    made = {"keras": keras, "layers": keras.layers}
    exec("\n".join(model_code.build(project)), made)
    checkpoint, inputs = trained(project)[0], load(project).inputs
    names = [name for stage in stages(project) for name in stage.variable_shapes]
    made["model"].set_weights([checkpoint.variables[name] for name in names])
    outputs = made["model"](checkpoint.preparation.apply(inputs))
    np.testing.assert_allclose(outputs, Predictor(project, checkpoint).predict(inputs), atol=1e-5)


def test_inside_shows_keras_values_and_claims_no_arithmetic():
    checkpoint, dataset = trained(ATTENTIVE)[0], load(ATTENTIVE)
    look = look_at(ATTENTIVE, checkpoint, dataset.inputs[0])
    wanted = Predictor(ATTENTIVE, checkpoint).predict(dataset.inputs[:1])[0]
    np.testing.assert_allclose(look.outputs[-1], wanted, atol=1e-6)
    assert [look.arithmetic(depth) for depth in range(1, 6)] == [None, None, None, None, "weighted"]
    attended = "MultiHeadAttention(MultiHeadAttention(embed(X)))"
    assert formula.formula(ATTENTIVE) == f"softmax(gru({attended})W₁ + b₁)"
    health = checkup(ATTENTIVE, checkpoint, dataset.inputs, dataset.labels).layers
    assert [layer.gradient > 0 for layer in health] == [True] * 5


def test_the_window_adds_trains_shows_saves_and_reopens_it(launch, answer, tmp_path):  # noqa: F811
    window = launch()
    window.open("iris", epochs=3)
    window.click("add-layer")
    window.click("add-GaussianNoise")
    window.pause(0.01)
    QTest.mouseClick(window.find("layers").cards[1], LEFT, pos=QPoint(12, 12))
    window.set("setting-stddev", 0.25)
    assert replace(window.document.project.layers[1], id=0) == GaussianNoise(stddev=0.25)
    window.train()
    assert window.state == "finished"
    window.tab("inside")
    window.settle()
    paint_every_part(window)
    network = window.find("inside-part-network")
    network.open((2, 0))
    assert network.place == (2, None)
    assert "not written out" in network.caption.text()
    answer(file=tmp_path / "noisy.layerlab")
    window.train("save")
    reopened = launch()
    reopened.window.files.open(tmp_path / "noisy.layerlab")
    reopened.settle()
    assert reopened.document.project.layers == window.document.project.layers
    np.testing.assert_equal(
        reopened.document.run.checkpoint.variables, window.document.run.checkpoint.variables
    )


def test_inside_paints_every_part_of_it(app):  # noqa: F811
    app.open("iris")
    app.document.edit(PROJECTS["pictures"], "layers")
    app.settle()
    app.tab("inside")
    app.train()
    paint_every_part(app)
