"""From a table of texts and classes to rows of tokens."""

import csv
import unicodedata

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.svm import LinearSVC

from core.data.sequences.tokens import NEVER_SEEN
from core.export.exporting import FORMATS, private_contents
from core.jobs import experiments, training
from core.project.project import Project
from core.project.tasks.ngram_model import ngram_guesses
from core.runs.run import Run
from core.samples.dataset import load
from core.samples.importing import read_data, with_imported
from core.samples.new_messages import encode_messages
from core.samples.table_jobs import other_jobs, with_job

TELLING = {"bom": ["ótimo", "adorei", "😀"], "ruim": ["péssimo", "odiei", "😡"]}


def reviews(count, seed=0):
    """Made-up words, with one among them that tells the class."""
    rng = np.random.default_rng(seed)
    labels = list(TELLING) * (count // 2)
    words = (["".join(rng.choice(list("abcdeilmnoprstuãç"), 5)) for _word in range(5)] for _label in labels)
    texts = [
        " ".join(rng.permutation([*own, rng.choice(TELLING[label])]))
        for own, label in zip(words, labels, strict=True)
    ]
    return pd.DataFrame({"nota": labels, "texto": texts})


@pytest.fixture
def opened(tmp_path):
    def opening(table, **options):
        table.to_csv(tmp_path / "texts.csv", index=False, **options)
        return with_imported(Project(), read_data(tmp_path / "texts.csv"))

    return opening


@pytest.mark.parametrize("count", [60, 7000])
def test_every_text_is_read_whole(opened, count):
    table = reviews(count)
    table.loc[::7, "texto"] += '\nFoi "assim", disse\num outro, parágrafo\nfim'
    table.loc[5, "texto"] = None
    source = opened(table).source
    assert [text.split() for text in source.messages.texts] == table["texto"].dropna().str.split().tolist()
    assert "1 row has no text" in source.notes[0]


def test_a_message_in_a_file_without_quoting_may_begin_with_a_quotation_mark(opened):
    table = reviews(60)
    table.loc[::2, "texto"] += " e mais nada"
    table.loc[[3, 9], "texto"] = '"' + table["texto"]
    project = opened(table, sep="\t", header=False, quoting=csv.QUOTE_NONE)
    assert list(project.source.messages.texts) == table["texto"].tolist()


@pytest.mark.parametrize("seed", range(3))
def test_the_vocabulary_is_the_training_parts(opened, seed):
    project = opened(reviews(100)).with_data(split_seed=seed, test=0.1 + seed / 10)
    dataset, vocabulary = load(project), project.source.vocabulary
    counter = CountVectorizer(analyzer="char", ngram_range=(1, 4), min_df=2)
    counter.fit(f" {dataset.samples.texts[row]} " for row in dataset.train)
    assert set(vocabulary[2:]) == set(counter.vocabulary_)
    typed = encode_messages(project, ["Ótimo 😀", unicodedata.normalize("NFD", " ótimo   😀"), "日本"])
    assert (typed[0] == typed[1]).all() and vocabulary.index("😀") in typed[0]
    assert set(typed[2]) == {0, NEVER_SEEN, vocabulary.index(" ")}


def test_what_a_fold_trains_on_does_not_depend_on_the_texts_that_it_holds_out(opened, monkeypatch):
    project = opened(reviews(100)).with_training(epochs=1)
    run, folds = training.train(Run(project=project), load(project), "CPU", lambda share: None), []
    monkeypatch.setattr(experiments, "replay", lambda *given: folds.append(given[2]) or run.checkpoint)
    experiments.cross_validate(run, 2, "CPU", lambda share: None)
    assert len(folds) == 2
    for fold in folds:
        counter = CountVectorizer(analyzer="char", ngram_range=(1, 4), min_df=2, binary=True)
        counter.fit(f" {fold.samples.texts[row]} " for row in fold.train)
        known = counter.transform(f" {text} " for text in fold.samples.texts).sum(axis=1).A1
        is_whole = fold.inputs[:, 0] == 0
        assert ((fold.inputs > NEVER_SEEN).sum(axis=1) == known)[is_whole].all() and is_whole.mean() > 0.9


@pytest.mark.parametrize("seed", range(3))
def test_copies_and_near_copies_stay_in_one_part(opened, seed):
    table = reviews(60, seed)
    texts = table["texto"]
    copies = [texts, texts.str.upper() + "!!", texts + " ok", texts + " 555 0123", texts.str[1:]]
    dataset = load(opened(pd.concat([table.assign(texto=each) for each in copies])))
    originals = [set(dataset.rows(split) % 60) for split in dataset.splits]
    assert sum(map(len, originals)) == 60 == len(set(dataset.identity.groups))


def of_patterns(label, patterns):
    """Thirty texts, which differ only in a number within each pattern."""
    texts = reviews(2 * patterns, seed=len(label))["texto"]
    return pd.DataFrame({"nota": label, "texto": [f"{texts[n % patterns]} {n}" for n in range(30)]})


@pytest.mark.parametrize("patterns", [(1, 1), (2, 2), (1, 9), (3, 3), (1, 9, 9), (2, 3, 9)])
def test_no_score_counts_a_text_of_a_pattern_that_trains(opened, patterns):
    labels = ["x" * length for length in range(1, len(patterns) + 1)]
    project = opened(pd.concat(map(of_patterns, labels, patterns)))
    dataset, source = load(project), project.source
    parts = [
        {source.messages.texts[row].rsplit(" ", 1)[0] for row in dataset.rows(s)} for s in dataset.splits
    ]
    assert sum(map(len, parts)) == sum(patterns)
    is_scored = sorted(patterns)[-2] >= 3
    assert dataset.splits == (["train", "validation", "test"] if is_scored else ["train"])
    assert project.data.has_validation == project.data.has_test == is_scored != bool(source.why_no_score)
    assert ("“x”" in " ".join([source.why_no_score, *source.notes])) == (patterns[0] < 3)


def test_a_table_with_measurements_stays_a_table_until_the_user_chooses(opened):
    table = (
        reviews(60).rename(columns={"texto": "remarks"}).assign(weight=np.random.default_rng(0).random(60))
    )
    project = opened(table[["weight", "remarks", "nota"]])
    assert project.source.kind == "table" and other_jobs(project.source) == ["messages"]
    assert with_job(with_job(project, "messages"), "table") == project


@pytest.mark.parametrize("classes", [2, 3])
def test_the_linear_model_is_scikit_learns(classes):
    texts, rng = reviews(300)["texto"].tolist(), np.random.default_rng(0)
    labels = np.where(rng.random(300) < 0.3, rng.integers(classes, size=300), np.arange(300) % 2)
    inputs = TfidfVectorizer(analyzer="char", ngram_range=(1, 4), binary=True)
    spaced = [f" {text} " for text in texts]
    theirs = (
        LinearSVC()
        .fit(inputs.fit_transform(spaced[:150]), labels[:150])
        .predict(inputs.transform(spaced[150:]))
    )
    ours = ngram_guesses(texts[:150], labels[:150], np.ones(150), texts[150:], lambda: None)
    assert (ours == theirs).mean() > 0.99


@pytest.mark.parametrize(("tokens", "secret"), [("words", "wyxkq"), ("pieces", "yxkq"), ("characters", "w")])
def test_a_name_in_one_text_is_in_no_export_however_often_the_text_is_copied(opened, tokens, secret):
    copies = pd.DataFrame({"nota": "bom", "texto": ["falei com Wyxkq", "Falei com WYXKQ!"] * 2})
    project = opened(pd.concat([reviews(60), copies])).with_data(tokens=tokens, validation=0.0, test=0.05)
    assert {60, 61, 62, 63} <= set(load(project).train)
    assert secret not in project.source.vocabulary and len(project.source.vocabulary) > 5
    for to in FORMATS:
        assert "your texts" in private_contents(project, None, to) or "data file" in private_contents(
            project, None, to
        )
        assert not private_contents(Project().with_source("towns"), None, to)
