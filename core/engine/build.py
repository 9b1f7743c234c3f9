"""From a project to a Keras model, and from a checkpoint's arrays into that model and back."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from msgspec.structs import asdict

from core.arrays import Array
from core.engine.libraries import keras, tf
from core.project.layers import Conv2D, Dense, Dropout, Layer, Pooling
from core.project.project import Project
from core.project.stages import stages

SEED_STATE = "seed_generator_state"


@keras.saving.register_keras_serializable("layerlab")  # type: ignore[untyped-decorator]
def threshold(x: Any) -> Any:
    """A step. Its pretended slope of ½ turns gradient descent on squared error into the perceptron rule."""
    return tf.cast(x >= 0, x.dtype) + (x - tf.stop_gradient(x)) / 2


def layer_seed(seed: int, position: int) -> int:
    return int(np.random.SeedSequence([seed, position]).generate_state(1)[0] >> 2)


def keras_layer(layer: Layer, seed: int, dtype: str = "float32") -> Any:
    fields = asdict(layer)
    name = str(fields.pop("id"))
    if isinstance(layer, Dense | Conv2D):
        l1, l2 = fields.pop("l1"), fields.pop("l2")
        fields["kernel_regularizer"] = keras.regularizers.L1L2(l1, l2) if l1 or l2 else None
        fields |= {f"{name}_initializer": value for name, value in _initializers(layer, seed).items()}
    if isinstance(layer, Pooling):
        fields["strides"] = layer.strides or None
    if isinstance(layer, Dropout):
        fields["seed"] = seed
    if fields.get("activation") == "threshold":
        fields["activation"] = threshold
    return getattr(keras.layers, layer.kind)(name=name, dtype=dtype, **fields)


def _initializers(layer: Layer, seed: int) -> dict[str, Any]:
    if getattr(layer, "activation", "") == "threshold":
        return {"kernel": keras.initializers.Zeros(), "bias": keras.initializers.Constant(-1.0)}
    return {"kernel": keras.initializers.GlorotUniform(seed), "bias": keras.initializers.Zeros()}


def build(project: Project) -> Any:
    """A plain float32 `keras.Sequential` that takes prepared inputs. Layers are named after their ids."""
    seed = project.training.seed
    layers = [keras_layer(layer, layer_seed(seed, i)) for i, layer in enumerate(project.layers)]
    return keras.Sequential([keras.Input(project.source.shape), *layers], name="network")


def initial_variables(project: Project, kept: Mapping[str, Array] | None = None) -> dict[str, Array]:
    """What `build` starts from, without building anything. Arrays in `kept` are used where they fit."""
    variables = {}
    for position, stage in enumerate(stages(project)):
        layer, seed = stage.layer, layer_seed(project.training.seed, position)
        shapes = stage.variable_shapes
        if isinstance(layer, Dropout) and layer.rate:
            shapes = {f"{layer.id}/{SEED_STATE}": (2,)}
        for name, shape in shapes.items():
            dtype = np.int64 if name.endswith(SEED_STATE) else np.float32
            fits = kept and name in kept and kept[name].shape == shape
            value = kept[name] if kept and fits else _initial(layer, name.partition("/")[2], shape, seed)
            variables[name] = np.asarray(value, dtype)
    return variables


def _initial(layer: Layer, name: str, shape: tuple[int, ...], seed: int) -> Any:
    if name == SEED_STATE:
        return [seed, 0]
    if name in ("kernel", "bias"):
        with tf.device("/CPU:0"):
            return _initializers(layer, seed)[name](shape)
    return np.ones(shape) if name in ("gamma", "moving_variance") else np.zeros(shape)


def _named(model: Any) -> dict[str, Any]:
    return {f"{layer.name}/{each.name}": each for layer in model.layers for each in layer.variables}


def read_variables(model: Any) -> dict[str, Array]:
    return {name: variable.numpy() for name, variable in _named(model).items()}


def load_variables(model: Any, variables: Mapping[str, Array]) -> None:
    """A variable that is not among `variables` keeps its value."""
    for name, variable in _named(model).items():
        if name in variables:
            variable.assign(variables[name])
