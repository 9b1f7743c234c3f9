import numpy as np
import pytest

from core.data.points import CURVES, PATTERNS, generate


def made(name, count=400, noise=0.0):
    return generate(name, count, noise, np.random.default_rng(0))


@pytest.mark.parametrize("name", [*PATTERNS, *CURVES])
def test_more_points_keep_the_earlier_ones(name):
    for fewer, more in zip(made(name, 50, 0.3), made(name, 80, 0.3), strict=True):
        np.testing.assert_array_equal(fewer, more[:50])


def test_the_patterns_have_their_textbook_shapes():
    places, labels = made("circles")
    np.testing.assert_allclose(np.hypot(*places.T), np.where(labels, 0.4, 1))
    places, labels = made("xor")
    np.testing.assert_array_equal(places.prod(axis=1), np.where(labels, -9, 9))
    assert np.hypot(*made("spiral")[0].T).max() == pytest.approx(5, abs=0.05)


def test_noise_is_a_standard_deviation():
    x, y = made("wave", 4000, 0.2)
    assert np.std(y - np.sin(2 * x[:, 0])) == pytest.approx(0.2, rel=0.05)
