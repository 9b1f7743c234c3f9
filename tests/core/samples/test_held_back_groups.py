"""Other data is never scored on a subject or a named writer that the weights trained on."""

import json

import numpy as np
import pandas as pd
import pytest
from msgspec.structs import replace

from core.data.handwriting.strokes import read_strokes
from core.data.sources.drawings import DrawnDigits, MnistAndDrawings
from core.project.data import Data
from core.project.project import Project
from core.samples.dataset import load
from core.samples.drawing_classes import with_drawings
from core.samples.held_back import AllTrainedOn, LabelledFile, held_back
from core.samples.importing import read_data, with_imported
from tests.core.samples.test_drawn_classes import few_copies  # noqa: F401


def scored(project, path):
    own = load(project)
    return held_back(project, own, own.seen, LabelledFile(path))


def visits(patients, seed):
    rng, count = np.random.default_rng(seed), len(patients)
    cells = {
        "dose": rng.random(count),
        "pulse": rng.random(count),
        "label": rng.choice(["ill", "well"], count),
    }
    return pd.DataFrame({"patient": patients, **cells})


@pytest.mark.parametrize("split", ["auto", "random"])
@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("P{}".format, 30),
        (str, 30),
        ("{:04}".format, 30),
        (lambda each: str(20240000000 + each), 30),
        (lambda each: f"P{each}" if each % 4 else str(each), 1100),
    ],
)
def test_new_rows_of_a_subject_that_trained_are_left_out(tmp_path, name, count, split):
    own, path = visits([name(each) for each in range(count)] * 3, 0), tmp_path / "new.csv"
    own.to_csv(tmp_path / "own.csv", index=False)
    project = with_imported(Project(), read_data(tmp_path / "own.csv"), "label").with_data(split=split)
    trained = set(own.patient[load(project).train])
    new = visits([name(each) for each in range(count - 20, count + 10)] * 2 + [""] * 3, 1)
    known = new.patient.isin(trained)
    turned = new.assign(patient=new.patient.str.lower()).rename(columns=str.upper).iloc[:, ::-1]
    for table, header in ((new, True), (new, False), (turned, True)):
        table.to_csv(path, index=False, header=header)
        found = scored(project, path)
        assert found.trained_on == known.sum() > 0
        groups = found.dataset.identity.groups[found.dataset.test]
        assert len(set(groups)) == new.patient[~known].nunique() + 2
    for rows in (known, known & new.patient.str.isdigit()):
        if rows.any():
            new[rows].to_csv(path, index=False)
            with pytest.raises(AllTrainedOn, match="same “patient”"):
                scored(project, path)
    if project.layout.columns[0].role == "ignored":
        new.drop(columns="patient").to_csv(path, index=False)
        assert "no column “patient”" in scored(project, path).notes[-1]


def strokes_file(path, writers, seed):
    rng = np.random.default_rng(seed)
    lines = [
        {"strokes": [(100 * rng.random((4, 2))).tolist()], "label": label, "writer": writer}
        for writer in writers
        for label in [0, 1] * 6
    ]
    path.write_text("\n".join(map(json.dumps, lines)))
    return path


@pytest.mark.usefixtures("few_copies")
@pytest.mark.parametrize("source", [None, DrawnDigits(), MnistAndDrawings()])
@pytest.mark.parametrize(
    ("writers", "split"), [(["Ana"], "auto"), (["", "Ana", "Bia", "Caio"], "auto"), (["", "Ana"], "random")]
)
def test_new_drawings_of_a_named_writer_who_trained_are_left_out(tmp_path, source, writers, split):
    drawings = tuple(read_strokes(strokes_file(tmp_path / "own.jsonl", writers, 0)))
    if source:
        project = Project(data=Data.of(source), drawings=drawings)
    else:
        project = with_drawings(Project(), tuple(replace(each, label=str(each.label)) for each in drawings))
    project = project.with_data(split=split)
    own, first = load(project), 70_000 if source == MnistAndDrawings() else 0
    trained = {drawings[row - first].writer for row in own.samples.real(own.train) if row >= first} - {""}
    path = strokes_file(tmp_path / "new.jsonl", ["", "ANA ", "bia", "Caio", "Zeca"], 1)
    assert scored(project, path).trained_on == 12 * len(trained) > 0
    with pytest.raises(AllTrainedOn, match="same “writer”"):
        scored(project, strokes_file(path, sorted(trained), 2))
