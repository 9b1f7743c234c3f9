import random

import pytest
from msgspec.structs import replace

from core.project import layers as kinds
from core.project.checks import blocking, mistakes
from core.project.editing import place_for
from core.project.examples import example
from core.project.layers import KINDS, Conv2D, Dense, Flatten, MaxPooling2D
from core.project.project import Project
from core.settings import settings_of

SOFTMAX = Dense(units=10, activation="softmax")


def stack(source, *layers, **training):
    project = Project().with_source(source).with_training(**training)
    for layer in layers:
        project = project.append(layer)
    return project


@pytest.mark.parametrize(
    ("name", "index", "project"),
    [
        ("not-a-picture", 0, stack("iris", Conv2D(), Dense(units=3, activation="softmax"))),
        ("shrunk", 6, stack("mnist", *[Conv2D(), MaxPooling2D()] * 4, Flatten(), SOFTMAX)),
        ("flattened", 1, stack("mnist", Flatten(), Conv2D(), SOFTMAX)),
        ("no-flatten", 1, stack("mnist", Conv2D(), SOFTMAX)),
        ("wrong-outputs", 0, stack("iris", SOFTMAX)),
        ("wrong-outputs", 0, stack("auto-mpg", Dense(units=1, activation="sigmoid"))),
        ("no-output", None, stack("mnist", Conv2D())),
        ("no-output", None, stack("mnist-redrawn", Flatten(), Dense())),
        ("no-output", None, stack("mnist-noisy", Conv2D(padding="same"), MaxPooling2D())),
        ("left-over", 2, stack("mnist-redrawn", Flatten(), Dense(), kinds.Reshape())),
        ("left-over", 1, stack("mnist-redrawn", Conv2D(filters=3), kinds.Reshape())),
        ("no-reshape", 2, stack("mnist-redrawn", Flatten(), Dense(), kinds.UpSampling2D())),
        ("outgrown", 2, stack("mnist-redrawn", *[kinds.UpSampling2D()] * 3)),
        ("needless-reshape", 0, stack("iris", kinds.Reshape(height=2, width=2))),
        ("lone-softmax", 0, stack("xor", Dense(units=1, activation="softmax"))),
        ("wrong-loss", 0, stack("iris", Dense(units=3, activation="softmax"), loss="binary_crossentropy")),
        ("wrong-loss", 0, stack("iris", Dense(units=3, activation="relu"))),
        ("threshold", 0, stack("xor", Dense(activation="threshold"), Dense(units=1, activation="sigmoid"))),
        ("perceptron-rule", None, stack("xor", Dense(units=1, activation="sigmoid"), optimizer="Perceptron")),
        ("all-locked", 0, stack("xor", Dense(units=1, activation="sigmoid", trainable=False))),
        ("too-large", 2, stack("mnist", Conv2D(filters=256), Flatten(), Dense(units=60_000), SOFTMAX)),
        ("too-large", 0, stack("mnist", Conv2D(filters=2048), Flatten(), SOFTMAX, batch_size=8192)),
    ],
)
def test_each_mistake_is_found_on_its_card_and_its_fix_removes_it(name, index, project):
    mistake = blocking(project, memory=4e9)
    assert (mistake.name, mistake.index) == (name, index)
    assert (name, index) not in [(left.name, left.index) for left in mistakes(mistake.fixed, memory=4e9)]


def test_two_classes_may_end_in_one_sigmoid_or_two_softmax_units():
    assert not mistakes(stack("xor", Dense(units=1, activation="sigmoid")))
    assert not mistakes(stack("xor", Dense(units=2, activation="softmax")))
    assert not mistakes(
        stack("xor", Dense(units=2, activation="linear"), kinds.Activation(activation="softmax"))
    )


def test_dense_before_flatten_is_allowed_and_its_fix_gives_the_flat_example():
    (mistake,) = mistakes(example("mnist-dense").project)
    fixed, flat = (
        [replace(layer, id=0) for layer in p.layers] for p in (mistake.fixed, example("mnist-flat").project)
    )
    assert not mistake.blocks and fixed == flat


def random_settings(kind, rng):
    return {
        name: rng.choice(list(setting.choices))
        if setting.choices
        else rng.choice([1, 2, 3, 8, int(setting.high)])
        for name, setting in settings_of(kind).items()
        if setting.choices or (setting.whole and setting.high)
    }


def test_following_the_fixes_always_ends_in_a_network_that_can_train():
    rng = random.Random(0)
    for _stack in range(600):
        project = stack(
            rng.choice(["mnist", "mnist-redrawn", "iris", "xor", "auto-mpg"]),
            *(
                kind(**random_settings(kind, rng))
                for kind in rng.choices(list(KINDS.values()), k=rng.randrange(7))
            ),
            **{
                name: rng.choice(list(settings_of(type(Project().training))[name].choices))
                for name in ("loss", "optimizer")
            },
        )
        for _click in range(40):
            if mistake := blocking(project, memory=4e9):
                project = mistake.fixed
        assert not blocking(project, memory=4e9), project


def test_a_clicked_layer_lands_where_it_works():
    project = example("mnist-flat").project
    assert place_for(project, Conv2D(), selected=None) == 0
    assert place_for(project, Dense(), selected=None) == place_for(project, Dense(), selected=2) == 2
    assert place_for(project, Dense(), selected=0) == 1
