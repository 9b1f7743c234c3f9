"""Whatever the Inside tab writes out must add up to what a plain Keras model gives."""

import numpy as np
import pytest
from msgspec.structs import replace

from core.engine.build import load_variables
from core.engine.libraries import keras, tf
from core.engine.predictor import initial_checkpoint
from core.engine.trainer import Trainer
from core.inside import formula
from core.inside.learning import checkup, step_on
from core.inside.look import is_small, look_at
from core.inside.neuron import Softmax, sum_of
from core.inside.perceptron import line_of, update_for
from core.inside.representation import among_corners, flattened, sheets
from core.inside.windows import (
    KERNELS,
    TEXTBOOK_EDGE,
    convolved,
    receptive_field,
    window_of,
    window_on,
)
from core.project.activations import ACTIVATIONS
from core.project.examples import example
from core.project.layers import (
    Activation,
    AveragePooling2D,
    BatchNormalization,
    Conv2D,
    Dense,
    Dropout,
    Flatten,
    GlobalAveragePooling2D,
    MaxPooling2D,
)
from core.project.layers.slide import Slide
from core.project.project import Project
from core.project.stages import loss_name
from core.samples.dataset import load
from tests.core.engine.projects import build, read_variables

OUT = Dense(units=10, activation="softmax")
PICTURE_NETWORKS = {
    "strided": [
        Conv2D(filters=3, kernel_size=4, strides=2, padding="same", activation="tanh"),
        MaxPooling2D(pool_size=3, strides=2, padding="same"),
        Conv2D(filters=4, kernel_size=3, activation="linear", use_bias=False),
        BatchNormalization(),
        Activation(activation="leaky_relu"),
        AveragePooling2D(padding="same"),
        Dropout(),
        GlobalAveragePooling2D(),
        OUT,
    ],
    "flat": [
        Dense(units=2),
        Flatten(),
        Dense(units=6, activation="sigmoid"),
        BatchNormalization(),
        Dropout(),
        OUT,
    ],
}


def stacked(layers):
    project = Project()
    for layer in layers:
        project = project.append(layer)
    return project


def scrambled(project):
    """The project's data, a checkpoint with no special values, and a plain Keras model that has it."""
    dataset, rng = load(project), np.random.default_rng(1)
    first = initial_checkpoint(project, dataset)
    variables = {
        name: (value + rng.uniform(-0.3, 0.3, value.shape)).astype(value.dtype)
        if value.dtype.kind == "f"
        else value
        for name, value in first.variables.items()
    }
    model = build(project)
    load_variables(model.layers, variables)
    return dataset, replace(first, variables=variables), model


def by_keras(model, prepared):
    outputs = [tf.constant(prepared)]
    for layer in model.layers:
        outputs.append(layer(outputs[-1]))
    return [each.numpy() for each in outputs]


@pytest.mark.parametrize("name", [*PICTURE_NETWORKS, "iris", "circles", "mpg-network", "perceptron"])
def test_every_neuron_and_pixel_adds_up_to_what_keras_gives(name):
    project = stacked(PICTURE_NETWORKS[name]) if name in PICTURE_NETWORKS else example(name).project
    dataset, checkpoint, model = scrambled(project)
    look = look_at(project, checkpoint, dataset.inputs[3])
    expected = [each[0] for each in by_keras(model, dataset.preparation.apply(dataset.inputs[3:4]))]
    for depth in range(1, look.last + 1):
        shape = expected[depth].shape
        totals = [
            window_of(look, depth, at[2], *at[:2]).total
            if len(shape) == 3
            else sum_of(look, depth, *at).total
            for at in np.ndindex(shape)
        ]
        totals, activation = np.reshape(totals, shape), look.activation(depth)
        shown = (
            Softmax(totals).shares if activation == "softmax" else ACTIVATIONS[activation].function(totals)
        )
        np.testing.assert_allclose(shown, expected[depth], atol=2e-5)
        np.testing.assert_allclose(look.outputs[depth], expected[depth], atol=1e-6)


def test_any_channel_of_a_filter_can_be_written_out():
    project = stacked(PICTURE_NETWORKS["strided"])
    dataset, checkpoint, _model = scrambled(project)
    look = look_at(project, checkpoint, dataset.inputs[0])
    windows = [window_of(look, 3, 1, 2, 2, channel) for channel in range(3)]
    assert [window.total for window in windows] == pytest.approx([sum(w.own for w in windows)] * 3)
    assert abs(window_of(look, 3, 1, 2, 2).own) == max(abs(window.own) for window in windows)


@pytest.mark.parametrize("pixel", [(0, 0), (1, 2), (4, 4)])
def test_the_receptive_field_is_where_the_gradient_reaches(pixel):
    layers = [
        Conv2D(filters=2, kernel_size=4, strides=2, padding="same", activation="linear"),
        AveragePooling2D(),
        Conv2D(filters=2, activation="linear"),
    ]
    project = stacked([*layers, Flatten(), OUT])
    dataset, checkpoint, model = scrambled(project)
    x = tf.ones((1, 28, 28, 1))
    with tf.GradientTape() as tape:
        tape.watch(x)
        value = model.layers[2](model.layers[1](model.layers[0](x)))[0, pixel[0], pixel[1], 0]
    top, left, size = receptive_field(look_at(project, checkpoint, dataset.inputs[0]), 3, *pixel)
    lit = np.zeros((28, 28), bool)
    lit[max(0, top) : top + size, max(0, left) : left + size] = True
    assert (lit == (tape.gradient(value, x).numpy()[0, ..., 0] != 0)).all()


def test_softmax_bears_huge_scores():
    assert Softmax(np.array([1000.0, 1000 - np.log(3)])).shares == pytest.approx([0.75, 0.25])


def test_the_textbook_edge():
    assert convolved(TEXTBOOK_EDGE, KERNELS["Vertical edges"], Slide(3)).tolist() == [[0, 30, 30, 0]] * 4


@pytest.mark.parametrize("stride", [1, 2, 3])
@pytest.mark.parametrize("padding", ["valid", "same"])
def test_the_explorer_convolves_as_keras_does(stride, padding):
    rng, slide = np.random.default_rng(stride), Slide(3, stride, padding)
    picture, kernel = rng.normal(size=(8, 7)), rng.normal(size=(3, 3))
    expected = keras.ops.conv(picture[None, ..., None], kernel[..., None, None], stride, padding).numpy()[
        0, ..., 0
    ]
    np.testing.assert_allclose(convolved(picture, kernel, slide), expected, atol=1e-5)
    totals = [window_on(picture, kernel, slide, *at).total for at in np.ndindex(expected.shape)]
    np.testing.assert_allclose(totals, expected.ravel(), atol=1e-5)


@pytest.mark.parametrize("name", ["iris-deeper", "xor", "mpg-network"])
def test_one_step_is_a_step_of_keras_sgd(name):
    project = example(name).project.with_layer(0, l2=0.01)
    project = project.with_layer(1, trainable=False) if name == "iris-deeper" else project
    dataset, checkpoint, model = scrambled(project)
    step = step_on(project, checkpoint, dataset.inputs[5], dataset.labels[5].item(), 0.1)
    model.compile(keras.optimizers.SGD(0.1), loss_name(project), run_eagerly=True)
    wanted = dataset.task.targets(dataset.labels[5:6], model.output_shape[-1], dataset.preparation)
    model.train_on_batch(dataset.preparation.apply(dataset.inputs[5:6]), wanted)
    for key, value in read_variables(model).items():
        np.testing.assert_allclose(step.after.checkpoint.variables[key], value, atol=1e-6)
    # As the view says: without a penalty, a weight's gradient is its input × δ.
    look, last = step.before, step.before.last
    by_hand = np.outer(look.outputs[last - 1], step.gradients.of_sums[-1][0])
    np.testing.assert_allclose(step.gradients.of_weights[look.name(last, "kernel")], by_hand, atol=1e-6)


def test_dead_relus_are_counted_and_gradients_measured():
    project = example("circles").project
    dataset, checkpoint, model = scrambled(project)
    name = f"{project.layers[0].id}/bias"
    variables = checkpoint.variables | {name: np.array([-99] * 3 + [5] * 7, np.float32)}
    load_variables(model.layers, variables)
    found = checkup(
        project, replace(checkpoint, variables=variables), dataset.inputs[:200], dataset.labels[:200]
    )
    assert found.layers[0].silent.tolist() == [True] * 3 + [False] * 7
    assert found.layers[2].silent is None
    with tf.GradientTape() as tape:
        loss = keras.losses.BinaryCrossentropy()(dataset.labels[:32, None], model(dataset.inputs[:32]))
    expected = [np.sqrt(np.mean(g**2)) for g in tape.gradient(loss, [layer.kernel for layer in model.layers])]
    assert [each.gradient for each in found.layers] == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("mnist-mlp", "softmax(φ(φ(XW₁ + b₁)W₂ + b₂)W₃ + b₃)"),
        ("deep-residual", "sigmoid(Residual(…Residual(φ(XW₁ + b₁))…)W₂ + b₂)"),
        ("mpg-network", "φ(XW₁ + b₁)W₂ + b₂"),
        ("spiral-linear", "sigmoid((((XW₁ + b₁)W₂ + b₂)W₃ + b₃)W₄ + b₄)"),
        ("mnist-conv", "softmax(flat(φ(X ∗ K₁ + b₁))W₂ + b₂)"),
    ],
)
def test_the_formula(name, text):
    assert formula.formula(example(name).project) == text


def test_the_matrices_multiply_out():
    project = example("iris").project
    dataset, checkpoint, _model = scrambled(project)
    first, second = formula.products(project, checkpoint, dataset.inputs[:5])
    assert (first.inputs.shape, first.kernel.shape, first.result.shape) == ((5, 4), (4, 8), (5, 8))
    by_hand = np.maximum(0, first.inputs.excerpt @ first.kernel.excerpt + first.bias.excerpt)
    np.testing.assert_allclose(second.inputs.excerpt, by_hand, atol=1e-6)
    assert formula.collapsed(project, checkpoint) is None


def test_linear_layers_collapse_into_one_that_gives_the_same():
    project = example("spiral-linear").project
    dataset, checkpoint, model = scrambled(project)
    kernel, bias = formula.collapsed(project, checkpoint)
    points = dataset.inputs[:50] / 20
    np.testing.assert_allclose(1 / (1 + np.exp(-(points @ kernel + bias))), model(points), atol=1e-4)


def test_flattening_finds_the_principal_components_whichever_way_they_point():
    rng = np.random.default_rng(0)
    features = (
        rng.normal(size=(200, 40)) * np.r_[9, 5, np.ones(38)] @ np.linalg.qr(rng.normal(size=(40, 40)))[0]
    )
    groups = np.arange(200) % 3
    left, sizes, _right = np.linalg.svd(features - features.mean(axis=0), full_matrices=False)
    exact, points = left[:, :2] * sizes[:2], flattened(features, groups)
    assert np.corrcoef((points @ points.T).ravel(), (exact @ exact.T).ravel())[0, 1] > 0.9999
    np.testing.assert_allclose(flattened(-features, groups), points, atol=1e-6)


def test_a_sure_sample_sits_in_its_corner_and_an_unsure_one_in_the_middle():
    points = among_corners(np.array([[99.0, 0, 0, 0], [0, 0, 99, 0], [1, 1, 1, 1]]))
    np.testing.assert_allclose(points, [[-1, 0], [1, 0], [0, 0]], atol=1e-9)


@pytest.mark.parametrize("value", [0.0, np.nan, np.inf])
def test_weights_that_are_blank_or_have_exploded_still_give_sheets(value):
    project = example("iris").project
    dataset, checkpoint, _model = scrambled(project)
    broken = replace(
        checkpoint, variables={k: np.full_like(v, value) for k, v in checkpoint.variables.items()}
    )
    found = sheets(project, broken, dataset.inputs, dataset.labels)
    assert [sheet.width for sheet in found] == [4, 8, 3]
    assert all(np.abs(sheet.points).max() <= 1 + 1e-9 for sheet in found)


@pytest.mark.parametrize("changes", [{}, {"l1": 0.01, "l2": 0.02}, {"use_bias": False}])
def test_the_perceptron_update_is_what_the_engine_does_at_every_step(changes):
    project = (
        example("perceptron").project.with_layer(0, **changes).with_training(epochs=4 if changes else 100)
    )
    dataset = load(project)
    trainer = Trainer(project, dataset)
    while not trainer.done:
        row = dataset.train[trainer.step % 14]
        look = look_at(project, trainer.checkpoint(), dataset.inputs[row])
        update = update_for(look, dataset.labels[row], 0.1)
        trainer.advance(1)
        after = trainer.checkpoint().variables
        assert update.got == (update.total >= 0)
        assert update.new_weights == pytest.approx(after[look.name(1, "kernel")][:, 0], abs=1e-6), (
            trainer.step
        )
        assert update.new_bias == pytest.approx(after.get(look.name(1, "bias"), [None])[0], abs=1e-6)
    assert trainer.step > 14


def test_the_perceptron_line_is_where_the_sum_is_zero_even_with_scaling():
    project = example("perceptron").project.with_data(scaling="standard")
    dataset, checkpoint, _model = scrambled(project)
    look = look_at(project, checkpoint, dataset.inputs[0])
    update = update_for(look, 0, 0.1)
    for end in line_of(look, update.weights, update.bias, (0, 8, 0, 8)):
        assert look_at(project, checkpoint, end).sums[1][0] == pytest.approx(0, abs=1e-5)
    assert line_of(look, np.zeros(2), -1, (0, 8, 0, 8)) is None


def test_which_networks_are_small():
    assert [is_small(example(name).project) for name in ("moons", "spiral", "mnist-flat")] == [
        True,
        False,
        False,
    ]
