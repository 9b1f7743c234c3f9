"""A text, from its file to the network that writes it and to that network's exports."""

import csv
import runpy
import sys
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace

from core.cli import arguments
from core.data.sequences.text_reader import corpus_of
from core.engine.libraries import keras
from core.export.reports import write_predictions
from core.files import project_file
from core.files.keras.model_import import import_model
from core.files.work import Work
from core.jobs import experiments, transfer
from core.jobs.linear_baseline import cross_validated_linear_score, linear_score
from core.jobs.training import scores, train
from core.problems import Problem
from core.project.examples import example
from core.project.layers import Dense, Embedding
from core.project.project import Project
from core.project.suggestions import with_suggestion
from core.project.training import Training
from core.runs.run import Run
from core.samples.dataset import load
from core.samples.importing import with_imported
from tests.core.cli.test_cli import layerlab  # noqa: F401
from tests.texts import names, prose

# ruff: noqa: F811


def small_project(text):
    project = with_imported(Project(), corpus_of("a.txt", text))
    training = Training(epochs=12, learning_rate=0.03, patience=5)
    return with_suggestion(project, ([Embedding(output_dim=16), Dense(units=16, l2=0.001)], training))


def finished(project):
    dataset = load(project)
    run = train(Run(project=project.for_training), dataset, "CPU", lambda share: None)
    return replace(run, scores=scores(run, dataset, ["validation", "test"]))


@pytest.fixture(scope="module")
def runs():
    return {
        "book": finished(small_project(prose(2000))),
        "names": finished(small_project("\n".join(names(600)))),
    }


@pytest.fixture(params=["book", "names"])
def run(request, runs, layerlab):
    found = runs[request.param]
    project_file.save(Path("a.layerlab"), Work(found.project, (found,), found))
    return found


def test_it_writes_the_same_from_its_project_its_model_and_its_predict_file(run, layerlab, monkeypatch):
    options = "--prompt Bá😀 --count 1 --length 40 --temperature 1 --seed 3"
    [text] = layerlab(f"generate a.layerlab {options}")
    assert text.startswith("Bá😀") and set(text[3:]) <= set(run.project.source.vocabulary)
    assert len(text) == 43 or run.project.source.kind == "names"
    # Python imports an export's folder once, so no other test may use this name.
    layerlab("export a.layerlab --to keras --out writer.keras")
    assert layerlab(f"generate writer.keras {options}") == [text]
    monkeypatch.setattr(sys, "path", list(sys.path))
    assert runpy.run_path(str(Path("writer_keras_predict.py").resolve()))["predict"]("Bá😀", 40, 1, 3) == text
    imported = import_model(Path("writer.keras"), run.project.with_data(context=9))[1]
    assert scores(imported, load(imported.project), ["test"])["test"] == run.scores["test"]
    assert len(set(layerlab("generate a.layerlab --count 3 --length 9 --temperature 0"))) == 1


def test_its_score_is_plain_keras_loss_for_each_character_without_the_penalty(run, layerlab):
    layerlab("export a.layerlab --to keras --out m.keras")
    dataset, score = load(run.project), run.scores["test"]
    outputs = keras.models.load_model("m.keras").predict_on_batch(dataset.inputs[dataset.test])
    labels = dataset.labels[dataset.test]
    outputs, labels = outputs[labels >= 0], labels[labels >= 0]
    assert score.lead == pytest.approx(-np.log(outputs[np.arange(len(labels)), labels]).mean(), rel=1e-4)
    assert (score.count, score.accuracy) == (len(labels), pytest.approx((outputs.argmax(1) == labels).mean()))
    assert score.interval[0] < score.lead < score.interval[1] < score.baseline and score.lead < score.loss
    assert linear_score(run.project, dataset, "test", lambda: None).lead < score.baseline
    write_predictions(Path("p.csv"), run, lambda: None)
    with Path("p.csv").open(encoding="utf-8-sig", newline="") as file:
        losses = [float(row[-1]) for row in csv.reader(file) if row[1] == "Test"]
    assert sum(losses) / score.count == pytest.approx(score.lead, rel=1e-4)


@pytest.mark.slow
def test_its_script_trains_as_well(runs, layerlab, capsys, monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "Agg")
    monkeypatch.setattr("matplotlib.pyplot.show", lambda: None)
    run = runs["names"]
    project_file.save(Path("a.layerlab"), Work(run.project))
    layerlab("export a.layerlab --to python --out s.py")
    runpy.run_path("s.py")
    printed = capsys.readouterr().out.rpartition("Test loss:")[2]
    assert float(printed) == pytest.approx(run.scores["test"].lead, abs=0.05)


def test_held_back_text_counts_only_what_is_new(run, layerlab):
    corpus = run.project.source.corpus
    Path("old.txt").write_text(corpus.text[3:2000], "utf-8")
    Path("new.txt").write_text("\n".join(names(seed=5)) if corpus.is_list else prose(seed=5), "utf-8")
    [old], [new] = (layerlab(f"evaluate a.layerlab --data {name}.txt") for name in ("old", "new"))
    assert old.get("count", 0) < (800 if corpus.is_list else 1) and new["count"] > 1000
    assert new["loss"] == pytest.approx(run.scores["test"].loss, abs=0.2)


def test_folds_are_scored_in_nats(runs):
    run = runs["book"]
    spread = experiments.cross_validate(run, 2, "CPU", lambda share: None)
    assert min(spread.values) <= spread.mean <= max(spread.values) < spread.pooled.baseline
    assert 0 < cross_validated_linear_score(run, 2, lambda: None).lead < spread.pooled.baseline


def test_weights_do_not_move_to_other_characters(runs):
    run = runs["book"]
    other = small_project(prose(2000).replace("b", "x"))
    assert len(other.source.vocabulary) == len(run.project.source.vocabulary)
    with pytest.raises(Problem, match="other characters"):
        transfer.adopt(run, other)


def test_a_text_file_trains_from_the_command_line(layerlab):
    Path("a.txt").write_text(prose(1500), "utf-8")
    assert layerlab("inspect a.txt")["text"] == "book"
    Path("t.txt").write_text("".join(f"{place}\t{name}\n" for place, name in enumerate(names())), "utf-8")
    assert "text" not in layerlab("inspect t.txt") and "text" in layerlab("inspect t.txt --as text")
    result = layerlab("train --data a.txt --epochs 10 --out a.layerlab")
    assert result["test"]["count"] > 500 and result["test"]["loss"] < result["baseline"]["loss"]
    assert [len(text) for text in layerlab("generate a.layerlab")] == [300]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("generate a.layerlab --count 0", "--count"),
        ("generate a.layerlab --temperature nan", "--temperature"),
        ("generate a.layerlab --count 9999 --length 9999", "too much"),
        ("predict --model a.layerlab a.layerlab", "layerlab generate"),
        (f"generate {Path(__file__).parents[3] / 'resources' / 'reader.layerlab'}", "does not write"),
    ],
    ids=range(5),
)
def test_what_cannot_be_written_is_explained(line, cause, run, capsys):
    assert arguments.run(line.split(maxsplit=1) if "reader" in line else line.split(), None) == 2
    assert cause in capsys.readouterr().err


@pytest.mark.slow
@pytest.mark.parametrize("name", ["towns-invent", "tiny-gpt"])
def test_the_examples_beat_the_4_gram_model(name):
    run = finished(example(name).project)
    for split, score in run.scores.items():
        counting = linear_score(run.project, load(run.project), split, lambda: None).lead
        print(f"{name}, {split}: {score.lead:.3f}; 4-gram model: {counting:.3f}")
        assert score.lead < counting
