"""How a project is trained: fixed rules over the network and the hardware, so that a seed reproduces."""

import math
import os
from dataclasses import dataclass

from core.data.dataset import Dataset
from core.engine.network import Architecture, architecture
from core.engine.startup import processor_has
from core.layers import Conv2D
from core.network import loss_name
from core.project import Project

# One call takes at most this many steps, and about this many input values.
_MOST_STEPS = 64
_MOST_VALUES = 2**21
# Below this many multiplications in a batch, converting to bfloat16 costs more than it saves.
_WORTH_BFLOAT16 = 20_000_000


@dataclass(frozen=True)
class Recipe:
    """Everything that a traced loop bakes in."""

    stages: Architecture
    optimizer: str
    options: tuple[tuple[str, float], ...]
    loss: str
    is_regression: bool
    augmented: bool
    batch_size: int
    device: str
    xla: bool
    bfloat16: bool

    @property
    def takes_pictures(self) -> bool:
        return len(self.stages[0].input) == 3

    @property
    def capacity(self) -> int:
        """The most steps in one call."""
        return max(1, min(_MOST_STEPS, _MOST_VALUES // (self.batch_size * math.prod(self.stages[0].input))))


def recipe_for(project: Project, dataset: Dataset, device: str) -> Recipe:
    training, stages = project.training, architecture(project)
    by_rule = training.optimizer == "Perceptron"
    options = {"SGD": {"momentum": training.momentum}, "AdamW": {"weight_decay": training.weight_decay}}
    # Rounded up, so that a few more rows do not need another loop.
    all_rows = 2 ** math.ceil(math.log2(len(dataset.train)))
    batch_size = 1 if by_rule else min(training.batch_size, all_rows)
    augmented = training.augmentation.active and len(stages[0].input) == 3
    may_round = training.precision == "auto" and device == "CPU" and has_native_bfloat16()
    return Recipe(
        stages=stages,
        optimizer="SGD" if by_rule else training.optimizer,
        options=tuple(options.get(training.optimizer, {}).items()),
        loss="mean_squared_error" if by_rule else loss_name(project),
        is_regression=dataset.is_regression,
        augmented=augmented,
        batch_size=batch_size,
        device=device,
        xla=device == "CPU" and not augmented and _suits_xla(stages),
        bfloat16=may_round and batch_size * _deep_multiplications(stages) >= _WORTH_BFLOAT16,
    )


def has_native_bfloat16() -> bool:
    """Only oneDNN's kernels use the instructions; TensorFlow's own emulate them, very slowly."""
    return processor_has("AVX512BF16") and os.environ.get("TF_ENABLE_ONEDNN_OPTS") != "0"


def _suits_xla(stages: Architecture) -> bool:
    """On a CPU, XLA is the fastest way through Dense layers, and the slowest through pictures."""
    return all(len(stage.output) == 1 and not stage.layer.needs_picture for stage in stages)


def _deep_multiplications(stages: Architecture) -> int:
    """Those of one sample, in convolutions over many channels. The others wait for memory, not arithmetic."""
    deep = (stage for stage in stages if isinstance(stage.layer, Conv2D) and stage.input[-1] >= 8)
    return sum(math.prod(stage.output[:-1]) * stage.parameters for stage in deep)
