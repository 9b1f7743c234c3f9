"""The middle of a training script: the layers, as they are declared in core.project.layers."""

import re

from core.export import encoder
from core.export.languages import PYTHON, Language
from core.export.syntax import Lines, comment
from core.export.writers import input_writer
from core.i18n import _
from core.project.checks import blocking
from core.project.layers import Layer, Shape
from core.project.layers.base import BlockPart, KerasObject
from core.project.layers.block import by_route
from core.project.layers.kernels import THRESHOLD_BIAS
from core.project.project import Project
from core.project.stages import sized_layers, stages


def closing(language: Language) -> Lines:
    """What follows the last layer."""
    return language.pick(python=["])", "model.summary()"], r=["summary(model)"])


def layer_code(layer: Layer, language: Language = PYTHON) -> str:
    options = {
        name: value
        for name, value in layer.keras_options().items()
        if name not in layer.keras_defaults or value != layer.keras_defaults[name]
    }
    if layer.closing_activation == "threshold":
        options |= layer.seeded_options(seed=0)
    if not layer.trainable:
        options["trainable"] = False
    return language.layer(layer.kind, {name: _option(value, language) for name, value in options.items()})


def _option(value: object, language: Language) -> str:
    # `_threshold` defines these two.
    if value == "threshold":
        return "threshold"
    if value == THRESHOLD_BIAS:
        return "start"
    return language.keras_object(value) if isinstance(value, KerasObject) else language.literal(value)


def _calls(parts: list[BlockPart], given: str, result: str, language: Language) -> Lines:
    lines = []
    for part in parts:
        code = layer_code(part.layer, language)
        if part.layer.takes_input_twice:
            lines.append(
                language.assign(result, language.call(code, given, given, **part.layer.call_options()))
            )
        else:
            lines.append(language.assign(result, language.apply(code, given)))
        given = result
    return lines


def _sum(terms: str, language: Language) -> str:
    return language.pick(python=f"y = layers.Add()([{terms}])", r=f"y <- layer_add(list({terms}))")


def _input(language: Language) -> str:
    return language.pick(python="x = keras.Input(shape)", r="x <- layer_input(shape)")


def _block_body(block: Layer, shape: Shape | None, language: Language) -> tuple[str, ...]:
    """Code from `x` to `y`, or none for a plain layer. An unfinished network may give a block no shape."""
    parts = block.parts(shape or ((1, 1) if block.needs_sequence else (1, 1, 1)))
    if not parts:
        return ()
    main, skip, after, second = by_route(parts)
    lines = [_input(language), *_calls(main, "x", "y", language), *_calls(skip, "x", "skip", language)]
    if block.has_skip:
        lines.append(_sum("y, skip" if skip else "y, x", language))
    lines += _calls(after, "y", "y", language)
    if second:
        lines += [*_calls(second, "y", "z", language), _sum("z, y", language)]
    return tuple(lines)


def _small_model(name: str, parameters: str, body: Lines, output: str, language: Language) -> Lines:
    """A function that makes one. R's also takes what comes before it in the pipe, as its layers do."""
    result = f"keras.Model(x, {output})"
    parameters, body, result = language.pick(
        python=(parameters, body, result),
        r=(f"object, {parameters}", [*body, f"block <- keras_model(x, {output})"], "object |> block()"),
    )
    return [*language.function(name, parameters, body, result), *language.gap]


def _block_functions(
    project: Project, shapes: dict[int, Shape], language: Language
) -> dict[tuple[str, ...], str]:
    """The name of a function for each body. Blocks that are alike share one."""
    names: dict[tuple[str, ...], str] = {}
    for layer in project.layers:
        body = _block_body(layer, shapes.get(layer.id), language)
        if body and body not in names:
            stem = re.sub("(?<=[a-z])(?=[A-Z])", "_", layer.kind).lower()
            names[body] = f"{stem}_{1 + sum(name.startswith(stem) for name in names.values())}"
    return names


def _in_stack(
    layer: Layer, shape: Shape | None, functions: dict[tuple[str, ...], str], language: Language
) -> str:
    if layer.is_encoder:
        return language.pick(python=encoder.NAME, r=f"{encoder.NAME}()")
    if body := _block_body(layer, shape, language):
        return language.call(functions[body], shape=shape)
    if layer.takes_input_twice:
        return language.call("on_itself", layer_code(layer, language), shape=shape)
    return layer_code(layer, language)


def _on_itself(language: Language) -> Lines:
    why = _("This layer compares its input with itself, and Sequential hands each layer only one input.")
    return _small_model(
        "on_itself", "layer, shape", [*comment(why), _input(language)], "layer(x, x)", language
    )


def _threshold(language: Language) -> Lines:
    why = _(
        "A step has no slope. Pretending that it has a slope of ½ turns gradient descent on squared error "
        "into the perceptron rule: w += rate × (wanted − got) × x."
    )
    step = language.pick(
        python="keras.ops.cast(z >= 0, z.dtype) + (z - keras.ops.stop_gradient(z)) / 2",
        r='op_cast(z >= 0, "float32") + (z - op_stop_gradient(z)) / 2',
    )
    start = language.assign("start", language.keras_object(THRESHOLD_BIAS))
    return [*language.function("threshold", "z", comment(why), step), *language.gap, start]


def build(project: Project, language: Language = PYTHON) -> Lines:
    """The project's layers are the last lines before `closing`, one each."""
    lines = []
    if mistake := blocking(project):
        lines += comment(_("This network is not finished: {problem}").format(problem=mistake.headline))
    if any(layer.takes_input_twice for layer in project.layers):
        lines += _on_itself(language)
    if any(layer.closing_activation == "threshold" for layer in project.layers):
        lines += _threshold(language)
    shapes = {stage.layer.id: stage.input for stage in stages(project)}
    functions = _block_functions(project, shapes, language)
    for body, name in functions.items():
        lines += _small_model(name, "shape", list(body), "y", language)
    stack = input_writer(project, language).first_layers()
    stack += [_in_stack(layer, shapes.get(layer.id), functions, language) for layer in sized_layers(project)]
    return [*lines, *_sequential(project, stack, language), *closing(language)]


def _sequential(project: Project, stack: Lines, language: Language) -> Lines:
    seed, shape = project.training.seed, language.literal(project.source.input_shape)
    *piped, last = [f"model <- keras_model_sequential(input_shape = {shape})", *language.indented(stack)]
    return language.pick(
        python=[
            f"keras.utils.set_random_seed({seed})",
            "model = keras.Sequential([",
            *language.indented([f"{code}," for code in [f"keras.Input(shape={shape})", *stack]]),
        ],
        r=[f"keras$utils$set_random_seed({seed}L)", *(f"{code} |>" for code in piped), last],
    )
