"""The middle of a training script: the layers, as they are declared in core.project.layers."""

import re

from core.export import encoder
from core.export.syntax import INDENT, Lines, call, comment, indented, literal
from core.export.writers import input_writer
from core.i18n import _
from core.project.checks import blocking
from core.project.layers import Layer, Shape
from core.project.layers.base import BlockPart, KerasObject
from core.project.layers.block import by_route
from core.project.project import Project
from core.project.stages import sized_layers, stages

# What follows the last layer.
CLOSING = ("])", "model.summary()")
# Wherever Keras has one of these, it comes first and is usually written without its name.
_UNNAMED = ("units", "filters", "pool_size", "rate")


def layer_code(layer: Layer) -> str:
    arguments: Lines = []
    for name, value in layer.keras_options().items():
        if name in layer.keras_defaults and value == layer.keras_defaults[name]:
            continue
        if name == "kernel_initializer" and layer.closing_activation == "threshold":
            continue
        if name in _UNNAMED and not arguments:
            arguments.append(literal(value))
        elif (name, value) == ("activation", "threshold"):
            arguments += ["activation=threshold", *(["**start"] if layer.arithmetic == "weighted" else [])]
        elif isinstance(value, KerasObject):
            arguments.append(f"{name}={call(f'keras.{value.module}.{value.name}', **value.options)}")
        else:
            arguments.append(f"{name}={literal(value)}")
    if not layer.trainable:
        arguments.append("trainable=False")
    return call(f"layers.{layer.kind}", *arguments)


def _calls(parts: list[BlockPart], given: str, result: str) -> Lines:
    lines = []
    for part in parts:
        inputs = [given, given] if part.layer.takes_input_twice else [given]
        lines.append(f"{result} = {call(layer_code(part.layer), *inputs, **part.layer.call_options())}")
        given = result
    return lines


def _block_body(block: Layer, shape: Shape | None) -> tuple[str, ...]:
    """Empty for a plain layer. An unfinished network may give a block no shape."""
    parts = block.parts(shape or ((1, 1) if block.needs_sequence else (1, 1, 1)))
    if not parts:
        return ()
    main, skip, after, second = by_route(parts)
    lines = ["x = keras.Input(shape)", *_calls(main, "x", "y"), *_calls(skip, "x", "skip")]
    if block.has_skip:
        lines.append(f"y = layers.Add()([y, {'skip' if skip else 'x'}])")
    lines += _calls(after, "y", "y")
    if second:
        lines += [*_calls(second, "y", "z"), "y = layers.Add()([z, y])"]
    return (*lines, "return keras.Model(x, y)")


def _block_functions(project: Project, shapes: dict[int, Shape]) -> dict[tuple[str, ...], str]:
    """The name of a function for each body. Blocks that are alike share one."""
    names: dict[tuple[str, ...], str] = {}
    for layer in project.layers:
        body = _block_body(layer, shapes.get(layer.id))
        if body and body not in names:
            stem = re.sub("(?<=[a-z])(?=[A-Z])", "_", layer.kind).lower()
            names[body] = f"{stem}_{1 + sum(name.startswith(stem) for name in names.values())}"
    return names


def _in_stack(layer: Layer, shape: Shape | None, functions: dict[tuple[str, ...], str]) -> str:
    if layer.is_encoder:
        return encoder.NAME
    if body := _block_body(layer, shape):
        return call(functions[body], shape=shape)
    if layer.takes_input_twice:
        return call("on_itself", layer_code(layer), shape=shape)
    return layer_code(layer)


def _on_itself() -> Lines:
    why = _("This layer compares its input with itself, and Sequential hands each layer only one input.")
    return [
        "def on_itself(layer, shape):",
        *comment(why, INDENT),
        f"{INDENT}x = keras.Input(shape)",
        f"{INDENT}return keras.Model(x, layer(x, x))",
        "",
        "",
    ]


def _threshold() -> Lines:
    why = _(
        "A step has no slope. Pretending that it has a slope of ½ turns gradient descent on squared error "
        "into the perceptron rule: w += rate × (wanted − got) × x."
    )
    return [
        "def threshold(z):",
        *comment(why, INDENT),
        f"{INDENT}return keras.ops.cast(z >= 0, z.dtype) + (z - keras.ops.stop_gradient(z)) / 2",
        "",
        "",
        'start = dict(kernel_initializer="zeros", bias_initializer=keras.initializers.Constant(-1))',
    ]


def build(project: Project) -> Lines:
    """The project's layers are the last lines before the closing bracket, one each."""
    lines = []
    if mistake := blocking(project):
        lines += comment(_("This network is not finished: {problem}").format(problem=mistake.headline))
    if any(layer.takes_input_twice for layer in project.layers):
        lines += _on_itself()
    if any(layer.closing_activation == "threshold" for layer in project.layers):
        lines += _threshold()
    stack = [call("keras.Input", shape=project.source.input_shape), *input_writer(project).first_layers()]
    shapes = {stage.layer.id: stage.input for stage in stages(project)}
    functions = _block_functions(project, shapes)
    for body, name in functions.items():
        lines += [f"def {name}(shape):", *indented(list(body)), "", ""]
    stack += [_in_stack(layer, shapes.get(layer.id), functions) for layer in sized_layers(project)]
    return [
        *lines,
        f"keras.utils.set_random_seed({project.training.seed})",
        "model = keras.Sequential([",
        *(f"{INDENT}{code}," for code in stack),
        *CLOSING,
    ]
