"""What Inside writes out for texts and series, against plain Keras layers with the same weights."""

import numpy as np
import pytest
from msgspec.structs import replace
from scipy.spatial.distance import pdist, squareform
from sklearn.decomposition import PCA

from core.engine.libraries import keras
from core.engine.predictor import initial_checkpoint
from core.inside.attention import attention_in
from core.inside.embeddings import LETTER, SIGN, VOWEL, commonest_characters, embedding_map, telling_tokens
from core.inside.recurrence import GATES, unroll
from core.inside.sequence import places_at, token_flow
from core.jobs.writing import alphabet_of
from core.project.layers import (
    GRU,
    LSTM,
    Dropout,
    Embedding,
    Flatten,
    MaxPooling1D,
    Positions,
    SimpleRNN,
    Transformer,
)
from core.samples.dataset import load
from tests.core.engine.projects import THREE
from tests.core.engine.sequences import on_made_up, on_names


def shaken(project, seed):
    """With random weights, because the starting biases are 0 and would hide a mistake."""
    dataset, generator = load(project), np.random.default_rng(seed)
    checkpoint = initial_checkpoint(project, dataset)
    variables = {
        name: generator.normal(0, 0.6, each.shape).astype(each.dtype) if each.dtype.kind == "f" else each
        for name, each in checkpoint.variables.items()
    }
    return replace(checkpoint, variables=variables), dataset.inputs[seed]


def weights_of(checkpoint, layer, part=""):
    own = (each for name, each in checkpoint.variables.items() if name.startswith(f"{layer.id}/{part}"))
    return [each for each in own if each.dtype.kind == "f"]


@pytest.mark.parametrize("kind", [SimpleRNN, GRU, LSTM])
@pytest.mark.parametrize("tokens", [0, 9], ids=["series", "text"])
def test_each_state_is_that_of_keras_and_follows_from_the_gates(kind, tokens):
    first = [Embedding(output_dim=3)] if tokens else []
    project = on_made_up(*first, kind(units=5), THREE, tokens=tokens)
    checkpoint, sample = shaken(project, 1)
    x = checkpoint.preparation.apply(sample)
    if tokens:
        x = weights_of(checkpoint, project.layers[0])[0][sample.astype(int)]
    cell = getattr(keras.layers, f"{kind.__name__}Cell")(5)
    cell.build((None, x.shape[1]))
    cell.set_weights(weights_of(checkpoint, project.layers[-2]))
    unrolled, states = unroll(project, checkpoint, sample, len(first) + 1), cell.get_initial_state(1)
    for position in range(len(sample)):
        _output, states = cell(x[None, position], states)
        found = {name: each[position] for name, each in unrolled.quantities.items()}
        assert found["state"] == pytest.approx(np.asarray(states[0])[0], abs=1e-5)
        old = np.array([unrolled.before("state", position, unit) for unit in range(5)])
        if kind is LSTM:
            assert found["memory"] == pytest.approx(np.asarray(states[1])[0], abs=1e-5)
            assert found["state"] == pytest.approx(found["output"] * np.tanh(found["memory"]), abs=1e-5)
        elif kind is GRU:
            mixed = found["update"] * old + (1 - found["update"]) * found["candidate"]
            assert found["state"] == pytest.approx(mixed, abs=1e-5)
        assert all(0 <= found[gate].min() <= found[gate].max() <= 1 for gate in found.keys() & GATES)


@pytest.mark.parametrize("causal", [True, False])
def test_weights_and_sums_of_each_head_are_those_of_keras(causal):
    block = Transformer(num_heads=2, causal=causal)
    project = on_made_up(Embedding(output_dim=6), Positions(), block, Flatten(), THREE, tokens=9)
    checkpoint, sample = shaken(project, 2)
    sample[-2:] = 0
    embedding, positions, block = project.layers[:3]
    x = weights_of(checkpoint, embedding)[0][sample.astype(int)] + weights_of(checkpoint, positions)[0]
    norm, attention = keras.layers.LayerNormalization(), keras.layers.MultiHeadAttention(2, 3)
    attention(norm(x[None]), x[None])
    norm.set_weights(weights_of(checkpoint, block, "main_1"))
    attention.set_weights(weights_of(checkpoint, block, "main_2"))
    x = norm(x[None])
    output, weights = attention(x, x, use_causal_mask=causal, return_attention_scores=True)

    found = attention_in(project, checkpoint, sample, 3)
    assert len(found.places.names) == 7 and found.places.last < 5
    assert np.stack([head.weights for head in found.heads]) == pytest.approx(np.asarray(weights)[0], abs=1e-5)
    kernel, bias = attention.get_weights()[-2:]
    joined = sum(head.sums @ kernel[index] for index, head in enumerate(found.heads)) + bias
    assert joined == pytest.approx(np.asarray(output)[0], abs=1e-5)


def test_a_name_goes_through_without_its_padding():
    project = on_names(Embedding(output_dim=3), Dropout(), GRU(units=4, return_sequences=True))
    checkpoint, _sample = shaken(project, 3)
    sample, size = alphabet_of(project).inputs(["a 😀o"])[0], len(project.source.vocabulary)
    layers = keras.layers
    model = keras.Sequential(
        [layers.Embedding(size, 3), layers.GRU(4, return_sequences=True), layers.Dense(size, "softmax")]
    )
    model.build((None, 8))
    variables = [each for layer in project.layers for each in weights_of(checkpoint, layer)]
    model.set_weights(variables)
    flow = token_flow(project, checkpoint, sample)
    assert flow.places.names == ("↵", "a", "␣", "�", "o") and list(flow.outputs) == [1, 3, 4]
    assert np.array_equal(flow.outputs[1], variables[0][sample[:5]])
    assert flow.outputs[4] == pytest.approx(np.asarray(model(sample[None]))[0, :5], abs=1e-5)


def test_merged_positions_are_not_named_after_tokens():
    project = on_made_up(Embedding(output_dim=3), MaxPooling1D(), GRU(units=2), THREE, tokens=9)
    places = places_at(project, np.arange(2, 9), 3)
    assert places.names == ("1", "2", "3") and not places.are_tokens


@pytest.mark.parametrize("width", [1, 2, 7])
def test_the_map_is_the_principal_components_of_the_directions(width):
    project = on_names(Embedding(output_dim=width))
    checkpoint, _sample = shaken(project, 4)
    grouped = commonest_characters(load(project).inputs, project.source.vocabulary)
    found = embedding_map(project, checkpoint, grouped)
    groups = dict(zip(found.names, found.groups, strict=True))
    assert [groups[name] for name in "ar␣"] == [VOWEL, LETTER, SIGN] and "∅" not in groups
    vectors = weights_of(checkpoint, project.layers[0])[0][found.tokens].astype(float)
    pca = PCA(min(2, width))
    points = pca.fit_transform(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))
    assert pdist(found.points) == pytest.approx(pdist(points), abs=1e-6)
    assert found.kept == pytest.approx(pca.explained_variance_ratio_.sum())
    assert found.similarities == pytest.approx(1 - squareform(pdist(vectors, "cosine")), abs=1e-6)


def test_a_token_belongs_to_the_class_in_which_it_is_commonest_for_the_size_of_that_class():
    rows = np.array([[2, 3, 0]] * 6 + [[2, 4, 0]] * 3 + [[4, 1, 5]] * 2)
    assert telling_tokens(rows, np.array([0] * 9 + [2] * 2)) == {2: 0, 3: 0, 4: 2, 5: 2}
