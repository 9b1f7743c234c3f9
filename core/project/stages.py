"""What follows from a project's layers, worked out without TensorFlow: shapes, counts and the loss."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from core.project.layers import Activation, Layer, Shape
from core.project.layers.base import BlockPart
from core.project.project import Project


@dataclass(frozen=True)
class Stage:
    """A layer in its place in the stack."""

    layer: Layer
    input: Shape
    output: Shape

    @property
    def parts(self) -> list[BlockPart]:
        """The plain layers inside it, if it is a block."""
        return self.layer.parts(self.input)

    @property
    def plain_parts(self) -> list[BlockPart]:
        """A block's parts, or else the layer itself as one part with no name."""
        return self.parts or [BlockPart("", "main", self.layer, self.input, self.output)]

    def variable_name(self, part: BlockPart, path: str) -> str:
        """What a weight of one of `plain_parts` is called in a checkpoint."""
        return "/".join(filter(None, [str(self.layer.id), part.name, path]))

    @property
    def variable_shapes(self) -> dict[str, Shape]:
        """Every weight of the layer, under the name that it has in a checkpoint."""
        shapes = self.layer.variable_shapes(self.input)
        return {f"{self.layer.id}/{name}": shape for name, shape in shapes.items()}

    @property
    def trainable(self) -> int:
        return self.layer.trainable * sum(map(math.prod, self.layer.weight_shapes(self.input).values()))

    @property
    def values(self) -> int:
        """How many numbers training keeps for one sample."""
        return math.prod(self.output) + self.layer.scratch_values(self.input)

    @property
    def parameters(self) -> int:
        return sum(map(math.prod, self.variable_shapes.values()))


def sized_layers(project: Project) -> list[Layer]:
    """With what they take from the data: an Embedding has a row for each token."""
    tokens = len(project.source.vocabulary)
    return [layer.for_vocabulary(tokens) for layer in project.layers]


def stages(project: Project) -> list[Stage]:
    """The layers with their shapes, up to the first one that cannot take its input."""
    found: list[Stage] = []
    shape = project.source.input_shape
    for layer in sized_layers(project):
        has_tokens = not found and bool(project.source.vocabulary)
        if not layer.takes(shape) or (layer.needs_tokens and not has_tokens):
            break
        if layer.is_encoder and found:
            break
        output = layer.output_shape(shape)
        if min(output) < 1:
            break
        found.append(Stage(layer, shape, output))
        shape = output
    return found


def stages_in_training(project: Project) -> list[Stage]:
    """An encoder's work is done beforehand, so a layer that hands on its features takes its place."""
    return [
        Stage(Activation(id=stage.layer.id, activation="linear"), stage.output, stage.output)
        if stage.layer.is_encoder
        else stage
        for stage in stages(project)
    ]


def unfolded(working: Iterable[Stage]) -> list[Stage]:
    """With each block replaced by the layers in it. They no longer form a chain, so this is for counting."""
    return [Stage(part.layer, part.input, part.output) for stage in working for part in stage.plain_parts]


def parameters(project: Project) -> int:
    return sum(stage.parameters + stage.layer.fixed_parameters for stage in stages(project))


def output_shape(project: Project) -> Shape:
    """The shape that leaves the last layer that works."""
    working = stages(project)
    return working[-1].output if working else project.source.input_shape


def last_activation(project: Project) -> str:
    return getattr(project.layers[-1], "activation", "linear") if project.layers else "linear"


def can_weigh_classes(project: Project) -> bool:
    """The perceptron rule treats every point alike."""
    return project.task.can_weigh_classes and project.training.optimizer != "Perceptron"


def weighs_classes(project: Project) -> bool:
    return project.training.class_weights and can_weigh_classes(project)


def loss_name(project: Project) -> str:
    """The Keras name of the loss in use."""
    if project.training.loss != "auto":
        return project.training.loss
    return project.task.default_loss(output_shape(project), last_activation(project))
