import os
import shutil
import struct
import threading
import zipfile
import zlib

import msgspec
import numpy as np
import pytest
from PIL import Image

from core.data.images import folder_reader
from core.data.images.file_names import readable
from core.data.images.folder_reader import read_image_set
from core.data.images.shapes import write_shapes
from core.problems import Problem


@pytest.fixture
def folder(tmp_path):
    def write(*paths):
        for shade, path in enumerate(paths):
            file = tmp_path / "set" / path
            file.parent.mkdir(parents=True, exist_ok=True)
            Image.new("RGB", (20, 10), (shade,) * 3).save(file, "PNG")
        return tmp_path / "set"

    return write


def placed(image_set):
    """Each picture's class and part, in the order that they were written."""
    order = np.argsort(image_set.pixels[:, 0, 0, 0])
    return [f"{image_set.classes[image_set.labels[row]]}{image_set.split[row]}" for row in order]


@pytest.mark.parametrize(
    ("paths", "wanted"),
    [
        ("cat/1.png dog/1.PNG dog/more/2 Cat/3.txt", "Cat0 dog0 dog0 Cat0"),
        ("pets/all/cat/1.png pets/all/dog/1.png", "cat0 dog0"),
        ("train/cat/1.png train/dog/1.png test/cat/1.png valid/dog/1.png", "cat0 dog0 cat2 dog1"),
        ("Treino/cat/1.png Treino/dog/1.png Teste/dog/1.png", "cat0 dog0 dog2"),
        ("seg_train/seg_train/a/1.png seg_train/seg_train/b/1.png seg_test/seg_test/a/1.png", "a0 b0 a2"),
        ("cat/train/1.png cat/test/1.png dog/train/1.png", "cat0 cat2 dog0"),
        ("car/1.png train/1.png", "car0 train0"),
        ("train/car/1.png train/train/1.png test/train/1.png", "car0 train0 train2"),
        ("train/cat/1.png train/dog/1.png test/unlabelled.png", "cat0 dog0"),
        ("cat/1.png dog/1.png cat/._1.png .git/x/1.png __MACOSX/cat/1.png cat/Thumbs.db", "cat0 dog0"),
    ],
)
def test_layouts_as_a_folder_and_as_a_zip(folder, tmp_path, paths, wanted):
    root = folder(*paths.split())
    if "Cat/" in paths and (root / "CAT").exists():
        pytest.skip("to this file system, cat and Cat are one folder")
    shutil.make_archive(tmp_path / "packed", "zip", tmp_path, "set")
    assert (
        placed(read_image_set(root, 8))
        == placed(read_image_set(tmp_path / "packed.zip", 8))
        == wanted.split()
    )


@pytest.mark.parametrize("encoding", ["utf-8", "cp850"])
def test_accents_in_a_zip_that_does_not_say_its_encoding(folder, tmp_path, encoding):
    raw = "limão".encode(encoding)
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.write(folder("1.png") / "1.png", "Q" * len(raw) + "\\1.png")
    (tmp_path / "a.zip").write_bytes((tmp_path / "a.zip").read_bytes().replace(b"Q" * len(raw), raw))
    assert read_image_set(tmp_path / "a.zip", 8).classes == ("limão",)


def write_zip(path, picture, names):
    """`names` has each member's stored bytes, the bytes that its Unicode Path field is for, and the field."""
    with zipfile.ZipFile(path, "w") as archive:
        for letter, (stored, checked, typed) in zip("QRSTU", names, strict=False):
            member = zipfile.ZipInfo(letter * len(stored))
            if typed:
                field = struct.pack("<BL", 1, zlib.crc32(checked)) + typed.encode()
                member.extra = (
                    struct.pack("<HHB", 0x5455, 1, 0) + struct.pack("<HH", 0x7075, len(field)) + field
                )
            archive.writestr(member, picture.read_bytes())
    packed = path.read_bytes()
    for letter, (stored, _checked, _typed) in zip(b"QRSTU", names, strict=False):
        packed = packed.replace(bytes([letter]) * len(stored), stored)
    path.write_bytes(packed)


@pytest.mark.parametrize("encoding", ["cp850", "cp866", "ascii", "utf-8"])
def test_a_zip_from_winrar_keeps_every_alphabet(folder, tmp_path, encoding):
    classes = ["limão", "кошка", "мышка", "猫"]
    stored = {f"{name}/1.png": f"{name}/1.png".encode(encoding, "replace") for name in classes}
    write_zip(
        tmp_path / "a.zip", folder("1.png") / "1.png", [(raw, raw, name) for name, raw in stored.items()]
    )
    assert sorted(read_image_set(tmp_path / "a.zip", 8).classes) == classes


def test_an_outdated_unicode_path_and_a_mac_icon_change_nothing(folder, tmp_path):
    names = [
        ("maçã/1.png".encode("cp850"), b"old/1.png", "old/1.png"),
        ("maçã/Icon\r".encode("cp850"), b"", ""),
    ]
    write_zip(tmp_path / "a.zip", folder("1.png") / "1.png", names)
    image_set = read_image_set(tmp_path / "a.zip", 8)
    assert (image_set.classes, len(image_set.pixels)) == (("maçã",), 1)


@pytest.mark.parametrize("encoding", ["cp1252", "cp850"])
def test_folders_whose_names_are_not_utf8_are_read_and_can_be_saved(folder, tmp_path, encoding):
    def named(text):
        return os.fsdecode(text.encode(encoding))

    try:
        root = folder(named("limão/1.png"), named("maçã/1.png"), "pêra/1.png", named("descrição.png"))
        root = root.rename(tmp_path / named("feira de São João"))
    except (OSError, UnicodeError):
        pytest.skip("this file system takes only Unicode names")
    image_set = read_image_set(root, 8)
    texts = [image_set.name, *image_set.classes, image_set.skipped[0].path]
    assert msgspec.json.decode(msgspec.json.encode(texts)) == [
        "feira de São João",
        "limão",
        "maçã",
        "pêra",
        "descrição.png",
    ]


def test_any_bytes_in_names_give_different_texts_that_can_be_saved(folder, tmp_path):
    rng, picture = np.random.default_rng(0), folder("1.png") / "1.png"
    for _ in range(20):
        names = [rng.integers(128, 256, rng.integers(1, 9), np.uint8).tobytes() + b"/1.png" for _ in range(3)]
        write_zip(tmp_path / "a.zip", picture, [(name, b"", "") for name in names])
        assert len(read_image_set(tmp_path / "a.zip", 8).pixels) == 3
        shown = readable(name.decode(errors="surrogateescape") for name in names)
        assert len({text.encode() for text in shown.values()}) == 3


def test_damaged_files_are_listed_and_copies_are_marked(folder):
    root = folder("a/1.png", "a/3.png", "b/1.png", "cover.png")
    (root / "a/2.png").write_bytes((root / "a/1.png").read_bytes()[:50])
    (root / "b/empty.jpg").touch()
    Image.open(root / "a/3.png").save(root / "b/copy.bmp")
    image_set = read_image_set(root, 8, colour=False)
    assert [file.path for file in image_set.skipped] == ["a/2.png", "b/empty.jpg", "cover.png"]
    assert image_set.pixels.shape == (4, 8, 8, 1)
    assert image_set.pixels[:, 0, 0, 0].tolist() == [0, 1, 2, 1]
    assert image_set.original.tolist() == [0, 1, 2, 1]


def test_a_link_back_up_is_followed_once(folder):
    root = folder("a/1.png", "b/1.png")
    try:
        (root / "a/up").symlink_to(root)
    except OSError:
        pytest.skip("this account cannot make links")
    assert placed(read_image_set(root, 8)) == ["a0", "b0"]


def test_progress_counts_up_and_can_cancel(folder):
    root, calls, threads = folder("a/1.png", "a/2.png", "b/1.png"), [], threading.active_count()
    read_image_set(root, 8, progress=lambda *call: calls.append(call))
    assert calls == [(0, 3), (1, 3), (2, 3), (3, 3)]
    with pytest.raises(ZeroDivisionError):
        read_image_set(root, 8, progress=lambda done, total: 1 / (done - 1))
    assert threading.active_count() == threads


def test_too_many_pictures_are_refused_before_any_is_opened(folder, monkeypatch):
    monkeypatch.setattr(folder_reader, "MOST_BYTES", 2 * 16 * 16 * 3)
    with pytest.raises(Problem, match="2 pictures would fit; all of them would fit at 13×13"):
        read_image_set(
            folder("a/1.png", "a/2.png", "b/1.png"), 16, progress=lambda *call: pytest.fail("began")
        )


def test_other_refusals(folder):
    root = folder("1.png")
    for path, size, said in [
        (root, 8, "sub-folders"),
        (root, 225, "224"),
        (root / "1.png", 8, "not a folder"),
    ]:
        with pytest.raises(Problem, match=said):
            read_image_set(path, size)


def test_the_example_shapes_never_touch_a_folder_in_use(tmp_path):
    first = write_shapes(tmp_path / "shapes", each=3)
    (first / "star/001.png").write_text("mine")
    second = write_shapes(first, each=3)
    image_set = read_image_set(second, 16)
    assert (first / "star/001.png").read_text() == "mine"
    assert image_set.classes == ("circle", "square", "star", "triangle")
    assert image_set.original.tolist() == list(range(12))
