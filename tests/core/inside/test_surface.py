"""The loss surface and the race on it, against plain Keras models and optimizers."""

import numpy as np
import pytest
from msgspec.structs import replace

from core.engine.libraries import keras, tf
from core.inside.race import STEPS, race_from
from core.inside.surface import SIDE, descent_of, has_surface
from core.project.activations import ACTIVATIONS
from core.project.examples import example
from core.project.layers import Activation, BatchNormalization, Dense, Dropout
from core.project.project import Project
from core.project.stages import loss_name
from tests.core.engine.projects import stacked
from tests.core.inside.test_arithmetic import scrambled


def network(name, *layers, **training):
    return stacked(replace(Project(), data=example(name).project.data), *layers, **training)


SOFTMAX, SIGMOID = Dense(units=3, activation="softmax"), Dense(units=1, activation="sigmoid")
NETWORKS = {
    "bowl": example("linear-regression").project,
    "weighed": network("penguins", Dense(units=3, l1=0.01, l2=0.1), Dropout(), SOFTMAX, class_weights=True),
    "locked": network("xor", Dense(units=2, activation="tanh", l2=0.3, trainable=False), SIGMOID),
    "parted": network("xor", Dense(units=1, activation="linear"), Activation(activation="sigmoid")),
    "absolute": network(
        "linear-regression",
        Dense(units=2, use_bias=False),
        Dense(units=1, activation="linear"),
        loss="mean_absolute_error",
    ),
    **{
        name: network("iris", Dense(units=2, activation=name), SOFTMAX)
        for name in ACTIVATIONS
        if name != "threshold"
    },
}


def wandering(project, first, count):
    """Checkpoints in which the trainable weights walk at random."""
    rng, moments = np.random.default_rng(0), [first]
    free = tuple(f"{layer.id}/" for layer in project.layers if layer.trainable)
    for _moment in range(count - 1):
        variables = moments[-1].variables
        moved = {
            name: value + rng.normal(0, 0.3, value.shape).astype(np.float32)
            for name, value in variables.items()
            if name.startswith(free) and value.dtype.kind == "f"
        }
        moments.append(replace(first, variables=variables | moved))
    return moments


def keras_loss(project, dataset, model):
    """On the whole training part, as a function of all the trainable weights end to end."""
    labels = dataset.labels[dataset.train]
    x = dataset.preparation.apply(dataset.inputs[dataset.train])
    y = dataset.task.targets(labels, model.output_shape[-1], dataset.preparation)
    weights = None
    if project.training.class_weights:
        weights = (np.bincount(labels).mean() / np.bincount(labels))[labels]
    shapes = [tuple(variable.shape) for variable in model.trainable_variables]

    def loss(vector):
        pieces = tf.split(tf.cast(vector, tf.float32), [int(np.prod(shape)) for shape in shapes])
        trained = list(map(tf.reshape, pieces, shapes))
        others = [variable.value for variable in model.non_trainable_variables]
        outputs, _others, penalties = model.stateless_call(trained, others, x, return_losses=True)
        losses = keras.losses.get(loss_name(project))(y, outputs)
        return tf.reduce_mean(losses if weights is None else losses * weights) + sum(penalties)

    return loss


@pytest.mark.parametrize("name", NETWORKS)
def test_the_heights_are_the_losses_of_a_keras_model(name):
    project = NETWORKS[name]
    dataset, checkpoint, model = scrambled(project)
    descent = descent_of(project, wandering(project, checkpoint, 5), 0)
    surface, loss = descent.surface, keras_loss(project, dataset, model)
    assert surface.objective.samples == len(dataset.train)
    first = np.concatenate([variable.numpy().ravel() for variable in model.trainable_variables])
    assert descent.loss == pytest.approx(float(loss(first)), rel=1e-4)
    left, right, bottom, top = surface.extent
    for row, column in [(0, 0), (0, SIDE - 1), (SIDE - 1, 3), (17, 22)]:
        place = np.array([np.linspace(left, right, SIDE)[column], np.linspace(bottom, top, SIDE)[row]])
        expected = float(loss(surface.plane.weights_at(place)))
        assert surface.losses[row, column] == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("name", ["bowl", "tanh", "parted"])
def test_every_step_of_the_race_is_that_of_a_keras_optimizer(name):
    project = NETWORKS[name]
    dataset, checkpoint, model = scrambled(project)
    surface = descent_of(project, wandering(project, checkpoint, 4), 3).surface
    race, loss = race_from(surface, np.array([1.0, -0.5]), 0.03), keras_loss(project, dataset, model)
    origin, directions = (
        each.astype(np.float32) for each in (surface.plane.origin, surface.plane.directions)
    )
    optimizers = keras.optimizers.SGD(0.03), keras.optimizers.SGD(0.03, 0.9), keras.optimizers.Adam(0.03)

    def stepping(optimizer, place):
        def step():
            with tf.GradientTape() as tape:
                value = loss(origin + tf.linalg.matvec(directions.T, place.value))
            optimizer.apply([tape.gradient(value, place.value)], [place])
            return value

        optimizer.build([place])
        return tf.function(step, autograph=False)

    for optimizer, places, losses in zip(optimizers, race.places, race.losses, strict=True):
        place = keras.Variable([1.0, -0.5])
        step = stepping(optimizer, place)
        for index in range(STEPS + 1):
            np.testing.assert_allclose(places[index], place.numpy(), atol=2e-4)
            assert losses[index] == pytest.approx(float(step()), rel=1e-3)


def test_the_bowl_is_lowest_at_the_least_squares_line():
    project = NETWORKS["bowl"]
    dataset, checkpoint, _model = scrambled(project)
    x = dataset.preparation.apply(dataset.inputs[dataset.train])[:, 0]
    y = dataset.task.targets(dataset.labels[dataset.train], 1, dataset.preparation)[:, 0]
    surface = descent_of(project, [checkpoint], 0).surface
    assert surface.plane.is_whole
    assert race_from(surface, np.array([2.0, 2.0]), 0.1).places[0, -1] == pytest.approx(
        np.polyfit(x, y, 1), abs=1e-4
    )


def test_one_hidden_unit_has_two_minima_with_a_ridge_between():
    layers = (Dense(units=1, activation=name, use_bias=False) for name in ("tanh", "linear"))
    project = network("linear-regression", *layers)
    surface = descent_of(project, [scrambled(project)[1]], 0).surface
    one, other = (race_from(surface, np.array([x, -x]), 0.1) for x in (2.0, -2.0))
    assert one.places[1, -1] == pytest.approx(-other.places[1, -1], abs=1e-4)
    assert surface.objective.losses(np.zeros((1, 2)))[0] > 2 * one.losses[1, -1]


@pytest.mark.parametrize("count", [1, 2, 3, 12])
def test_the_slice_goes_through_the_path_and_says_how_much_of_it_it_holds(count):
    project = NETWORKS["tanh"]
    moments = wandering(project, scrambled(project)[1], count)
    descent = descent_of(project, moments, count - 1)
    surface, plane = descent.surface, descent.surface.plane
    np.testing.assert_allclose(plane.directions @ plane.directions.T, np.eye(2), atol=1e-9)
    assert all(map(surface.shows, descent.path))
    # Any three moments lie in one plane, and the last always does.
    np.testing.assert_allclose(plane.distances_to(surface.path[0 if count <= 3 else -1 :]), 0, atol=1e-6)
    squares = np.linalg.eigvalsh((surface.path - surface.path[-1]).T @ (surface.path - surface.path[-1]))
    assert descent.share == (pytest.approx(squares[-2:].sum() / squares.sum()) if count > 1 else None)


def test_a_surface_is_kept_only_while_it_is_true():
    project = NETWORKS["locked"]
    moments = wandering(project, scrambled(project)[1], 6)
    surface = descent_of(project, moments, 5).surface
    rewound = descent_of(project, moments, 2, earlier=surface)
    assert (rewound.surface, len(rewound.travelled), len(rewound.path)) == (surface, 3, 6)
    assert descent_of(project, moments, 5, 3, surface).surface.plane is surface.plane
    longer = [*moments, moments[-1]]
    assert descent_of(project, longer, 6, 1, surface, is_training=True).surface is surface
    assert descent_of(project, longer, 6, 1, surface).surface is not surface
    locked = f"{project.layers[0].id}/bias"
    edited = [replace(each, variables=each.variables | {locked: np.ones(2, np.float32)}) for each in moments]
    assert not np.allclose(descent_of(project, edited, 5, earlier=surface).surface.losses, surface.losses)


def test_exploded_weights_are_left_out():
    project = NETWORKS["tanh"]
    sound = scrambled(project)[1]
    broken = replace(sound, variables={name: each * np.nan for name, each in sound.variables.items()})
    assert descent_of(project, [broken], 0) is None
    assert len(descent_of(project, [sound, broken], 1).travelled) == 1


def test_which_networks_have_a_surface():
    assert all(
        has_surface(example(name).project) for name in ("linear-regression", "iris", "moons", "spiral")
    )
    assert not any(has_surface(example(name).project) for name in ("breast-cancer", "digits"))
    assert not has_surface(network("xor", BatchNormalization(), SIGMOID))
    assert not has_surface(network("linear-regression", Dense(units=1, activation="linear", use_bias=False)))
