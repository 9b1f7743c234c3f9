"""Pictures of more than 8 bits keep their brightness, wherever a project meets them."""

import numpy as np
import pytest
from PIL import Image

from core.data.images.folder_reader import read_image_set
from core.files import project_file
from core.project.project import Project
from core.samples.collecting import read_photos, with_collection
from core.samples.held_back.pictures import labelled_pictures
from core.samples.importing import with_imported
from core.samples.input_kinds import picture_kind
from tests.core.data.images.test_pictures import deep_colour_png

SHADES = {"dark": 12, "dim": 50, "light": 200}


def write_shades(folder, kind, top, names=SHADES):
    rng = np.random.default_rng(0)
    for name in names:
        (folder / name).mkdir(parents=True)
        for count in range(4):
            values = (SHADES[name] + rng.uniform(-3, 3, (16, 16))) * top / 255
            path = folder / name / f"{count}.png"
            if kind == "colour":
                path.write_bytes(deep_colour_png(np.dstack([values] * 3)))
            else:
                values[0, 0] = top if name == "light" else values[0, 0]
                Image.fromarray(values.astype(kind)).save(path, "PNG" if kind == "uint16" else "TIFF")
    return folder


@pytest.mark.parametrize(
    ("kind", "top"),
    [(kind, top) for kind in ("uint16", "colour", "float32") for top in (4095, 65535)] + [("float32", 1)],
)
def test_a_dark_class_stays_dark(tmp_path, kind, top):
    images = read_image_set(write_shades(tmp_path / "all", kind, top), 16)
    np.testing.assert_allclose(images.pixels.mean(axis=(1, 2, 3)), np.repeat([*SHADES.values()], 4), atol=1.5)
    opened = with_imported(Project(), images)
    later = write_shades(tmp_path / "later", kind, top, ["dark", "dim"])
    for each in (opened, with_collection(opened, opened.source.collection)):
        project_file.save(tmp_path / "saved", project_file.Work(each))
        project = project_file.load(tmp_path / "saved").project
        source = project.source
        predicted = picture_kind(project).read(project, later / "dark" / "0.png")[0]
        added = read_photos([later], source.shape, source.white, lambda done, total: None)[0]
        joined = read_image_set(later, 16, white=source.white).pixels
        for found in (predicted, added, joined, labelled_pictures(project, later).inputs):
            np.testing.assert_array_equal(found, images.pixels[: len(found)])
