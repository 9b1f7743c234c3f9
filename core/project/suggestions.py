"""What the suggested networks of all input kinds are worked out from, without loading the data."""

import math

from msgspec.structs import replace

from core.project.layers import Layer
from core.project.project import Project
from core.project.training import Training

# The hidden layers (all the layers, where the answer is a picture), and how to train them.
Suggestion = tuple[list[Layer], Training]


def with_suggestion(project: Project, suggestion: Suggestion) -> Project:
    """The same data and seed, with new layers and training settings."""
    hidden, training = suggestion
    stack = hidden if project.task.answers_with_picture else [*hidden, project.task.output_layer()]
    layers = tuple(replace(layer, id=id) for id, layer in enumerate(stack, 1))
    training = replace(training, seed=project.training.seed)
    return replace(project, layers=layers, training=training, start=None, keeps_weights=False)


def training_samples(project: Project) -> int:
    count = project.source.training_size(project.data, project.drawings)
    return max(1, min(count, project.data.limit or count))


def epochs_for(steps: int, samples: int, batch_size: int, least: int, most: int) -> int:
    """A round number of epochs that takes about this many steps."""
    epochs = min(most, max(least, steps / math.ceil(samples / batch_size)))
    return round(epochs) if epochs < 20 else round(epochs / 10) * 10
