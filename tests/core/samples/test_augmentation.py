import numpy as np
from PIL import Image

from core.project.training import Augmentation
from core.samples.augmentation import preview, transforms

PICTURES = np.random.default_rng(0).integers(0, 256, (40, 12, 20, 3), np.uint8)
ALL = Augmentation(shift=0.2, rotate=30, zoom=0.2, flip=True)


def test_switched_off_it_changes_nothing():
    np.testing.assert_array_equal(preview(PICTURES, Augmentation(), 1), PICTURES)


def test_about_half_are_flipped_left_to_right():
    shown = preview(PICTURES, Augmentation(flip=True), 1)
    flipped = (shown == PICTURES[:, :, ::-1]).all(axis=(1, 2, 3))
    assert 10 < flipped.sum() < 30
    np.testing.assert_array_equal(shown[~flipped], PICTURES[~flipped])


def test_only_the_seed_and_the_step_decide():
    first = transforms(ALL, (12, 20), 8, seed=1, step=2)
    np.testing.assert_array_equal(first, transforms(ALL, (12, 20), 8, seed=1, step=2))
    assert not np.array_equal(first, transforms(ALL, (12, 20), 8, seed=1, step=3))
    assert not np.array_equal(first, transforms(ALL, (12, 20), 8, seed=2, step=2))


def test_changes_reach_their_limits_and_stay_inside_them():
    matrices = transforms(Augmentation(shift=0.2, rotate=30, zoom=0.2), (12, 20), 2000, 0, 0)
    turn, offset, centre = matrices[:, :, :2], matrices[:, :, 2:], np.array([[9.5], [5.5]])
    shift = np.linalg.solve(turn, centre - offset) - centre
    angle = np.degrees(np.arctan2(turn[:, 1, 0], turn[:, 0, 0]))
    zoom = np.linalg.det(turn) ** -0.5 - 1
    for values, limit in ((shift[:, 0], 4), (shift[:, 1], 2.4), (angle, 30), (zoom, 0.2)):
        np.testing.assert_allclose([values.min(), values.max()], [-limit, limit], rtol=0.01)


def test_the_middle_is_what_pillow_draws():
    matrices, shown = transforms(ALL, (12, 20), len(PICTURES), 3, 0), preview(PICTURES, ALL, 3)
    for picture, matrix, ours in zip(PICTURES, matrices, shown, strict=True):
        # Pillow measures from the corner of a pixel, and we from its centre.
        matrix[:, 2] += 0.5 - matrix[:, :2].sum(axis=1) / 2
        theirs = Image.fromarray(picture).transform(
            (20, 12), Image.Transform.AFFINE, matrix.ravel().tolist(), Image.Resampling.BILINEAR
        )
        np.testing.assert_allclose(ours[5:7, 8:12], np.array(theirs, int)[5:7, 8:12], atol=1)
