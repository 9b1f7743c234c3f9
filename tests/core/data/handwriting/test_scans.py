import numpy as np
import pytest
from PIL import Image, ImageOps

import resources
from core.data.handwriting.digits import Steps, from_picture, picture_of
from core.data.handwriting.morphology import dilate, pieces
from tools.handwriting.curves import trace
from tools.handwriting.photos import TROUBLES, coverage, photo

# The cap does not touch the rest.
FIVE = trace("14,14 8,44! 34,37 60,54 60,82 36,100 2,88 | 24,2 80,-4", np.random.default_rng(0), 0)
SIZE = (300, 400)


def likeness(image, strokes=FIVE):
    return np.corrcoef(from_picture(image).picture.ravel(), picture_of(strokes).ravel())[0, 1]


def ink(pen=8, strokes=FIVE):
    return Image.fromarray((coverage(strokes, SIZE, np.array([120, 230]), 150, pen) * 255).astype(np.uint8))


@pytest.mark.parametrize(
    "troubles",
    [*({name} for name in TROUBLES), {"biro", "ruled", "shadow", "table"}],
    ids=lambda troubles: "+".join(sorted(troubles)),
)
def test_a_photo_gives_the_picture_that_the_pad_would(troubles):
    assert likeness(photo(FIVE, troubles, np.random.default_rng(1), SIZE)) > 0.85


@pytest.mark.parametrize("trouble", ["shadow", "ruled", "squared", "specks", "table", "chalk"])
def test_a_photo_of_a_blank_page_gives_nothing(trouble):
    assert from_picture(photo([], {trouble}, np.random.default_rng(1), SIZE)) is None


@pytest.mark.parametrize("colour", ["white", "black", (0, 0, 0, 0)])
@pytest.mark.parametrize("size", [(1, 1), (28, 28), (900, 2), (100, 100)])
def test_a_plain_picture_gives_nothing(colour, size):
    assert from_picture(Image.new("RGBA", size, colour)) is None


@pytest.mark.parametrize("colour", ["black", "white", "grey", "yellow"])
def test_ink_of_any_colour_on_a_transparent_background(colour):
    image = Image.new("RGBA", SIZE, colour)
    image.putalpha(ink())
    assert likeness(image) > 0.9


@pytest.mark.parametrize("pen", [2, 16])
@pytest.mark.parametrize("shrink", [1, 4])
def test_a_scan_cut_close_to_the_ink_either_way_round(pen, shrink):
    ring = trace("35,0 10,18 2,55 14,92 35,100 58,82 66,42 56,10 35,0", np.random.default_rng(0), 0)
    for strokes in (FIVE, ring):
        scan = ink(pen, strokes)
        scan = scan.crop(scan.getbbox()).reduce(shrink)
        assert min(likeness(scan, strokes), likeness(ImageOps.invert(scan), strokes)) > 0.85


def test_mnist_pictures_come_through_unchanged():
    with np.load(resources.path("datasets", "mnist.npz")) as mnist:
        digits = mnist["x_test"][:30]
    for digit in digits:
        for saved in (digit, 255 - digit):
            assert np.abs(from_picture(Image.fromarray(saved)).picture[..., 0] - digit.astype(int)).max() < 8


def test_with_every_step_off_the_digit_stays_small_and_in_its_place():
    places = np.argwhere(from_picture(ink(), Steps(False, False, False)).picture[..., 0] > 40)
    # The page is 400 high and is centred in a square, which adds 50 on its left.
    assert (places.min(axis=0) + places.max(axis=0) + 1) / 2 == pytest.approx([230 * 0.07, 170 * 0.07], abs=1)
    assert np.ptp(places[:, 0]) + 1 == pytest.approx(158 * 0.07, abs=1.5)


def test_dilation_and_pieces_agree_with_doing_it_pixel_by_pixel():
    rng = np.random.default_rng(0)
    grey = rng.random((15, 19))
    for reach in range(6):
        slow = [
            [
                grey[max(0, y - reach) : y + reach + 1, max(0, x - reach) : x + reach + 1].max()
                for x in range(19)
            ]
            for y in range(15)
        ]
        assert (dilate(grey, reach) == slow).all()
    mask = grey > 0.62
    flooded = grey * mask
    for _step in range(mask.size):
        flooded = dilate(flooded, 1) * mask
    numbers = pieces(mask)
    assert (np.equal.outer(numbers, numbers) == np.equal.outer(flooded, flooded)).all()
