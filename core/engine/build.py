"""From a project to Keras layers, and from a checkpoint's arrays into those layers and back."""

import random
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from core.arrays import Array
from core.engine.blocks import through_block
from core.engine.libraries import keras, tf
from core.project.layers import Layer, Shape
from core.project.layers.base import BlockPart, KerasObject
from core.project.project import Project
from core.project.stages import Stage, stages_in_training

SEED_STATE = "seed_generator_state"
_MOST_LAYERS_REMEMBERED = 50
_built_before: set[tuple[Layer, Shape]] = set()


@keras.saving.register_keras_serializable("layerlab")  # type: ignore[untyped-decorator]
def threshold(x: Any) -> Any:
    """A step. Its pretended slope of ½ turns gradient descent on squared error into the perceptron rule."""
    return tf.cast(x >= 0, x.dtype) + (x - tf.stop_gradient(x)) / 2


def layer_seed(seed: int, position: int) -> int:
    return int(np.random.SeedSequence([seed, position]).generate_state(1)[0] >> 2)


def keras_layer(layer: Layer, seed: int, dtype: str = "float32", name: str = "") -> Any:
    """Not built yet, so it has no weights."""
    declared = layer.keras_options() | layer.seeded_options(seed)
    options = {option: _made(value) for option, value in declared.items()}
    if options.get("activation") == "threshold":
        options["activation"] = threshold
    kind = getattr(keras.layers, layer.kind)
    return kind(name=name or str(layer.id), dtype=dtype, trainable=layer.trainable, **options)


def _made(value: object) -> object:
    if isinstance(value, KerasObject):
        return getattr(getattr(keras, value.module), value.name)(**value.options)
    return value


def built_layer(layer: Layer, shape: Shape, seed: int, dtype: str = "float32", name: str = "") -> Any:
    """With its starting weights, for inputs of `shape`. It can be called as layer(x), whatever its kind."""
    if layer.parts(shape):
        return _built_block(layer, shape, seed, dtype, name or str(layer.id))
    _limit_kernels(layer, shape)
    with _seeded(seed):
        built = keras_layer(layer, seed, dtype, name)
        if layer.takes_input_twice:
            x = keras.Input(shape)
            built = keras.Model(x, built(x, x, **layer.call_options()), name=built.name)
        elif layer.arithmetic:
            built.build((None, *shape))
        else:
            # Slower than `build`, but it also reaches inner layers that wait for their first input.
            built(keras.KerasTensor((None, *shape)))
    # Inner layers are made during the build, and only now hear that they are locked.
    built.trainable = layer.trainable
    return built


def _built_block(block: Layer, shape: Shape, seed: int, dtype: str, name: str) -> Any:
    """A small model of plain layers, each named after its part."""
    with keras.name_scope(name):
        built = {
            part.name: built_layer(part.layer, part.input, layer_seed(seed, place), dtype, part.name)
            for place, part in enumerate(block.parts(shape))
        }

    def through(parts: list[BlockPart], x: Any) -> Any:
        for part in parts:
            x = built[part.name](x)
        return x

    sums = (keras.layers.Add(name=each, dtype=dtype) for each in ("add", "second_add"))
    x = keras.Input(shape, name="input")
    y = through_block(block, shape, x, through, lambda both: next(sums)(both))
    return keras.Model(x, y, name=name, trainable=block.trainable)


def _limit_kernels(layer: Layer, shape: Shape) -> None:
    """TensorFlow keeps kernels for each new shape of variable: about half a megabyte a layer, for good."""
    _built_before.add((layer, shape))
    if len(_built_before) > _MOST_LAYERS_REMEMBERED:
        _built_before.clear()
        # This is its one public way to drop them. Nothing here draws on its global seed.
        tf.random.set_seed(None)


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """Keras draws every seed that it was not given from Python's `random`."""
    before = random.getstate()
    random.seed(seed)
    try:
        yield
    finally:
        random.setstate(before)


def built_layers(project: Project) -> list[Any]:
    """Named after their ids."""
    return [
        built_layer(stage.layer, stage.input, layer_seed(project.training.seed, position))
        for position, stage in enumerate(stages_in_training(project))
    ]


def variables_of(layer: Any) -> dict[str, Any]:
    """Each by its path inside the layer, such as "kernel" or "query/bias"."""
    named = {weight.path.partition(f"{layer.name}/")[2]: weight for weight in layer.weights}
    # The paths of random generators hold a count of all that Keras has ever made, so we number them.
    generators = [variable for variable in layer.variables if variable.name == SEED_STATE]
    for number, generator in enumerate(generators):
        named[f"{SEED_STATE}_{number}" if number else SEED_STATE] = generator
    return named


def check_declaration(stage: Stage, built: Any) -> None:
    """Counts, files and Inside trust the declaration, so a wrong one must not train."""
    declared = stage.layer.variable_shapes(stage.input)
    found = {path: tuple(each.shape) for path, each in variables_of(built).items() if each.name != SEED_STATE}
    if list(declared.items()) != list(found.items()):
        raise TypeError(f"{stage.layer.kind} declares the weights {declared}, and Keras makes {found}")


def named_variables(layers: list[Any]) -> dict[str, Any]:
    """By their names in a checkpoint."""
    return {f"{layer.name}/{path}": each for layer in layers for path, each in variables_of(layer).items()}


def initial_variables(project: Project, kept: Mapping[str, Array] | None = None) -> dict[str, Array]:
    """What Keras starts the layers from. Arrays in `kept` are used where they fit."""
    variables = {}
    for name, variable in named_variables(built_layers(project)).items():
        fits = kept and name in kept and kept[name].shape == variable.shape
        variables[name] = np.asarray(kept[name] if kept and fits else variable.numpy(), variable.dtype)
    return variables


def load_variables(layers: list[Any], variables: Mapping[str, Array]) -> None:
    """A variable that is not among `variables` keeps its value."""
    for name, variable in named_variables(layers).items():
        if name in variables:
            variable.assign(variables[name])
