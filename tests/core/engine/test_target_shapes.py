"""Targets that are more than one value for each sample, held against Keras."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from core.engine import metrics, scoring
from core.engine.batches import _rows_of
from core.engine.libraries import keras, tf
from core.engine.trainer import Trainer
from core.project.layers import Dense
from core.project.project import Project
from core.project.tasks.classification import Classification
from core.samples.dataset import load
from tests.core.engine.projects import build, read_variables


class ClassOfEachPosition(Classification):
    def fits(self, output):
        return True

    def default_loss(self, output, activation):
        return "sparse_categorical_crossentropy"

    def targets(self, labels, units, preparation):
        return labels.astype(np.int32)

    def loss_terms(self, labels):
        return (labels >= 0).sum(axis=(1, 2))

    def guesses_from(self, outputs, labels, preparation):
        return outputs.argmax(axis=-1)


def test_padding_counts_in_neither_loss_nor_accuracy(monkeypatch):
    project = Project().append(Dense(units=3, activation="softmax")).with_data(limit=40)
    project = project.with_training(optimizer="SGD", learning_rate=0.5, batch_size=64, epochs=1)
    dataset, task = load(project), ClassOfEachPosition(project.source)
    rng = np.random.default_rng(0)
    labels = sliding_window_view(rng.integers(-1, 3, (len(dataset.labels) + 27, 28)), 28, axis=0)
    samples = replace(dataset.samples, labels=labels)
    dataset = replace(dataset, samples=samples, task=task, validation=dataset.validation[:2000])
    monkeypatch.setattr(Project, "task", task)
    monkeypatch.setattr("core.engine.trainer.require_trainable", lambda project: None)
    trainer, model = Trainer(project, dataset, "CPU"), build(project)
    (point,) = trainer.advance().ended

    def by_keras(rows):
        outputs, counts = model(dataset.preparation.apply(dataset.inputs[rows])), labels[rows] >= 0
        loss = keras.losses.SparseCategoricalCrossentropy(ignore_class=-1)(labels[rows], outputs)
        return loss, np.mean((np.argmax(outputs, -1) == labels[rows])[counts])

    with tf.GradientTape() as tape:
        loss, accuracy = by_keras(dataset.train)
    assert (point.train.loss, point.train.accuracy) == pytest.approx((float(loss), accuracy), rel=1e-4)
    keras.optimizers.SGD(0.5).apply(tape.gradient(loss, model.trainable_weights), model.trainable_weights)
    for name, value in read_variables(model).items():
        np.testing.assert_allclose(trainer.checkpoint().variables[name], value, atol=1e-5)
    loss, accuracy = by_keras(dataset.validation)
    assert point.validation.loss == pytest.approx(float(loss), rel=1e-3)
    assert point.validation.accuracy == pytest.approx(accuracy, rel=1e-4)


@pytest.mark.parametrize("loss", ["binary_crossentropy", "mean_squared_error", "mean_absolute_error"])
def test_the_loss_of_a_picture_is_the_mean_over_its_pixels(loss):
    rng = np.random.default_rng(0)
    targets, logits = rng.random((4, 5, 6, 3), np.float32), rng.standard_normal((4, 5, 6, 3), np.float32)
    outputs = keras.activations.sigmoid(tf.constant(logits))
    wanted = np.mean(keras.losses.get(loss)(targets, outputs), axis=(1, 2))
    np.testing.assert_allclose(metrics.sample_losses(loss, targets, outputs), wanted, rtol=1e-5)
    np.testing.assert_allclose(scoring.sample_losses(loss, targets, outputs.numpy(), logits), wanted, 1e-5)


def test_a_batch_of_windows_does_not_copy_them_all():
    too_many_to_copy = np.broadcast_to(np.arange(2**10), (2**30, 2**10))
    assert _rows_of(too_many_to_copy, np.array([5, 7])).shape == (2, 2**10)
