"""Scores, advice, and the differences between runs."""

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from core.jobs.experiments import is_more_than_luck
from core.project.examples import example
from core.project.layers import Dropout
from core.project.project import Project
from core.project.tasks.score import Score
from core.runs.advice import advice
from core.runs.differences import differences
from core.runs.metrics import Predictions, baseline
from core.runs.run import Point, Run
from core.runs.spread import Spread
from core.samples.dataset import load


def test_a_verdict_agrees_with_scikit_learn():
    rng = np.random.default_rng(0)
    truth, probabilities = rng.integers(0, 4, 200), rng.dirichlet(np.ones(4), 200)
    predictions = Predictions(Project().task, np.arange(200), truth, probabilities)
    np.testing.assert_array_equal(
        predictions.confusion, metrics.confusion_matrix(truth, probabilities.argmax(1))
    )
    np.testing.assert_allclose(
        predictions.precision_and_recall(),
        metrics.precision_recall_fscore_support(truth, probabilities.argmax(1))[:2],
    )
    sureness = probabilities[predictions.worst()].max(axis=1)
    assert len(sureness) == 200 - predictions.confusion.trace() and (np.diff(sureness) <= 0).all()


def test_guessing_takes_the_commonest_class_of_the_training_part():
    dataset = load(example("breast-cancer").project)
    assert baseline(dataset, dataset.test) == pytest.approx(458 / 699, abs=0.01)


def test_more_than_luck_is_never_bolder_than_welchs_test():
    rng, said = np.random.default_rng(0), []
    for gap in np.linspace(0, 4, 200):
        first, second = rng.normal(0, 1, 5), rng.normal(gap, 1, 5)
        said.append(is_more_than_luck(Spread(tuple(first)), Spread(tuple(second))))
        assert not said[-1] or stats.ttest_ind(first, second, equal_var=False).pvalue < 0.05
    assert sum(said[-40:]) > 30


EPOCHS = np.arange(1, 41)


@pytest.mark.parametrize(
    ("name", "train", "validation", "accuracy"),
    [
        ("overfitting", 1 / EPOCHS, 1 / EPOCHS + EPOCHS / 80, 0.8),
        ("still-learning", 1 - EPOCHS / 60, 1 - EPOCHS / 60, 0.8),
        ("rate-too-high", 1 + EPOCHS % 2, 1 + EPOCHS % 2, 0.8),
        ("guessing", 0.7 + 0 * EPOCHS, 0.7 + 0 * EPOCHS, 0.51),
        (None, 0.5**EPOCHS, 0.2 + 0.5**EPOCHS, 0.95),
    ],
)
def test_the_coach_reads_the_curves(name, train, validation, accuracy):
    history = [
        Point(
            epoch=epoch,
            train=Score(loss=own, accuracy=accuracy),
            validation=Score(loss=other, accuracy=accuracy),
        )
        for epoch, own, other in zip(EPOCHS, train, validation, strict=True)
    ]
    scores = {"validation": Score(loss=validation[-1], accuracy=accuracy, baseline=0.5)}
    said = advice(Run(project=example("xor").project, state="finished", history=history, scores=scores))
    assert (said and said.name) == name


@pytest.mark.parametrize(
    ("weighs", "baseline", "balanced", "words"),
    [
        (False, 0.87, None, "hard to beat"),
        (True, 0.87, None, "give up some accuracy"),
        (True, 0.68, None, "give up some accuracy"),
        (False, 0.68, None, "No better than guessing"),
        (True, 0.5, None, "No better than guessing"),
        (True, 0.5, 0.5, "No better than guessing"),
    ],
)
def test_uneven_classes_are_not_taken_for_a_network_that_learned_nothing(weighs, baseline, balanced, words):
    score = Score(loss=0.4, accuracy=baseline - 0.02, balanced_accuracy=balanced, baseline=baseline)
    project = example("xor").project.with_training(class_weights=weighs)
    history = [Point(epoch=1, train=score, validation=score)]
    run = Run(project=project, state="finished", history=history, scores={"validation": score})
    assert words in advice(run).text


def test_differences_are_named():
    iris = example("iris").project
    assert differences(iris, example("iris-wider").project.with_seed(iris.training.seed)) == ["Dense 8 → 28"]
    assert differences(iris, iris.insert(1, Dropout()).with_training(learning_rate=0.01)) == [
        "+ Dropout 0.25",
        "Learning rate 0.001 → 0.01",
    ]
