"""Mistakes that only networks for text and series can have."""

from collections.abc import Iterator

from msgspec.structs import replace

from core.i18n import _, ngettext, number
from core.project.layers import (
    BatchNormalization,
    Conv1D,
    Conv2D,
    Dense,
    Embedding,
    GlobalAveragePooling1D,
    GlobalAveragePooling2D,
    Layer,
    LayerNormalization,
    MaxPooling1D,
    MaxPooling2D,
    Positions,
    Residual,
    Transformer,
)
from core.project.layers.recurrent import Recurrent
from core.project.mistake import Mistake
from core.project.project import Project
from core.project.stages import Stage


def answers_each_position(project: Project) -> bool:
    """Whether the task wants an answer at every position, as that of the next character does."""
    shape, task = project.source.layer_shape, project.task
    return len(shape) == 2 and task.fits((shape[0], task.output_layer().units))


def first_sequence_mistake(project: Project, working: list[Stage]) -> Mistake | None:
    """One that leaves the layers after it without a meaning. `working` may stop short of the last layer."""
    return (
        _no_embedding(project) or _sees_the_future(project, working) or _cannot_take_input(project, working)
    )


def attention_mistakes(project: Project, working: list[Stage]) -> Iterator[Mistake]:
    blocks = [(index, stage.layer) for index, stage in enumerate(working)]
    transformers = {index: layer for index, layer in blocks if isinstance(layer, Transformer)}
    yield from _too_narrow(project, working)
    for index, layer in transformers.items():
        width = working[index].input[-1]
        if width > 1 and width % layer.num_heads:
            heads = max(count for count in range(1, layer.num_heads) if width % count == 0)
            cause = _("Each position has {width} numbers here, which {heads} heads cannot share equally.")
            yield Mistake(
                "heads",
                index,
                _("The heads do not divide the width."),
                cause.format(width=number(width), heads=layer.num_heads),
                ngettext("Use {count} head", "Use {count} heads", heads).format(count=heads),
                project.with_layer(index, num_heads=heads),
            )
    first = min(transformers, default=None)
    knows_order = (isinstance(layer, Positions | Recurrent | Conv1D) for layer in project.layers[:first])
    if first is not None and not any(knows_order):
        headline = _("Attention is not told the order.")
        cause = _("It weighs what it finds, and not where. Positions marks each place with its own vector.")
        fixed = project.insert(first, Positions())
        yield Mistake("no-positions", first, headline, cause, _("Add Positions"), fixed, blocks=False)


def _too_narrow(project: Project, working: list[Stage]) -> Iterator[Mistake]:
    for index, stage in enumerate(working):
        if isinstance(stage.layer, Transformer | LayerNormalization) and stage.input[1:] == (1,):
            cause = _(
                "LayerNormalization takes away each position’s mean, and of a single number that leaves 0. "
                "A Dense layer makes a vector of it first."
            )
            follows_positions = index > 0 and isinstance(project.layers[index - 1], Positions)
            fixed = project.insert(
                index - 1 if follows_positions else index, Dense(units=16, activation="linear")
            )
            has_heads_to_share = isinstance(stage.layer, Transformer) and stage.layer.num_heads > 1
            headline = _("Each position has only one number here.")
            yield Mistake(
                "too-narrow", index, headline, cause, _("Add Dense"), fixed, blocks=has_heads_to_share
            )
            return


def _no_embedding(project: Project) -> Mistake | None:
    embeddings = [index for index, layer in enumerate(project.layers) if layer.needs_tokens]
    if not project.source.vocabulary or embeddings[:1] == [0]:
        return None
    headline = _("Text needs an Embedding first.")
    cause = _("A token’s number is only a name: 8 is not twice 4. An Embedding gives each token a vector.")
    if embeddings:
        fixed = project.move(embeddings[0], 0)
        return Mistake("late-embedding", embeddings[0], headline, cause, _("Move it to the top"), fixed)
    index = 0 if project.layers else None
    return Mistake("no-embedding", index, headline, cause, _("Add Embedding"), project.insert(0, Embedding()))


def _sees_the_future(project: Project, working: list[Stage]) -> Mistake | None:
    index = next((i for i, stage in enumerate(working) if not stage.layer.is_causal(stage.input)), None)
    if index is None or not answers_each_position(project):
        return None
    layer = project.layers[index]
    if isinstance(layer, Recurrent):
        cause = _("The network must answer at every position, and this layer hands on only its last state.")
        return _must_return_sequences(project, index, cause)
    if isinstance(layer, Transformer):
        cause = _("Its attention reaches later positions, where the answer is written.")
        label, fixed = _("Make it causal"), project.with_layer(index, causal=True)
    elif isinstance(layer, Conv1D):
        cause = _("Its window reaches later positions, where the answer is written.")
        label, fixed = _("Make it causal"), project.with_layer(index, padding="causal", strides=1)
    elif isinstance(layer, BatchNormalization | Residual):
        cause = _("In training, BatchNormalization measures all positions together, the later ones too.")
        if isinstance(layer, Residual):
            label = _("Turn its batch normalization off")
            fixed = project.with_layer(index, batch_normalization=False)
        else:
            label, fixed = _("Use LayerNormalization"), _swapped(project, index, LayerNormalization())
    else:
        cause = _("{kind} mixes each position with later ones, where the answer is written.")
        cause, label, fixed = cause.format(kind=layer.kind), _("Remove this layer"), project.remove(index)
    return Mistake("sees-the-future", index, _("This layer can see the future."), cause, label, fixed)


def _must_return_sequences(project: Project, index: int, cause: str) -> Mistake:
    headline = _("{kind} must return sequences.").format(kind=project.layers[index].kind)
    fixed = project.with_layer(index, return_sequences=True)
    return Mistake("last-state-only", index, headline, cause, _("Return sequences"), fixed)


def _cannot_take_input(project: Project, working: list[Stage]) -> Mistake | None:
    index = len(working)
    if index == len(project.layers):
        return None
    layer, shape = project.layers[index], working[-1].output if working else project.source.input_shape
    if layer.needs_tokens:
        return _embedding_without_tokens(project, index)
    if layer.needs_picture and len(project.source.layer_shape) == 2 and len(shape) != 3:
        return _picture_layer(project, index)
    if not layer.needs_sequence:
        return None
    if len(shape) != 2:
        return _not_a_sequence(project, working)
    headline = _("The sequence has shrunk to nothing.")
    cause = _("Its length here is {length}, which is less than this layer’s window.").format(length=shape[0])
    fixed = project.with_layer(index, padding="same")
    return Mistake("shrunk", index, headline, cause, _("Use “same” padding"), fixed)


def _embedding_without_tokens(project: Project, index: int) -> Mistake:
    if project.source.vocabulary:
        cause = _("The first Embedding has already turned the tokens into vectors.")
    else:
        cause = _("This data is made of measurements, which need no looking up.")
    headline = _("Embedding needs the tokens of a text.")
    return Mistake("no-tokens", index, headline, cause, _("Remove this layer"), project.remove(index))


def _picture_layer(project: Project, index: int) -> Mistake:
    layer = project.layers[index]
    headline = _("{kind} needs a picture.").format(kind=layer.kind)
    cause = _("This data is a sequence. It has a length, but no height and width.")
    twin: Layer
    if isinstance(layer, Conv2D):
        twin = Conv1D(filters=layer.filters, kernel_size=layer.kernel_size)
    elif isinstance(layer, MaxPooling2D):
        twin = MaxPooling1D(pool_size=layer.pool_size)
    elif isinstance(layer, GlobalAveragePooling2D):
        twin = GlobalAveragePooling1D()
    else:
        return Mistake("not-a-picture", index, headline, cause, _("Remove this layer"), project.remove(index))
    label = _("Use {kind}").format(kind=twin.kind)
    return Mistake("not-a-picture", index, headline, cause, label, _swapped(project, index, twin))


def _not_a_sequence(project: Project, working: list[Stage]) -> Mistake:
    index = len(working)
    layer = project.layers[index]
    headline = _("{kind} needs a sequence.").format(kind=layer.kind)
    end = max((i for i, stage in enumerate(working) if len(stage.input) == 2), default=None)
    if end is None:
        cause = _("This data is neither a text nor a series, so it has no positions to read in order.")
        kept = tuple(other for other in project.layers if not other.needs_sequence)
        label = _("Remove the sequence layers")
        return Mistake("not-a-sequence", index, headline, cause, label, replace(project, layers=kept))
    ender = project.layers[end]
    if isinstance(ender, Recurrent):
        cause = _("It hands on only its last state, and {kind} needs every position.").format(kind=layer.kind)
        return _must_return_sequences(project, end, cause)
    cause = _("After {kind}, the positions are gone.").format(kind=ender.kind)
    if not layer.weight_shapes(working[end].input) and len(layer.output_shape(working[end].input)) == 1:
        return Mistake("flattened", index, headline, cause, _("Remove this layer"), project.remove(index))
    label = _("Move it above {kind}").format(kind=ender.kind)
    return Mistake("flattened", index, headline, cause, label, project.move(index, end))


def _swapped(project: Project, index: int, layer: Layer) -> Project:
    return project.insert(index, layer).remove(index + 1)
