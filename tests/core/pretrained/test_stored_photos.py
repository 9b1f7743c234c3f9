"""Large photos take little room in a project, and come back exactly."""

import zipfile

import numpy as np
import pytest
from msgspec.structs import replace

from core.files import project_file
from core.files.work import Work
from core.problems import Problem
from core.project.project import Project
from core.samples.importing import read_data, with_imported
from tests.core.pretrained.photos import write_photos


def saved(images, path):
    project_file.save(path, Work(with_imported(Project(), images)))
    return path


@pytest.mark.parametrize(("size", "colour"), [(224, True), (101, True), (96, False)])
def test_any_pixels_come_back_exactly(tmp_path, size, colour):
    images = read_data(write_photos(tmp_path / "photos", each=3), size, colour)
    noise = np.random.default_rng(0).integers(0, 256, images.pixels.shape, np.uint8)
    for pixels in (images.pixels, noise):
        work = project_file.load(saved(replace(images, pixels=pixels), tmp_path / "p.layerlab"))
        np.testing.assert_array_equal(work.project.source.image_set.pixels, pixels)


def test_a_hundred_photos_take_little_room(samples, tmp_path):
    images = read_data(samples / "fruit-few" / "train", 224)
    assert len(images.pixels) == 100 and saved(images, tmp_path / "p.layerlab").stat().st_size < 3_500_000


@pytest.mark.parametrize("member", ["0.jpg", "3.jpg", "remainder"])
@pytest.mark.parametrize("damage", [lambda stored: None, lambda stored: stored[:200], lambda stored: b"text"])
def test_a_damaged_photo_is_refused(tmp_path, member, damage):
    whole = saved(read_data(write_photos(tmp_path / "photos", each=3), 96), tmp_path / "p.layerlab")
    with zipfile.ZipFile(whole) as old, zipfile.ZipFile(tmp_path / "damaged.layerlab", "w") as new:
        for name in old.namelist():
            if stored := damage(old.read(name)) if name.endswith(member) else old.read(name):
                new.writestr(name, stored)
    with pytest.raises(Problem, match="could not be opened"):
        project_file.load(tmp_path / "damaged.layerlab")
