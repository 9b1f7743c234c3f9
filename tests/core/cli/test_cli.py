import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw

from core.cli import arguments
from core.files import project_file
from tests.own_data import noisy_table

MAIN = Path(__file__).parents[3] / "main.py"
SEVEN = [[10, 10], [60, 10], [45, 50], [30, 100]]


@pytest.fixture
def layerlab(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(line):
        status = arguments.run([*line.split(), "--json"], None)
        printed = capsys.readouterr()
        assert status == 0, printed.err
        return json.loads(printed.out)

    return run


def test_examples_are_listed(layerlab):
    assert {"blobs", "digits", "perceptron"} <= {each["name"] for each in layerlab("examples")}


def test_a_strokes_file_with_named_labels_trains_predicts_and_exports(layerlab):
    rng = np.random.default_rng(0)
    shapes = {
        "−": [[[0, 50], [100, 50]]],
        "sete": [SEVEN],
        "÷": [[[0, 50], [100, 50]], [[50, 15]], [[50, 85]]],
    }
    for file, writers in (("class.jsonl", "abcde"), ("new.jsonl", "f")):
        lines = [
            {"label": name, "writer": writer, "strokes": [rng.normal(each, 3).tolist() for each in strokes]}
            for writer in writers
            for name, strokes in shapes.items()
        ]
        Path(file).write_text("\n".join(map(json.dumps, lines)))
    assert layerlab("train --data class.jsonl --out a.layerlab")["test"]["count"] == 3
    assert [each["label"] for each in layerlab("predict --model a.layerlab new.jsonl")] == list(shapes)
    assert layerlab("evaluate a.layerlab --data new.jsonl")[0]["accuracy"] == 1
    layerlab("export a.layerlab --to keras --out a.keras")
    assert [each["label"] for each in layerlab("predict --model a.keras new.jsonl")] == list(shapes)


def test_train_repeats_with_a_seed_saves_and_continues(layerlab):
    first = layerlab("train --example xor --seed 3 --epochs 2 --out a.layerlab")
    assert (
        first["parameters"] == 41
        and len(first["history"]) == 2
        and set(first["test"]) == {"loss", "accuracy", "count", "interval", "baseline"}
    )
    assert (
        layerlab("train a.layerlab")["test"] == first["test"] != layerlab("train a.layerlab --seed 4")["test"]
    )
    assert (
        layerlab("train a.layerlab --continue --out a.layerlab")["test"]
        == layerlab("train a.layerlab --epochs 4")["test"]
    )
    assert len(project_file.load(Path("a.layerlab")).runs) == 2


def test_a_table_is_inspected_trained_predicted_and_exported(layerlab):
    x = np.random.default_rng(0).uniform(0, 10, 120)
    Path("t.csv").write_text(
        "preço;área\n" + "".join(f"{1000 + 50 * a:.2f};{a:.3f}\n" for a in x).replace(".", ","), "utf-8"
    )
    assert layerlab("inspect t.csv")["rows"] == 120
    result = layerlab("train --data t.csv --target PREÇO --out t.layerlab")
    assert set(result["test"]) == {"loss", "mae", "rmse", "r2", "count", "interval", "baseline"}
    assert result["test"]["r2"] > 0.98
    Path("new.csv").write_text("área\n4\n", "utf-8")
    assert layerlab("predict --model t.layerlab new.csv") == [{"value": pytest.approx(1200, abs=25)}]
    assert layerlab("export t.layerlab --to python --out t.py")[0] == "t.py" and "keras" in Path(
        "t.py"
    ).read_text("utf-8")


def test_the_shipped_reader_reads_pictures_and_strokes(layerlab):
    page = Image.new("L", (90, 120), 255)
    ImageDraw.Draw(page).line([tuple(point) for point in SEVEN], 0, 5)
    page.save("seven.png")
    Path("s.jsonl").write_text(json.dumps({"strokes": [SEVEN]}) + "\n" + json.dumps({"strokes": [[[3, 3]]]}))
    answers = layerlab("predict seven.png s.jsonl")
    assert [(each["label"], each["unsure"]) for each in answers] == [("7", False), ("7", False), (None, True)]


def test_a_number_is_given_whole_and_digit_by_digit(layerlab):
    strokes = [SEVEN, [[95, 100]], [[130, 20], [130, 100]]]
    Path("s.jsonl").write_text(json.dumps({"strokes": strokes}))
    (answer,) = layerlab("predict s.jsonl")
    assert (answer["label"], answer["text"], answer["unsure"], answer["left_out"]) == ("71", "7.1", False, 0)
    assert [(each["label"], each["unsure"]) for each in answer["digits"]] == [("7", False), ("1", False)]
    assert answer["confidence"] <= np.prod([each["confidence"] for each in answer["digits"]])


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("train --example nope", "nope"),
        ("--example nope", "nope"),
        ("train gone.layerlab", "no file"),
        ("train --example xor --epochs 0", "--epochs"),
        ("train --example xor --out no/such/folder.layerlab", "could not be saved"),
        ("train --example xor --continue", "nothing to continue"),
        ("train --data bad.jsonl --out ./bad.jsonl", "overwrite"),
        ("predict bad.png", "bad.png"),
        ("predict bad.jsonl", "bad.jsonl"),
        ("export bad.png --to keras --out x", "not a LayerLab project"),
    ],
)
def test_bad_input_gives_one_message_and_status_2(line, words, capsys, tmp_path, monkeypatch):
    from gui.shell.launch import open_window

    monkeypatch.chdir(tmp_path)
    for name in ("bad.png", "bad.jsonl"):
        Path(name).write_text("{nonsense")
    assert arguments.run(line.split(), open_window) == 2
    printed = capsys.readouterr()
    assert words in printed.err and printed.err.count("\n") == 1 and not printed.out


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")
def test_without_a_display_it_says_so_in_the_users_language():
    bare = {
        name: value
        for name, value in os.environ.items()
        if name not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    }
    done = subprocess.run(
        [sys.executable, MAIN], env=bare | {"LANGUAGE": "pt_BR:en"}, capture_output=True, text=True
    )
    assert done.returncode == 2 and "layerlab train" in done.stderr and "janela" in done.stderr


@pytest.mark.parametrize(
    ("classes", "cause"),
    [("a", "too few rows"), ("aaaaaa", "only one class"), ("aaaaab", "too small to split")],
)
def test_inspect_notes_what_would_keep_a_table_from_training(layerlab, classes, cause):
    rows = [f"{n * n % 7}.5,{n % 3}.5,{name}" for n, name in enumerate(classes)]
    Path("t.csv").write_text("\n".join(["x,y,class", *rows]), "utf-8")
    report = layerlab("inspect t.csv")
    assert report["rows"] == len(classes) and cause in report["notes"][-1]


def test_on_little_data_cross_validation_leads(layerlab, capsys):
    Path("few.csv").write_text(noisy_table(5, 5, 5))
    result = layerlab("train --data few.csv --epochs 2 --out few.layerlab")
    assert [result[part]["count"] for part in ("train", "validation", "cross_validation")] == [9, 3, 12]
    assert result["baseline"] == {"accuracy": pytest.approx(1 / 3)}
    assert project_file.load(Path("few.layerlab")).run.cross_validation.leads
    assert arguments.run(["train", "few.layerlab"], None) == 0
    printed = capsys.readouterr().out
    assert printed.index("Cross-validation") < printed.index("Validation") and "95% interval" in printed


def test_a_dominant_class_cannot_win_by_itself(layerlab):
    Path("rare.csv").write_text(noisy_table(1900, 100))
    plain, weighted = (
        layerlab(f"train --data rare.csv --epochs 8 {more}") for more in ("", "--class-weights")
    )
    assert plain["baseline"] == {"balanced_accuracy": 0.5} and "cross_validation" not in plain
    assert weighted["test"]["balanced_accuracy"] > plain["test"]["balanced_accuracy"] + 0.1


def test_the_folds_of_a_series_are_held_against_guessing_from_the_past(layerlab):
    days, noise = np.arange(56), np.random.default_rng(0).random((56, 2))
    rows = [
        f"2020-{1 + day // 28:02}-{1 + day % 28:02},{x:.3f},{day + e:.3f}"
        for day, (x, e) in zip(days, noise, strict=True)
    ]
    Path("rising.csv").write_text("\n".join(["date,x,y", *rows]))
    result = layerlab("train --data rising.csv --target y --epochs 1")
    # The mean of all that trains is about 9 from the folds. That of each fold's own past is farther.
    assert result["cross_validation"]["baseline"] > 13


def test_a_weak_guess_is_printed_with_its_runners_up(capsys, tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("a,b,c\n" + "".join(f"{n % 7}.5,{n % 5}.5,{n % 3}.5\n" for n in range(30)))
    for options, stream in (([], "out"), (["--json"], "err")):
        assert arguments.run(["inspect", str(path), *options], None) == 0
        assert "“c” is a guess. Runners-up: “a”, “b”" in getattr(capsys.readouterr(), stream)
    assert arguments.run(["inspect", str(path), "--target", "a"], None) == 0
    assert "guess" not in capsys.readouterr().out
