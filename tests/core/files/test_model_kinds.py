"""Models as courses build them answer as in Keras, or are refused for the true reason."""

import json
import pickle
import zipfile

import h5py
import numpy as np
import pytest

from core.engine.libraries import keras
from core.export.exporting import export
from core.files.keras.model_import import IncompleteModel, import_model, open_model
from core.files.keras.other_formats import is_other_model
from core.project.activations import ACTIVATIONS
from core.project.examples import example
from core.project.project import Project
from tests.core.export.test_exporting import finished
from tests.core.files.test_model_import import (
    PICTURES,
    in_this_process,  # noqa: F401
    outputs,
    refusal,
    saved,
    sequential,
)

L = keras.layers
DIGIT = (28, 28, 1)


def functional(shape, *layers):
    x = start = keras.Input(shape)
    for layer in layers:
        x = layer(x)
    return keras.Model(start, x)


def shaken(model):
    rng = np.random.default_rng(0)
    model.set_weights([w + (rng.random(w.shape) / 20).astype(w.dtype) for w in model.get_weights()])
    return model


def assert_same_answers(path, model):
    _project, run = import_model(path, Project())
    np.testing.assert_allclose(outputs(run, PICTURES), model(PICTURES / 255, training=False), atol=1e-5)
    return run.project


def nested():
    """Its Dense layers have one shape, so only their order tells them apart."""
    base = functional((4,), L.Dense(4, trainable=False), L.BatchNormalization(), L.Dense(4, "tanh"))
    inner = keras.Sequential([L.Dense(4, "tanh"), keras.Sequential([L.Dropout(0.1), L.Dense(4)]), L.Dense(4)])
    augmenting = keras.Sequential([L.RandomFlip("horizontal")])
    return [augmenting, L.Flatten(), L.Dense(4), base, L.Dense(4), inner, L.Dense(10, "softmax")]


@pytest.mark.parametrize("suffix", [".keras", ".h5"])
@pytest.mark.parametrize("build", [functional, sequential])
def test_chains_open_as_stacks_however_they_are_nested(build, suffix, tmp_path):
    model = shaken(build(DIGIT, *nested()))
    project = assert_same_answers(saved(model, tmp_path / f"a{suffix}"), model)
    assert [layer.trainable for layer in project.layers[1:4]] == [True, False, True]


@pytest.mark.parametrize("suffix", [".keras", ".h5"])
def test_common_layers_and_options_keep_the_answers(suffix, tmp_path):
    model = sequential(
        DIGIT,
        *(L.RandomFlip(), L.RandomContrast(0.2), L.RandomZoom((-0.2, 0.1)), L.GaussianNoise(0.1)),
        *(L.ZeroPadding2D(3), L.Conv2D(3, 5, strides=4, kernel_constraint="max_norm"), L.LeakyReLU(0.01)),
        *(L.BatchNormalization(epsilon=1e-5, scale=False), L.SpatialDropout2D(0.2), L.GlobalMaxPooling2D()),
        L.Dense(5, L.LeakyReLU(0.3), bias_regularizer="l2", activity_regularizer="l1"),
        *(L.Dense(5, name) for name in ("elu", "selu", "gelu", "swish")),
        *(L.BatchNormalization(center=False), L.ELU(), L.Reshape((-1,)), L.Dense(10, "softmax")),
    )
    path = saved(model, tmp_path / f"a{suffix}")
    assert_same_answers(path, model)
    (note,) = open_model(path, Project()).notes
    assert all(name in note for name in ("RandomFlip", "SpatialDropout2D", "kernel_constraint"))


@pytest.mark.parametrize("name", ["elu", "selu", "gelu", "swish"])
def test_the_drawn_curves_are_those_of_keras(name):
    x, own = np.linspace(-4, 4, 40), ACTIVATIONS[name]
    np.testing.assert_allclose(own.function(x), keras.activations.get(name)(x), atol=1e-6)
    np.testing.assert_allclose(
        own.derivative(x), (own.function(x + 1e-6) - own.function(x)) / 1e-6, atol=1e-4
    )


def write_old(path, config, groups, **attributes):
    with h5py.File(path, "w") as file:
        file.attrs["model_config"] = json.dumps(config).encode()
        weights = file.create_group("model_weights")
        weights.attrs.update(layer_names=np.array(list(groups), "S"), **attributes)
        for layer, arrays in groups.items():
            group = weights.create_group(layer)
            group.attrs["weight_names"] = np.array(list(arrays), "S")
            for name, array in arrays.items():
                group[name] = array
    return path


def old(kind, **options):
    return {"class_name": kind, "config": options}


def test_a_keras_1_file(tmp_path):
    model = sequential(
        DIGIT, L.Conv2D(2, 3, 2, "same"), L.LeakyReLU(0.3), L.Flatten(), L.Dense(10, "softmax")
    )
    penalty = {"name": "WeightRegularizer", "l1": 0.0, "l2": 0.01}
    window = {"nb_row": 3, "nb_col": 3, "subsample": [2, 2], "border_mode": "same", "dim_ordering": "tf"}
    layers = [
        old("Convolution2D", nb_filter=2, batch_input_shape=[None, *DIGIT], input_dtype="float32", **window),
        *(old("LeakyReLU", alpha=0.3), old("Flatten"), old("Dropout", p=0.5)),
        old(
            "Dense", output_dim=10, input_dim=392, init="uniform", activation="softmax", W_regularizer=penalty
        ),
    ]
    arrays = iter(model.get_weights())
    groups = {
        name: {f"{name}_{part}": next(arrays) for part in "Wb"} for name in ("convolution2d_1", "dense_1")
    }
    path = write_old(tmp_path / "a.h5", {"class_name": "Sequential", "config": layers}, groups)
    assert assert_same_answers(path, model).layers[-1].l2 == 0.01


@pytest.mark.parametrize("backend", ["tensorflow", "theano"])
def test_a_keras_2_model_whose_locked_weights_come_last_under_other_names(backend, tmp_path):
    model = sequential(DIGIT, L.Conv2D(1, 3), L.Conv2D(1, 3), L.Flatten(), L.Dense(10, "softmax"))
    k1, b1, k2, b2, k3, b3 = (
        w[::-1, ::-1] if (w.ndim, backend) == (4, "theano") else w for w in model.get_weights()
    )
    convolution = {"filters": 1, "kernel_size": {"class_name": "__tuple__", "items": [3, 3]}}
    base = [old("Conv2D", name="a", trainable=False, **convolution), old("Conv2D", name="b", **convolution)]
    layers = [old("InputLayer", batch_input_shape=[None, *DIGIT]), old("Sequential", layers=base)]
    layers += [old("Flatten"), old("Dense", units=10, activation="softmax")]
    for place, layer in enumerate(layers):
        layer.update(name=f"l{place}", inbound_nodes=[[[f"l{place - 1}", 0, 0, {}]]] if place else [])
    config = old("Model", layers=layers, input_layers=[["l0", 0, 0]], output_layers=[["l3", 0, 0]])
    groups = {
        "l1": {"b_1/kernel:0": k2, "b_1/bias:0": b2, "a_1/kernel:0": k1, "a_1/bias:0": b1},
        "l3": {"l3/kernel:0": k3, "l3/bias:0": b3},
    }
    assert_same_answers(write_old(tmp_path / "a.h5", config, groups, backend=backend), model)


def test_what_is_no_chain_is_refused_for_that(tmp_path):
    x, shared = keras.Input((4,)), L.Dense(4)
    for outputs_, said in (
        (L.Dense(3)(L.Multiply()([x, L.Dense(4)(x)])), "branches that meet in its Multiply layer"),
        ([L.Dense(3)(x), L.Dense(3)(x)], "several inputs or outputs"),
        (L.Dense(3)(shared(shared(x))), "Dense layer more than once"),
        (L.Dense(3)(L.Dropout(0.5)(x, training=True)), "training=True"),
    ):
        assert said in refusal(saved(keras.Model(x, outputs_), tmp_path / "a.json"))


def test_a_teachable_machine_model_is_refused_for_its_mobilenet(tmp_path):
    base = keras.applications.MobileNetV2((32, 32, 3), 0.35, include_top=False, weights=None)
    halves = keras.Sequential([base, L.GlobalAveragePooling2D()]), keras.Sequential([L.Dense(2, "softmax")])
    model = keras.Sequential([keras.Input((32, 32, 3)), *halves])
    assert "built on MobileNet" in refusal(saved(model, tmp_path / "a.json"))


@pytest.mark.parametrize(
    ("name", "contents", "said"),
    [
        ("model.json", b'{"format": "layers-model", "modelTopology": {}}', "TensorFlow.js"),
        ("model.h5", b"\x1c\0\0\0TFL3" + bytes(20), "TensorFlow Lite"),
        ("model.onnx", b"\x08\x07\x12\x07pytorch", "ONNX"),
        ("model.h5", pickle.dumps({"weights": [1]}), "pickle"),
        ("model.pt", "archive/data.pkl", "PyTorch"),
        ("model.zip", "model/saved_model.pb", "SavedModel"),
        ("model/saved_model.pb", b"\x08\x01", "SavedModel"),
    ],
)
def test_other_formats_are_named(name, contents, said, tmp_path):
    path = tmp_path / name
    path.parent.mkdir(exist_ok=True)
    if isinstance(contents, str):
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr(contents, b"")
    else:
        path.write_bytes(contents)
    given = tmp_path / name.split("/")[0]
    assert said in refusal(given)
    assert is_other_model(given) == (given.suffix not in (".json", ".h5"))


def test_weights_alone_ask_for_their_architecture_or_find_it_beside_them(tmp_path):
    model = shaken(functional(DIGIT, *nested()))
    path = saved(model, tmp_path / "net.weights.h5")
    (tmp_path / "classes.json").write_text('["cat", "dog"]')
    with pytest.raises(IncompleteModel, match="needs the architecture"):
        open_model(path, Project())
    saved(model, tmp_path / "architecture.json")
    assert_same_answers(path, model)

    (tmp_path / "other.json").write_text(model.to_json().replace("tanh", "relu"))
    with pytest.raises(IncompleteModel):
        open_model(path, Project())
    assert "architecture.json" in open_model(path, Project(), tmp_path / "architecture.json").notes[0]
    saved(model, tmp_path / "net.json")
    assert_same_answers(path, model)


def test_our_own_weights_need_no_architecture_and_lend_no_past_to_others(tmp_path):
    run = finished(example("iris").project)
    path = export(run.project, run, "weights", tmp_path / "ours.weights.h5")[0]
    project, back = import_model(path, Project())
    assert project.layers == run.project.layers and back.checkpoint.provenance.is_complete

    described = export(run.project, run, "json", tmp_path / "theirs.json")[0]
    path = saved(keras.models.model_from_json(described.read_text()), tmp_path / "theirs.weights.h5")
    assert not import_model(path, Project())[1].checkpoint.provenance.is_complete
