"""Texts from their file to their scores, answers and exports."""

import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from core.export.reports import write_answers
from core.files import project_file
from core.files.keras.model_import import open_model
from core.project.examples import example
from core.samples.dataset import load
from tests.core.cli.test_cli import layerlab  # noqa: F401
from tests.core.samples.test_messages import reviews


@pytest.mark.slow
def test_the_example_matches_a_linear_svm(layerlab):  # noqa: F811
    towns = load(example("towns-country").project)
    texts, svm = (
        np.array(towns.samples.texts),
        make_pipeline(TfidfVectorizer(analyzer="char", ngram_range=(1, 4)), LinearSVC()),
    )
    theirs = svm.fit(texts[towns.train], towns.labels[towns.train]).score(
        texts[towns.test], towns.labels[towns.test]
    )
    ours = layerlab("train --example towns-country")["test"]["accuracy"]
    print(ours, theirs)
    assert ours > theirs - 0.005


def test_answers_and_exports_agree(layerlab, monkeypatch):  # noqa: F811
    table = reviews(200)
    table.to_csv("t.csv", index=False)
    read = layerlab("inspect t.csv")
    assert [column["role"] for column in read["columns"]] == ["target", "input"] and read[
        "tokens"
    ] == "pieces"
    assert layerlab("train --data t.csv --seed 3 --out t.layerlab")["test"]["accuracy"] > 0.9

    Path("new.txt").write_text("Adorei, ÓTIMO 😀\npéssimo, odiei 日本\n", "utf-8")
    answers = layerlab("predict --model t.layerlab new.txt")
    assert [each["label"] for each in answers] == ["bom", "ruim"]
    layerlab("export t.layerlab --to keras --out m.keras")
    assert layerlab("predict --model m.keras new.txt") == answers
    exported = runpy.run_path("m_keras_predict.py")["predict"]("Adorei, ÓTIMO 😀")
    assert exported["bom"] == pytest.approx(answers[0]["confidence"], abs=1e-4)
    work = project_file.load(Path("t.layerlab"))
    assert open_model(Path("m.keras"), work.project.with_seed(0)).project.data == work.project.data

    new = reviews(30, seed=1)
    new[["texto"]].to_csv("new.csv", index=False)
    write_answers(Path("out.csv"), work.run, Path("new.csv"), lambda: None)
    assert (pd.read_csv("out.csv").iloc[:, 1] == new["nota"]).mean() > 0.9
    pd.concat([new, table.assign(texto=table["texto"] + " ok")]).to_csv("held.csv", index=False)
    [mark] = layerlab("evaluate t.layerlab --data held.csv")
    assert mark["count"] == 30 + 80

    monkeypatch.setenv("MPLBACKEND", "Agg")
    monkeypatch.setattr("matplotlib.pyplot.show", lambda: None)
    layerlab("train t.layerlab --epochs 8 --out t.layerlab")
    layerlab("export t.layerlab --to python --out t.py")
    assert runpy.run_path("t.py")["accuracy"] > 0.8
