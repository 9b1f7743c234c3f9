"""Autoencoders, against Keras, SciPy and scikit-learn."""

import csv
import json
import runpy

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage, stats
from sklearn.decomposition import PCA

from core.cli.arguments import run as command
from core.data.sources.redrawn import with_noise
from core.engine.libraries import keras
from core.export.exporting import export
from core.export.reports import write_predictions
from core.files import project_file
from core.files.keras.model_import import open_model
from core.files.work import Work
from core.jobs import codes, digit_reader, matching, plain_redrawing
from core.jobs.experiments import cross_validate
from core.jobs.training import scores, train
from core.jobs.transfer import adopt
from core.jobs.weights import model_of
from core.project.checks import blocking
from core.project.examples import example
from core.project.kept_weights import kept_stages
from core.project.project import Project
from core.project.tasks.reconstruction import as_bytes
from core.project.training import Augmentation
from core.runs.run import Run
from core.samples.dataset import load


def briefly_trained(name, **training):
    project = example(name).project.with_data(limit=256, validation=0.005)
    project = project.with_training(epochs=2, batch_size=32, precision="float32", **training)
    return train(Run(project=project), load(project), "CPU", lambda share: None)


@pytest.fixture(scope="module", params=["digit-map", "denoiser"])
def run(request):
    return briefly_trained(request.param)


def test_scores_and_exports_agree_with_plain_keras(run, tmp_path, capsys):
    dataset, files = load(run.project), export(run.project, run, "keras", tmp_path / "m.keras")
    model, rows = keras.models.load_model(files[0]), dataset.validation
    drawn, clean = model(dataset.inputs[rows].astype("float32")).numpy(), dataset.labels[rows] / 255
    score = scores(run, dataset, ["validation"])["validation"]
    assert score.mse == pytest.approx(np.mean((drawn - clean) ** 2), rel=1e-4)
    assert score.mse == pytest.approx(run.history[-1].validation.mse, rel=1e-5)
    loss = keras.losses.get("binary_crossentropy" if run.project.source.noise else "mse")
    assert score.loss == pytest.approx(np.mean(loss(clean, drawn)), rel=1e-3)
    mean = dataset.labels[dataset.train].mean(axis=0) / 255
    assert score.baseline == pytest.approx(np.mean((mean - clean) ** 2), rel=1e-4)

    Image.fromarray(dataset.inputs[rows[0], ..., 0]).save(picture := tmp_path / "digit.png")
    wanted = 255 * drawn[0, ..., 0]
    np.testing.assert_allclose(runpy.run_path(str(files[1]))["predict"](picture), wanted, atol=0.51)
    assert command(["predict", "--json", "--model", str(files[0]), str(picture)], None) == 0
    np.testing.assert_allclose(json.loads(capsys.readouterr().out)[0]["picture"], wanted, atol=0.51)
    opened = open_model(files[0], Project()).project
    assert (opened.layers, opened.data) == (run.project.layers, run.project.data)


def test_the_table_of_answers_has_each_pictures_error(tmp_path):
    run = briefly_trained("digit-map")
    write_predictions(tmp_path / "answers.csv", run, lambda: None)
    header, *lines = csv.reader((tmp_path / "answers.csv").read_text("utf-8-sig").splitlines())
    errors = [float(error) for _sample, part, error in lines if part == "Validation"]
    assert header[-1] == "squared error"
    assert np.mean(errors) == pytest.approx(run.history[-1].validation.mse, rel=1e-4)


def test_the_two_halves_make_the_whole_and_augmentation_is_left_out():
    run, moved = (briefly_trained("digit-map", augmentation=Augmentation(shift=shift)) for shift in (0, 0.3))
    assert run.history == moved.history
    model, pictures = model_of(run.project, run.checkpoint), load(run.project).inputs[:5]
    found = codes.encode(model, pictures)
    assert found.shape == (5, 2)
    np.testing.assert_allclose(codes.decode(model, found), model.answers(pictures), atol=1e-5)


def test_it_is_saved_trained_without_validation_and_started_from_a_classifier(tmp_path):
    run = briefly_trained("digit-map")
    project_file.save(tmp_path / "map.layerlab", Work(run.project, (run,), run))
    assert project_file.load(tmp_path / "map.layerlab").run.history == run.history
    alone = run.project.with_data(validation=0.0)
    assert train(Run(project=alone), load(alone), "CPU", lambda share: None).history[-1].train.mse < 0.1
    adopted = adopt(digit_reader.shipped()[1], run.project)
    assert not blocking(adopted) and kept_stages(adopted)


@pytest.mark.slow
def test_cross_validation_pools_the_errors_of_its_folds():
    spread = cross_validate(briefly_trained("digit-map"), 2, "CPU", lambda share: None)
    assert spread.pooled.mse == pytest.approx(spread.mean, rel=0.01)


def test_a_longer_code_is_mapped_as_pca_maps_it():
    found = np.random.default_rng(0).normal(3, [1, 5, 2, 0.1], (200, 4))
    plane, pca = codes.CodePlane.through(found), PCA(2).fit(found)
    wanted = pca.inverse_transform(pca.transform(found))
    np.testing.assert_allclose(plane.codes_at(plane.places_of(found)), wanted, atol=1e-8)


def test_the_plain_methods_are_the_textbook_ones():
    pictures = load(example("digit-map").project).labels[:300]
    wanted = ndimage.median_filter(pictures, (1, 3, 3, 1))
    np.testing.assert_array_equal(as_bytes(plain_redrawing.median_filter(pictures)), wanted)
    rows = pictures.reshape(300, -1) / 255
    pca = PCA(3, svd_solver="full").fit(rows)
    redrawn = plain_redrawing.pca(pictures, 3)(pictures).reshape(300, -1)
    np.testing.assert_allclose(redrawn, pca.inverse_transform(pca.transform(rows)), atol=1e-3)


def test_the_noise_is_gaussian_and_clean_data_is_not_copied():
    noise = with_noise(np.full((600, 9, 9, 1), 128, np.uint8), 0.1, np.random.default_rng(0)) - 128.0
    assert noise.std() / 255 == pytest.approx(0.1, rel=0.02)
    assert stats.kstest(noise.ravel() / 25.5, "norm").statistic < 0.02
    dataset = load(example("digit-map").project)
    assert dataset.labels is dataset.inputs


def test_an_autoencoder_from_elsewhere_is_matched_with_its_pictures(tmp_path):
    layers = keras.layers
    model = keras.Sequential(
        [keras.Input((28, 28, 1)), layers.Flatten(), layers.Dense(784), layers.Reshape((28, 28, 1))]
    )
    model.set_weights([np.eye(784), np.zeros(784)])
    model.save(tmp_path / "copy.keras")
    match = matching.best_match(matching.matches(open_model(tmp_path / "copy.keras", Project())))
    assert match.run.project.source.name == "mnist-redrawn" and match.fit.skill == pytest.approx(1)


@pytest.mark.slow
def test_the_exported_script_trains_to_the_same_error(tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "Agg")
    monkeypatch.setattr("matplotlib.pyplot.show", lambda: None)
    project = example("denoiser").project
    runpy.run_path(str(export(project, None, "python", tmp_path / "lesson.py")[0]))
    theirs = float(capsys.readouterr().out.split()[-1])
    run = train(Run(project=project), load(project), "CPU", lambda share: None)
    assert theirs == pytest.approx(scores(run, load(project), ["test"])["test"].mse, rel=0.1)
