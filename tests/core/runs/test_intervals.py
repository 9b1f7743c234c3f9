"""Intervals against SciPy's, and against how often they really hold the truth."""

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import balanced_accuracy_score

from core.project.project import Project
from core.project.tasks import intervals
from core.project.tasks.imbalanced import for_labels

TWO_CLASSES = Project().with_source("xor").task


@pytest.mark.parametrize(("right", "count"), [(3, 3), (0, 5), (1, 1), (19, 20), (60, 100), (4900, 5000)])
@pytest.mark.parametrize("copies", [1, 4])
def test_a_share_gets_wilsons_interval_however_often_each_sample_is_copied(right, count, copies):
    is_right, groups = np.arange(count) < right, np.arange(count)
    wanted = stats.binomtest(right, count).proportion_ci(method="wilson")
    assert intervals.of_share(is_right.repeat(copies), groups.repeat(copies)) == pytest.approx(wanted)


@pytest.mark.parametrize("count", [2, 3, 4, 5, 6, 12, 400])
@pytest.mark.parametrize("size", [1, 6])
def test_a_mean_error_gets_students_interval_of_the_groups_means(count, size):
    errors = 50 + np.random.default_rng(count).random((count, size))
    low, high = stats.ttest_1samp(errors.mean(axis=1), 0).confidence_interval()
    found = intervals.of_mean_error(errors.ravel(), np.arange(count).repeat(size))
    assert np.mean(found) == pytest.approx(errors.mean())
    assert found[1] - found[0] == pytest.approx(high - low, rel=1e-3)


def test_one_group_or_an_overflow_gives_a_mean_error_no_interval():
    assert intervals.of_mean_error(np.array([1.0, 2.0]), np.zeros(2, int)) is None
    assert intervals.of_mean_error(np.array([1.0, np.nan]), np.arange(2)) is None


@pytest.mark.parametrize("largest", [1, 12])
def test_the_interval_holds_the_truth_with_groups_of_any_size(largest):
    rng, held = np.random.default_rng(0), []
    # Counts are whole, so the coverage swings round 95% from one true share to the next.
    for truth in np.linspace(0.5, 0.99, 1000):
        groups = np.arange(25).repeat(rng.integers(1, largest + 1, 25))
        low, high = intervals.of_share((rng.random(25) < truth)[groups], groups)
        held.append(low <= truth <= high)
    assert 0.93 < np.mean(held) < 0.985


def test_balanced_accuracy_is_scikit_learns_and_its_interval_holds_the_truth():
    rng, truth, held = np.random.default_rng(0), (np.arange(300) < 15).astype(int), []
    task = for_labels(TWO_CLASSES, truth)
    for _trial in range(1000):
        guesses = np.where(rng.random(300) < np.where(truth, 0.6, 0.9), truth, 1 - truth)
        low, high = task.interval(truth, np.eye(2)[guesses], np.arange(300))
        held.append(low <= 0.75 <= high)
    assert 0.93 < np.mean(held) < 0.985
    assert task.score_guesses(0, guesses, truth).lead == pytest.approx(
        balanced_accuracy_score(truth, guesses)
    )
    always_no = task.score_guesses(0, 0 * truth, truth)
    assert (always_no.accuracy, always_no.lead, task.baseline(truth, truth)) == (0.95, 0.5, 0.5)


def test_classes_that_are_only_uneven_are_judged_by_plain_accuracy():
    assert for_labels(TWO_CLASSES, (np.arange(100) < 20).astype(int)) == TWO_CLASSES
