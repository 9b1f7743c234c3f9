import random

import numpy as np
import pytest
from msgspec.structs import replace

from core.engine.build import initial_variables, layer_seed, load_variables
from core.engine.libraries import keras
from core.engine.network import Network, architecture
from core.engine.predictor import Predictor, initial_checkpoint
from core.engine.trainer import Trainer
from core.project.checks import blocking
from core.project.examples import example
from core.project.layers import KINDS, Dense
from core.project.project import Project
from core.project.stages import stages
from core.samples.dataset import load
from core.settings import settings_of
from tests.core.engine.projects import TABLE, build, read_variables


def random_layer(rng):
    kind, fields = rng.choice(list(KINDS.values())), {"trainable": rng.random() < 0.8}
    for name, setting in settings_of(kind).items():
        default = getattr(kind(), name)
        if setting.choices:
            fields[name] = rng.choice(list(setting.choices))
        elif isinstance(default, bool):
            fields[name] = rng.random() < 0.7
        elif isinstance(default, int):
            fields[name] = rng.randint(int(setting.low), 5)
        else:
            fields[name] = rng.choice([float(setting.low), 0.25])
    return kind(**fields)


def accepted_stack(seed):
    """Random layers, with the builder's own fixes applied until it accepts them."""
    rng = random.Random(seed)
    project = Project().with_source(rng.choice(["mnist", "mnist", "mnist", "iris", "moons", "wave"]))
    for _layer in range(rng.randint(1, 7)):
        project = project.append(random_layer(rng))
    for _fix in range(30):
        if not (mistake := blocking(project)):
            return project
        project = mistake.fixed
    raise AssertionError(f"the fixes never end: {project.layers}")


@pytest.mark.parametrize("seed", range(60))
def test_keras_builds_whatever_the_builder_accepts(seed):
    project = accepted_stack(seed)
    model, expected = build(project), stages(project)
    assert [layer.name for layer in model.layers] == [str(layer.id) for layer in project.layers]
    assert [
        tuple(layer.compute_output_shape((None, *stage.input))[1:])
        for layer, stage in zip(model.layers, expected, strict=True)
    ] == [stage.output for stage in expected]
    assert [layer.count_params() for layer in model.layers] == [stage.parameters for stage in expected]
    assert sum(np.prod(w.shape) for w in model.trainable_weights) == sum(
        stage.trainable for stage in expected
    )
    built, initial = read_variables(model), initial_variables(project)
    assert built.keys() == initial.keys()
    assert all(np.array_equal(built[name], initial[name]) for name in built)


@pytest.mark.parametrize(
    "seed", [*range(8), *(pytest.param(s, marks=pytest.mark.slow) for s in range(8, 100))]
)
def test_a_random_stack_trains_and_then_answers_as_keras_does(seed):
    project = accepted_stack(seed).with_training(batch_size=4)
    dataset = load(project)
    trainer, model, inputs = Trainer(project, dataset), build(project), dataset.inputs[:5]
    trainer.advance(1)
    load_variables(model.layers, trainer.checkpoint().variables)
    wanted = model(dataset.preparation.apply(inputs))
    np.testing.assert_allclose(trainer.predict(inputs), wanted, rtol=1e-4, atol=1e-5)


def test_seeds_follow_the_position_and_not_the_id():
    project = example("moons").project
    renamed = replace(project, layers=tuple(replace(layer, id=layer.id + 10) for layer in project.layers))
    first, second = initial_variables(project), initial_variables(renamed)
    np.testing.assert_array_equal(first["2/kernel"], second["12/kernel"])
    assert not np.array_equal(first["2/kernel"], first["3/kernel"])


def test_a_seed_gives_the_starting_weights_that_examples_and_lessons_were_written_for():
    seed = layer_seed(7, 0)
    variables = initial_variables(TABLE.with_training(seed=7))
    assert seed == 520919958
    assert list(variables) == ["1/kernel", "1/bias", "2/seed_generator_state", "3/kernel", "3/bias"]
    np.testing.assert_array_equal(variables["1/kernel"], keras.initializers.GlorotUniform(seed)((4, 6)))
    assert variables["2/seed_generator_state"].tolist() == [layer_seed(7, 1), 0]


def test_a_wrong_declaration_does_not_train(monkeypatch):
    monkeypatch.setattr(Dense, "weight_shapes", lambda _layer, _shape: {"weights": (4, 6)})
    with pytest.raises(TypeError, match="Dense declares"):
        Network(architecture(TABLE), shortcuts=False)


def test_a_run_starts_from_the_initial_checkpoint():
    project = example("iris").project
    dataset = load(project)
    untrained = Predictor(project, initial_checkpoint(project, dataset)).predict(dataset.inputs)
    np.testing.assert_array_equal(untrained, Trainer(project, dataset).predict(dataset.inputs))
