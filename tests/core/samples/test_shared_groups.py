"""Subjects that several files share, and bursts that fill a folder, are never on both sides of a score."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from core.project.project import Project
from core.samples.dataset import load
from core.samples.importing import read_data, with_imported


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
