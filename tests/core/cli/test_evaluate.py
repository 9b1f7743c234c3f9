"""Marking from the command line, against scikit-learn's metrics on `predict`'s answers."""

import csv
import json
import shutil

import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image
from sklearn.metrics import accuracy_score, mean_absolute_error

from core.cli import arguments
from core.data.images.shapes import write_shapes
from core.files import project_file
from core.files.work import Work
from core.jobs import digit_reader
from core.runs.hand_in import HandIn, LessonAnswer, LessonResult
from core.samples.dataset import load
from tests.own_data import noisy_table

HEADER, *ROWS = noisy_table(200, 200).split("\n")


@pytest.fixture
def layerlab(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def command(*given):
        status = arguments.run([*map(str, given), "--json"], None)
        printed = capsys.readouterr()
        assert status == 0, printed.err
        return json.loads(printed.out)

    return command


def table(path, rows, header=HEADER):
    path.write_text("\n".join(filter(None, [header, *rows])), "utf-8")
    return path


@pytest.fixture
def trained(layerlab, tmp_path):
    """On the first 300 rows."""
    given = table(tmp_path / "given.csv", ROWS[:300])
    return layerlab("train", "--data", given, "--epochs", 3, "--out", "ana.layerlab")


def test_without_data_it_repeats_the_test_score_of_training(layerlab, trained):
    (found,) = layerlab("evaluate", "ana.layerlab")
    assert {name: found[name] for name in trained["test"]} == trained["test"]
    assert (found["file"], found["parameters"], found["looks_at_test"]) == (
        "ana.layerlab",
        trained["parameters"],
        1,
    )


def test_held_back_rows_score_the_same_however_they_were_saved(layerlab, trained, tmp_path):
    rows = ROWS[300:]
    clean = table(tmp_path / "clean.csv", rows)
    guesses = [each["label"] for each in layerlab("predict", "--model", "ana.layerlab", clean)]
    expected = accuracy_score([row[-1] for row in rows], guesses)
    turned = [
        ";".join(reversed(row.upper().replace(",", ";").split(";"))).replace(".", ",")
        for row in [HEADER, *rows]
    ]
    for path in (
        clean,
        table(tmp_path / "turned.csv", turned, "Held back\n"),
        table(tmp_path / "bare.csv", rows, None),
        table(tmp_path / "unanswered.csv", [*rows, "1,2,3,4,", "4,3,2,1,zebra"]),
    ):
        (found,) = layerlab("evaluate", "ana.layerlab", "--data", path)
        assert (found["count"], found["trained_on"], found["accuracy"]) == (
            100,
            0,
            pytest.approx(expected),
        ), path


@pytest.mark.parametrize("digits", [3, 2])
def test_rows_that_were_trained_on_are_counted_and_not_scored(layerlab, trained, tmp_path, digits):
    train = set(load(project_file.load(tmp_path / "ana.layerlab").project).train.tolist())
    rounded = [
        ",".join([*(f"{float(x):.{digits}f}" for x in row.split(",")[:-1]), row[-1]]) for row in ROWS[260:]
    ]
    (found,) = layerlab("evaluate", "ana.layerlab", "--data", table(tmp_path / "mixed.csv", rounded))
    leaked = len(train & set(range(260, 300)))
    assert leaked > 20 and (found["trained_on"], found["count"]) == (leaked, 140 - leaked)


def test_equal_answers_in_a_survey_are_not_copies(layerlab, tmp_path):
    cells = np.random.default_rng(0).integers(0, 2, (400, 4))
    rows = [",".join([*(["no", "yes"][x] for x in row), "ab"[row[0]]]) for row in cells.tolist()]
    layerlab(
        "train",
        "--data",
        table(tmp_path / "a.csv", rows[:330]),
        "--target",
        "class",
        "--epochs",
        1,
        "--out",
        "a.layerlab",
    )
    (found,) = layerlab("evaluate", "a.layerlab", "--data", table(tmp_path / "b.csv", rows[330:]))
    assert (found["count"], found["trained_on"]) == (70, 0)


def test_a_number_is_scored_in_its_own_units(layerlab, tmp_path):
    given = table(tmp_path / "given.csv", ROWS[:300])
    layerlab("train", "--data", given, "--target", "x1", "--epochs", 2, "--out", "a.layerlab")
    held = table(tmp_path / "held.csv", ROWS[300:])
    values = [each["value"] for each in layerlab("predict", "--model", "a.layerlab", held)]
    truth = [float(row.split(",")[1]) for row in ROWS[300:]]
    assert layerlab("evaluate", "a.layerlab", "--data", held)[0]["mae"] == pytest.approx(
        mean_absolute_error(truth, values), 1e-4
    )


def test_a_class_gets_one_spreadsheet_and_a_reason_for_each_bad_project(layerlab, trained, tmp_path):
    layerlab("train", "ana.layerlab", "--epochs", 1, "--out", "ana.layerlab")
    work, folder = project_file.load(tmp_path / "ana.layerlab"), tmp_path / "class"
    (folder / "b").mkdir(parents=True)
    lesson = LessonResult(
        name="x", title="One", questions=2, answers=(LessonAnswer(question="Q", answer="A", is_right=True),)
    )
    hand_in = replace(work.hand_in, student="=Ana()", final=1, lessons=(lesson,))
    project_file.save(folder / "a.layerlab", Work(work.project, work.runs, work.run, hand_in))
    project_file.save(folder / "b" / "UNTRAINED.LAYERLAB", Work(work.project, hand_in=HandIn(student="Bia")))
    (folder / "c.layerlab").write_bytes((folder / "a.layerlab").read_bytes()[:900])
    (folder / "._a.layerlab").write_bytes(b"x")
    layerlab("train", "--example", "iris", "--epochs", 1, "--out", folder / "d.layerlab")
    shutil.copy("ana.layerlab", folder / "e.layerlab")
    found = layerlab(
        "evaluate", "class", "--data", table(tmp_path / "held.csv", ROWS[300:]), "--csv", "marks.csv"
    )
    assert [each.get("run") for each in found] == [1, None, None, None, 2]
    for each, reason in zip(found[1:4], ("no trained weights", "damaged", "is missing"), strict=True):
        assert set(each) == {"file", "problem"} and reason in each["problem"]
    rows = list(csv.DictReader((tmp_path / "marks.csv").read_text("utf-8-sig").splitlines(keepends=True)))
    assert [row["Name"] for row in rows] == ["'=Ana()", "Bia", "c", "d", "e"]
    assert float(rows[0]["Score"]) == pytest.approx(found[0]["accuracy"])
    assert (rows[0]["Test looks on record"], rows[0]["Right in lessons"]) == ("2", "1")
    assert "run 2 was scored" in rows[4]["Remarks"]
    assert arguments.run(["evaluate", "class", "--data", "held.csv", "--csv", "held.csv"], None) == 2


def test_a_folder_is_matched_by_class_name_and_resaved_photos_are_known(layerlab, tmp_path):
    shapes = write_shapes(tmp_path / "all", 14)
    truth = []
    for place, shape in enumerate(sorted(shapes.iterdir())):
        # One class is absent, and one has a single picture.
        for file in sorted(shape.iterdir())[: (0, 1, 4, 4)[place]]:
            (tmp_path / "held" / shape.name.upper()).mkdir(parents=True, exist_ok=True)
            file.rename(tmp_path / "held" / shape.name.upper() / file.name)
            truth.append(shape.name)
    trained = layerlab("train", "--data", shapes, "--size", 32, "--epochs", 2, "--out", "a.layerlab")
    guesses = [each["label"] for each in layerlab("predict", "--model", "a.layerlab", "held")]
    (found,) = layerlab("evaluate", "a.layerlab", "--data", "held")
    assert (found["count"], found["accuracy"]) == (9, pytest.approx(accuracy_score(truth, guesses)))
    for file in shapes.glob("*/*"):
        Image.open(file).convert("RGB").save(tmp_path / "again.jpg", quality=92)
        file.unlink()
        (tmp_path / "again.jpg").rename(file.with_suffix(".jpg"))
    assert layerlab("evaluate", "a.layerlab", "--data", shapes)[0]["trained_on"] == trained["train"]["count"]


def test_a_strokes_file_scores_a_digit_network(layerlab, tmp_path):
    run = digit_reader.shipped()[1]
    project_file.save(tmp_path / "a.layerlab", Work(run.project, (run,), run))
    seven, one = [[[10, 10], [60, 10], [45, 50], [30, 100]]], [[[30, 10], [31, 50], [30, 100]]]
    lines = [{"strokes": seven, "label": 7}, {"strokes": one, "label": 4}, {"strokes": one}]
    (tmp_path / "pens.jsonl").write_text("\n".join(map(json.dumps, lines)))
    (found,) = layerlab("evaluate", "a.layerlab", "--data", "pens.jsonl")
    assert (found["count"], found["accuracy"], len(found["notes"])) == (2, 0.5, 1)
