import numpy as np
import pytest

from gui.style import theme
from gui.widgets.boundary import boundary, grid

BOUNDS = (-1.0, 7.0, 0.0, 8.0)


@pytest.mark.parametrize("steepness", [1, 300, np.inf])
@pytest.mark.parametrize("angle", [0.03, 0.4, 0.8, 2.0])
def test_a_straight_boundary_is_drawn_straight(angle, steepness):
    def distance(points):
        return (points - (3.013, 4.21)) @ (np.cos(angle), np.sin(angle))

    def probabilities(points):
        second = (1 + np.tanh(steepness * distance(points))).astype(np.float32) / 2
        return np.column_stack([1 - second, second])

    pixels = boundary(probabilities, BOUNDS)
    away = distance(grid(BOUNDS, len(pixels))) * (len(pixels) - 1) / 8
    is_second = pixels[..., 0].ravel() == theme.class_colour(1).red()
    assert np.abs(away[is_second != (away > 0)]).max(initial=0) < 0.6
    assert np.abs(away[pixels[..., 3].ravel() > 130]).max() < 1.6
    assert pixels[..., 3].ravel()[np.abs(away) < 0.3].min() > 130
