import shutil

import numpy as np
import pytest
from PIL import Image

from core.data.images import label_tables
from core.data.images.folder_reader import read_image_set
from core.problems import Problem
from core.project.project import Project
from core.samples import dataset, importing

SHADES = {"cat": 0, "dog": 100}
# The number in a picture's name, and what is in it.
PETS = [(number, "dog" if number % 3 else "cat") for number in range(12)]


def write(root, pattern, pets=PETS):
    for number, pet in pets:
        file = root / pattern.format(n=number, pet=pet, digit=int(pet == "dog"), half=number // 6)
        file.parent.mkdir(parents=True, exist_ok=True)
        Image.new("L", (8, 8), SHADES.get(pet, 200) + number).save(file, "PNG")


def table(path, header, row, pets=PETS):
    rows = [row.format(n=n, pet=pet, cat=int(pet == "cat"), dog=int(pet == "dog")) for n, pet in pets]
    path.write_text("\n".join([header, *rows]).strip(), encoding="utf-8")


def read(root):
    """As a folder and as a zip of it, which must agree."""
    packed = shutil.make_archive(root.parent / f"{root.name}-packed", "zip", root.parent, root.name)
    images, zipped = read_image_set(root, 8), read_image_set(root.parent / packed, 8)
    assert images.classes == zipped.classes
    assert (images.labels.tolist(), images.split.tolist()) == (zipped.labels.tolist(), zipped.split.tolist())
    return images


def assert_pets(images, classes=("cat", "dog"), count=12):
    assert (images.classes, len(images.labels)) == (classes, count)
    assert images.labels.tolist() == (images.pixels[:, 0, 0, 0] // 100).tolist()


@pytest.mark.parametrize(
    "pattern",
    [
        *("train/{pet}.{n}.jpg", "{pet}_{n:03}.png", "photos/{pet} ({n}).JPG", "{pet}{n}.png"),
        *("{n}_{pet}.png", "IMG_{n}-{pet}.png", "{pet}_{n}_jpg.rf.9a{n}.jpg", "images {half}/{pet}-{n}.png"),
    ],
)
def test_the_class_is_in_the_file_name(tmp_path, pattern):
    write(tmp_path, pattern)
    images = read(tmp_path)
    assert_pets(images)
    assert "file name" in images.notes[0]


@pytest.mark.parametrize("pattern", ["{digit}_{n}.png", "{n}_{digit}.png"])
def test_a_class_that_is_a_number_is_told_from_the_count(tmp_path, pattern):
    write(tmp_path, pattern)
    assert_pets(read(tmp_path), ("0", "1"))


def test_what_cameras_call_pictures_is_no_class(tmp_path):
    write(tmp_path, "IMG_{n}.jpg")
    write(tmp_path, "DSC{n}.jpg")
    with pytest.raises(Problem, match=r"cat\.1\.jpg"):
        read(tmp_path)


@pytest.mark.parametrize(
    ("pattern", "header", "row"),
    [
        ("images/{n}.png", "file,label", "{n}.png,{pet}"),
        ("{n:04}.jpg", "id;breed", "{n};{pet}"),
        ("images/a{n}.png", "", "a{n}.png,{pet}"),
        ("images/a{n}.png", "Width,ClassId,Path,Species", "8,{dog},C:\\set\\images\\A{n}.PNG,{pet}"),
        ("x_part_{half}/i{n}.png", "image_id,dx,age", "i{n},{pet},{dog}5"),
        ("images/{n}.png", "filename, cat, dog", "{n}.png, {cat}, {dog}"),
        ("images/{n}.png", "foto,peso,bicho", "{n}.png,{dog}.5,{pet}"),
    ],
)
def test_the_class_is_in_a_table_beside_the_pictures(tmp_path, pattern, header, row):
    write(tmp_path, pattern)
    table(tmp_path / "labels.csv", header, row)
    images = read(tmp_path)
    assert_pets(images)
    assert "labels.csv" in images.notes[0] and not images.skipped


@pytest.mark.parametrize("pattern", ["train/{pet}.{n}.jpg", "train/{n}.jpg"])
def test_a_kaggle_test_folder_with_the_same_names_and_no_answers_is_left_out(tmp_path, pattern):
    write(tmp_path, pattern)
    write(tmp_path, "test1/{n}.jpg", [(number, "bird") for number in range(20)])
    table(tmp_path / "sampleSubmission.csv", "id,label", "{n},{cat}")
    table(tmp_path / "Training_set.csv", "id,label", "{n},{pet}")
    images = read(tmp_path)
    assert_pets(images)
    assert not images.split.any() and "20 test pictures" in images.notes[1]


def test_each_split_may_have_its_own_table_or_a_column_may_name_it(tmp_path):
    for split, pets in (("train", PETS[:8]), ("test", PETS[8:])):
        write(tmp_path / "a" / split, "{n}.png", pets)
        table(tmp_path / "a" / split / "_classes.csv", "filename,cat,dog", "{n}.png,{cat},{dog}", pets)
    write(tmp_path / "b", "{n}.png")
    rows = [f"{n},{'train' if n < 8 else 'test'},{pet}" for n, pet in PETS]
    (tmp_path / "b/all.csv").write_text("\n".join(["id,set,animal", *rows]))
    for images in (read(tmp_path / "a"), read(tmp_path / "b")):
        assert_pets(images)
        assert images.split.tolist() == np.where(images.pixels[:, 0, 0, 0] % 100 < 8, 0, 2).tolist()


def test_a_picture_with_two_labels_or_none_is_listed(tmp_path):
    write(tmp_path, "{n}.png")
    table(tmp_path / "boxes.csv", "file,class", "{n}.png,{pet}", [*PETS[1:], (1, "cat"), (2, "dog")])
    images = read(tmp_path)
    assert_pets(images, count=10)
    assert [file.path for file in images.skipped] == ["0.png", "1.png"]


def test_a_table_past_the_limit_is_not_read(tmp_path, monkeypatch):
    monkeypatch.setattr(label_tables, "MOST_TABLE_BYTES", 20)
    write(tmp_path, "images/{n}.png")
    table(tmp_path / "labels.csv", "file,label", "{n}.png,{pet}")
    assert "larger than" in read(tmp_path).skipped[0].reason


@pytest.mark.parametrize(
    "pattern",
    ["{pet}/ana_{n}.png", "{pet}/images/{n}.png", "{pet}/video {half}/{n}.png", "day {half}/{pet}/{n}.png"],
)
def test_class_folders_are_found_at_either_depth(tmp_path, pattern):
    write(tmp_path, pattern)
    assert_pets(read(tmp_path))


def test_folders_that_group_the_classes_are_looked_through(tmp_path):
    write(tmp_path, "pets/{pet}/{n}.png")
    write(tmp_path, "wild/{pet}/{n}.png", [(number, "fox") for number in range(3)])
    assert_pets(read(tmp_path), ("cat", "dog", "fox"), 15)


def test_a_teachable_machine_project(tmp_path):
    write(tmp_path / "in", "Class {digit}-!-{n}.jpg")
    (tmp_path / "in/manifest.json").write_text('{"type": "image"}')
    shutil.move(shutil.make_archive(tmp_path / "a", "zip", tmp_path / "in"), tmp_path / "a.tm")
    images = importing.read_data(tmp_path / "a.tm", 8)
    assert_pets(images, ("Class 0", "Class 1"))
    assert "Teachable Machine" in importing.report(images)["notes"][0] and not images.skipped


def test_a_rare_class_is_left_out_and_named(tmp_path):
    write(tmp_path, "{pet}/{n}.png", [*PETS, (0, "axolotl")])
    images = read(tmp_path)
    assert_pets(images)
    project = importing.with_imported(Project(), images).with_data(split="random", validation=0.3, test=0.3)
    assert "“axolotl” is left out" in project.source.notes[1]
    assert len(dataset.load(project).test)
