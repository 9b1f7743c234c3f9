import tomllib

import pytest

from core.lessons.goals import Evidence, read_goal
from core.lessons.section import Section
from core.project.examples import example
from core.project.layers import Dropout
from core.project.tasks.score import Score
from core.runs.run import Point, Run

XOR = example("xor").project
RUN = Run(
    project=XOR,
    state="finished",
    history=[Point(epoch=1, train=Score(loss=0.1, accuracy=1.0), validation=Score(loss=0.7, accuracy=0.8))],
)


def goal(text):
    return read_goal(Section(tomllib.loads(text)), XOR)


@pytest.mark.parametrize(
    ("holds", "fails"),
    [
        ("accuracy.at_least = 0.8", "accuracy.at_least = 0.81"),
        ("accuracy.at_most = 0.8", "accuracy = { at_least = 0.5, at_most = 0.79 }"),
        ("training_accuracy = 1", "training_accuracy.is_not = 1"),
        ("loss.at_least = 0.5", "training_loss.at_least = 0.5"),
        ("parameters = 41", "parameters.at_most = 40"),
        ("dense_layers = 2", "conv_layers.at_least = 1"),
        ('layer.1.activation.is_not = "linear"', 'layer.2.activation = "relu"'),
        ("training.epochs.at_least = 100", 'training.optimizer = "SGD"'),
        ('guess = "B"', 'guess.is_not = "B"'),
        ("confidence.at_most = 0.7", "confidence.at_least = 0.9"),
        ('tab = "try"', "cross_validated = true"),
        ("switches.step-crop = true", "switches.step-centre = true"),
        ("l2 = 0", "error.at_most = 100"),
    ],
)
def test_conditions(holds, fails):
    seen = Evidence(XOR, RUN, tab="try", switches={"step-centre": False}, probabilities=(0.3, 0.7))
    assert goal(holds).is_met(seen)
    assert not goal(fails).is_met(seen)


def test_nothing_measured_meets_no_goal():
    for text in ("accuracy.at_most = 1", 'guess.is_not = "A"', "confidence.at_most = 1"):
        assert not goal(text).is_met(Evidence(XOR))
        assert goal(text).shortfalls(Evidence(XOR)) == []


def test_a_layer_is_found_wherever_it_was_put():
    assert goal("dropout.at_least = 0.4").is_met(Evidence(XOR.insert(1, Dropout(rate=0.5))))
    assert not goal("layer.2.units = 1").is_met(Evidence(XOR.remove(1)))


def test_easier_data_does_not_count():
    assert goal("accuracy.at_least = 0.5").shortfalls(Evidence(XOR.with_source("blobs"), RUN)) == [
        "Dataset: Blobs. Here it should be XOR."
    ]


def test_a_miss_names_the_setting_before_the_result():
    both = goal("accuracy.at_least = 0.95\nlayer.1.units.at_least = 20")
    assert both.shortfalls(Evidence(XOR, RUN)) == ["Units of layer 1: 10. Here it should be at least 20."]
    assert both.shortfalls(Evidence(XOR.with_layer(0, units=20), RUN)) == [
        "Validation accuracy: 80.0%. Here it should be at least 95.0%."
    ]
    assert both.results(Evidence(XOR, RUN)) == [("Validation accuracy", "80.0%")]
