import numpy as np
import pillow_heif
import pytest
from PIL import Image

from core.data.images import pictures
from core.data.images.pictures import fit_picture, open_picture
from core.problems import Problem

pillow_heif.register_heif_opener()
RED, BLUE = (200, 30, 30), (30, 30, 200)


def flag():
    """Red on the left and blue on the right."""
    picture = Image.new("RGB", (128, 64), RED)
    picture.paste(BLUE, (64, 0, 128, 64))
    return picture


def ends(path):
    return fit_picture(open_picture(path, 8), (8, 8, 3))[4, [0, -1]]


@pytest.mark.parametrize(
    ("kind", "mode"),
    [(kind, "RGB") for kind in pictures.FORMATS] + [("JPEG", "CMYK"), ("TIFF", "CMYK"), ("PNG", "RGBA")],
)
def test_every_format_opens_under_a_wrong_name(tmp_path, kind, mode):
    flag().convert(mode).save(tmp_path / "picture.JPG", kind)
    np.testing.assert_allclose(ends(tmp_path / "picture.JPG"), [RED, BLUE], atol=8)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "HEIF", "TIFF"])
def test_a_photo_taken_sideways_is_turned_upright(tmp_path, kind):
    exif = Image.Exif()
    exif[0x0112] = 6
    flag().rotate(90, expand=True).save(tmp_path / "photo", kind, exif=exif.tobytes())
    np.testing.assert_allclose(ends(tmp_path / "photo"), [RED, BLUE], atol=8)


@pytest.mark.parametrize("kind", ["PNG", "TIFF"])
def test_sixteen_bits_are_scaled_and_not_clipped(tmp_path, kind):
    Image.fromarray(np.full((16, 16), 100 * 257, np.uint16)).save(tmp_path / "deep", kind)
    assert (ends(tmp_path / "deep") == 100).all()


@pytest.mark.parametrize(("mode", "options"), [("RGBA", {}), ("LA", {}), ("P", {"transparency": 0})])
def test_what_is_transparent_becomes_white(tmp_path, mode, options):
    Image.new(mode, (16, 16)).save(tmp_path / "clear.png", **options)
    assert (ends(tmp_path / "clear.png") == 255).all()


@pytest.mark.parametrize("name", ["big.jpg", "big.png"])
def test_a_large_picture_is_shrunk_but_not_too_far(tmp_path, name):
    flag().resize((1500, 1000)).save(tmp_path / name)
    assert 50 <= open_picture(tmp_path / name, 50).height < 100


def test_fitting_is_plain_pillow():
    picture = Image.fromarray(np.random.default_rng(0).integers(0, 256, (30, 50, 3), np.uint8))
    wanted = np.asarray(picture.convert("L").resize((12, 10), Image.Resampling.BILINEAR))
    np.testing.assert_array_equal(fit_picture(picture, (10, 12, 1)), wanted[..., None])


def test_refusals_name_the_file_and_the_cause(tmp_path, monkeypatch):
    flag().save(tmp_path / "script.jpg", "EPS")
    flag().save(tmp_path / "whole.png")
    (tmp_path / "cut.png").write_bytes((tmp_path / "whole.png").read_bytes()[:-60])
    for name, said in {"script.jpg": "not a picture", "cut.png": "damaged", "gone.png": "no file"}.items():
        with pytest.raises(Problem, match=f"{name}.*{said}"):
            open_picture(tmp_path / name, 8)
    monkeypatch.setattr(pictures, "MOST_PIXELS", 100)
    with pytest.raises(Problem, match="million pixels"):
        open_picture(tmp_path / "whole.png", 8)
