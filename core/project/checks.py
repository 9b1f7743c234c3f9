"""Mistakes in a network, found as it is built, each with a one-click fix."""

import dataclasses
from collections.abc import Iterator
from functools import partial, reduce

import psutil
from msgspec.structs import replace

from core.i18n import _, number
from core.problems import Problem
from core.project.decoder_checks import first_decoder_mistake
from core.project.encoder_checks import encoder_mistakes, out_of_place
from core.project.kept_weights import random_locked_stages
from core.project.layers import (
    Activation,
    ConvBlock,
    Dense,
    Flatten,
    GlobalAveragePooling2D,
    Layer,
    Reshape,
    shape_text,
)
from core.project.mistake import Mistake as Mistake
from core.project.project import MOST_LAYERS, Project
from core.project.sequence_checks import attention_mistakes, first_sequence_mistake
from core.project.stages import Stage, last_activation, loss_name, output_shape, stages, unfolded

# Half of the machine's memory; the rest is for the system, the libraries and the data.
MEMORY = psutil.virtual_memory().total / 2
# Those that other classes bring about, and whose fixes change only the end of the network.
OUTPUT_MISTAKES = ("wrong-outputs", "wrong-loss", "no-output")


def mistakes(project: Project, memory: float = MEMORY) -> list[Mistake]:
    if project.source.shape == (0,):
        return []  # No column is an input, which loading the data reports.
    working = stages(project)
    has_room = partial(_fits_in, memory)
    if mistake := first_sequence_mistake(project, working) or first_decoder_mistake(
        project, working, has_room
    ):
        return [_within_layer_limit(project, mistake)]
    if len(working) < len(project.layers):
        return [_cannot_take_input(project, len(working))]
    found = [
        *_skip_of_another_shape(project, working),
        *_dense_on_picture(project, working),
        *_softmax_on_one_unit(project, working),
        *attention_mistakes(project, working),
    ]
    if not any(mistake.blocks for mistake in found):
        found.extend([*_threshold(project)] or _output(project))
    found += [*_too_large(project, working, memory), *_locked_at_random(project)]
    found += encoder_mistakes(project)
    found += _stopping_without_validation(project)
    return [_within_layer_limit(project, mistake) for mistake in found]


def blocking(project: Project, memory: float = MEMORY) -> Mistake | None:
    return next((mistake for mistake in mistakes(project, memory) if mistake.blocks), None)


def require_trainable(project: Project) -> None:
    if mistake := blocking(project):
        raise Problem(mistake.headline, mistake.cause)


def _stopping_without_validation(project: Project) -> Iterator[Mistake]:
    if project.training.patience and not project.data.has_validation:
        yield Mistake(
            "no-validation",
            None,
            _("Early stopping has nothing to watch."),
            _("It watches the validation loss, and the Validation share in the Data tab is 0."),
            _("Turn early stopping off"),
            project.with_training(patience=0),
        )


def _cannot_take_input(project: Project, index: int) -> Mistake:
    layer, shape = project.layers[index], output_shape(project)
    if len(project.source.shape) == 3 and (layer.is_encoder or project.has_encoder):
        return out_of_place(project, index)
    if len(shape) == 3:
        cause = _("Only {shape} is left here, which is smaller than this layer’s window.")
        if isinstance(layer, ConvBlock) and layer.padding == "same":
            label, fixed = _("Turn its pooling off"), project.with_layer(index, pooling="none")
        else:
            label, fixed = _("Use “same” padding"), project.with_layer(index, padding="same")
        headline = _("The picture has shrunk to nothing.")
        return Mistake("shrunk", index, headline, cause.format(shape=shape_text(shape[:2])), label, fixed)
    headline = _("{kind} needs a picture.").format(kind=layer.kind)
    if len(project.source.shape) != 3:
        cause = _("This data is a row of numbers, with no neighbouring pixels to slide over.")
        kept = tuple(other for other in project.layers if not other.needs_picture and other.kind != "Flatten")
        fixed = replace(project, layers=kept)
        return Mistake("not-a-picture", index, headline, cause, _("Remove the picture layers"), fixed)
    flat = next(i for i, stage in enumerate(stages(project)) if len(stage.output) == 1)
    cause = _("{kind} has already turned the picture into a row.").format(kind=project.layers[flat].kind)
    if isinstance(layer, GlobalAveragePooling2D):
        return Mistake("flattened", index, headline, cause, _("Remove this layer"), project.remove(index))
    label = _("Move it above {kind}").format(kind=project.layers[flat].kind)
    return Mistake("flattened", index, headline, cause, label, project.move(index, flat))


def _skip_of_another_shape(project: Project, working: list[Stage]) -> Iterator[Mistake]:
    for index, stage in enumerate(working):
        is_projected = any(part.route == "skip" for part in stage.parts)
        if stage.layer.has_skip and not is_projected and stage.input != stage.output:
            cause = _("The skip brings {input} and the layers give {output}. Only equal shapes can be added.")
            yield Mistake(
                "skip-shape",
                index,
                _("The skip does not fit."),
                cause.format(input=shape_text(stage.input), output=shape_text(stage.output)),
                _("Add a projection to the skip"),
                project.with_layer(index, skip="projection"),
            )


def _dense_on_picture(project: Project, working: list[Stage]) -> Iterator[Mistake]:
    index = next((i for i, s in enumerate(working) if isinstance(s.layer, Dense) and len(s.input) == 3), None)
    if index is None:
        return
    later = next((i for i in range(index, len(working)) if isinstance(working[i].layer, Flatten)), None)
    cause = _("On a picture, Dense works on each pixel alone and never sees the shapes.")
    if later is not None:
        headline, fixed = _("Flatten comes too late."), project.move(later, index)
        yield Mistake("late-flatten", index, headline, cause, _("Move Flatten first"), fixed, blocks=False)
    elif len(working[-1].output) == 3:
        fixed = project.insert(index, Flatten())
        yield Mistake("no-flatten", index, _("Flatten is missing."), cause, _("Add Flatten"), fixed)


def _softmax_on_one_unit(project: Project, working: list[Stage]) -> Iterator[Mistake]:
    for index, stage in enumerate(working):
        if getattr(stage.layer, "activation", "") == "softmax" and stage.output[-1] == 1:
            yield Mistake(
                "lone-softmax",
                index,
                _("Softmax on one unit always says 1."),
                _("Softmax shares 100% among the units, so a single unit gets it all and cannot learn."),
                _("Use sigmoid"),
                project.with_layer(index, activation="sigmoid"),
            )


def _output_dense(project: Project) -> int | None:
    """The Dense layer that gives the answer: the last layer, or the one under a closing Activation."""
    for index in reversed(range(len(project.layers))):
        if not isinstance(project.layers[index], Activation):
            return index if isinstance(project.layers[index], Dense) else None
    return None


def _threshold(project: Project) -> Iterator[Mistake]:
    """A threshold and the perceptron rule go together, as one unit on two classes, or not at all."""
    steps = [i for i, layer in enumerate(project.layers) if getattr(layer, "activation", "") == "threshold"]
    by_rule = project.training.optimizer == "Perceptron"
    only = project.layers[0] if len(project.layers) == 1 else None
    is_perceptron = bool(steps) and isinstance(only, Dense) and only.units == 1
    is_perceptron = is_perceptron and len(project.source.classes) == 2 and len(project.source.shape) == 1
    if steps and not (is_perceptron and by_rule):
        headline = _("A threshold has no gradient.")
        cause = _("Its slope is 0 everywhere, so gradient descent cannot tell which way to move a weight.")
        if is_perceptron:
            label, fixed = _("Use the perceptron rule"), project.with_training(optimizer="Perceptron")
        else:
            label, fixed = _("Use sigmoid"), project.with_layer(steps[0], activation="sigmoid")
        yield Mistake("threshold", steps[0], headline, cause, label, fixed)
    elif by_rule and not is_perceptron:
        headline = _("The perceptron rule does not fit this network.")
        cause = _("It trains one Dense unit with a threshold, on two classes.")
        fixed = project.with_training(optimizer="Adam")
        yield Mistake("perceptron-rule", None, headline, cause, _("Use Adam"), fixed)


def _has_own_output(working: list[Stage]) -> bool:
    """Whether it has weights, with a layer of its own after the last block or layer for sequences."""
    for stage in reversed(working):
        is_hidden = bool(stage.parts) or stage.layer.needs_tokens or stage.layer.needs_sequence
        if stage.layer.arithmetic == "weighted" or (is_hidden and stage.parameters):
            return not is_hidden
    return any(stage.parameters for stage in working)


def _can_close(layer: Layer) -> bool:
    return hasattr(layer, "activation") or isinstance(layer, Reshape)


def _output(project: Project) -> Iterator[Mistake]:
    task, shape = project.task, output_shape(project)
    if task.fits(shape) and _has_own_output(stages(project)) and _can_close(project.layers[-1]):
        yield from _misfit(project)
        yield from _all_locked(project)
    elif refitted := _refitted(project):
        headline, cause = _("The outputs do not match the data."), task.why_wrong_output(shape)
        label = _("Refit the output layer")
        yield Mistake("wrong-outputs", _output_dense(project), headline, cause, label, refitted)
    else:
        headline, cause = _("The network needs an output layer."), task.why_no_output()
        fixed = reduce(Project.append, task.closing_layers(shape), project)
        yield Mistake("no-output", None, headline, cause, _("Add the output layer"), fixed)


def _refitted(project: Project) -> Project | None:
    """With the units and activation that the task wants, if it has an output layer and that is enough."""
    dense, wanted = _output_dense(project), project.task.output_layer()
    if dense is None or last_activation(project) not in ("softmax", "sigmoid", "linear"):
        return None
    fixed = project.with_layer(dense, units=wanted.units, trainable=True)
    fixed = fixed.with_layer(len(project.layers) - 1, activation=wanted.activation)
    return fixed if project.task.fits(output_shape(fixed)) else None


def _misfit(project: Project) -> Iterator[Mistake]:
    last, is_chosen = len(project.layers) - 1, project.training.loss != "auto"
    found = project.task.misfit(
        output_shape(project), last_activation(project), loss_name(project), is_chosen
    )
    if found is None:
        return
    if found.activation:
        fixed = project.with_layer(last, activation=found.activation)
    else:
        fixed = project.with_training(loss="auto")
    yield Mistake(found.name, last, found.headline, found.cause, found.fix_label, fixed)


def _all_locked(project: Project) -> Iterator[Mistake]:
    working = stages(project)
    if not any(stage.trainable for stage in working):
        index = max(i for i, stage in enumerate(working) if stage.parameters)
        cause, fixed = _("There is nothing left to train."), project.with_layer(index, trainable=True)
        yield Mistake("all-locked", index, _("Every layer is locked."), cause, _("Unlock this one"), fixed)


def _locked_at_random(project: Project) -> Iterator[Mistake]:
    for stage in random_locked_stages(project):
        index = project.index_of(stage.layer)
        headline = _("This layer is locked at random weights.")
        cause = _("It has no trained weights that fit, so it will never learn anything.")
        fixed = project.with_layer(index, trainable=True)
        yield Mistake("locked-at-random", index, headline, cause, _("Unlock this one"), fixed, blocks=False)


def _within_layer_limit(project: Project, mistake: Mistake) -> Mistake:
    """A fix that would add one layer too many makes room first."""
    if len(mistake.fixed.layers) <= MOST_LAYERS:
        return mistake
    label = _("Remove the last layer, to make room")
    return dataclasses.replace(mistake, fix_label=label, fixed=project.remove(len(project.layers) - 1))


def _bytes_needed(stage: Stage, batch_size: int) -> tuple[int, int]:
    """For the weights (with gradients, optimizer slots and checkpoints), and for a batch's activations."""
    values = sum(each.values for each in unfolded([stage]))
    return 4 * 10 * stage.parameters, 4 * 4 * batch_size * values


def _fits_in(memory: float, project: Project) -> bool:
    return not any(_too_large(project, stages(project), memory))


def _too_large(project: Project, working: list[Stage], memory: float) -> Iterator[Mistake]:
    batch_size = project.training.batch_size
    needs = [_bytes_needed(stage, batch_size) for stage in working]
    total, for_weights = sum(map(sum, needs)), sum(weights for weights, _batch in needs)
    if total <= memory:
        return
    index = max(range(len(needs)), key=lambda i: sum(needs[i]))
    if for_weights < memory / 2 and batch_size > 1:
        smaller = max(1, int(batch_size * (memory - for_weights) / (total - for_weights) / 2))
        label = _("Use batches of {size}").format(size=number(smaller))
        fixed = project.with_training(batch_size=smaller)
    else:
        widths = {
            i: (name, stage.output[-1])
            for i, stage in enumerate(working[: index + 1])
            for name in ("units", "filters", "output_dim")
            if hasattr(stage.layer, name)
        }
        index = max(widths, key=lambda i: widths[i][1])
        name, width = widths[index]
        smaller = max(1, int(width * memory / total / 2))
        label = _("Shrink it to {size}").format(size=number(smaller))
        fixed = project.with_layer(index, **{name: smaller})
    cause = _("Training would take about {needed} GB of memory, and {free} GB can be spared.")
    cause = cause.format(needed=number(total / 2**30, ",.1f"), free=number(memory / 2**30, ",.1f"))
    yield Mistake("too-large", index, _("The network is too large for this computer."), cause, label, fixed)
