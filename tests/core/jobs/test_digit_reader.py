from itertools import compress

import numpy as np
import pytest
from msgspec.structs import replace

import resources
from core.data.handwriting.digits import picture_of, pictures_of
from core.data.handwriting.strokes import Drawing, read_strokes
from core.data.identity import Seen
from core.data.sources.drawings import drawing_fingerprints
from core.engine.predictor import Predictor
from core.jobs import digit_reader
from core.jobs.teaching import reading_scores
from core.jobs.training import begin
from core.project.tasks.classification import is_unsure
from core.samples import dataset
from tools import train_reader
from tools.handwriting import forms, scribbles
from tools.handwriting import samples as reader_samples
from tools.handwriting.curves import trace
from tools.handwriting.hands import distorted


@pytest.fixture(scope="module")
def predictor():
    project, run = digit_reader.shipped()
    return Predictor(project, run.checkpoint)


def unsure_share(probabilities):
    return np.mean([is_unsure(row) for row in probabilities])


def test_the_shipped_reader_is_small_and_is_the_recipe_s_network():
    project, run = digit_reader.shipped()
    assert resources.path(digit_reader.FILE).stat().st_size < 3_000_000
    assert project == run.project == train_reader.recipe(*train_reader.SECOND_ROUND)
    assert project.source.name == "mnist"


def test_it_reads_the_mnist_test_set(predictor):
    mnist = dataset.load(digit_reader.shipped()[0])
    probabilities = predictor.predict(mnist.inputs[mnist.test])
    assert np.mean(probabilities.argmax(axis=1) == mnist.labels[mnist.test]) >= 0.994
    assert unsure_share(probabilities) < 0.02


def test_it_reads_99_percent_from_writers_that_it_never_saw(predictor, samples):
    taught, unseen = reader_samples.by_writer(read_strokes(samples / "pendigits_train.jsonl"))
    assert not {drawing.writer for drawing in taught} & {drawing.writer for drawing in unseen}
    probabilities = predictor.predict(pictures_of(unseen))
    assert unsure_share(probabilities) < 0.02
    assert np.mean(probabilities.argmax(axis=1) == [drawing.label for drawing in unseen]) >= 0.99


def test_it_knows_every_form(predictor):
    rng = np.random.default_rng(5)
    for digit, names in forms.FORMS.items():
        for name in names:
            pictures = np.array([picture_of(forms.write(digit, name, rng)) for _try in range(10)])
            assert np.sum(predictor.predict(pictures).argmax(axis=1) == digit) >= 9, (digit, name)


@pytest.mark.parametrize("families", [scribbles.TAUGHT, scribbles.UNTAUGHT], ids=["taught", "untaught"])
def test_it_doubts_scribbles(predictor, families):
    pictures, _labels = reader_samples.scribbles(families, 300, np.random.default_rng(5))
    assert unsure_share(predictor.predict(pictures)) >= 0.9


def test_doubt_allows_for_the_number_of_classes():
    assert is_unsure(np.array([0.3, 0.7]))
    assert not is_unsure(np.array([0.05, 0.95]))
    assert not is_unsure(np.array([0.75] + [0.25 / 99] * 99))
    assert is_unsure(np.full(10, np.nan))


def test_fine_tuning_learns_a_new_form_and_keeps_mnist(predictor):
    rng = np.random.default_rng(0)
    # The Arabic-Indic 7 is a V, which the reader takes for a scribble.
    sevens = [distorted(trace("0,0 40,100! 80,0", rng, 3), rng) for _try in range(30)]
    drawings = tuple(
        Drawing(label=7, strokes=tuple(tuple(map(tuple, s.tolist())) for s in each)) for each in sevens
    )
    project, run = digit_reader.shipped()
    tuning = digit_reader.fine_tuning(project, run.checkpoint, drawings)
    data = dataset.load(tuning)
    trainer = begin(tuning, data, "CPU", None)
    while not trainer.done:
        trainer.advance()
    kept_out = pictures_of(drawings)[~data.seen.holds(drawing_fingerprints(drawings))]
    assert len(kept_out) == 10
    assert np.sum(predictor.predict(kept_out)[:, 7] > 0.5) <= 1
    assert np.sum(trainer.predict(kept_out)[:, 7] > 0.5) >= 9
    assert trainer.score(data.validation[:2000]).accuracy > 0.99
    doodles = reader_samples.scribbles(scribbles.UNTAUGHT, 300, rng)[0]
    assert unsure_share(trainer.predict(doodles)) >= unsure_share(predictor.predict(doodles)) - 0.02


@pytest.mark.parametrize("writers", [["", "Ana"], ["Ana", "Bia"], ["", "Ana", "ana ", "Bia", "Caio", "Davi"]])
def test_the_score_of_teach_it_counts_no_writer_that_trained(writers):
    rng = np.random.default_rng(0)
    drawings = tuple(
        Drawing(label=digit, writer=writer, strokes=(tuple(map(tuple, rng.random((4, 2)).tolist())),))
        for writer in writers
        for digit in (1, 1, 7, 7)
    )
    project, run = digit_reader.shipped()

    def scored(seen):
        checkpoint = replace(run.checkpoint, provenance=replace(run.checkpoint.provenance, seen=seen))
        right = reading_scores(project, checkpoint, drawings, lambda: None, mnist=1).right
        return {each.writer.strip().lower() for each in drawings if each.fingerprint in right}

    seen = dataset.load(digit_reader.fine_tuning(project, run.checkpoint, drawings)).seen
    is_taught = seen.holds(drawing_fingerprints(drawings))
    taught = {each.writer.strip().lower() for each in compress(drawings, is_taught)}
    assert scored(seen) and not scored(seen) & taught and "" not in scored(seen)
    # An earlier round, when the collection held one drawing.
    assert writers[0].lower() not in scored(Seen(fingerprints=drawing_fingerprints(drawings[:1])))


def test_the_recipe_adds_to_the_training_part_only():
    project = train_reader.recipe(1, 0.004)
    mnist = dataset.load(project)
    made = reader_samples.training_set(project, [Drawing(label=1, strokes=(((0, 0), (0, 9)),))], share=0.002)
    assert set(made.train) == {*mnist.train, *range(70_000, 70_000 + 310)}
    assert set(made.labels[70_000:]) == set(range(-1, 10))
    assert made.inputs[70_000:].any(axis=(1, 2, 3)).all()


def test_it_knows_which_pen_digits_it_trained_on(samples):
    taught, held_out = reader_samples.by_writer(read_strokes(samples / "pendigits_train.jsonl"))
    seen = digit_reader.shipped()[1].checkpoint.provenance.seen
    assert (
        seen.holds(drawing_fingerprints(taught)).all()
        and not seen.holds(drawing_fingerprints(held_out)).any()
    )
