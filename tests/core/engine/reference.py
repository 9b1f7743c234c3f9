"""Training with Keras's own `train_on_batch`, to hold the loop against."""

import numpy as np
import pytest

from core.engine.libraries import keras
from core.project import schedules
from core.project.stages import loss_name
from core.samples.dataset import load
from tests.core.engine.projects import build, read_variables, trained


def assert_matches_keras(project):
    dataset, training, model = load(project), project.training, build(project)
    options = {"SGD": {"momentum": training.momentum}, "AdamW": {"weight_decay": training.weight_decay}}
    optimizer = getattr(keras.optimizers, training.optimizer)(**options.get(training.optimizer, {}))
    model.compile(
        optimizer,
        loss_name(project),
        metrics=[dataset.task.metric.name],
        run_eagerly=True,
    )
    x = dataset.preparation.apply(dataset.inputs)
    y = dataset.task.targets(dataset.labels, model.output_shape[1], dataset.preparation)
    unit = dataset.preparation.target_spread
    checkpoint, points = trained(project)
    assert 32 < len(dataset.train) < 48, "two whole batches and a partial one"
    firsts = range(0, len(dataset.train), training.batch_size)
    steps = training.epochs * len(firsts)
    rates = training.learning_rate * schedules.factors(training.schedule, np.arange(steps), steps)
    for epoch, point in enumerate(points):
        order = np.random.default_rng([training.seed, len(firsts) * epoch]).permutation(dataset.train)
        results = []
        for batch, rows in enumerate(np.split(order, firsts[1:])):
            optimizer.learning_rate = rates[len(firsts) * epoch + batch]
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
