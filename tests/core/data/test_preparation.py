import numpy as np
import pytest

from core.data.preparation import fit
from core.data.probabilities import probabilities
from core.project.project import Project
from core.project.tasks.classification import NO_CLASS

RNG = np.random.default_rng(0)


@pytest.mark.parametrize("scaling", ["standard", "min-max"])
def test_a_table_is_filled_and_scaled_by_its_training_rows_only(scaling):
    inputs = RNG.normal(5, 3, (9000, 20)).astype(np.float32)
    inputs[RNG.random(inputs.shape) < 0.1] = np.nan
    inputs[8000:] *= 1000
    filled = np.where(np.isnan(inputs), np.nanmedian(inputs[:8000], axis=0), inputs).astype(float)
    known = filled[:8000]
    offset, spread = (
        (known.mean(0), known.std(0)) if scaling == "standard" else (known.min(0), np.ptp(known, 0))
    )
    fitted = fit(inputs, RNG.permutation(8000), scaling, fills_missing=True)
    np.testing.assert_allclose(fitted.apply(inputs), (filled - offset) / spread, rtol=1e-4, atol=1e-5)


@pytest.mark.parametrize("scaling", ["standard", "min-max"])
def test_pictures_are_scaled_by_channel(scaling):
    pixels = (RNG.integers(10, 80, (400, 32, 32, 3)) * [1, 2, 3]).astype(np.uint8)
    prepared = (
        fit(pixels, np.arange(400), scaling, fills_missing=False).apply(pixels).reshape(-1, 3).astype(float)
    )
    low, high = (
        (prepared.mean(0), prepared.std(0)) if scaling == "standard" else (prepared.min(0), prepared.max(0))
    )
    np.testing.assert_allclose([low, high], [[0] * 3, [1] * 3], atol=1e-4)


@pytest.mark.parametrize("scaling", ["standard", "min-max"])
def test_constant_and_empty_columns_enter_as_zero(scaling):
    inputs = np.tile(np.float32([0.1, np.nan, 0]), (50, 1))
    fitted = fit(inputs, np.arange(50), scaling, fills_missing=True)
    assert fitted.apply(np.float32([[7, 7, np.nan]])).tolist() == [[0, 0, 0]]


def test_regression_targets_go_back_to_their_own_units():
    task = Project().with_source("wave").task
    labels = RNG.normal(3000, 500, 50).astype(np.float32)
    fitted = task.with_target_scaling(
        fit(labels[:, None], np.arange(50), "standard", fills_missing=True), labels
    )
    scaled = task.targets(labels, 1, fitted)
    np.testing.assert_allclose([scaled.mean(), scaled.std()], [0, 1], atol=1e-5)
    np.testing.assert_allclose(task.decode(scaled, fitted), labels, rtol=1e-6)


def test_class_targets_and_chances():
    fitted = fit(np.zeros((1, 1), np.float32), np.arange(1), "none", fills_missing=True)
    assert Project().task.targets(np.array([1, NO_CLASS]), 2, fitted).tolist() == [[0, 1], [0.5, 0.5]]
    assert probabilities(np.float32([[0.25]])).tolist() == [[0.75, 0.25]]
    outputs = RNG.normal(size=(100, 3)).astype(np.float32)
    np.testing.assert_allclose(probabilities(outputs).sum(axis=1), 1, rtol=1e-6)
    np.testing.assert_array_equal(probabilities(outputs).argmax(axis=1), outputs.argmax(axis=1))
