import numpy as np
from msgspec.structs import replace

from core.data.handwriting.digits import picture_of
from core.jobs import digit_reader
from core.jobs.hooked_one import is_misled_by_hook, knows_only_mnist, without_hook
from core.jobs.training import train
from core.jobs.weights import Weights
from core.project.examples import example
from core.runs.run import Run
from core.samples import dataset

STEM = picture_of([[(50, 0), (46, 100)]])
HOOKED = picture_of([[(10, 48), (50, 0), (46, 100)]])
SEVEN = picture_of([[(-15, 0), (50, 0), (20, 100)]])


def reads_only_a_stem_as_one(pictures):
    widths = (pictures[..., 0] > 100).sum(axis=2).max(axis=1)
    return np.eye(10)[np.where((widths <= 4) & (pictures.sum(axis=(1, 2, 3)) < 1.4 * STEM.sum()), 1, 7)]


def test_rubbing_out_the_hook_leaves_the_stem():
    assert np.corrcoef(without_hook(HOOKED).ravel(), STEM.ravel())[0, 1] > 0.9
    assert without_hook(STEM) is None
    assert without_hook(picture_of([[(0, 0), (60, 25), (0, 50), (60, 75), (0, 100)]])) is None


def test_the_hook_is_blamed_only_when_it_is_the_cause():
    assert is_misled_by_hook(reads_only_a_stem_as_one, HOOKED)
    assert not is_misled_by_hook(reads_only_a_stem_as_one, SEVEN)
    for always in (1, 7):
        assert not is_misled_by_hook(
            lambda pictures, digit=always: np.eye(10)[[digit] * len(pictures)], HOOKED
        )


def test_only_weights_whose_whole_past_is_mnist_count():
    project = example("mnist-flat").project.with_data(limit=100).with_training(epochs=1)
    run = train(Run(project=project), dataset.load(project), "CPU", lambda share: None)
    checkpoint, past = run.checkpoint, run.checkpoint.provenance
    assert knows_only_mnist(Weights(run.project, checkpoint))
    assert not knows_only_mnist(Weights(run.project.with_source("handwriting"), checkpoint))
    transferred = replace(past.as_origin(checkpoint.variables, None), legs=past.legs)
    assert not knows_only_mnist(Weights(run.project, replace(checkpoint, provenance=transferred)))
    project, shipped = digit_reader.shipped()
    assert not knows_only_mnist(Weights(project, shipped.checkpoint))
