"""Networks for sequences come back from our own exports, and open from plain Keras."""

import numpy as np
import pytest

from core.engine.libraries import keras
from core.engine.predictor import initial_checkpoint
from core.export import model as model_code
from core.export.exporting import export
from core.files.keras.model_import import import_model
from core.problems import Problem
from core.project.layers import GRU, LSTM, Conv1D, Embedding, LayerNormalization, Positions, Transformer
from core.project.project import Project
from core.project.stages import stages
from core.runs.run import Run
from core.samples.dataset import load
from tests.core.engine.projects import build
from tests.core.engine.sequences import on_names
from tests.core.files.test_model_import import in_this_process  # noqa: F401

L = keras.layers
# Many of its weights have one shape, so only their order tells them apart.
OURS = on_names(
    Embedding(output_dim=4),
    Positions(),
    Transformer(num_heads=2, dropout=0.1, expansion=1),
    GRU(units=4, return_sequences=True),
    Transformer(num_heads=2, hidden_activation="gelu", trainable=False),
    Conv1D(filters=4),
    LSTM(units=4, return_sequences=True),
    LayerNormalization(),
)
TOKENS = len(OURS.source.vocabulary)


def shaken(model):
    rng = np.random.default_rng(0)
    model.set_weights([rng.uniform(-1, 1, each.shape) for each in model.get_weights()])
    return model


def weights_of(project, variables):
    return [variables[name] for stage in stages(project) for name in stage.variable_shapes]


def assert_answers_as(model, path, current):
    project, run = import_model(path, current)
    ours, inputs = build(project), load(project).inputs[:6]
    for layer, stage in zip(ours.layers, stages(project), strict=True):
        layer.set_weights([run.checkpoint.variables[name] for name in stage.variable_shapes])
    x = inputs.astype(np.float32)
    np.testing.assert_allclose(ours(x), model(x), atol=1e-5)
    return project


@pytest.fixture(scope="module")
def run():
    start, rng = initial_checkpoint(OURS, load(OURS)), np.random.default_rng(0)
    for stage in stages(OURS):
        for name, shape in stage.variable_shapes.items():
            start.variables[name] = rng.uniform(-1, 1, shape).astype(np.float32)
    return Run(project=OURS, state="finished", checkpoint=start)


@pytest.mark.parametrize(("to", "file"), [("keras", "m.keras"), ("h5", "m.h5"), ("weights", "m.weights.h5")])
def test_our_export_comes_back_whole(run, to, file, tmp_path):
    export(OURS, run, to, tmp_path / file)
    project, imported = import_model(tmp_path / file, Project())
    assert (project.layers, project.data) == (OURS.layers, OURS.data)
    np.testing.assert_equal(*(weights_of(OURS, each.checkpoint.variables) for each in (run, imported)))


@pytest.mark.parametrize("file", ["m.keras", "m.h5"])
def test_the_scripts_model_is_ours_and_opens_without_a_note(file, tmp_path):
    made = {"keras": keras, "layers": L}
    exec("\n".join(model_code.build(OURS)), made)
    shaken(made["model"]).save(tmp_path / file)
    assert assert_answers_as(made["model"], tmp_path / file, OURS).layers == OURS.layers


@pytest.mark.parametrize("file", ["m.keras", "m.h5"])
def test_a_students_stack_opens(file, tmp_path):
    layers = [
        L.Embedding(TOKENS, 4),
        L.SpatialDropout1D(0.1),
        L.Conv1D(4, 2, padding="causal"),
        keras.Sequential([L.GRU(4, return_sequences=True, dropout=0.1), L.GRU(4, return_sequences=True)]),
        L.SimpleRNN(4, return_sequences=True, kernel_regularizer="l2", unroll=True),
        L.Dense(TOKENS, "softmax"),
    ]
    model = shaken(keras.Sequential([keras.Input((8,), dtype="int32"), *layers]))
    model.save(tmp_path / file)
    assert_answers_as(model, tmp_path / file, OURS)


def block(x, causal=True, epsilon=0.001, **options):
    y = L.LayerNormalization(epsilon=epsilon)(x)
    x = L.Add()(
        [x, L.MultiHeadAttention(**{"num_heads": 2, "key_dim": 2} | options)(y, y, use_causal_mask=causal)]
    )
    return L.Add()([x, L.Dense(4)(L.Dense(8, "relu")(L.LayerNormalization()(x)))])


@pytest.mark.parametrize(
    ("middle", "cause"),
    [
        (lambda x: block(x, causal=False), "can see the future"),
        (lambda x: block(x, epsilon=1e-6), "epsilon=1e-06"),
        (lambda x: block(x, key_dim=4), "key_dim=4"),
        (lambda x: L.Add()([x, L.MultiHeadAttention(2, 2)(x, x)]), "not in a Transformer block"),
        (lambda x: L.GRU(4, return_sequences=True, go_backwards=True)(x), "go_backwards"),
        (lambda x: L.LSTM(4, "relu", return_sequences=True)(x), "activation=relu"),
        (lambda x: L.Conv1D(4, 2, padding="causal", dilation_rate=2)(x), "dilation_rate"),
    ],
)
def test_what_would_answer_differently_is_refused_by_name(middle, cause, tmp_path):
    x = keras.Input((8,))
    keras.Model(x, L.Dense(TOKENS, "softmax")(middle(L.Embedding(TOKENS, 4)(x)))).save(tmp_path / "m.keras")
    with pytest.raises(Problem) as refusal:
        import_model(tmp_path / "m.keras", OURS)
    assert cause in refusal.value.cause
