import json
import zipfile
from pathlib import Path

import h5py
import numpy as np
import pytest

from core.data.handwriting.strokes import Drawing
from core.data.images.image_set import ImageSet
from core.engine.libraries import keras
from core.engine.predictor import Predictor
from core.engine.trainer import Trainer
from core.files import project_file
from core.files.keras import model_process
from core.files.keras.model_import import import_model, import_source_run
from core.jobs import transfer
from core.problems import Problem
from core.project.examples import example
from core.project.kept_weights import kept_stages
from core.project.project import Project
from core.project.training import Augmentation
from core.samples import dataset
from tests.own_data import own_project

L = keras.layers
KERAS_2 = Path(__file__).with_name("keras2")
HOLDS_HDF5 = model_process._holds_hdf5
PICTURES = np.random.default_rng(0).integers(0, 256, (3, 28, 28, 1), np.uint8)


@pytest.fixture(autouse=True)
def in_this_process(monkeypatch):
    """Saves starting a process for each file. The round trips in test_exporting.py do start one."""
    monkeypatch.setattr(model_process, "_holds_hdf5", lambda file: False)


def sequential(shape, *layers):
    model, rng = keras.Sequential([keras.Input(shape), *layers]), np.random.default_rng(0)
    model.set_weights([w + (rng.random(w.shape) / 50).astype(w.dtype) for w in model.get_weights()])
    return model


def saved(model, path):
    if path.suffix == ".json":
        path.write_text(model.to_json())
    else:
        (model.save_weights if path.name.endswith(".weights.h5") else model.save)(path)
    return path


def outputs(run, inputs):
    return Predictor(run.project, run.checkpoint).predict(inputs)


def refusal(path, current=None):
    with pytest.raises(Problem) as caught:
        import_model(path, current or Project())
    return caught.value.cause


@pytest.mark.parametrize("name", ["iris.keras", "iris.h5", "digits.h5"])
def test_keras_2_files_answer_as_they_did_there(name):
    known, data = np.load(KERAS_2 / "outputs.npz"), Path(name).stem
    project, run = import_model(KERAS_2 / name, Project())
    inputs = known["rows" if data == "iris" else "pictures"]
    assert project.source.name == ("iris" if data == "iris" else "mnist")
    np.testing.assert_allclose(outputs(run, inputs), known[data], atol=1e-5)


def test_keras_2_architecture_and_weights_open_one_after_the_other():
    known = np.load(KERAS_2 / "outputs.npz")
    project, run = import_model(KERAS_2 / "iris.json", Project())
    assert run is None and project.layers[0].l2 == 0.01
    run = import_model(KERAS_2 / "iris-weights.h5", project)[1]
    np.testing.assert_allclose(outputs(run, known["rows"]), known["iris"], atol=1e-5)


def test_an_imported_model_keeps_its_settings_and_can_be_saved_and_trained_on(tmp_path):
    project, run = import_model(KERAS_2 / "iris.h5", Project())
    training = project.training
    assert (training.optimizer, training.learning_rate, training.momentum) == ("SGD", 0.05, 0.9)
    project_file.save(tmp_path / "a.layerlab", project_file.Work(project, (run,), run))
    assert project_file.load(tmp_path / "a.layerlab").run.project == project
    trainer = Trainer(project, dataset.load(project), start=run.checkpoint)
    trainer.advance(1)
    assert (
        0
        < np.abs(trainer.checkpoint().variables["1/kernel"] - run.checkpoint.variables["1/kernel"]).max()
        < 0.2
    )


@pytest.mark.parametrize("suffix", [".keras", ".h5"])
@pytest.mark.parametrize(
    ("shape", "start"),
    [
        ((784,), lambda: [L.Dense(4, activation=L.LeakyReLU(0.2)), L.Dense(4), L.ReLU()]),
        ((28, 28), lambda: [L.Flatten(), *(L.Dense(3, activation="tanh") for _turn in range(11))]),
        ((784,), lambda: [L.Reshape((28, -1, 1)), L.Conv2D(2, 3, use_bias=False), L.GlobalAvgPool2D()]),
        ((28, 28, 1), lambda: [L.AvgPool2D(3, 2, "same"), L.BatchNormalization(), L.Flatten()]),
    ],
)
def test_any_usual_mnist_input_answers_as_in_keras(shape, start, suffix, tmp_path):
    model = sequential(shape, *start(), L.Dense(10), L.Softmax())
    project, run = import_model(saved(model, tmp_path / f"a{suffix}"), example("iris").project)
    assert project.source.name == "mnist"
    np.testing.assert_allclose(outputs(run, PICTURES), model(PICTURES.reshape(-1, *shape) / 255), atol=1e-5)


def test_logits_become_chances_and_leading_layers_become_settings(tmp_path):
    augmentation = keras.Sequential([L.RandomFlip("horizontal"), L.RandomRotation(0.1), L.RandomZoom(0.2)])
    scale = [L.Rescaling(1 / 255), L.Normalization(mean=0.13, variance=0.09)]
    model = sequential(
        (28, 28, 1), augmentation, L.RandomTranslation(0.1, 0.1), *scale, L.Flatten(), L.Dense(10)
    )
    model.compile("rmsprop", keras.losses.SparseCategoricalCrossentropy(from_logits=True))
    model.trainable = False
    current = Project(drawings=(Drawing(label=1, strokes=()),)).with_source("fashion-mnist")
    project, run = import_model(saved(model, tmp_path / "a.keras"), current)
    assert (project.source.name, project.drawings) == ("fashion-mnist", current.drawings)
    assert project.training.augmentation == Augmentation(flip=True, rotate=36, zoom=0.2, shift=0.1)
    assert (project.training.optimizer, project.training.loss) == ("RMSprop", "auto")
    np.testing.assert_allclose(
        outputs(run, PICTURES), keras.ops.softmax(model(PICTURES, training=False)), atol=1e-5
    )


@pytest.mark.parametrize(
    ("loss", "source", "activation"),
    [("mae", "auto-mpg", "linear"), ("binary_crossentropy", "breast-cancer", "sigmoid")],
)
def test_the_loss_tells_a_number_from_a_logit(loss, source, activation, tmp_path):
    model = sequential((9,), L.Dense(1))
    model.compile("adam", loss)
    project, run = import_model(saved(model, tmp_path / "a.keras"), Project())
    assert (project.source.name, project.layers[-1].activation) == (source, activation)
    assert run.checkpoint.preparation.target_spread == 1


def test_a_model_for_other_data_says_what_to_open_and_can_still_be_a_donor(tmp_path):
    model = sequential(
        (8, 8, 3), L.Rescaling(1 / 255), L.Conv2D(2, 3), L.Flatten(), L.Dense(5, activation="softmax")
    )
    path, rows = saved(model, tmp_path / "a.keras"), np.arange(12)
    assert "8×8×3" in refusal(path)
    pixels = np.random.default_rng(0).integers(0, 256, (12, 8, 8, 3), np.uint8)
    image_set = ImageSet(
        name="a", classes=tuple("abc"), pixels=pixels, labels=rows % 3, original=rows, split=rows * 0
    )
    current = own_project(image_set, scaling="standard")
    assert "output 5" in refusal(path, current)
    source_run = import_source_run(path, current)
    adopted = transfer.adopt(source_run, current)
    assert adopted.layers[-1].units == 3
    assert [stage.layer.kind for stage in kept_stages(adopted)] == ["Conv2D"]


def test_weights_alone_load_or_name_the_mismatch(tmp_path):
    model = sequential((4,), L.Dense(8, activation="relu"), L.Dense(3, activation="softmax"))
    path, iris = saved(model, tmp_path / "a.weights.h5"), example("iris").project
    project, run = import_model(path, iris)
    rows = dataset.load(iris).inputs[:4]
    assert project == iris
    np.testing.assert_allclose(
        outputs(run, rows), model(dataset.load(iris).preparation.apply(rows)), atol=1e-5
    )
    wider = refusal(path, example("iris-wider").project)
    assert "Layer 1, Dense, needs weights of 4×28 + 28, and the file has 4×8 + 8." in wider
    longer = saved(sequential((4,), L.Dense(8), L.Dense(3), L.Dense(2)), tmp_path / "b.weights.h5")
    assert "more layers" in refusal(longer, iris)


@pytest.mark.parametrize(
    ("layer", "named"),
    [
        (lambda: L.SeparableConv2D(2, 3), "SeparableConv2D"),
        (lambda: L.Conv2D(2, (3, 5)), "kernel_size=[3, 5]"),
        (lambda: L.Conv2D(2, 17), "kernel_size=[17, 17]"),
        (lambda: L.Conv2D(2, 3, dilation_rate=2), "dilation_rate"),
        (lambda: L.Conv2D(2, 3, activation="mish"), "activation=mish"),
        (lambda: L.BatchNormalization(axis=1), "axis=1"),
        (lambda: L.ZeroPadding2D((1, 2)), "padding"),
        (lambda: L.ReLU(6), "max_value=6"),
        (lambda: L.RandomCrop(14, 14), "RandomCrop"),
        (lambda: L.Resizing(14, 14), "Resizing"),
        (lambda: keras.Sequential([L.DepthwiseConv2D(2)]), "DepthwiseConv2D"),
    ],
)
def test_what_we_do_not_have_is_named(layer, named, tmp_path):
    model = keras.Sequential([keras.Input((28, 28, 1)), layer(), L.Flatten(), L.Dense(10)])
    assert named in refusal(saved(model, tmp_path / "a.json"))


@pytest.mark.parametrize("suffix", [".keras", ".h5", ".json"])
def test_a_lambda_is_refused_and_never_run(suffix, tmp_path):
    mark = tmp_path / "ran"
    leave_mark = L.Lambda(lambda x, name=str(mark): (open(name, "w").close(), x)[1])  # noqa: PTH123
    path = saved(sequential((4,), leave_mark, L.Dense(3)), tmp_path / f"a{suffix}")
    mark.unlink()
    assert "program code" in refusal(path)
    assert not mark.exists()


def test_an_authors_own_layer_is_refused_even_under_a_known_name(tmp_path):
    class Dense(L.Dense):
        pass

    assert "never runs code" in refusal(saved(sequential((4,), Dense(3)), tmp_path / "a.keras"))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("link", "other files"),
        ("external", "other files"),
        ("virtual", "other files"),
        ("huge", "far more"),
        ("nan", "not numbers"),
        ("text", "ordinary numbers"),
    ],
)
def test_weights_that_are_not_plainly_in_the_file_are_refused(change, cause, tmp_path):
    path, other = saved(sequential((4,), L.Dense(3)), tmp_path / "a.weights.h5"), str(tmp_path / "other")
    with h5py.File(path, "r+") as file:
        group = file["layers/dense/vars"]
        del group["1"]
        if change == "link":
            group["1"] = h5py.ExternalLink(other, "bias")
        elif change == "virtual":
            layout = h5py.VirtualLayout((3,), "f")
            layout[:] = h5py.VirtualSource(other, "bias", (3,))
            group.create_virtual_dataset("1", layout)
        else:
            options = {
                "external": {"shape": (3,), "dtype": "f", "external": [(other, 0, 12)]},
                "huge": {"shape": (10**6, 10**6), "dtype": "f", "chunks": True},
                "nan": {"data": [0, np.nan, 0]},
                "text": {"data": [b"a", b"b", b"c"]},
            }
            group.create_dataset("1", **options[change])
    assert cause in refusal(path, example("iris").project)


def test_an_archive_that_unpacks_to_an_absurd_size_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.keras", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("config.json", b" " * (2**25 + 1))
    assert "far more" in refusal(tmp_path / "a.keras")


@pytest.mark.parametrize("name", ["iris.keras", "iris.h5", "iris.json"])
def test_a_file_that_is_cut_short_is_refused(name, tmp_path):
    whole = (KERAS_2 / name).read_bytes()
    for size in (0, 3, 100, len(whole) // 2, len(whole) - 1):
        (tmp_path / name).write_bytes(whole[:size])
        assert "damaged or cut short" in refusal(tmp_path / name)


def test_a_file_that_makes_hdf5_hang_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(model_process, "_holds_hdf5", HOLDS_HDF5)
    monkeypatch.setattr("core.files.keras.model_process.SECONDS", 2)
    stored = bytearray((KERAS_2 / "iris.h5").read_bytes())
    first_item = stored.index(b"GCOL") + 16
    stored[first_item : first_item + 16] = bytes(16)
    (tmp_path / "a.h5").write_bytes(stored)
    assert "damaged or cut short" in refusal(tmp_path / "a.h5")


def test_the_reading_process_passes_on_a_refusal_and_imports_nothing_from_here(tmp_path, monkeypatch):
    monkeypatch.setattr(model_process, "_holds_hdf5", HOLDS_HDF5)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "h5py.py").write_text("raise SystemExit(1)")
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file["link"] = h5py.ExternalLink("other.h5", "bias")
    assert "other files" in refusal(tmp_path / "a.h5")


def places(item):
    for key, value in item.items() if isinstance(item, dict) else enumerate(item):
        yield item, key
        if isinstance(value, dict | list):
            yield from places(value)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["iris.h5", "digits.h5"])
def test_an_edited_config_gives_a_project_that_can_be_saved_or_a_problem(name, tmp_path):
    rng, path, opened = np.random.default_rng(0), tmp_path / "a.json", 0
    odd = [None, -1, 0, 10**30, 0.5, float("nan"), "", "x", [], [0, 1], [[1]], {}, True]
    with h5py.File(KERAS_2 / name) as file:
        original = file.attrs["model_config"]
    for _turn in range(300):
        config = json.loads(original)
        holder, key = list(places(config))[rng.integers(sum(1 for _place in places(config)))]
        holder[key] = odd[rng.integers(len(odd))]
        path.write_text(json.dumps(config))
        try:
            project, _run = import_model(path, Project())
        except Problem:
            continue
        opened += 1
        project_file.save(tmp_path / "a.layerlab", project_file.Work(project))
        assert project_file.load(tmp_path / "a.layerlab").project == project
    assert 30 < opened < 270
