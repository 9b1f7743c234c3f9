"""No score counts text that the weights trained on."""

import math
from collections import Counter

import numpy as np
import pytest

from core.data.identity import Seen
from core.data.sequences import ngrams
from core.data.sequences.passages import PASSAGE, is_repeated, passage_hashes
from core.data.sequences.text_reader import corpus_of
from core.data.sequences.tokens import NEVER_SEEN, decode
from core.jobs import experiments, training
from core.jobs.replay import replay
from core.problems import Problem
from core.project.project import Project
from core.runs.run import Run
from core.samples.dataset import load
from core.samples.folds import folds
from core.samples.held_out import held_out_from
from core.samples.importing import with_imported
from tests.texts import names, prose

PLAIN = str.maketrans("\nçãé", " cae")


def project_of(text):
    return with_imported(Project(), corpus_of("a.txt", text))


def counted_text(dataset, rows):
    return [dataset.task.label_text(labels) for labels in dataset.labels[rows]]


def test_a_book_is_cut_in_order_and_each_label_is_the_next_character():
    text = prose()
    dataset = load(project_of(text))
    assert np.concatenate(dataset.samples.splits).tolist() == list(range(len(dataset.labels)))
    vocabulary = dataset.task.source.vocabulary
    for row, (inputs, labels) in enumerate(zip(dataset.inputs, dataset.labels, strict=True)):
        window = text[33 * row : 33 * (row + 1)]
        assert (decode(inputs, vocabulary), dataset.task.label_text(labels)) == (window[:32], window[1:])


def test_the_vocabulary_is_the_training_parts_under_any_split():
    text = prose()
    project = project_of(f"{text[:4200]}Ω{text[4200:]} 🚀!")
    assert "Ω" in project.source.vocabulary and "🚀" not in project.source.vocabulary
    assert np.count_nonzero(load(project).labels == NEVER_SEEN) >= 1
    for shares in ({}, {"validation": 0.3, "test": 0.3}):
        dataset = load(project.with_data(**shares))
        trained = {*dataset.inputs[dataset.train].flat, *dataset.labels[dataset.train].flat}
        assert {*dataset.inputs.flat, *dataset.labels.flat} - trained <= {-1, 0, NEVER_SEEN}


@pytest.mark.parametrize("seed", range(5))
def test_repeats_are_found_as_plain_searching_finds_them(seed):
    generator, text = np.random.default_rng(seed), prose(300, seed).lower().translate(PLAIN)
    for length in (20, 48, 49, 200):
        start, place = generator.integers(0, 1000, 2)
        text = text[:place] + text[start : start + length] + text[place:]

    def searched(length):
        found = np.zeros(len(text), bool)
        for start in range(len(text) - length + 1):
            found[start : start + length] |= text.find(text[start : start + length]) < start
        return found

    least, ours, most = searched(PASSAGE + 1), is_repeated(passage_hashes(text)), searched(PASSAGE)
    assert least.any() and (least <= ours).all() and (ours <= most).all()


def test_a_passage_that_comes_again_does_not_count_in_any_case_or_wrapping():
    text = prose()
    again = text[500:1500].upper().replace("\n", " ").replace("Ã", "A")
    dataset = load(project_of(f"{text}\n{again}"))
    assert dataset.task.counted(dataset.labels) <= len(text) * 32 / 33 + 2
    assert len(load(project_of(f"{text}\n" * 3)).labels) == len(load(project_of(text)).labels)
    with pytest.raises(Problem, match="passages that repeat"):
        load(project_of("The same line, over and over again.\n" * 200))


@pytest.mark.parametrize(("before", "context"), [("", 32), ("A new first line.\n", 32), ("", 20), ("", 64)])
def test_weights_are_not_scored_on_what_they_read_in_other_windows(before, context):
    text = prose(6000)
    first = load(project_of(text))
    read = len(first.train) * 33 + len(before)
    project = project_of(before + text).with_data(context=context, validation=0.3)
    dataset = held_out_from(load(project), first.seen)
    assert len(dataset.validation) > 20 and dataset.validation.min() >= read // (context + 1)


@pytest.mark.parametrize("seed", range(3))
def test_copies_of_a_name_stay_together_and_every_character_trains(seed):
    listed = [*names(), *(name.upper() for name in names()[:80]), "Žižek", "Ørsted", "Ñu", "Wyx"]
    project = project_of("\n".join(listed)).with_seed(seed)
    whole = load(project)
    assert counted_text(whole, slice(None)) == listed
    assert set(whole.labels[whole.train].flat) - {-1} == set(range(2, len(project.source.vocabulary)))
    continued = held_out_from(load(project.with_seed(9).with_data(test=0.05, validation=0.05)), whole.seen)
    for dataset in (whole, continued, *folds(project, whole, 3, Seen())):
        parts = [
            {name.lower() for name in counted_text(dataset, dataset.rows(split))} for split in dataset.splits
        ]
        assert sum(map(len, parts)) == len(set().union(*parts))
    assert not set(continued.test) & set(whole.train)


def kneser_ney(grams, asked, tokens):
    """From the textbook, with dictionaries."""
    if not asked:
        return 1 / tokens
    counts = Counter(grams)
    shorter = kneser_ney([gram[1:] for gram in counts], asked[1:], tokens)
    following = [count for gram, count in counts.items() if gram[:-1] == asked[:-1]]
    if not following:
        return shorter
    return (max(counts[asked] - 0.75, 0) + 0.75 * len(following) * shorter) / sum(following)


@pytest.mark.parametrize("text", [prose(200), "\n".join(names(60))], ids=["book", "list"])
def test_the_counting_models_match_the_textbook(text):
    dataset = load(project_of(text))
    tokens = len(dataset.task.source.vocabulary)
    learned, asked = ((dataset.inputs[rows], dataset.labels[rows]) for rows in (dataset.train, dataset.test))

    def grams(part, order, least):
        return [
            (*inputs[max(0, place + 2 - order) : place + 1], label)
            for inputs, labels in zip(*(each.tolist() for each in part), strict=True)
            for place, label in enumerate(labels)
            if label >= 0 and place + 2 >= least
        ]

    known = {order: grams(learned, order, order) for order in (2, 3, 4)}
    expected = [-math.log(kneser_ney(known[len(gram)], gram, tokens)) for gram in grams(asked, 4, 2)]
    losses = ngrams.ngram_losses(learned, asked, tokens, lambda: None)
    np.testing.assert_allclose(losses[asked[1] >= 0], expected, rtol=1e-5)
    counts = Counter(gram[-1] for gram in known[2])
    shares = [(counts[gram[-1]] + 1) / (counts.total() + tokens) for gram in grams(asked, 2, 2)]
    assert dataset.task.baseline(learned[1], asked[1]) == pytest.approx(-np.log(shares).mean())


@pytest.mark.parametrize("is_list", [False, True])
def test_a_fold_knows_only_the_characters_that_it_trains_on(is_list, monkeypatch):
    rare = [chr(0x4E00 + place) for place in range(20)]
    if is_list:
        text = "\n".join(name + "".join(rare[place : place + 1]) for place, name in enumerate(names(60)))
    else:
        text = "".join(prose()[200 * place : 200 * (place + 1)] + each for place, each in enumerate(rare))
    project = project_of(text).with_training(epochs=1)
    whole, given = load(project), []
    run = training.train(Run(project=project), whole, "CPU", lambda share: None)
    monkeypatch.setattr(experiments, "replay", lambda *args: given.append(args[2]) or replay(*args))
    experiments.cross_validate(run, 2, "CPU", lambda share: None)
    assert len(given) == 2
    for fold in given:
        known = np.union1d(whole.inputs[fold.train], whole.labels[fold.train])
        for ours, theirs in ((fold.inputs, whole.inputs), (fold.labels, whole.labels)):
            is_new = ~np.isin(theirs[fold.test], known) & (theirs[fold.test] > NEVER_SEEN)
            assert is_new.any() and (ours[fold.test] == np.where(is_new, NEVER_SEEN, theirs[fold.test])).all()
            assert (ours[fold.train] == theirs[fold.train]).all()
