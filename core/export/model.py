"""The middle of a training script: the layers, as they are declared in core.project.layers."""

from msgspec.structs import asdict

from core.export.syntax import INDENT, Lines, call, comment
from core.i18n import _
from core.project.checks import blocking
from core.project.layers import Layer
from core.project.project import Augmentation, Project
from core.settings import settings_of

# What follows the last layer.
CLOSING = ("])", "model.summary()")
_PENALTIES = ("l1", "l2")


def layer_code(layer: Layer) -> str:
    values, usual = asdict(layer), asdict(type(layer)())
    sizes: list[str] = []
    named: dict[str, object] = {}
    for name, setting in settings_of(type(layer)).items():
        value = values[name]
        if name in _PENALTIES:
            continue
        if not (setting.advanced or setting.choices or sizes or named):
            sizes.append(repr(value))
        # An advanced setting starts at Keras's default, unless it is a fraction that we chose ourselves.
        elif not setting.advanced or value != usual[name] or isinstance(value, float):
            named[name] = value
    if named.get("activation") == "threshold":
        del named["activation"]
        sizes += ["activation=threshold", *(["**start"] if layer.kind == "Dense" else [])]
    elif named.get("activation") == "linear" and sizes:
        del named["activation"]
    code = call(f"layers.{layer.kind}", *sizes, **named, **({} if layer.trainable else {"trainable": False}))
    penalties = {name: values[name] for name in _PENALTIES if values.get(name)}
    if penalties:
        penalty = call(f"keras.regularizers.{''.join(penalties).upper()}", **penalties)
        return f"{code.removesuffix(')')}, kernel_regularizer={penalty})"
    return code


def _augmenting(augmentation: Augmentation) -> Lines:
    shift, edges = augmentation.shift, 'fill_mode="nearest"'
    chosen = [
        (augmentation.flip, 'layers.RandomFlip("horizontal")'),
        (augmentation.rotate, f"layers.RandomRotation({augmentation.rotate} / 360, {edges})"),
        (augmentation.zoom, f"layers.RandomZoom({augmentation.zoom}, {edges})"),
        (shift, f"layers.RandomTranslation({shift}, {shift}, {edges})"),
    ]
    return [code for amount, code in chosen if amount]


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
    if any(getattr(layer, "activation", "") == "threshold" for layer in project.layers):
        lines += _threshold()
    stack = [call("keras.Input", shape=project.source.shape)]
    if project.source.kind == "pictures":
        stack += _augmenting(project.training.augmentation)
        stack += ["scale"] if project.data.scaling != "none" else []
    stack += map(layer_code, project.layers)
    return [
        *lines,
        f"keras.utils.set_random_seed({project.training.seed})",
        "model = keras.Sequential([",
        *(f"{INDENT}{code}," for code in stack),
        *CLOSING,
    ]
