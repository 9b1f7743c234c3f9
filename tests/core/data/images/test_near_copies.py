import hashlib
import io
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageEnhance, ImageOps

from core.data.images.folder_reader import read_image_set
from core.data.images.near_copies import near_copy_groups, resembles, signatures
from core.data.images.neighbours import nearest
from core.data.images.pixels import fit_picture
from core.data.images.shapes import write_shapes

DATASETS = Path(__file__).parents[4] / "resources" / "datasets"


def blotches(rng, across, side):
    coarse = Image.fromarray(rng.integers(0, 256, (across, across, 3), np.uint8))
    return coarse.resize((side, side), Image.Resampling.BICUBIC)


def photo(rng, side=96):
    """Detail at every scale, as in a photo."""
    layers = [np.asarray(blotches(rng, across * side // 96, side)) for across in (4, 10, 28)]
    return Image.fromarray(np.mean(layers, axis=0).astype(np.uint8))


def arrow(rng):
    picture = Image.new("RGB", (96, 96), "white")
    x, y, size, way = *rng.uniform(36, 60, 2), rng.uniform(20, 32), rng.choice([-1, 1])
    corners = [(-1, -0.2), (0.2, -0.2), (0.2, -0.6), (1, 0), (0.2, 0.6), (0.2, 0.2), (-1, 0.2)]
    ImageDraw.Draw(picture).polygon([(x + way * size * a, y + size * b) for a, b in corners], fill="black")
    return picture


def noisy(picture, rng, amount):
    values = np.asarray(picture) + rng.normal(0, amount, (picture.height, picture.width, 3))
    return Image.fromarray(values.clip(0, 255).astype(np.uint8))


def as_jpeg(picture):
    file = io.BytesIO()
    picture.save(file, "JPEG", quality=60)
    return Image.open(file)


def fitted(pictures, side=64, channels=3):
    return np.array([fit_picture(picture, (side, side, channels)) for picture in pictures])


def share_grouped(pixels):
    groups = near_copy_groups(pixels)
    return (np.bincount(groups)[groups] > 1).mean()


EDITS = {
    "shifted": lambda picture: Image.fromarray(np.roll(picture, (3, -4), (0, 1))),
    "cropped": lambda picture: picture.crop((6, 2, 93, 90)),
    "resized": lambda picture: picture.resize((50, 70)),
    "saved again": as_jpeg,
    "brighter": lambda picture: ImageEnhance.Brightness(picture).enhance(1.15),
    "turned": lambda picture: picture.rotate(3, Image.Resampling.BILINEAR, fillcolor="grey"),
    "mirrored": ImageOps.mirror,
}


@pytest.mark.parametrize("edit", EDITS)
def test_an_edited_photo_joins_its_original_and_no_other(edit):
    rng = np.random.default_rng(1)
    photos = [photo(rng) for _ in range(30)]
    groups = near_copy_groups(fitted([*photos, *map(EDITS[edit], photos)]))
    assert groups.dtype == np.int64
    assert groups.tolist() == [*range(30)] * 2


@pytest.mark.parametrize(("side", "channels"), [(16, 3), (28, 1), (64, 1), (224, 3)])
@pytest.mark.parametrize("make", [photo, lambda rng: blotches(rng, 5, 96)], ids=["photo", "smooth"])
def test_four_near_copies_share_a_group_at_any_size(make, side, channels):
    rng = np.random.default_rng(2)
    originals = [make(rng) for _ in range(20)]
    corners = rng.integers(0, 6, (20, 4, 2))
    copies = [
        as_jpeg(p.crop((x, y, x + 90, y + 90)))
        for p, at in zip(originals, corners, strict=True)
        for x, y in at
    ]
    assert near_copy_groups(fitted(copies, side, channels)).tolist() == np.arange(0, 80, 4).repeat(4).tolist()


@pytest.mark.parametrize("step", [0, 3, 12])
def test_a_burst_is_chained_though_its_ends_share_nothing(step):
    rng = np.random.default_rng(3)
    scenes = [photo(rng, 480) for _ in range(4)]
    shots = [
        noisy(scene.crop((step * shot, 0, step * shot + 96, 96)), rng, 3)
        for scene in scenes
        for shot in range(32)
    ]
    order = rng.permutation(len(shots))
    groups = near_copy_groups(fitted(shots)[order])
    assert ((groups[:, None] == groups) == (order[:, None] // 32 == order // 32)).all()


def test_a_burst_is_one_group_however_long():
    rng = np.random.default_rng(4)
    scene = photo(rng, 480)
    shots = [scene.crop((shot, 0, shot + 96, 96)) for shot in range(300)]
    assert not near_copy_groups(fitted(shots)).any()


def test_different_objects_before_a_fixed_camera_stay_apart():
    rng = np.random.default_rng(5)
    room = photo(rng)
    shots = [room.copy() for _ in range(80)]
    for shot in shots:
        shot.paste(blotches(rng, 4, 32), tuple(rng.integers(10, 54, 2).tolist()))
    assert share_grouped(fitted([noisy(shot, rng, 3) for shot in shots])) < 0.05


LOOK_ALIKES = {
    "arrows": arrow,
    "smooth": lambda rng: blotches(rng, 3, 64),
    "nearly flat": lambda rng: noisy(Image.new("RGB", (64, 64), (200, 40, 40)), rng, 2),
    "flat": lambda rng: Image.new("RGB", (64, 64), tuple(rng.integers(0, 256, 3).tolist())),
    "noisy slope": lambda rng: noisy(Image.linear_gradient("L").resize((64, 64)).convert("RGB"), rng, 15),
}


@pytest.mark.parametrize("kind", LOOK_ALIKES)
def test_pictures_that_only_look_alike_stay_apart(kind):
    rng = np.random.default_rng(6)
    groups = near_copy_groups(fitted([LOOK_ALIKES[kind](rng) for _ in range(150)]))
    assert len(set(groups)) >= 140


def test_the_generated_shapes_stay_apart(tmp_path):
    assert share_grouped(read_image_set(write_shapes(tmp_path / "shapes", each=30)).pixels) < 0.1


@pytest.mark.parametrize("name", ["mnist", "fashion_mnist"])
def test_digits_and_clothes_stay_apart_and_are_recognised(name):
    pixels = np.load(DATASETS / f"{name}.npz")["x_test"][:2000, :, :, None]
    assert share_grouped(pixels) < 0.02
    hashed = signatures(pixels)
    assert resembles(hashed[1000:], hashed[:1000]).mean() < 0.02
    larger = fitted(Image.fromarray(picture[:, :, 0]) for picture in pixels[:100])
    assert resembles(signatures(larger), hashed).mean() > 0.97


@pytest.mark.parametrize("count", [0, 1, 2, 3, 200])
def test_identical_pictures_share_a_group_however_few_or_many(count):
    pixels = np.zeros((count, 8, 11, 1), np.uint8)
    pixels[1::2] = 200
    assert near_copy_groups(pixels).tolist() == [row % 2 for row in range(count)]
    assert resembles(signatures(pixels), signatures(pixels[:1])).tolist() == [
        r % 2 == 0 for r in range(count)
    ]


@pytest.mark.parametrize(("side", "channels"), [(8, 3), (16, 1), (32, 3), (64, 1), (224, 3)])
def test_a_photo_is_recognised_at_another_size_or_in_grey(side, channels):
    rng = np.random.default_rng(7)
    photos = [photo(rng) for _ in range(40)]
    seen = signatures(fitted(photos[:20]))
    again = signatures(fitted(photos, side, channels))
    assert resembles(again, seen).tolist() == [True] * 20 + [False] * 20
    assert resembles(seen, again[:20]).all()
    assert not resembles(again, seen[:0]).any()


def test_flat_colours_are_told_apart_and_recognised_in_grey():
    rng = np.random.default_rng(9)
    pictures = [LOOK_ALIKES["flat"](rng) for _ in range(300)]
    seen = signatures(fitted(pictures[:150]))
    assert resembles(signatures(fitted(pictures[150:])), seen).mean() < 0.02
    assert resembles(signatures(fitted(pictures[:150], 32, 1)), seen).all()


def test_signatures_never_change_because_saved_files_hold_them():
    digest = hashlib.sha256()
    for shape in (5, 8, 8, 1), (5, 28, 40, 3), (5, 224, 224, 3):
        pixels = np.frombuffer(hashlib.shake_128(b"x").digest(np.prod(shape)), np.uint8).reshape(shape)
        hashed = signatures(pixels)
        assert (hashed.shape, hashed.dtype) == ((5, 5), np.uint64)
        digest.update(hashed.astype("<u8").tobytes())
    assert digest.hexdigest()[:16] == "f34acf42081fb438"


def test_nearest_neighbours_are_those_of_a_full_search():
    rng = np.random.default_rng(8)
    references = rng.normal(size=(900, 5)).astype(np.float32)
    queries = rng.normal(size=(50, 5)).astype(np.float32)
    distances = ((queries[:, None] - references) ** 2).sum(axis=2)
    rows, found = nearest(queries, references, 3)
    assert (rows == distances.argsort(axis=1)[:, :3]).all()
    assert found == pytest.approx(np.sort(distances, axis=1)[:, :3], abs=1e-4)
