import struct
import zlib

import numpy as np
import pillow_heif
import pytest
from PIL import Image, ImageOps

from core.data.images.pictures import open_picture
from core.data.images.pixels import FORMATS, fit_picture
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
    [(kind, "RGB") for kind in FORMATS] + [("JPEG", "CMYK"), ("TIFF", "CMYK"), ("PNG", "RGBA")],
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


@pytest.mark.parametrize("orientation", range(10))
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "AVIF"])
def test_every_orientation_is_turned_as_pillow_turns_it(tmp_path, kind, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    noise = np.random.default_rng(0).integers(0, 256, (16, 24, 3), np.uint8)
    Image.fromarray(noise).save(tmp_path / "photo", kind, exif=exif.tobytes())
    with (tmp_path / "photo").open("rb") as file:
        wanted = ImageOps.exif_transpose(Image.open(file))
    np.testing.assert_array_equal(open_picture(tmp_path / "photo", 16), wanted)


def sideways_exif(tag, kind, count, value):
    entries = struct.pack("<HHLL", 0x0112, 3, 1, 6) + struct.pack("<HHLL", tag, kind, count, value)
    return b"Exif\0\0II*\0" + struct.pack("<LH", 8, 2) + entries + bytes(20)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_a_tag_of_the_wrong_type_leaves_the_photo_whole_and_upright(tmp_path, kind):
    # Make, resolution and its unit, date, and the pointers to camera and GPS tags.
    for tag in 0x010F, 0x011A, 0x0128, 0x0132, 0x8769, 0x8825:
        for tag_type in range(14):
            exif = sideways_exif(tag, tag_type, 1 + tag_type % 2, 38)
            flag().rotate(90, expand=True).save(tmp_path / "photo", kind, exif=exif)
            np.testing.assert_allclose(ends(tmp_path / "photo"), [RED, BLUE], atol=8)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_no_damage_to_the_tags_refuses_a_photo(tmp_path, kind):
    rng = np.random.default_rng(0)
    for _ in range(60):
        exif = np.frombuffer(sideways_exif(0x011A, 5, 1, 38), np.uint8).copy()
        exif[rng.integers(6, len(exif), 3)] = rng.integers(0, 256, 3)
        Image.new("RGB", (16, 16), RED).save(
            tmp_path / "photo", kind, exif=exif[: rng.integers(7, 99)].tobytes()
        )
        np.testing.assert_allclose(ends(tmp_path / "photo"), [RED, RED], atol=8)


def deep_colour_png(values):
    """Pillow cannot write 16-bit colour."""
    height, width, channels = values.shape
    header = struct.pack(">LLBBBBB", width, height, 16, 2 if channels == 3 else 6, 0, 0, 0)
    rows = zlib.compress(b"".join(b"\0" + row.astype(">u2").tobytes() for row in values))
    chunks = b"IHDR" + header, b"IDAT" + rows, b"IEND"
    framed = (struct.pack(">L", len(c) - 4) + c + struct.pack(">L", zlib.crc32(c)) for c in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def deep_colour_tiff(values, order, packed):
    height, width, _channels = values.shape
    strip = values.astype(f"{order}u2").tobytes()
    strip = zlib.compress(strip) if packed else strip
    tags = {
        256: width,
        257: height,
        258: 16,
        259: 8 if packed else 1,
        262: 2,
        273: 110,
        277: 3,
        279: len(strip),
    }
    entries = b"".join(struct.pack(f"{order}HHLHH", tag, 3, 1, value, 0) for tag, value in tags.items())
    start = b"II" if order == "<" else b"MM"
    return start + struct.pack(f"{order}HLH", 42, 8, len(tags)) + entries + bytes(4) + strip


@pytest.mark.parametrize("depth", [8, 10, 12, 14, 16])
@pytest.mark.parametrize(
    "kind", ["PNG", "TIFF", "colour PNG", "clear PNG", "< raw", "> raw", "< zip", "> zip"]
)
def test_sixteen_bit_files_look_the_same_whatever_part_of_the_range_they_use(tmp_path, kind, depth):
    wanted = np.random.default_rng(0).integers(0, 200, (40, 50, 3))
    if kind in ("PNG", "TIFF"):
        wanted[:] = wanted[..., :1]
    wanted[0, 0] = 255
    values = (wanted / 255 * (2**depth - 1)).round().astype(np.uint16)
    values[0, 0] = 65535  # A stuck pixel.
    path = tmp_path / "deep"
    if kind in ("PNG", "TIFF"):
        Image.fromarray(values[..., 0]).save(path, kind)
    elif kind == "colour PNG":
        path.write_bytes(deep_colour_png(values))
    elif kind == "clear PNG":
        path.write_bytes(deep_colour_png(np.dstack([values, np.full((40, 50), 65535)])))
    else:
        path.write_bytes(deep_colour_tiff(values, kind[0], "zip" in kind))
    np.testing.assert_allclose(fit_picture(open_picture(path, 40), (40, 50, 3)), wanted, atol=1)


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
    monkeypatch.setattr("core.data.images.pixels.MOST_PIXELS", 100)
    with pytest.raises(Problem, match="million pixels"):
        open_picture(tmp_path / "whole.png", 8)


def plain_tiff(planes, order, photometric):
    """Uncompressed, with one strip for each plane, as the TIFF 6.0 specification lays it out."""
    count, height, width = planes.shape
    pixels = planes.astype(planes.dtype.newbyteorder(order)).tobytes()
    strip = len(pixels) // count
    tags = {
        256: [width],
        257: [height],
        258: [8 * planes.itemsize] * count,
        262: [photometric],
        273: [8 + strip * place for place in range(count)],
        277: [count],
        279: [strip] * count,
        284: [2 if count > 1 else 1],
    }
    entries = lists = b""
    for tag, values in tags.items():
        value = values[0] if len(values) == 1 else 8 + len(pixels) + len(lists)
        entries += struct.pack(f"{order}HHII", tag, 4, len(values), value)
        lists += struct.pack(f"{order}{len(values)}I", *values)
    start = (b"II" if order == "<" else b"MM") + struct.pack(f"{order}HI", 42, 8 + len(pixels) + len(lists))
    return start + pixels + lists + struct.pack(f"{order}H", len(tags)) + entries + bytes(4)


@pytest.mark.parametrize(
    ("channels", "kind", "top", "order", "photometric"),
    [
        (3, np.uint16, 65535, "<", 2),
        (3, np.uint16, 65535, ">", 2),
        (3, np.uint16, 4095, "<", 2),
        (1, np.uint16, 65535, "<", 0),
        (1, np.uint8, 255, "<", 0),
        (1, np.uint32, 2**32 - 1, "<", 1),
    ],
)
def test_tiffs_in_planes_in_negative_or_unsigned(tmp_path, channels, kind, top, order, photometric):
    shades = np.random.default_rng(0).integers(256, size=(channels, 8, 8))
    shades[:, 0] = 255
    stored = (255 - shades if photometric == 0 else shades) * top // 255
    (tmp_path / "deep.tif").write_bytes(plain_tiff(stored.astype(kind), order, photometric))
    found = np.asarray(open_picture(tmp_path / "deep.tif", 8))
    np.testing.assert_allclose(found[..., :channels], shades.transpose(1, 2, 0), atol=1)
