"""The lines that One step writes out must add up, as written, to the gradients of a plain Keras model."""

import numpy as np
import pytest
from msgspec.structs import replace

from core.engine.build import load_variables
from core.engine.libraries import keras, tf
from core.inside.learning import checkup, step_on
from core.project.activations import ACTIVATIONS
from core.project.examples import example
from core.project.layers import Dense
from core.project.project import Project
from core.project.stages import loss_name
from gui.panels.inside.chain_rule import chain_rule, sources_of_delta
from tests.core.engine.projects import stacked
from tests.core.inside.test_arithmetic import scrambled

SLOPED = [name for name in ACTIVATIONS if name != "threshold"]
ENDINGS = [
    ("penguins", 3, "softmax", "categorical_crossentropy"),
    ("penguins", 3, "sigmoid", "binary_crossentropy"),
    ("breast-cancer", 1, "sigmoid", "binary_crossentropy"),
    ("linear-regression", 1, "linear", "mean_squared_error"),
    ("linear-regression", 1, "linear", "mean_absolute_error"),
    *(("penguins", 3, name, f"mean_{kind}_error") for name in SLOPED for kind in ("squared", "absolute")),
]


def worked_out(text):
    for written, python in {"−": "-", "×": "*", "÷": "/", "[": "(", "]": ")", ",": ""}.items():
        text = text.replace(written, python)
    return eval(text, {"sign": np.sign})


def keras_gradients(project, dataset, model, rows):
    counts = np.bincount(dataset.labels[dataset.train]) if project.training.class_weights else None
    weights = None if counts is None else (counts.mean() / counts)[dataset.labels[rows]]
    wanted = dataset.task.targets(dataset.labels[rows], model.output_shape[-1], dataset.preparation)
    with tf.GradientTape() as tape:
        outputs = model(dataset.preparation.apply(dataset.inputs[rows]))
        loss = keras.losses.get(loss_name(project))(wanted, outputs)
        loss = tf.reduce_mean(loss if weights is None else loss * weights) + sum(model.losses)
    return float(loss), tape.gradient(loss, [layer.trainable_weights for layer in model.layers])


def check_every_line(project, change=lambda variables: variables):
    dataset, checkpoint, model = scrambled(project)
    checkpoint = replace(checkpoint, variables=change(checkpoint.variables))
    load_variables(model.layers, checkpoint.variables)
    step = step_on(project, checkpoint, dataset.inputs[5], dataset.labels[5].item(), 0.1)
    loss, gradients = keras_gradients(project, dataset, model, [5])
    assert step.gradients.loss == pytest.approx(loss, rel=1e-5)
    for depth, layer in enumerate(gradients, 1):
        for (place, unit), expected in np.ndenumerate(np.vstack(layer) if layer else []):
            lines = chain_rule(step, depth, unit, place)
            for line in lines:
                numbers, result = map(worked_out, line.split(" = ")[-2:])
                # Each number is written with three digits.
                assert numbers == pytest.approx(result, rel=0.02, abs=2e-3), line
            assert worked_out(lines[-1].split(" = ")[-1]) == pytest.approx(expected, rel=6e-3, abs=1e-7)
    *terms, total = (worked_out(row[-1]) for row in sources_of_delta(step, 1, 0)[1:])
    assert sum(terms) == pytest.approx(total, abs=6e-3 * np.abs(terms).sum())


def network(name, *layers, **training):
    return stacked(replace(Project(), data=example(name).project.data), *layers, **training)


@pytest.mark.parametrize("activation", SLOPED)
def test_through_each_hidden_activation(activation):
    hidden = Dense(units=2, activation=activation, l1=0.01, l2=0.1), Dense(units=4, activation=activation)
    project = network("iris", *hidden, Dense(units=3, activation="softmax"))
    check_every_line(project)
    # With sums of exactly 0, where some activations have a corner.
    first = f"{project.layers[0].id}/"
    check_every_line(project, lambda all: {k: v * 0 if k.startswith(first) else v for k, v in all.items()})


@pytest.mark.parametrize(("name", "units", "activation", "loss"), ENDINGS)
def test_from_each_loss(name, units, activation, loss):
    layers = Dense(units=2, activation="tanh"), Dense(units=units, activation=activation)
    check_every_line(network(name, *layers, loss=loss, class_weights=name != "linear-regression"))


def test_a_locked_layer_pays_no_penalty():
    layers = Dense(units=2, activation="tanh", l2=0.5, trainable=False), Dense(units=3, activation="softmax")
    check_every_line(network("iris", *layers))


def test_the_gradients_of_a_batch_count_class_weights():
    project = example("breast-cancer").project.with_training(class_weights=True, batch_size=32)
    dataset, checkpoint, model = scrambled(project)
    rows = dataset.train[:32]
    found = checkup(project, checkpoint, dataset.inputs[rows], dataset.labels[rows]).layers
    kernels = [layer[0] for layer in keras_gradients(project, dataset, model, rows)[1] if layer]
    sizes = [np.sqrt(np.mean(kernel**2)) for kernel in kernels]
    assert [each.gradient for each in found] == pytest.approx(sizes, rel=1e-4)
