"""Subjects that several files share, and bursts that fill a folder, are never on both sides of a score."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from core.files import project_file
from core.project.project import Project
from core.samples.collecting import with_collection
from core.samples.dataset import load
from core.samples.importing import read_data, with_imported
from tests.core.data.images.test_near_copies import photo


def visits(folder, **patients_of):
    """A project on one file for each part, and each row's patient and file."""
    rng, tables = np.random.default_rng(0), []
    for part, patients in patients_of.items():
        who = np.repeat(patients, 3)
        table = pd.DataFrame({"patient": [f"P{each}" for each in who], "dose": rng.random(len(who))})
        table = table.assign(pulse=rng.random(len(who)), label=np.array(["ill", "well"])[who % 2])
        table.to_csv(folder / f"{part}.csv", index=False)
        tables.append(table.assign(part=part))
    return with_imported(Project(), read_data(folder / "train.csv")), pd.concat(tables, ignore_index=True)


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"train": range(60), "test": range(60, 80)}, "name their parts."),
        ({"train": range(60), "test": range(50, 70)}, "Left out"),
        ({"train": range(60), "validation": range(55, 75), "test": range(70, 90)}, "Left out"),
        ({"train": range(60), "test": range(10, 60)}, "dealt anew"),
        ({"train": range(60), "test": range(60)}, "dealt anew"),
        ({"train": range(60), "validation": range(60, 80), "test": range(60, 80)}, "dealt anew"),
    ],
)
def test_no_subject_is_in_two_parts(tmp_path, files, said):
    project, rows = visits(tmp_path, **files)
    dataset = load(project)
    parts = [set(rows.patient[dataset.rows(split)]) for split in ("train", "validation", "test")]
    assert all(parts) and not any(first & second for first, second in combinations(parts, 2))
    assert said in dataset.samples.method
    if said == "dealt anew":
        assert len(set().union(*parts)) == rows.patient.nunique()
    else:
        assert sorted(dataset.test) == list(rows.index[rows.part == "test"])


def test_at_random_keeps_the_files_as_they_are(tmp_path):
    project, rows = visits(tmp_path, train=range(60), test=range(60))
    assert sorted(load(project.with_data(split="random")).test) == list(rows.index[rows.part == "test"])


def pans(folder, **lengths_of):
    """A project on bursts of these lengths for each class, and each picture's burst."""
    rng, bursts = np.random.default_rng(0), []
    for name, lengths in lengths_of.items():
        (folder / name).mkdir(parents=True)
        for length in lengths:
            scene, first = photo(rng, 192), len(bursts)
            for shot in range(length):
                scene.crop((shot, 0, shot + 96, 96)).save(folder / name / f"{first + shot:03}.bmp")
            bursts += [first] * length
    return with_imported(Project(), read_data(folder, 32)), np.array(bursts)


def test_a_burst_that_is_most_of_a_folder_stays_in_one_part(tmp_path):
    project, bursts = pans(tmp_path, cat=[90, *[1] * 6], dog=[1] * 7)
    dataset = load(project)
    assert len(dataset.test) and not set(bursts[dataset.train]) & set(
        bursts[[*dataset.validation, *dataset.test]]
    )


def test_one_burst_for_each_class_trains_with_no_score(tmp_path):
    project, bursts = pans(tmp_path / "pets", cat=[70], dog=[70])
    project_file.save(tmp_path / "saved", project_file.Work(project))
    project = project_file.load(tmp_path / "saved").project
    assert len(load(project).train) == len(bursts) and "“cat”, “dog”" in project.source.why_no_score
    leaky = project.with_data(split="random")
    assert len(load(leaky).test) and not leaky.source.why_no_score
    assert leaky.with_data(split="auto") == project


@pytest.mark.parametrize(
    "edit",
    [
        lambda photos: photos.renamed(0, "kitten"),
        lambda photos: photos.with_class(0, photos.classes[0].without([0])),
        lambda photos: photos.with_new_class().without_class(2),
    ],
)
def test_an_edited_folder_of_bursts_still_trains_with_no_score(tmp_path, edit):
    project, _bursts = pans(tmp_path / "pets", cat=[12], dog=[12])
    edited = with_collection(project, edit(project.source.collection))
    assert edited.source.few_scenes == edited.source.compared()
    project_file.save(tmp_path / "saved", project_file.Work(edited))
    edited = project_file.load(tmp_path / "saved").project
    assert len(load(edited).train) == edited.source.collection.size
    assert "“dog” from other places" in edited.source.why_no_score
    assert len(load(edited.with_data(split="random")).test)
