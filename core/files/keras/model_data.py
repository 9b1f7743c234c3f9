"""Finding the data that an imported network can work on, which makes it a project."""

import math
from collections.abc import Iterator

from msgspec.structs import replace

from core.data.images.image_set import LARGEST_SIZE, SMALLEST_SIZE
from core.data.sources import SOURCES
from core.data.sources.awaited import AwaitedData
from core.files.keras.model_config import StoredNetwork
from core.files.keras.model_file import Refused
from core.i18n import _, number
from core.project.checks import blocking
from core.project.layers import Flatten, Layer, Shape, shape_text
from core.project.project import MOST_LAYERS, Project
from core.project.stages import last_activation, loss_name

_ERROR_LOSSES = ("mean_squared_error", "mean_absolute_error")


class NoData(Refused):
    """No data that is open or built in fits a network that takes `shape`."""

    def __init__(self, cause: str, shape: Shape) -> None:
        super().__init__(cause)
        self.shape = shape


def placements(network: StoredNetwork, current: Project, whole: bool) -> list[Project]:
    """The network on each dataset that fits. Unless `whole`, one that only suits the input may do."""
    fitting: list[Project] = []
    for data in _candidates(network, current):
        is_new = not any(
            data.source.is_same(each.source) and data.source.meaning == each.source.meaning
            for each in fitting
        )
        if is_new and (project := on_data(network, data)):
            fitting.append(project)
    if suited := [_settled(project) for project in fitting if _suits_outputs(network, project)]:
        return suited
    if fitting and not whole:
        return fitting[:1]
    shape = network.shape
    if len(shape) == 3 and picture_size(shape) is None:
        cause = _(
            "It takes pictures of {input}, and LayerLab’s are square, with {least} to {most} pixels a side."
        )
        raise Refused(cause.format(input=shape_text(shape), least=SMALLEST_SIZE, most=LARGEST_SIZE))
    raise NoData(_what_to_open(network), network.shape)


def picture_size(shape: Shape) -> tuple[int, bool] | None:
    """The side of the pictures that a network with this input takes, and whether they are in colour."""
    for channels in (3, 1):
        side = math.isqrt(math.prod(shape) // channels)
        shapes = [(side, side, channels), (side * side * channels,), (side, side)]
        if shape in shapes and SMALLEST_SIZE <= side <= LARGEST_SIZE:
            return side, channels == 3
    return None


def _candidates(network: StoredNetwork, current: Project) -> Iterator[Project]:
    """Best first: what our own export was trained on, what is open, and then what is built in."""
    if network.note:
        yield from network.note.projects(current)
    yield current
    yield from map(current.switched_to, current.own_data)
    for name, source in SOURCES.items():
        is_only_ours = source.uses_drawings or source.has_scribbles
        if source.training_size(current.data, ()) and not is_only_ours:
            yield current.with_source(name)


def on_data(network: StoredNetwork, data: Project) -> Project | None:
    """A flat or 28×28 input holds a picture's numbers in the same order, so Flatten bridges the two."""
    source, layers = data.source, list[Layer](network.layers)
    is_flattened = bool(layers) and isinstance(layers[0], Flatten)
    if network.tokens and network.tokens != len(source.vocabulary):
        return None
    if network.shape != source.input_shape:
        is_row = network.shape == (math.prod(source.input_shape),) and len(source.input_shape) == 3
        if is_row and not is_flattened:
            layers.insert(0, Flatten())
        elif not (is_flattened and (is_row or (*network.shape, 1) == source.input_shape)):
            return None
    if len(layers) > MOST_LAYERS:
        return None
    ids = network.note.layer_ids if network.note else ()
    if not len(ids) == len(set(ids)) == len(layers):
        ids = tuple(range(1, len(layers) + 1))
    numbered = tuple(replace(layer, id=id) for id, layer in zip(ids, layers, strict=True))
    return replace(data, layers=numbered, training=network.training, start=None, keeps_weights=False)


def _suits_outputs(network: StoredNetwork, project: Project) -> bool:
    if network.note and not network.note.describes(project):
        return False
    task, loss = project.task, network.training.loss
    is_a_number = network.output == (1,) and last_activation(project) == "linear"
    if task.output_layer().activation == "linear":
        return is_a_number and loss in ("auto", *_ERROR_LOSSES)
    if is_a_number and (network.target or (loss in _ERROR_LOSSES and not network.note)):
        return False
    return task.fits(network.output)


def _settled(project: Project) -> Project:
    """Make it trainable here, in ways that keep the best class of every answer."""
    loss = loss_name(project)
    gives_logits = last_activation(project) == "linear" and loss not in _ERROR_LOSSES
    if gives_logits and project.layers and hasattr(project.layers[-1], "activation"):
        activation = "sigmoid" if loss == "binary_crossentropy" else "softmax"
        project = project.with_layer(len(project.layers) - 1, activation=activation)
    if loss_name(project.with_training(loss="auto")) == loss_name(project):
        project = project.with_training(loss="auto")
    mistake = blocking(project)
    if mistake and mistake.name == "wrong-loss":
        probabilities = last_activation(project) in ("softmax", "sigmoid")
        project = project.with_training(loss="auto" if probabilities else "mean_squared_error")
    # Neither unlocking the last layer nor smaller batches changes what the weights compute.
    while (mistake := blocking(project)) and (
        mistake.name == "all-locked"
        or (mistake.name == "too-large" and mistake.fixed.layers == project.layers)
    ):
        project = mistake.fixed
    return project


def _what_to_open(network: StoredNetwork) -> str:
    noted = network.note.data.source if network.note else None
    if isinstance(noted, AwaitedData):
        cause = _("It was trained on “{name}”. Open that data first, and then the model.")
        return cause.format(name=noted.file_name)
    if network.tokens:
        cause = _(
            "It reads {length} tokens from a vocabulary of {tokens}, which fits no text that is open or "
            "built in. A Keras file does not say which token is which."
        )
        return cause.format(length=shape_text(network.shape), tokens=number(network.tokens))
    cause = _(
        "Its input has the shape {input} and its output {output}, which fits neither the data that is open "
        "nor any that is built in. Open the data that it was made for first, and then the model."
    )
    return cause.format(input=shape_text(network.shape), output=shape_text(network.output))
