"""Photos that are recorded, added and deleted."""

import zipfile

import numpy as np
import pytest
from PIL import Image

from core.data.images.folder_reader import read_image_set
from core.data.images.pixels import fit_picture
from core.files import project_file
from core.files.work import Work
from core.problems import Problem
from core.project.checks import blocking
from core.project.project import Project
from core.runs.run import Run
from core.samples import collecting, dataset, importing
from tools.videos import scene

COLOURS = [(220, 30, 30), (30, 30, 220), (30, 200, 30)]


def with_take(project, label, place, count=5):
    photos = project.source.collection
    frames = np.array(
        [fit_picture(Image.fromarray(f), photos.shape) for f in scene(COLOURS[label], place, count)]
    )
    alike = photos.classes[label].scenes_like(frames)
    return collecting.with_collection(
        project, photos.with_class(label, photos.classes[label].with_take(frames, alike))
    )


def recorded(*takes):
    """Every class is filmed in the same places."""
    project = collecting.empty_project()
    for label, count in enumerate(takes):
        if label >= 2:
            project = collecting.with_collection(project, project.source.collection.with_new_class())
        for place in range(count):
            project = with_take(project, label, place)
    return project


def folder(path, names):
    for label, name in enumerate(names):
        (path / name).mkdir(parents=True)
        for place in range(8):
            Image.fromarray(scene(COLOURS[label], 100 + 10 * label + place, 1)[0]).save(
                path / name / f"{place}.png"
            )
    return path


@pytest.mark.parametrize(
    ("takes", "parts"),
    [
        ((1, 1), ["train"]),
        ((3, 1), ["train"]),
        ((2, 2), ["train", "validation"]),
        ((3, 5, 2), ["train", "validation"]),
        ((4, 7), ["train", "validation", "test"]),
    ],
)
def test_a_take_stays_in_one_part_and_every_part_has_every_class(takes, parts):
    project = recorded(*takes)
    assert bool(project.source.why_no_score) == (parts == ["train"]) and not blocking(project)
    for seed, split in enumerate(["auto", "random", "auto"]):
        data = dataset.load(project.with_data(split_seed=seed, split=split))
        assert data.splits == parts
        for part in parts:
            assert set(data.labels[data.rows(part)]) == set(range(len(takes)))
            assert set(np.bincount(data.rows(part) // 5)) <= {0, 5}


def test_a_second_take_in_the_same_place_earns_no_score():
    project = with_take(with_take(recorded(1, 1), 0, 0, 40), 1, 1)
    assert "“Class 1” in another place" in project.source.why_no_score
    assert dataset.load(project).splits == ["train"]
    assert not with_take(project, 0, 1).source.why_no_score


def test_an_empty_class_is_named():
    with pytest.raises(Problem, match="“Class 2” has no photos"):
        dataset.load(recorded(1))


def test_names_are_tidy_and_differ():
    photos = recorded().source.collection.renamed(0, "  maçã ")
    assert photos.classes[0].name == "maçã" and photos.renamed(0, "Maçã").classes[0].name == "Maçã"
    for name in ("MAÇÃ", " "):
        with pytest.raises(Problem):
            photos.renamed(1, name)
    assert [each.name for each in photos.without_class(0).classes] == ["Class 2", "Class 3"]


def test_random_edits_agree_with_plain_lists(tmp_path):
    rng, project = np.random.default_rng(0), recorded()
    expected = [[], []]
    for _step in range(40):
        photos, label, edit = project.source.collection, int(rng.integers(len(expected))), rng.integers(5)
        if edit == 0:
            photos, expected = photos.with_new_class(), [*expected, []]
        elif edit == 1 and len(expected) > 2:
            photos = photos.without_class(label)
            del expected[label]
        elif edit == 2:
            gone = set(rng.permutation(len(expected[label]))[:3].tolist())
            photos = photos.with_class(label, photos.classes[label].without(gone))
            expected[label] = [shade for place, shade in enumerate(expected[label]) if place not in gone]
        else:
            shades = rng.integers(256, size=rng.integers(1, 9)).tolist()
            pixels = np.array([np.full(photos.shape, shade, np.uint8) for shade in shades])
            photos = photos.with_class(label, photos.classes[label].with_photos(pixels))
            expected[label] += shades
        project = collecting.with_collection(project, photos)
        assert len(project.source.classes) == len(expected) and not blocking(project)
    project_file.save(tmp_path / "a.layerlab", Work(project))
    opened = project_file.load(tmp_path / "a.layerlab").project.source.collection
    assert [[batch.pixels[row, 0, 0, 0] for batch, row in each.places] for each in opened.classes] == expected


def test_the_users_own_network_only_gets_more_outputs():
    project = recorded(1, 1).with_training(epochs=3)
    wider = collecting.with_collection(project, project.source.collection.with_new_class())
    assert wider.layers[:-1] == project.layers[:-1] and wider.training == project.training
    assert wider.layers[-1].units == 3


def test_folders_and_takes_mix_and_a_new_import_loses_no_recording(tmp_path):
    side = recorded().source.shape[0]
    images = read_image_set(folder(tmp_path / "fruit", ["apple", "plum"]), side)
    imported = importing.with_imported(Project(), images)
    renamed = collecting.with_collection(imported, imported.source.collection.renamed(0, "red"))
    assert all(
        map(np.array_equal, dataset.load(renamed).samples.splits, dataset.load(imported).samples.splits)
    )
    mixed = with_take(renamed, 1, 0)
    more = read_image_set(folder(tmp_path / "more", ["RED", "sloe"]), side)
    mixed = collecting.with_collection(mixed, mixed.source.collection.with_images(more))
    assert mixed.source.classes == ("red", "plum", "sloe")
    assert np.bincount(dataset.load(mixed).labels).tolist() == [16, 13, 8]
    assert mixed.data in importing.with_imported(mixed.with_source("iris"), images).left


def test_a_file_holds_each_take_once_and_opens_with_the_same_frames(tmp_path):
    first = recorded(2, 2)
    last = with_take(first, 0, 5)
    sizes = []
    for runs in ((), (Run(project=first, state="stopped"),)):
        project_file.save(tmp_path / "a.layerlab", Work(last, runs))
        sizes.append(len(zipfile.ZipFile(tmp_path / "a.layerlab").namelist()))
    assert sizes[0] == sizes[1]
    opened = project_file.load(tmp_path / "a.layerlab")
    assert opened.runs[0].project.source.collection.size == 20
    ours, theirs = dataset.load(last), dataset.load(opened.project)
    assert np.array_equal(ours.inputs, theirs.inputs) and np.array_equal(ours.validation, theirs.validation)
