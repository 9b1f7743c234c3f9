"""One text, or one window of a series, on its way through a network. Depth 1 is the first layer."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Array, Floats
from core.data.sequences.tokens import PADDING, RESERVED, visible
from core.i18n import number
from core.inside.look import changes_nothing
from core.project.project import Project
from core.project.sequence_checks import answers_each_position
from core.project.stages import stages
from core.runs.checkpoint import Checkpoint


@dataclass(frozen=True)
class Places:
    """What stands at each position that a layer reads."""

    # A token, or in a series how many steps ago it was.
    names: tuple[str, ...]
    # The last position that is not padding.
    last: int
    are_tokens: bool


def is_sequence(project: Project) -> bool:
    return len(project.source.layer_shape) == 2


def depths_of(project: Project, kind: type) -> list[int]:
    return [depth for depth, stage in enumerate(stages(project), 1) if isinstance(stage.layer, kind)]


def token_name(token: str) -> str:
    """A character, a piece of a word or a word, with signs for what would show as nothing."""
    return visible(token) if token in RESERVED else "".join(map(visible, token))


def text_length(tokens: Array) -> int:
    """Without the padding at its end."""
    return int(np.flatnonzero(tokens != PADDING).max(initial=0)) + 1


def places_at(project: Project, sample: Array, depth: int) -> Places:
    """Of the input of the layer at `depth`."""
    shapes = [stage.input for stage in stages(project)[:depth]]
    length, vocabulary = shapes[-1][0], project.source.vocabulary
    if any(shape[0] != len(sample) for shape in shapes):
        # Pooling has merged positions, so none of them is one token or one step.
        return Places(tuple(number(place + 1) for place in range(length)), length - 1, False)
    if not vocabulary:
        return Places(tuple(number(place - length) for place in range(length)), length - 1, False)
    # Padding changes a verdict on the whole text, but no answer at a position before it.
    tokens = sample[: text_length(sample)] if answers_each_position(project) else sample
    names = tuple(token_name(vocabulary[int(token)]) for token in tokens)
    return Places(names, text_length(sample) - 1, True)


def entering(project: Project, checkpoint: Checkpoint, sample: Array, depth: int) -> Floats:
    """For the thread that owns Keras. What the layer at `depth` gets: positions × channels."""
    from core.engine.inside import onwards

    prepared = checkpoint.preparation.apply(sample[None])
    return np.asarray(onwards(project, checkpoint, prepared, 0, depth - 1)[0])


@dataclass(frozen=True, eq=False)
class TokenFlow:
    project: Project
    places: Places
    tokens: Array
    # By depth, for the layers that change anything. Depth 1 holds the tokens' vectors.
    outputs: dict[int, Floats]
    # The depths whose outputs still have one row for each of `places`.
    aligned: frozenset[int]


def token_flow(project: Project, checkpoint: Checkpoint, sample: Array) -> TokenFlow:
    """For the thread that owns Keras."""
    from core.engine.inside import flow

    places, outputs, aligned = places_at(project, sample, 1), {}, set()
    shown, is_aligned = len(places.names), True
    for depth, batch in enumerate(flow(project, checkpoint, sample[None])[1][1:], 1):
        is_aligned = is_aligned and batch.ndim == 3 and batch.shape[1] == len(sample)
        if not changes_nothing(project.layers[depth - 1]):
            outputs[depth] = batch[0, :shown] if is_aligned else batch[0]
            if is_aligned:
                aligned.add(depth)
    return TokenFlow(project, places, sample[:shown].astype(int), outputs, frozenset(aligned))
