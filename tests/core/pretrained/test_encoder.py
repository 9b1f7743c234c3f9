"""The pretrained network against timm, and in training, explaining and exports."""

import json
import os
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image

from core.cli import arguments
from core.engine import inside
from core.engine.encoder import features, mobilenet
from core.engine.encoder.graph import maps_of_whole
from core.engine.encoder.keras_model import keras_encoder
from core.engine.libraries import keras
from core.export.exporting import export
from core.files import project_file
from core.files.keras.model_import import import_model, own_export_alone
from core.files.work import Work
from core.inside.pretrained import class_names, sight_of
from core.jobs import experiments, training
from core.jobs.explaining import explain
from core.jobs.weights import model_of
from core.problems import Problem
from core.project.checks import blocking, mistakes
from core.project.layers import KINDS, Dense, Dropout, Pretrained
from core.samples import dataset
from core.samples.input_kinds.photos import restarted
from tests.core.export.test_oldest_keras import OLDEST
from tests.core.pretrained.photos import mosaics, pattern, project_of, trained


@pytest.fixture
def run(pretrained, tmp_path):
    return trained(project_of(tmp_path / "photos"))


def test_it_gives_what_timm_gave(pretrained):
    timm = json.loads(Path(__file__).with_name("timm_outputs.json").read_text())
    means = np.mean(maps_of_whole(mosaics().astype("f"))[-1], axis=(1, 2))
    logits = mobilenet.imagenet_logits(means)
    np.testing.assert_allclose(means[:, ::40], timm["pooled"], atol=1e-4)
    np.testing.assert_allclose(logits[:, ::40], timm["logits"], atol=1e-4)
    assert logits.argmax(axis=1).tolist() == timm["top"]
    assert class_names(logits.argmax(axis=1))[2] == "window screen"
    powers = np.exp(mobilenet.imagenet_logits(features.last_maps(mosaics()[0]).mean(axis=(0, 1))))
    softmax = powers / powers.sum()
    np.testing.assert_allclose(sight_of(mosaics()[0]).probabilities, np.sort(softmax)[::-1][:5], rtol=1e-3)


def test_the_keras_layers_agree_on_a_small_grey_picture(pretrained):
    pictures = mosaics()[:, :40, :50, :1]
    model = keras_encoder((40, 50, 1))
    np.testing.assert_allclose(model(pictures.astype("f")), features.features_of(pictures), atol=1e-4)
    assert model.count_params() == Pretrained.fixed_parameters


def test_it_is_suggested_only_where_it_is_present(tmp_path, request):
    project = project_of(tmp_path / "before")
    assert not project.has_encoder and project.source.shape == (64, 64, 3)
    request.getfixturevalue("pretrained")
    project = project_of(tmp_path / "after")
    assert project.has_encoder and project.source.shape == (224, 224, 3) and not mistakes(project)
    assert not project_of(tmp_path / "small", size=32).has_encoder
    assert not restarted(project, False).has_encoder


def test_fixes_mend_any_stack_that_has_it(tmp_path):
    rng, start = np.random.default_rng(0), restarted(project_of(tmp_path, size=32), True)
    for _trial in range(150):
        project = start.with_source(rng.choice(["mnist", "iris"])) if _trial % 5 == 0 else start
        for kind in rng.choice([*KINDS.values(), Pretrained], 3):
            project = project.insert(rng.integers(len(project.layers) + 1), kind())
        for _fix in range(20):
            project = mistake.fixed if (mistake := blocking(project)) else project
        assert not blocking(project), project.layers
        assert project.source.is_own or not project.has_encoder


def test_features_are_computed_once_for_all_runs_and_folds(run, monkeypatch):
    monkeypatch.setattr(features, "computed_features", None)
    data = dataset.load(run.project)
    assert training.scores(run, data, ["train"])["train"].accuracy == 1
    deeper = run.project.insert(1, Dense(units=8)).insert(1, Dropout()).with_data(split_seed=5)
    assert experiments.cross_validate(trained(deeper.with_training(epochs=2)), 2, "CPU", lambda share: None)
    assert {name.partition("/")[0] for name in run.checkpoint.variables} == {"2"}


def test_inside_has_the_true_gradient_at_the_features(run):
    data, kernel = dataset.load(run.project), run.checkpoint.variables["2/kernel"]
    found = inside.gradients(run.project, run.checkpoint, data.inputs[:1], data.labels[:1])
    error = model_of(run.project, run.checkpoint).predict(data.inputs[:1]) - np.eye(3)[data.labels[:1]]
    np.testing.assert_allclose(found.of_sums[0], error @ kernel.T, atol=1e-5)


def test_the_heat_lies_on_the_evidence_and_a_stranger_gets_not_sure(run, tmp_path, capsys):
    model, rng = model_of(run.project, run.checkpoint), np.random.default_rng(1)
    photo = pattern("checks", rng)
    found = explain(model, photo)
    np.testing.assert_allclose(found.probabilities, model.answers(photo[None])[0], atol=1e-5)
    assert found.probabilities.argmax() == found.nearest_labels[0] == 0 and not found.is_unsure
    half = np.concatenate([photo[:, :112], np.full((224, 112, 3), 128, np.uint8)], axis=1)
    heat = explain(model, half).heat
    assert heat.shape == (16, 16) and heat[:, :9].sum() > 3 * heat[:, 9:].sum()
    stranger = np.broadcast_to(np.arange(224, dtype=np.uint8)[:, None, None], (224, 224, 3))
    assert explain(model, stranger).is_unfamiliar

    data = dataset.load(run.project)
    nearest = explain(model, data.inputs[data.test[0]]).nearest
    assert all((data.inputs[data.train] == each).all(axis=(1, 2, 3)).any() for each in nearest)

    project_file.save(tmp_path / "p.layerlab", Work(run.project, (run,), run))
    for name, pixels in (("a.png", photo), ("b.png", stranger)):
        Image.fromarray(pixels).save(tmp_path / name)
    files = [str(tmp_path / name) for name in ("p.layerlab", "a.png", "b.png")]
    assert arguments.run(["predict", "--json", "--model", *files], None) == 0
    assert [answer["unsure"] for answer in json.loads(capsys.readouterr().out)] == [False, True]


def test_a_network_from_scratch_gets_a_heat_map_too(tmp_path):
    run = trained(project_of(tmp_path, size=16).with_training(epochs=1))
    model, photo = model_of(run.project, run.checkpoint), dataset.load(run.project).inputs[0]
    found = explain(model, photo)
    np.testing.assert_allclose(found.probabilities, model.answers(photo[None])[0], atol=1e-5)
    assert found.heat.shape == (5, 5) and not len(found.nearest)


@pytest.mark.parametrize(
    ("to", "name"),
    [
        ("keras", "m.keras"),
        *(
            pytest.param(to, f"m.{name}", marks=pytest.mark.slow)
            for to, name in (("h5", "h5"), ("weights", "weights.h5"))
        ),
    ],
)
def test_an_exported_model_answers_as_the_app_does_and_opens_again(run, tmp_path, to, name):
    written = export(run.project, run, to, tmp_path / name)
    photos = dataset.load(run.project).inputs[:2]
    wanted = model_of(run.project, run.checkpoint).predict(photos)
    if to != "weights":
        script = runpy.run_path(str(written[1]))
        np.testing.assert_allclose(script["model"](photos.astype("f")), wanted, atol=1e-4)
        assert "dots" in script["predict"](tmp_path / "photos" / "dots" / "0.png")
    for opened in (import_model(written[0], restarted(run.project, False))[1], own_export_alone(written[0])):
        assert opened.project.layers == run.project.layers
        np.testing.assert_array_equal(model_of(opened.project, opened.checkpoint).predict(photos), wanted)


@pytest.mark.slow
def test_a_model_whose_pretrained_weights_were_changed_is_refused(run, tmp_path):
    model = keras.models.load_model(export(run.project, run, "keras", tmp_path / "m.keras")[0])
    model.layers[0].weights[0].assign_add(np.ones(model.layers[0].weights[0].shape))
    model.save(tmp_path / "tuned.keras")
    with pytest.raises(Problem, match="does not have the weights"):
        import_model(tmp_path / "tuned.keras", run.project)


@pytest.mark.slow
def test_the_script_trains_on_the_same_features(run, tmp_path, monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "Agg")
    monkeypatch.setattr("matplotlib.pyplot.show", lambda: None)
    project, data = run.project.with_training(epochs=15), dataset.load(run.project)
    script = runpy.run_path(str(export(project, None, "python", tmp_path / "lesson.py")[0]))
    np.testing.assert_allclose(script["x_test"], features.features_of(data.inputs[data.test]), atol=1e-4)
    guesses = np.argmax(script["whole_model"](data.inputs[data.train].astype("f")), axis=1)
    assert (guesses == data.labels[data.train]).mean() > 0.9


@pytest.mark.skipif(not (OLDEST / "keras").is_dir(), reason="the oldest Keras is not installed")
@pytest.mark.slow
def test_the_oldest_keras_loads_it(run, tmp_path):
    export(run.project, run, "keras", tmp_path / "m.keras")
    export(run.project, run, "h5", tmp_path / "m.h5")
    export(run.project, run, "python", tmp_path / "m.py")
    code = (
        "import keras, sys; print([keras.saving.load_model(name).output_shape[1] for name in sys.argv[1:]])"
    )
    command = [sys.executable, "-c", code, "m.keras", "m.h5", "m_python_pretrained.keras"]
    environment = os.environ | {"PYTHONPATH": str(OLDEST.resolve())}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.stdout.strip() == "[3, 3, 1280]", done.stderr[-2000:]


def test_a_project_opens_without_the_model_and_training_says_what_is_missing(run, pretrained, tmp_path):
    project_file.save(tmp_path / "p.layerlab", Work(run.project, (run,), run))
    pretrained.unlink()
    work = project_file.load(tmp_path / "p.layerlab")
    assert work.run.project.has_encoder
    with pytest.raises(Problem, match="not on this computer"):
        trained(replace(work.project))
