"""Every example reaches the figure that courses report for it."""

import numpy as np
import pytest
from msgspec.structs import replace

from core.data.handwriting.digits import pictures_of
from core.data.handwriting.strokes import read_strokes
from core.data.identity import Seen
from core.engine.trainer import Trainer
from core.inside.learning import gradient_sizes
from core.project.examples import example, examples
from core.project.stages import parameters, stages, unfolded
from core.project.tasks.classification import is_unsure
from core.samples.dataset import load
from core.samples.folds import folds
from tools.handwriting import samples as reader_samples
from tools.handwriting import scribbles

PARAMETERS = {
    **{"blobs": 41, "xor": 41, "circles": 151, "moons": 1981, "spiral": 20_601, "spiral-linear": 20_601},
    **{"iris": 67, "iris-deeper": 103, "iris-wider": 227, "iris-sgd": 67, "breast-cancer": 68_609},
    **{"mnist-dense": 250_954, "mnist-flat": 25_450, "mnist-conv": 216_650, "mnist-mlp": 269_322},
    **{"mnist-convnet": 34_826, "linear-regression": 2, "mpg-network": 25},
    **{"logistic-regression": 3, "perceptron": 3, "circles-features": 3},
}


def train(project, dataset=None):
    dataset = dataset or load(project)
    trainer = Trainer(project, dataset)
    while not trainer.done:
        trainer.advance()
    return trainer, dataset


def accuracy(project, part, dataset=None):
    trainer, dataset = train(project, dataset)
    return trainer.score(dataset.rows(part)).accuracy


def least_squares(dataset):
    """The fitted plane's value for every row."""
    x = np.column_stack([dataset.inputs, np.ones(len(dataset.inputs))])
    return x @ np.linalg.lstsq(x[dataset.train], dataset.labels[dataset.train].astype(float))[0]


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


def test_the_networks_are_the_ones_that_courses_teach():
    assert {each.name: parameters(each.project) for each in examples()}.items() >= PARAMETERS.items()


@pytest.mark.parametrize(
    ("name", "part", "figure"),
    [
        ("blobs", "train", 0.99),
        ("xor", "train", 0.99),
        ("circles", "train", 0.99),
        ("circles-features", "train", 0.98),
        ("circles-features", "test", 0.98),
        ("moons", "train", 0.96),
        ("spiral", "train", 0.99),
        ("logistic-regression", "train", 0.98),
        ("perceptron", "train", 1),
        ("penguins", "test", 0.97),
        ("deep-residual", "test", 0.9),
        slow("mnist-dense", "test", 0.92),
        slow("mnist-flat", "test", 0.96),
        slow("mnist-conv", "test", 0.978),
        slow("mnist-mlp", "test", 0.973),
        slow("mnist-convnet", "test", 0.99),
        slow("digits", "test", 0.99),
        slow("fashion", "test", 0.91),
    ],
)
def test_it_reaches_its_figure(name, part, figure):
    assert accuracy(example(name).project, part) >= figure


@pytest.mark.parametrize(
    ("name", "figure"),
    [("iris", 0.93), ("iris-deeper", 0.93), ("iris-wider", 0.93), ("iris-sgd", 0.88), slow("digits", 0.99)],
)
def test_the_mean_of_five_seeds_reaches_its_figure(name, figure):
    assert np.mean([accuracy(example(name).project.with_seed(seed), "test") for seed in range(5)]) >= figure


@pytest.mark.slow
def test_a_code_of_two_beats_pca_with_four_components():
    from sklearn.decomposition import PCA

    trainer, dataset = train(example("digit-map").project)
    learned, test = (dataset.labels[rows].reshape(-1, 784) / 255 for rows in (dataset.train, dataset.test))
    pca = PCA(4).fit(learned)
    assert trainer.score(dataset.test).mse < np.mean((pca.inverse_transform(pca.transform(test)) - test) ** 2)


@pytest.mark.slow
def test_the_denoiser_halves_the_error_of_a_median_filter():
    from scipy.ndimage import median_filter

    trainer, dataset = train(example("denoiser").project)
    filtered = median_filter(dataset.inputs[dataset.test], (1, 3, 3, 1))
    error = np.mean((filtered / 255 - dataset.labels[dataset.test] / 255) ** 2)
    assert trainer.score(dataset.test).mse < error / 2


def test_breast_cancer_over_five_folds():
    project = example("breast-cancer").project
    parts = folds(project, load(project), 5, Seen())
    assert np.mean([accuracy(project, "test", fold) for fold in parts]) >= 0.95


def test_linear_regression_finds_the_least_squares_line():
    trainer, dataset = train(example("linear-regression").project)
    found = dataset.task.decode(trainer.predict(dataset.inputs), dataset.preparation)
    lines = [np.polyfit(dataset.inputs[:, 0].astype(float), y, 1) for y in (found, least_squares(dataset))]
    np.testing.assert_allclose(*lines, rtol=0.01)


def test_a_small_network_beats_least_squares():
    ours, theirs = [], []
    for seed in range(5):
        trainer, dataset = train(example("mpg-network").project.with_seed(seed))
        ours.append(trainer.score(dataset.test).rmse)
        theirs.append(np.mean((least_squares(dataset) - dataset.labels)[dataset.test] ** 2) ** 0.5)
    assert np.mean(ours) < np.mean(theirs)


def test_without_activations_the_spiral_gets_a_straight_boundary():
    trainer, dataset = train(example("spiral-linear").project)
    probability = trainer.predict(dataset.inputs)[:, 0].astype(float)
    x, logits = (
        np.column_stack([dataset.inputs, np.ones(len(probability))]),
        np.log(probability / (1 - probability)),
    )
    np.testing.assert_allclose(x @ np.linalg.lstsq(x, logits)[0], logits, atol=1e-4)
    assert trainer.score(dataset.train).accuracy < 0.75


def test_thirty_plain_layers_fail_because_their_gradients_vanish():
    plain, residual = (example(name).project for name in ("deep-plain", "deep-residual"))
    layers = [[replace(each.layer, id=0) for each in unfolded(stages(one))] for one in (plain, residual)]
    assert layers[0] == layers[1] and len(layers[0]) == 30
    assert (plain.data, plain.training) == (residual.data, residual.training)
    trainer, dataset = train(plain)
    assert trainer.score(dataset.test).accuracy < 0.8
    batch = dataset.inputs[dataset.train[:32]], dataset.labels[dataset.train[:32]]
    sizes = gradient_sizes(plain, trainer.checkpoint(), *batch)
    assert sizes[0] < 1e-12 * sizes[-1]
    sizes = gradient_sizes(residual, train(residual)[0].checkpoint(), *batch)
    assert len(sizes) == 30 and min(sizes) > 1e-4 * max(sizes)


@pytest.mark.slow
def test_augmented_digits_read_pen_strokes(samples):
    trainer, _dataset = train(example("digits-robust").project)
    drawings = read_strokes(samples / "pendigits_train.jsonl")
    guesses = trainer.predict(pictures_of(drawings)).argmax(axis=1)
    assert np.mean(guesses == [drawing.label for drawing in drawings]) >= 0.96


@pytest.mark.slow
def test_handwriting_reads_mnist_and_strangers_and_doubts_scribbles(samples):
    trainer, dataset = train(example("handwriting").project)
    assert trainer.score(dataset.test).accuracy >= 0.99
    drawings = read_strokes(samples / "pendigits_train.jsonl")
    writers = sorted({drawing.writer for drawing in drawings})[::2]
    drawings = [drawing for drawing in drawings if drawing.writer in writers]
    guesses = trainer.predict(pictures_of(drawings)).argmax(axis=1)
    assert np.mean(guesses == [drawing.label for drawing in drawings]) >= 0.98
    pictures, _labels = reader_samples.scribbles(scribbles.UNTAUGHT, 600, np.random.default_rng(1))
    assert np.mean([is_unsure(row) for row in trainer.predict(pictures)]) >= 0.9
