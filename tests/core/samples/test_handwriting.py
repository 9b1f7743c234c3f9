"""MNIST with generated forms and scribbles."""

import numpy as np

from core.data.identity import Seen
from core.project.examples import example
from core.project.tasks.classification import NO_CLASS
from core.samples.dataset import load
from core.samples.folds import folds


def test_generated_pictures_always_train_and_never_score():
    project = example("handwriting").project
    dataset, mnist = load(project), load(example("digits").project)
    assert len(dataset.train) == project.source.training_size(project.data, ())
    assert set(dataset.labels[dataset.train]) == {NO_CLASS, *range(10)}
    for split in ("validation", "test"):
        np.testing.assert_array_equal(dataset.inputs[dataset.rows(split)], mnist.inputs[mnist.rows(split)])
    for fold in folds(project, dataset, 2, Seen()):
        assert max(fold.validation.max(), fold.test.max()) < 70_000
        assert np.count_nonzero(fold.train >= 70_000) == len(dataset.labels) - 70_000
