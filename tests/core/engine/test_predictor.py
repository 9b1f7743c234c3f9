import numpy as np
import pytest
from msgspec.structs import replace

from core.engine.predictor import Predictor, initial_checkpoint
from core.project.examples import example
from core.samples.dataset import load


def untrained(name):
    project = example(name).project
    dataset = load(project)
    return project, dataset, initial_checkpoint(project, dataset)


def test_regression_scores_are_in_the_targets_own_units():
    project, dataset, checkpoint = untrained("linear-regression")
    line = {"1/kernel": np.array([[-0.8]], np.float32), "1/bias": np.array([0.1], np.float32)}
    _outputs, score = Predictor(project, replace(checkpoint, variables=line)).evaluate(
        dataset.inputs, dataset.labels
    )
    weight, mpg, train = dataset.inputs[:, 0].astype(float), dataset.labels.astype(float), dataset.train
    scaled = (weight - weight[train].mean()) / weight[train].std()
    errors = (0.1 - 0.8 * scaled) * mpg[train].std() + mpg[train].mean() - mpg
    squared = np.mean(errors**2)
    wanted = (np.abs(errors).mean(), squared**0.5, 1 - squared / mpg.var(), squared / mpg[train].var())
    assert (score.mae, score.rmse, score.r2, score.loss) == pytest.approx(wanted, rel=1e-4)


def test_many_rows_go_through_in_chunks_with_room_for_other_work():
    project, dataset, checkpoint = untrained("mnist-conv")
    predictor, inputs, labels = Predictor(project, checkpoint), dataset.inputs[:300], dataset.labels[:300]
    answers = []
    _outputs, score = predictor.evaluate(
        inputs, labels, between=lambda: answers.append(predictor.predict(inputs[:1]))
    )
    outputs = predictor.predict(inputs)
    assert len(answers) > 1
    np.testing.assert_allclose(answers[0], outputs[:1], atol=1e-6)
    assert score.accuracy == np.mean(outputs.argmax(axis=1) == labels)
    assert score.loss == pytest.approx(-np.log(outputs[np.arange(300), labels]).mean(), rel=1e-5)


def test_no_rows_give_no_outputs():
    project, dataset, checkpoint = untrained("iris")
    assert Predictor(project, checkpoint).predict(dataset.inputs[:0]).shape == (0, 3)


def test_a_confident_mistake_has_a_finite_loss():
    project, dataset, checkpoint = untrained("logistic-regression")
    sure = {"1/kernel": np.zeros((2, 1), np.float32), "1/bias": np.array([500], np.float32)}
    _outputs, score = Predictor(project, replace(checkpoint, variables=sure)).evaluate(
        dataset.inputs[:2], np.array([0, 1])
    )
    assert (score.loss, score.accuracy) == (250, 0.5)
