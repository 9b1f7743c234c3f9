import numpy as np
import pytest

from core.data.splits import strata_of, stratified_split, subsample


@pytest.mark.parametrize("seed", range(20))
def test_dealing_is_a_stratified_partition_that_more_rows_leave_alone(seed):
    rng = np.random.default_rng(seed)
    labels, (validation, test) = rng.integers(0, 4, 300), rng.uniform(0.05, 0.45, 2)
    parts = stratified_split(labels, np.arange(300), validation, test)
    assert sorted(np.concatenate(parts)) == list(range(300))
    for rows, share in zip(parts, (1 - validation - test, validation, test), strict=True):
        np.testing.assert_allclose(
            np.bincount(labels[rows], minlength=4), share * np.bincount(labels), atol=2
        )
    for fewer, rows in zip(
        stratified_split(labels[:200], np.arange(200), validation, test), parts, strict=True
    ):
        assert fewer.tolist() == rows[rows < 200].tolist()


def test_a_class_of_one_is_trained_on():
    assert stratified_split(np.arange(5), np.arange(5), 0.45, 0.45)[0].tolist() == list(range(5))


def test_a_part_keeps_the_proportions():
    labels = np.repeat([0, 1], [80, 20])
    assert np.bincount(labels[subsample(np.arange(100), labels, 10, np.random.default_rng(0))]).tolist() == [
        8,
        2,
    ]


def test_a_numeric_target_is_grouped_in_fifths():
    assert strata_of(np.arange(10.0)).tolist() == [0, 0, 1, 1, 2, 2, 3, 3, 4, 4]
