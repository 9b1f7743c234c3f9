"""The R scripts. Those that run share one R process, since each start imports TensorFlow."""

import dataclasses
import json
import os
import shutil
import subprocess
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace

from core import i18n
from core.data.tables.table import Column, Table
from core.export import encoder, fitting
from core.export.exporting import export
from core.export.languages import R
from core.export.model import layer_code
from core.export.script import script
from core.export.writers import input_writer
from core.jobs.training import dataset_of, scores
from core.jobs.transfer import starting_checkpoint
from core.project import layers as L
from core.project import schedules
from core.project.examples import example, examples
from core.project.kept_weights import keeping
from core.project.project import Project
from core.project.provenance import Provenance
from core.project.stages import parameters, stages
from core.project.training import Augmentation, Training
from core.samples import dataset
from core.samples.input_kinds.photos import restarted
from tests.core.export.scripts import HOSTILE, app_score, stacked, variants
from tests.core.export.test_exporting import finished, image_set_project, outputs
from tests.core.pretrained.photos import project_of
from tests.own_data import noisy_table, own_project

AWKWARD = [*HOSTILE, "`tick`", " space ", "%d\\n", "汉🙂", "left\u202eright", "TRUE", 'a\\"b', "x#y"]
SCHEDULES = ("steps", "cosine", "warm-up")


def brief(name, limit=0, **training):
    project = example(name).project.with_training(**{"epochs": 2, **training})
    return project.with_data(limit=limit) if limit else project


def softmax(units):
    return L.Dense(units=units, activation="softmax")


def awkward_table():
    rng, words = np.random.default_rng(0), tuple(AWKWARD)
    places = np.arange(10.0 * len(words)) % len(words)
    with_gaps = np.where(rng.random(len(places)) < 0.1, np.nan, rng.permutation(places))
    columns = [
        Column(name=AWKWARD[0], type="category", role="input", values=with_gaps, categories=words),
        Column(name=AWKWARD[1], type="category", role="target", values=places, categories=words),
        *(
            Column(name=n, type="number", role="input", values=rng.permutation(with_gaps))
            for n in AWKWARD[2:]
        ),
        Column(name="constant", type="number", role="input", values=places * 0 + 0.1),
    ]
    project = own_project(Table(name='"\nquit(status = 3)', columns=tuple(columns)))
    return project.append(softmax(len(words))).with_training(epochs=1)


def with_kept_weights(earlier):
    checkpoint = replace(finished(earlier).checkpoint, provenance=Provenance(seen=dataset.load(earlier).seen))
    project = keeping(earlier, checkpoint.as_trained(earlier)).with_data(split_seed=99, scaling="none")
    project = replace(project, layers=(replace(project.layers[0], trainable=False), *project.layers[1:]))
    return project.with_training(epochs=1)


def rare_class(output, *counts, **training):
    project = own_project(noisy_table(*counts)).append(output)
    return project.with_training(epochs=8, patience=1, learning_rate=0.3, class_weights=True, **training)


def picture_layers():
    return stacked(
        image_set_project().with_data(scaling="min-max"),
        L.ZeroPadding2D(),
        L.ConvBlock(filters=4),
        L.Residual(units=6, strides=2, skip="projection"),
        L.UpSampling2D(),
        L.Conv2D(filters=4, activation="linear", l1=0.001, l2=0.001),
        L.LeakyReLU(negative_slope=0.1),
        L.AveragePooling2D(),
        L.Activation(activation="gelu"),
        L.GlobalAveragePooling2D(),
        L.Dense(units=8, activation="leaky_relu"),
        L.Reshape(height=2, width=2),
        L.Flatten(),
        softmax(3),
    ).with_training(epochs=1, augmentation=Augmentation(shift=0.1, rotate=15, zoom=0.1, flip=True))


def sequence_layers():
    recurrent = [kind(units=3, return_sequences=True) for kind in (L.SimpleRNN, L.LSTM)]
    return stacked(
        brief("sunspots", 200, epochs=1).with_data(scaling="min-max"),
        L.Conv1D(filters=3, padding="causal"),
        L.MaxPooling1D(),
        *recurrent,
        L.GlobalMaxPooling1D(),
        L.Dense(units=1, activation="linear"),
    )


PROJECTS = {
    "iris": lambda: brief("iris", epochs=25, learning_rate=0.05, batch_size=128),
    "xor": lambda: brief("xor", epochs=5, learning_rate=0.05, schedule="steps"),
    "line": lambda: brief("linear-regression", epochs=6, learning_rate=0.2),
    "hand-made": lambda: brief("circles-features").with_data(validation=0.0),
    "perceptron": lambda: brief("perceptron", epochs=3, learning_rate=0.5),
    "penguins": lambda: brief(
        "penguins", loss="mean_squared_error", class_weights=True, optimizer="RMSprop"
    ).with_data(scaling="min-max"),
    "mpg": lambda: brief("mpg-network", epochs=20, patience=1, learning_rate=0.2, schedule="constant"),
    "awkward": awkward_table,
    "rare-of-two": lambda: rare_class(L.Dense(units=1, activation="sigmoid"), 570, 30),
    "rare-of-three": lambda: rare_class(softmax(3), 560, 20, 20, optimizer="SGD", momentum=0.5),
    "photos": lambda: image_set_project().with_training(epochs=1),
    "picture-layers": picture_layers,
    "handwriting": lambda: stacked(
        brief("handwriting", 300, epochs=1, class_weights=True), L.Flatten(), softmax(10)
    ).with_data(validation=0.01),
    "denoiser": lambda: brief("denoiser", 64, epochs=1).with_data(validation=0.01),
    "names": lambda: brief("towns-invent", 64, epochs=1, patience=1),
    "tiny-gpt": lambda: brief("tiny-gpt", 64, epochs=1).with_data(validation=0.01),
    "texts-to-classify": lambda: brief("towns-country", 64, epochs=1).with_data(validation=0.01),
    "co2": lambda: brief("co2"),
    "sequence-layers": sequence_layers,
    "kept-table": lambda: with_kept_weights(example("penguins").project),
    "kept-regression": lambda: with_kept_weights(example("mpg-network").project),
    "kept-photos": lambda: with_kept_weights(image_set_project()),
    "kept-series": lambda: with_kept_weights(
        stacked(example("co2").project, L.GRU(units=3), L.Dense(units=1, activation="linear"))
    ),
}


@cache
def project_named(name):
    return PROJECTS[name]()


def data_of(project):
    """With the split and the scaling that go with any kept weights."""
    start = starting_checkpoint(project, dataset.load(project))
    data = dataset_of(project, start)
    return dataclasses.replace(data, preparation=start.preparation) if start else data


def plain_layers():
    kinds = [kind for kind in L.KINDS.values() if not kind().parts((8, 8, 1))]
    return [layer.for_vocabulary(9) for kind in kinds for layer in variants(kind)]


def texts():
    rng, letters = np.random.default_rng(0), list("'\"`\\\n\r\t\x01{}#%é汉🙂\u2028\u202e\U000e0001 aU0")
    return ["".join(letters[i] for i in rng.integers(len(letters), size=8)) for _turn in range(300)]


def write_pieces(folder):
    """Scripts that try one part of the writer each, and print JSON."""
    dump = 'cat(reticulate::import("json")$dumps({}), "\\n")'.format
    pieces = {
        "layers": [dump(f"(NULL |> {layer_code(layer, R)})$get_config()") for layer in plain_layers()],
        "texts": [*R.listed("texts <- ", texts()), dump("texts")],
    }
    for name in SCHEDULES:
        pieces[name] = [
            "x_train <- matrix(0, 3190)",
            *fitting.schedule(Training(schedule=name, learning_rate=0.5), R),
            dump("sapply(seq(3L, 999L, 41L), function(step) as.numeric(rate(step)))"),
        ]
    for name, lines in pieces.items():
        (folder / name).mkdir()
        (folder / name / "lesson.R").write_text("\n".join(lines) + "\n", "utf-8")


def write_with_encoder(folder):
    project = restarted(project_of(folder / "photos", size=32), True).with_training(epochs=1)
    (folder / "lesson.R").write_text(script(project, language=R).text, "utf-8")
    (folder / encoder.FILE).touch()
    with (folder / "data.npz").open("wb") as file:
        input_writer(project).write_data(file, dataset.load(project))


@pytest.fixture(scope="module")
def ran(tmp_path_factory):
    """Gives the folder in which a script has run."""
    if not shutil.which("Rscript"):
        pytest.skip("R is not installed: see docs/export.md")
    has_keras = 'stopifnot(any(c("keras3", "keras") %in% .packages(all.available = TRUE)))'
    if subprocess.run(["Rscript", "-e", has_keras]).returncode:
        pytest.skip("R has neither keras3 nor keras: see docs/export.md")
    root = tmp_path_factory.mktemp("r")
    for name in PROJECTS:
        (root / name).mkdir()
        export(project_named(name), None, "r", root / name / "lesson.R")
    write_pieces(root)
    write_with_encoder(root / "pretrained")
    command = ["Rscript", Path(__file__).with_name("run_scripts.R"), *sorted(root.iterdir())]
    done = subprocess.run(command, env=os.environ | {"LC_ALL": "C.UTF-8"}, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr

    def folder_of(name):
        assert not (root / name / "error.txt").exists(), (root / name / "error.txt").read_text()
        return root / name

    return folder_of


def printed(folder):
    return (folder / "printed.txt").read_text("utf-8").splitlines()


def figure(folder, label=""):
    """The number on the last line that starts with `label`."""
    return float([line for line in printed(folder) if line.startswith(label)][-1].split()[-1])


def as_run(project, folder):
    """The weights that R trained, as a run of the app's."""
    names = [name for stage in stages(project) for name in stage.variable_shapes]
    # A Normalization layer's come first.
    arrays = list(np.load(folder / "weights.npz").values())[-len(names) :]
    run = finished(project)
    variables = {name: array.astype("f") for name, array in zip(names, arrays, strict=True)}
    return replace(
        run, checkpoint=replace(run.checkpoint, variables=variables, preparation=data_of(project).preparation)
    )


def leading(score):
    """What the script prints last."""
    return score.lead if score.rmse is None else score.rmse


@pytest.mark.slow
@pytest.mark.parametrize("name", PROJECTS)
def test_the_app_gives_the_same_outputs_and_score_with_the_weights_that_r_trained(name, ran):
    project, folder = project_named(name), ran(name)
    is_normalized = "adapt(" in (folder / "lesson.R").read_text("utf-8")
    measured = 2 * project.source.shape[-1] + 1 if is_normalized else 0
    made, run, data = np.load(folder / "made.npz"), as_run(project, folder), data_of(project)
    assert made["parameters"] - measured == parameters(project)
    np.testing.assert_allclose(made["outputs"], outputs(run, data.inputs[data.test[:8]]), atol=1e-4)
    score = scores(run, data, ["test"])["test"]
    assert figure(folder) == pytest.approx(leading(score), rel=1e-3, abs=1e-4)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "noise"), [("iris", 0.1), ("xor", 0.03), ("line", 0.03)])
def test_r_learns_as_well_as_the_app(name, noise, ran):
    assert figure(ran(name)) == pytest.approx(leading(app_score(project_named(name))), rel=noise)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["awkward", "penguins", "hand-made", "co2", "kept-table", "kept-series"])
def test_r_prepares_the_apps_inputs(name, ran):
    data = data_of(project_named(name))
    wanted = data.preparation.apply(data.inputs[data.train])
    np.testing.assert_allclose(np.load(ran(name) / "made.npz")["x_train"], wanted, atol=1e-4)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["penguins", "rare-of-two", "handwriting"])
def test_r_weighs_the_classes_as_the_app_does(name, ran):
    wanted = data_of(project_named(name)).class_weights[:-1]
    np.testing.assert_allclose(np.load(ran(name) / "made.npz")["weights"], wanted, rtol=1e-5)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["mpg", "rare-of-two", "rare-of-three"])
def test_r_goes_back_to_the_kept_epoch_and_gives_its_figure(name, ran):
    project, folder = project_named(name), ran(name)
    losses = np.load(folder / "made.npz")["curves"][:, 1]
    assert figure(folder, "Kept epoch") == np.argmin(losses) + 1 < len(losses)
    score = scores(as_run(project, folder), data_of(project), ["validation"])["validation"]
    assert (score.balanced_accuracy is not None) == name.startswith("rare")
    assert figure(folder, "Validation") == pytest.approx(score.lead, rel=1e-3)


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in PROJECTS if name.startswith("kept")])
def test_a_locked_layer_keeps_its_weights_in_r(name, ran):
    project = project_named(name)
    trained = as_run(project, ran(name)).checkpoint.variables
    kept = np.load(ran(name) / "lesson_r_weights.npz")
    for variable in stages(project)[0].variable_shapes:
        np.testing.assert_array_equal(trained[variable], kept[variable])


@pytest.mark.slow
def test_the_perceptron_follows_its_rule_in_r(ran):
    made, w, b = np.load(ran("perceptron") / "made.npz"), np.zeros(2), -1.0
    for x, wanted in 3 * list(zip(made["x_train"], made["y_train"], strict=True)):
        step = 0.5 * (wanted - (w @ x + b >= 0))
        w, b = w + step * x, b + step
    kernel, bias = np.load(ran("perceptron") / "weights.npz").values()
    assert (kernel[:, 0].tolist(), bias[0]) == (w.tolist(), b)


@pytest.mark.slow
def test_only_the_layers_after_the_pretrained_network_train_in_r(ran):
    made = np.load(ran("pretrained") / "made.npz")
    assert made["x_train"].shape[1:] == (1280,) and made["parameters"] == 1281 * 3


@pytest.mark.slow
def test_every_setting_of_every_layer_reaches_keras_from_r(ran):
    for layer, line in zip(plain_layers(), printed(ran("layers")), strict=True):
        config = json.loads(line)
        config.setdefault("negative_slope", config.get("alpha"))
        assert config["trainable"] == layer.trainable
        for name, value in layer.keras_options().items():
            if name == "kernel_regularizer":
                penalties = {key: config[name]["config"][key] for key in value.options}
                assert penalties == pytest.approx(value.options), layer
            elif name == "kernel_initializer":
                assert config[name]["class_name"].lower() == value.replace("_", ""), layer
            elif value is not None:
                given = "swish" if config[name] == "silu" else config[name]
                assert np.all(np.array(given) == value) or given == pytest.approx(value), layer


@pytest.mark.slow
@pytest.mark.parametrize("name", SCHEDULES)
def test_a_schedule_gives_the_apps_rates_in_r(name, ran):
    wanted = 0.5 * schedules.factors(name, np.arange(3, 1000, 41), 1000)
    np.testing.assert_allclose(json.loads(printed(ran(name))[0]), wanted, atol=0.004)


@pytest.mark.slow
def test_any_text_survives_as_an_r_string(ran):
    assert json.loads(printed(ran("texts"))[0]) == texts()


@pytest.mark.parametrize("each", examples(), ids=lambda each: each.name)
def test_an_example_has_the_same_steps_and_layers_in_both_languages(each):
    python, r = script(each.project), script(each.project, language=R)
    lines = r.text.split("\n")
    for stage in stages(each.project):
        code = f"{stage.layer.kind.lower()}_" if stage.parts else layer_code(stage.layer, R)
        assert lines[r.layer_lines[stage.layer.id]].startswith(f"  {code}")
    remarks = [line.strip() for line in python.text.split("\n") if line.strip().startswith("#")]
    assert [line.strip() for line in lines if line.strip() in remarks] == remarks


def test_a_network_with_no_layers_leaves_no_pipe_open():
    assert "input_shape = c(28, 28, 1)) |>\n  scaling()\nsummary(model)" in script(Project(), language=R).text


def test_translations_cannot_break_the_r_code(monkeypatch):
    monkeypatch.setattr(i18n._catalog, "gettext", lambda text: f'"{text}\n%s\\')
    text = script(example("penguins").project, language=R).text
    assert 'cat("\\"Test accuracy:\\n%s\\\\", sprintf(' in text and '# 6. "Train it %s\\\n' in text
