import numpy as np
import pytest
from msgspec.structs import replace

from core.engine.model_export import plain_model
from core.engine.predictor import initial_checkpoint
from core.jobs import digit_reader
from core.jobs.fooling import CONVINCED, LIMITS, fool
from core.jobs.weights import model_of
from core.project.layers import Dense, Flatten
from core.project.project import Project
from core.samples.dataset import load


def test_plain_keras_is_fooled_by_the_picture_that_is_shown():
    project, run = digit_reader.shipped()
    seven = load(Project()).inputs[60_000]
    found = fool(model_of(project, run.checkpoint), seven, 3, lambda: None)
    pictures = np.array([seven, found.changed], np.float32)
    before, after = plain_model(project, run.checkpoint)(pictures).numpy()
    assert found.is_fooled and before.argmax() == 7 and after[3] >= CONVINCED
    np.testing.assert_allclose(found.after, after, atol=1e-4)
    assert found.largest_change == np.abs(pictures[1] - pictures[0]).max() <= max(LIMITS)


@pytest.mark.parametrize(("lead", "needed"), [(-9, 0), (10, 8), (40, 24), (500, None)])
def test_on_a_linear_network_it_finds_the_smallest_limit_that_can_work(lead, needed):
    """Each level that all 784 pixels move adds 784 × 0.75 ÷ 255 = 2.3 to the log-odds of a 1."""
    project = Project().append(Flatten()).append(Dense(units=10, activation="softmax"))
    kernel, bias = np.zeros((784, 10), np.float32), np.full(10, -1000, np.float32)
    kernel[:, 1], bias[:2] = 0.75 * (-1) ** np.arange(784), (lead, 0)
    checkpoint = initial_checkpoint(project, load(project))
    model = model_of(project, replace(checkpoint, variables={"2/kernel": kernel, "2/bias": bias}))
    found = fool(model, np.full((28, 28, 1), 128, np.uint8), 1, lambda: None)
    assert (found.largest_change if found.is_fooled else None) == needed
