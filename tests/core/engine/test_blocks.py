"""Blocks and initializers, against models written in plain Keras."""

import numpy as np
import pytest
from msgspec.structs import replace

from core.engine.build import initial_variables
from core.engine.libraries import keras, tf
from core.engine.predictor import Predictor
from core.export import model as model_code
from core.files import project_file
from core.files.work import Work
from core.inside.learning import checkup
from core.inside.look import look_at
from core.jobs.transfer import starting_checkpoint
from core.project.checks import blocking
from core.project.examples import example
from core.project.kept_weights import keeping
from core.project.layers import ConvBlock, Dense, Flatten, Residual
from core.project.project import Project
from core.project.stages import stages
from core.runs.advice import advice
from core.runs.run import Run
from core.samples.dataset import load
from tests.core.engine.projects import AGAINST_KERAS, THREE, on, on_pictures, stacked, trained

L = keras.layers
BLOCKS = on_pictures(
    ConvBlock(filters=4),
    Residual(units=6, strides=2, skip="projection"),
    Flatten(),
    Residual(depth=1, activation="tanh", last_activation="before"),
    THREE,
)


@pytest.fixture(scope="module")
def checkpoint():
    found = trained(BLOCKS)[0]
    dead = {"2/main_1/bias": np.array([-99, -99, 1, 1, 1, 1], np.float32)}
    return replace(found, variables=found.variables | dead)


def in_keras(variables):
    """The outputs of each card, and the layers with a kernel."""
    named = {
        "1/main_1": L.Conv2D(4, 3, padding="same", use_bias=False),
        "1/main_2": L.BatchNormalization(),
        "2/main_1": L.Conv2D(6, 3, 2, "same", activation="relu"),
        "2/main_2": L.Conv2D(6, 3, padding="same"),
        "2/skip_1": L.Conv2D(6, 1, 2),
        "4/main_1": L.Dense(36, "tanh"),
        "5": L.Dense(3, "softmax"),
    }
    convolution, normalization, first, second, projection, dense, output = named.values()
    x = keras.Input((11, 9, 3))
    pooled = L.MaxPooling2D()(L.ReLU()(normalization(convolution(x))))
    summed = L.ReLU()(second(first(pooled)) + projection(pooled))
    flat = L.Flatten()(summed)
    row = flat + dense(flat)
    model = keras.Model(x, [pooled, summed, flat, row, output(row)])
    for name, layer in named.items():
        layer.set_weights([variables[f"{name}/{weight.name}"] for weight in layer.weights])
    return model, [layer for layer in named.values() if layer is not normalization]


def test_answers_and_inside_agree_with_plain_keras(checkpoint):
    data, (model, with_kernels) = load(BLOCKS), in_keras(checkpoint.variables)
    x = checkpoint.preparation.apply(data.inputs[:16])
    with tf.GradientTape() as tape:
        wanted = model(x)
        loss = keras.losses.SparseCategoricalCrossentropy()(data.labels[:16], wanted[-1])
    np.testing.assert_allclose(Predictor(BLOCKS, checkpoint).predict(data.inputs[:16]), wanted[-1], atol=1e-5)
    for shown, outputs in zip(look_at(BLOCKS, checkpoint, data.inputs[0]).outputs[1:], wanted, strict=True):
        np.testing.assert_allclose(shown, outputs[0], atol=1e-4)
    found = checkup(BLOCKS, checkpoint, data.inputs[:16], data.labels[:16])
    gradients = tape.gradient(loss, [layer.kernel for layer in with_kernels])
    assert found.sizes == pytest.approx([np.sqrt(np.mean(each**2)) for each in gradients], rel=1e-3)
    silent = {(each.depth, each.in_block): each.silent for each in found.layers if each.silent is not None}
    assert list(silent) == [(1, 3), (2, 1), (2, 4)]
    assert silent[2, 1].tolist() == [True] * 2 + [False] * 4
    assert silent[2, 4].tolist() == (np.max(wanted[1], axis=(0, 1, 2)) <= 0).tolist()


@pytest.mark.parametrize("name", ["residual rows", "blocks of pictures"])
def test_the_script_builds_the_same_network_and_takes_kept_weights_in_order(name):
    project, written = AGAINST_KERAS[name].with_data(scaling="none"), {"keras": keras, "layers": L}
    exec("\n".join(model_code.build(project)), written)
    model, found, inputs = written["model"], trained(project)[0], load(project).inputs[:8]
    for layer, stage in zip(model.layers[-len(project.layers) :], stages(project), strict=True):
        layer.set_weights([found.variables[name] for name in stage.variable_shapes])
        assert sum(np.prod(weight.shape) for weight in layer.trainable_weights) == stage.trainable
    wanted = Predictor(project, found).predict(inputs)
    np.testing.assert_allclose(model(found.preparation.apply(inputs)), wanted, atol=1e-5)


def test_a_locked_block_keeps_its_trained_weights_and_statistics(checkpoint):
    project = keeping(BLOCKS.with_layer(0, trainable=False), checkpoint.as_trained(BLOCKS))
    after = trained(project, start=starting_checkpoint(project, load(project)))[0].variables
    same = {name for name in after if np.array_equal(after[name], checkpoint.variables[name])}
    assert same == set(stages(project)[0].variable_shapes)


@pytest.mark.parametrize(("source", "block"), [("iris", Residual(units=9)), ("mnist", Residual(strides=2))])
def test_a_skip_of_another_shape_is_fixed_with_a_projection(source, block):
    project = Project().with_source(source)
    project = stacked(project, block, Flatten(), project.task.output_layer())
    mistake = blocking(project)
    assert (mistake.name, mistake.index) == ("skip-shape", 0) and not blocking(mistake.fixed)
    assert [part.route for part in stages(mistake.fixed)[0].parts] == ["main", "main", "skip", "after"]


def test_a_block_is_never_the_output_layer():
    assert blocking(on("xor", Residual(units=1, skip="projection", activation="sigmoid"))).name == "no-output"


@pytest.mark.parametrize(
    ("initializer", "spread"),
    [
        ("glorot_uniform", (2 / 250) ** 0.5),
        ("he_normal", (2 / 50) ** 0.5),
        ("random_normal", 0.05),
        ("zeros", 0),
    ],
)
def test_an_initializer_gives_its_spread_and_follows_the_seed(initializer, spread):
    project = on("iris", Dense(units=50), Dense(units=200, kernel_initializer=initializer), THREE)
    first, again = (initial_variables(project)["2/kernel"] for _time in range(2))
    assert first.std() == pytest.approx(spread, rel=0.03) and np.array_equal(first, again)


def test_zeros_leave_all_units_alike_and_the_advice_says_so():
    project = example("xor").project.with_training(epochs=5)
    project = project.with_layer(0, kernel_initializer="zeros", activation="sigmoid")
    project = project.with_layer(1, kernel_initializer="zeros")
    found, points = trained(project)
    assert np.ptp(found.variables["1/kernel"], axis=1).max() < 1e-6
    run = Run(project=project, state="finished", history=tuple(points))
    assert advice(run).name == "zeros"
    said = advice(replace(run, project=project.with_layer(0, kernel_initializer="he_normal")))
    assert said is None or said.name != "zeros"


def test_a_saved_run_with_blocks_trains_on_as_if_it_had_stayed_open(checkpoint, tmp_path):
    run = Run(project=BLOCKS, state="finished", checkpoint=checkpoint)
    project_file.save(tmp_path / "a.layerlab", Work(BLOCKS, (run,), run))
    back = project_file.load(tmp_path / "a.layerlab").run
    assert back.project.layers == BLOCKS.layers
    ours, theirs = (trained(BLOCKS, start=start)[0].variables for start in (checkpoint, back.checkpoint))
    np.testing.assert_equal(dict(ours), dict(theirs))
