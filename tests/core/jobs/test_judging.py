"""F1, the ROC curve, the linear model and the columns that mattered, against scikit-learn."""

import numpy as np
import pytest
from sklearn import metrics
from sklearn.base import BaseEstimator
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from core.engine.predictor import Predictor
from core.jobs import experiments, importance
from core.jobs.linear_baseline import cross_validated_linear_score, linear_score, samples_fitted
from core.jobs.training import train
from core.project.examples import example
from core.project.tasks.classification import NO_CLASS
from core.project.tasks.linear_models import logistic_regression, ridge_regression
from core.runs.metrics import Predictions
from core.runs.roc import at_threshold, roc_of
from core.runs.run import Run
from core.samples.dataset import load
from core.samples.input_kinds import suggested
from tests.own_data import noisy_table, own_project

TASK = example("xor").project.task


def go_on():
    pass


def trained(project):
    return train(Run(project=project), load(project), "CPU", lambda share: None)


def predictions_of(truth, answers):
    return Predictions(TASK, np.arange(len(truth)), truth, answers.astype(np.float32))


@pytest.mark.parametrize("seed", range(10))
def test_f1_is_scikit_learns_even_where_a_class_is_absent(seed):
    rng = np.random.default_rng(seed)
    truth = np.append(rng.integers(0, 5, 8), NO_CLASS)
    found = predictions_of(truth, rng.dirichlet(np.ones(6), 9)).counted()
    expected = metrics.f1_score(
        truth[:-1], found.guesses, labels=range(6), average=None, zero_division=np.nan
    )
    np.testing.assert_allclose(found.f1(), expected)
    assert np.nanmean(found.f1()) == pytest.approx(
        metrics.f1_score(truth[:-1], found.guesses, average="macro")
    )


@pytest.mark.parametrize("positive", [0, 1])
@pytest.mark.parametrize("digits", [0, 1, 7])
def test_the_roc_curve_is_scikit_learns_and_each_threshold_gives_its_point(positive, digits):
    rng = np.random.default_rng(digits)
    truth = rng.integers(0, 2, 60)
    second = (1 / (1 + np.exp(-rng.normal(4 * truth - 2, 5)))).round(digits)
    predictions = predictions_of(truth, np.column_stack([1 - second, second]))
    roc, scores = roc_of(predictions, positive), predictions.answers[:, positive]
    expected = metrics.roc_curve(truth == positive, scores, drop_intermediate=False)
    np.testing.assert_allclose([roc.false_positive_rates, roc.true_positive_rates, roc.thresholds], expected)
    assert roc.area == pytest.approx(metrics.roc_auc_score(truth == positive, scores))
    for place in range(1, len(roc.thresholds)):
        moved = at_threshold(predictions, positive, roc.round_threshold(place))
        recalls = moved.precision_and_recall()[1]
        assert (1 - recalls[1 - positive], recalls[positive]) == pytest.approx(
            (expected[0][place], expected[1][place])
        )
        assert len(moved.worst()) == len(truth) - moved.confusion.trace()
    assert roc_of(predictions_of(truth * 0, predictions.answers), positive) is None


@pytest.mark.parametrize("rows, columns, classes", [(200, 5, 2), (200, 5, 4), (15, 60, 3)])
def test_linear_models_have_scikit_learns_weights(rows, columns, classes):
    rng = np.random.default_rng(0)
    labels, weights = 2 * (np.arange(rows) % classes), rng.uniform(0.5, 2, rows)
    inputs = rng.normal(size=(rows, columns)) + labels[:, None] / 4
    ours = logistic_regression(inputs, labels, weights, go_on)
    theirs = LogisticRegression(tol=1e-9, max_iter=5000).fit(inputs, labels, weights)
    kernel = np.diff(ours.kernel) if classes == 2 else ours.kernel
    np.testing.assert_allclose(kernel, theirs.coef_.T, atol=2e-3)
    np.testing.assert_array_equal(ours.guesses(inputs), theirs.predict(inputs))
    targets = inputs[:, 0] + rng.normal(size=rows)
    expected = Ridge().fit(inputs, targets).predict(inputs)
    np.testing.assert_allclose(ridge_regression(inputs, targets).guesses(inputs), expected)


def reference_guesses(model, dataset, rows):
    pipeline = make_pipeline(SimpleImputer(strategy="median"), StandardScaler(), model)
    pipeline.fit(dataset.inputs[dataset.train].astype(float), dataset.labels[dataset.train])
    return pipeline.predict(dataset.inputs[rows].astype(float))


@pytest.mark.parametrize("name", ["iris", "penguins", "xor", "fuel", "rare"])
def test_the_linear_score_is_that_of_a_scikit_learn_pipeline(name):
    model, metric = LogisticRegression(tol=1e-8, max_iter=1000), metrics.accuracy_score
    if name == "rare":
        project = suggested(own_project(noisy_table(570, 30))).with_training(class_weights=True)
        model, metric = model.set_params(class_weight="balanced"), metrics.balanced_accuracy_score
    elif name == "fuel":
        project = suggested(example("iris").project.with_source("auto-mpg"))
        model, metric = Ridge(), metrics.mean_absolute_error
    else:
        project = example(name).project
    dataset = load(project)
    for split in ("train", "validation", "test"):
        rows = dataset.rows(split)
        expected = metric(dataset.labels[rows], reference_guesses(model, dataset, rows))
        found = linear_score(project, dataset, split, go_on)
        assert found.lead == pytest.approx(expected, rel=1e-4)


def test_the_linear_model_gets_the_hand_made_inputs():
    project = example("circles").project.with_data(inputs=("x1^2", "x2^2"))
    assert linear_score(project, load(project), "validation", go_on).lead > 0.9


def test_on_large_data_the_linear_model_is_fitted_on_a_part():
    project = example("mnist-flat").project
    dataset = load(project)
    assert samples_fitted(dataset) == 2551
    assert 0.85 < linear_score(project, dataset, "test", go_on).lead < 0.93


def test_on_little_data_the_linear_model_takes_the_runs_folds():
    run = trained(suggested(own_project(noisy_table(15, 15))).with_training(epochs=1))
    right = [
        reference_guesses(LogisticRegression(tol=1e-8), fold, fold.test) == fold.labels[fold.test]
        for fold in experiments.folds_of(run, 5)
    ]
    assert cross_validated_linear_score(run, 5, go_on).lead == pytest.approx(np.concatenate(right).mean())


class Network(BaseEstimator):
    """Takes a category as one column, so that scikit-learn shuffles it whole."""

    def __init__(self, run):
        self.run = run

    def fit(self, table, labels):
        self.encoder = make_column_transformer((OneHotEncoder(), [0]), remainder="passthrough").fit(table)
        return self

    def predict(self, table):
        project, checkpoint = self.run.project, self.run.checkpoint
        outputs = Predictor(project, checkpoint).predict(self.encoder.transform(table))
        return project.task.guesses(project.task.decode(outputs, checkpoint.preparation))


@pytest.mark.parametrize("metric, sign", [(metrics.accuracy_score, 1), (metrics.mean_absolute_error, -1)])
def test_importance_is_scikit_learns_permutation_importance(metric, sign, monkeypatch):
    monkeypatch.setattr(importance, "SHUFFLES", 40)
    rng, lines = np.random.default_rng(0), ["colour,size,noise,target"]
    for colour, (size, noise) in zip(rng.integers(0, 3, 900), rng.normal(size=(900, 2)), strict=True):
        value = 2 * size + colour - 1
        target = f"{value:.3f}" if sign < 0 else "ab"[int(value > 0)]
        lines.append(f"{['blue', 'green', 'red'][colour]},{size:.3f},{noise:.3f},{target}")
    run = trained(suggested(own_project("\n".join(lines))).with_training(epochs=10, learning_rate=0.02))
    dataset = load(run.project)
    inputs, labels = dataset.inputs[dataset.test], dataset.labels[dataset.test]
    table = np.column_stack([inputs[:, :3].argmax(axis=1), inputs[:, 3:]])
    expected = permutation_importance(
        Network(run).fit(table, labels),
        table,
        labels,
        scoring=lambda model, table, labels: sign * metric(labels, model.predict(table)),
        n_repeats=40,
        random_state=0,
    )
    found, rows = importance.importances(run.project, run.checkpoint, load(run.project), "test", go_on)
    assert [each.column for each in found] == ["size", "colour", "noise"] and rows == len(labels)
    for each, place in zip(found, (1, 0, 2), strict=True):
        # Other shuffles, so the means agree within four standard errors.
        error = expected.importances_std[place] * (2 / 40) ** 0.5
        assert each.mean == pytest.approx(expected.importances_mean[place], abs=4 * error + 1e-9)
