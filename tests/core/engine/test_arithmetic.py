"""In float32, the loop computes what Keras and the perceptron rule do."""

import numpy as np
import pytest

from core.data.points import FOURTEEN
from core.data.preparation import targets
from core.engine import recipe
from core.engine.build import build, read_variables
from core.engine.libraries import keras
from core.project import schedules
from core.project.examples import example
from core.project.layers import Conv2D, Dense, Flatten
from core.project.stages import loss_name
from core.samples.dataset import load
from tests.core.engine.projects import AGAINST_KERAS, PICTURES, SHARED, TABLE, THREE, on_pictures, trained


@pytest.mark.parametrize("name", AGAINST_KERAS)
def test_it_matches_train_on_batch(name):
    assert_matches_keras(AGAINST_KERAS[name])


@pytest.mark.parametrize(("shards", "rows"), [(2, 40), (3, 33)], ids=["halves", "more cores than rows"])
def test_a_batch_shared_among_cores_matches_train_on_batch(shards, rows, monkeypatch):
    monkeypatch.setattr(recipe, "_shards", lambda *_: shards)
    assert_matches_keras(SHARED.with_data(limit=rows))


def test_a_batch_is_shared_unless_that_would_cost_speed_or_truth(monkeypatch):
    def shards(project, cores):
        monkeypatch.setattr(recipe.psutil, "cpu_count", lambda logical: cores)
        return recipe.recipe_for(project, load(project), "CPU").shards

    assert [shards(SHARED, cores) for cores in (None, 1, 2, 4)] == [1, 1, 2, 1]
    assert [shards(SHARED.with_training(batch_size=32), cores) for cores in (4, 16)] == [4, 1]
    heavy = on_pictures(Conv2D(), Flatten(), Dense(units=256), THREE)
    assert [shards(project, 2) for project in (PICTURES, TABLE, heavy)] == [1, 1, 1]


def assert_matches_keras(project):
    dataset, training, model = load(project), project.training, build(project)
    options = {"SGD": {"momentum": training.momentum}, "AdamW": {"weight_decay": training.weight_decay}}
    optimizer = getattr(keras.optimizers, training.optimizer)(**options.get(training.optimizer, {}))
    model.compile(
        optimizer,
        loss_name(project),
        metrics=["mae" if dataset.is_regression else "accuracy"],
        run_eagerly=True,
    )
    x = dataset.preparation.apply(dataset.inputs)
    y = targets(dataset.labels, model.output_shape[1], dataset.preparation)
    unit = dataset.preparation.target_spread
    checkpoint, points = trained(project)
    assert 32 < len(dataset.train) < 48, "two whole batches and a partial one"
    rates = training.learning_rate * schedules.factors(training.schedule, np.arange(6), 6)
    for epoch, point in enumerate(points):
        order = np.random.default_rng([training.seed, 3 * epoch]).permutation(dataset.train)
        results = []
        for batch, rows in enumerate(np.split(order, [16, 32])):
            optimizer.learning_rate = rates[3 * epoch + batch]
            model.reset_metrics()
            results.append(np.array(model.train_on_batch(x[rows], y[rows])) * len(rows) / len(order))
        assert (point.train.loss, point.train.metric / unit) == pytest.approx(sum(results), rel=1e-4)
        model.reset_metrics()
        checked = model.test_on_batch(x[dataset.validation], y[dataset.validation])
        assert (point.validation.loss, point.validation.metric / unit) == pytest.approx(checked, rel=1e-4)
    wanted = read_variables(model)
    assert checkpoint.variables.keys() == wanted.keys()
    for variable, value in wanted.items():
        np.testing.assert_allclose(checkpoint.variables[variable], value, atol=2e-5, err_msg=variable)


def test_the_perceptron_follows_the_rule_by_hand():
    # An eighth is exact in binary, so no tie at the threshold can round the other way.
    project = example("perceptron").project.with_training(learning_rate=0.125, batch_size=32)
    weights, bias, mistakes = np.zeros(2), -1.0, []
    while not mistakes or mistakes[-1]:
        mistakes.append(0)
        for *x, wanted in FOURTEEN:
            error = wanted - (weights @ x + bias >= 0)
            weights, bias = weights + 0.125 * error * np.array(x), bias + 0.125 * error
            mistakes[-1] += abs(error)
    checkpoint, points = trained(project)
    assert [round(14 * (1 - point.train.accuracy)) for point in points] == mistakes
    assert [*checkpoint.variables["1/kernel"][:, 0], *checkpoint.variables["1/bias"]] == [*weights, bias]
