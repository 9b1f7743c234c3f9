from itertools import combinations

import numpy as np
import pytest

from gui.style import theme

# Machado, Oliveira and Fernandes's matrices for linear RGB, at full severity.
EYES = {
    "usual": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def xyz(colour, eye="usual"):
    values = np.array(theme.rgba(colour)[:3]) / 255
    linear = np.where(values > 0.04045, ((values + 0.055) / 1.055) ** 2.4, values / 12.92)
    return TO_XYZ @ np.clip(EYES[eye] @ linear, 0, 1) / TO_XYZ.sum(axis=1)


def difference(first, second, eye):
    """The distance in CIELAB, where about 2 is just noticeable."""
    x, y, z = np.cbrt(xyz(first, eye)) - np.cbrt(xyz(second, eye))
    return np.linalg.norm([116 * y, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("look", [theme.LIGHT, theme.DARK], ids=["light", "dark"])
def test_signs_classes_and_splits_each_have_colours_that_every_eye_tells_apart(look):
    signs, splits = (look.positive, look.negative), (look.training, look.validation)
    classes = theme.class_colour(0), theme.class_colour(1)
    for eye in EYES:
        assert all(difference(*pair, eye) > 20 for pair in (signs, splits, classes)), eye
    assert all(difference(*pair, "usual") > 30 for pair in combinations([*signs, *splits, *classes], 2))
    for colour in (*signs, *splits):
        darker, lighter = sorted(xyz(each)[1] + 0.05 for each in (colour, look.surface))
        assert lighter / darker > 3
