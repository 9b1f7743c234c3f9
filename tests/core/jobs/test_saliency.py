import numpy as np
import pytest

from core.jobs.saliency import SHIFTS, importance, position_map


def watcher(row, column, gain):
    """A network that says class 1 if one pixel is lit."""

    def predict(pictures):
        assert pictures.dtype == np.uint8
        assert len(pictures) <= 200
        odds = np.exp(gain * (pictures[:, row, column] / 255 - 0.25))
        return (np.hstack([np.ones_like(odds), odds]) / (1 + odds)).astype(np.float32)

    return predict


def test_the_pixel_that_decides_matters_most():
    found = importance(watcher(8, 20, 5), np.full((28, 28, 1), 255, np.uint8))
    assert found[8, 20] == 1
    assert not found[14:].any()
    assert not found[:, :14].any()


def test_importance_sees_through_a_chance_that_stays_at_one():
    def certain(pictures):
        doubt = np.where(pictures[:, 8, 20], 1e-30, 1e-20)
        return np.hstack([1 - doubt, doubt]).astype(np.float32)

    found = importance(certain, np.full((28, 28, 1), 255, np.uint8))
    assert (found[8, 20], found[20, 8]) == (1, 0)


def test_nothing_matters_in_a_blank_picture():
    assert (importance(watcher(8, 20, 5), np.zeros((28, 28, 1), np.uint8)) == 0).all()


def test_the_map_shows_where_the_guess_survives():
    picture = np.zeros((28, 28, 1), np.uint8)
    picture[14, 10:15] = 255
    survives = position_map(watcher(14, 14, 40), picture)
    places = [(SHIFTS[row], SHIFTS[column]) for row, column in np.argwhere(survives > 0.5)]
    assert places == [(0, 0), (0, 2), (0, 4)]
    assert survives.max() == pytest.approx(1)
