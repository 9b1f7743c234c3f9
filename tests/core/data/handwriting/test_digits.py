import numpy as np
import pytest
from PIL import Image, ImageDraw

from core.data.handwriting.digits import Steps, from_strokes, pictures_of
from core.data.handwriting.strokes import Drawing

SEVEN = [np.array([[0, 0], [60, 0], [20, 100]]), np.array([[15, 50], [65, 50]])]


def picture(*arguments, **options):
    return from_strokes(*arguments, **options).picture[..., 0].astype(int)


def centre_of_mass(picture):
    return np.array([picture.sum(axis=0), picture.sum(axis=1)]) @ np.arange(28) / picture.sum()


def extent(picture):
    return np.ptp(np.argwhere(picture > 100), axis=0).max() + 1


def slowly(stroke):
    places = np.linspace(0, len(stroke) - 1, 150)
    return np.column_stack([np.interp(places, np.arange(len(stroke)), axis) for axis in stroke.T])


def test_a_drawing_gets_the_size_and_centre_of_mnist():
    prepared = from_strokes(SEVEN)
    assert prepared.picture.shape == (28, 28, 1)
    assert [(stage.ndim, stage.dtype) for stage in prepared.stages] == [(2, np.uint8)] * 4
    assert extent(picture(SEVEN)) in (20, 21)
    assert centre_of_mass(picture(SEVEN)) == pytest.approx([14, 14], abs=0.1)


def test_size_place_pen_and_speed_change_nothing():
    rng, usual = np.random.default_rng(0), picture(SEVEN)
    for _try in range(20):
        zoom = 10 ** rng.uniform(-4, 4)
        offset = rng.normal(0, 1000 * zoom, 2)
        moved = [slowly(stroke) * zoom + offset for stroke in SEVEN]
        assert np.abs(picture(moved, canvas=280 * zoom, pen=rng.uniform(1, 40) * zoom) - usual).max() < 16


def test_jitter_is_smoothed_away():
    rng, usual = np.random.default_rng(0), picture(SEVEN)
    shaky = picture([np.rint(rng.normal(slowly(stroke), 1.5)) for stroke in SEVEN])
    assert np.corrcoef(shaky.ravel(), usual.ravel())[0, 1] > 0.98


def test_a_far_dot_is_ignored_but_a_near_dash_is_kept():
    assert (picture([*SEVEN, [[250, 260], [251, 262]]]) == picture(SEVEN)).all()
    assert picture([*SEVEN, [[0, 8], [0, 20]]]).sum() > picture(SEVEN).sum() * 1.03


@pytest.mark.parametrize(
    "strokes", [[], [[]], [[(5, 5)]], [[(0, 0)] * 9], [[(90, 90), (91, 92)]], [[(9, 9)], [(200, 50)]]]
)
@pytest.mark.parametrize("canvas", [None, 280])
def test_nothing_or_a_dot_gives_no_picture(strokes, canvas):
    assert from_strokes(strokes, canvas=canvas) is None


def test_with_every_step_off_the_network_gets_the_canvas_shrunk():
    strokes = [stroke + 150 for stroke in SEVEN]
    canvas = Image.new("L", (280, 280))
    for stroke in strokes:
        ImageDraw.Draw(canvas).line(stroke.ravel().tolist(), 255, 16)
        for point in stroke.tolist():
            ImageDraw.Draw(canvas).circle(point, 8, 255)
    got = picture(strokes, Steps(False, False, False), canvas=280, pen=16)
    assert np.corrcoef(got.ravel(), np.asarray(canvas.reduce(10)).ravel())[0, 1] > 0.97


def test_each_step_can_be_switched_off_alone():
    strokes = [stroke + np.array([200, 10]) for stroke in SEVEN]
    uncropped, unscaled, uncentred = (
        picture(strokes, Steps(**{step: False}), canvas=280, pen=14) for step in ("crop", "scale", "centre")
    )
    assert extent(uncropped) == pytest.approx(114 / 280 * 20, abs=1)
    assert extent(unscaled) == pytest.approx(114 / 280 * 28, abs=1)
    assert centre_of_mass(unscaled) == pytest.approx([14, 14], abs=0.1)
    assert extent(uncentred) == 20
    x, y = centre_of_mass(uncentred)
    assert x > 18
    assert y < 10


def test_pictures_of_drawings_are_those_of_the_pad_and_blank_for_a_dot():
    seven = Drawing(strokes=tuple(tuple(map(tuple, stroke.tolist())) for stroke in SEVEN))
    pictures = pictures_of([seven, Drawing(strokes=(((1, 1),),))])
    assert np.abs(pictures[0, ..., 0] - picture(SEVEN, canvas=280, pen=30)).max() <= 1
    assert not pictures[1].any()
    assert pictures_of([]).shape == (0, 28, 28, 1)
