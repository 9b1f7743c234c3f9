"""How a project is trained: fixed rules over the network and the hardware, so that a seed reproduces."""

import math
from dataclasses import dataclass

from core.engine.fast import shortcuts
from core.engine.network import Architecture, architecture, count_parameters
from core.engine.startup import cores, has_onednn, processor_has
from core.project.layers import Shape
from core.project.project import Project
from core.project.stages import loss_name, unfolded, weighs_classes
from core.samples.dataset import Dataset
from core.samples.input_kinds import input_kind

# One call has room for an epoch, within these limits.
_FEWEST_STEPS, _MOST_STEPS = 32, 256
_MOST_VALUES = 2**21
# A batch keeps this much room however few the samples, so that their folds need no loop of their own.
_FEWEST_IN_A_BATCH = 32
# For a validation part in this range, a call of its own would cost more than the arithmetic.
_FEWEST_INLINE_ROWS, _MOST_INLINE_ROWS = 128, 512
# A shorter run is over before XLA would have compiled it.
_FEWEST_COMPILED_STEPS = 128
# Below this many multiplications in a batch, converting to bfloat16 costs more than it saves.
_WORTH_BFLOAT16 = 20_000_000
# Each shard is traced on its own, and pays the fixed cost of every operation again.
_MOST_SHARDS, _FEWEST_IN_A_SHARD = 8, 8


@dataclass(frozen=True)
class Recipe:
    """Everything that a traced loop bakes in."""

    stages: Architecture
    optimizer: str
    options: tuple[tuple[str, float], ...]
    loss: str
    # Of one sample's targets.
    target_shape: Shape
    target_dtype: str
    weighs_classes: bool
    # The Keras name of the metric that the loop adds up.
    metric: str
    augmented: bool
    batch_size: int
    # The most steps in one call.
    capacity: int
    device: str
    # Whether engine/fast stands in for some of Keras's layers and optimizers.
    shortcuts: bool
    xla: bool
    bfloat16: bool
    # Above 1, a batch is cut into this many shards, and each goes through the layers on a core of its own.
    shards: int
    # Whether XLA compiles the work of one shard, which all of them run. The loop around it stays a graph.
    compiles_shards: bool
    # The room for a small validation part, which then rides along in each call; otherwise 0.
    inline_validation_rows: int

    @property
    def takes_pictures(self) -> bool:
        return len(self.stages[0].input) == 3


def recipe_for(project: Project, dataset: Dataset, device: str) -> Recipe:
    training, stages = project.training, architecture(project)
    by_rule = training.optimizer == "Perceptron"
    options = {"SGD": {"momentum": training.momentum}, "AdamW": {"weight_decay": training.weight_decay}}
    batch_size = batch_size_for(project, dataset)
    per_epoch = math.ceil(len(dataset.train) / batch_size)
    steps = _room_for(max(_FEWEST_STEPS, per_epoch))
    repays_compiling = per_epoch * training.epochs >= _FEWEST_COMPILED_STEPS
    augmented = training.augmentation.active and input_kind(project).can_augment
    fast = shortcuts.serve(stages, device)
    # XLA pads the last batch, and shards cut each one. The shortcuts know how their own kinds bear that.
    is_divisible = fast or all(stage.layer.per_sample for stage in unfolded(stages))
    suits_xla = device == "CPU" and is_divisible and not augmented and _suits_xla(stages)
    xla = suits_xla and repays_compiling
    inline_validation_rows = _room_for(max(_FEWEST_INLINE_ROWS, len(dataset.checked)))
    is_flat = len(stages[0].input) == len(stages[-1].output) == 1
    is_inline = xla and is_flat and inline_validation_rows <= _MOST_INLINE_ROWS
    targets = dataset.task.targets(dataset.labels[:1], stages[-1].output[-1], dataset.preparation)
    values = batch_size * max(math.prod(stages[0].input), targets.size)
    may_round = training.precision == "auto" and device == "CPU" and has_native_bfloat16()
    compiles_shards = fast and repays_compiling and not xla and _is_for_sequences(stages)
    shards = _shards(stages, batch_size) if device == "CPU" and is_divisible and not suits_xla else 1
    if compiles_shards:
        shards = max(count for count in range(1, shards + 1) if batch_size % count == 0)
    return Recipe(
        stages=stages,
        optimizer="SGD" if by_rule else training.optimizer,
        options=tuple(options.get(training.optimizer, {}).items()),
        loss="mean_squared_error" if by_rule else loss_name(project),
        target_shape=targets.shape[1:],
        target_dtype=targets.dtype.name,
        weighs_classes=weighs_classes(project),
        metric=dataset.task.metric.name,
        augmented=augmented,
        batch_size=batch_size,
        capacity=max(1, min(steps, _MOST_STEPS, _MOST_VALUES // values)),
        device=device,
        shortcuts=fast,
        xla=xla,
        inline_validation_rows=inline_validation_rows if is_inline else 0,
        bfloat16=may_round and batch_size * _deep_multiplications(stages) >= _WORTH_BFLOAT16,
        shards=shards,
        compiles_shards=compiles_shards,
    )


def batch_size_for(project: Project, dataset: Dataset) -> int:
    if project.training.optimizer == "Perceptron":
        return 1
    return min(project.training.batch_size, _room_for(max(_FEWEST_IN_A_BATCH, len(dataset.train))))


def _room_for(rows: int) -> int:
    """Rounded up to a power of two, so that a few more painted points do not need another loop."""
    return 1 << (rows - 1).bit_length()


def has_native_bfloat16() -> bool:
    """Only oneDNN's kernels use the instructions; TensorFlow's own emulate them, very slowly."""
    return processor_has("AVX512BF16") and has_onednn()


def _suits_xla(stages: Architecture) -> bool:
    """On a CPU, XLA is the fastest way through Dense layers, and the slowest through pictures."""
    # Folding the last row into a picture moves no number.
    rows = stages[:-1] if stages[-1].layer.kind == "Reshape" else stages
    return all(len(stage.output) == 1 and not stage.layer.needs_picture for stage in rows)


def _is_for_sequences(stages: Architecture) -> bool:
    """Their steps are many small operations, which XLA fuses, and enough work for several cores."""
    return max(len(shape) for stage in stages for shape in (stage.input, stage.output)) == 2


def _shards(stages: Architecture, batch_size: int) -> int:
    """Cores that split every small operation spend their time waiting for each other.

    But each shard makes a whole gradient, and a layer that measures the batch needs it in one piece.
    """
    shards = max(1, min(cores(), _MOST_SHARDS, batch_size // _FEWEST_IN_A_SHARD))
    values = batch_size * sum(stage.values for stage in unfolded(stages))
    is_light = shards * count_parameters(stages) <= values
    needs_whole = any(stage.layer.statistic_shapes(stage.input) for stage in stages)
    return shards if is_light and not needs_whole else 1


def _deep_multiplications(stages: Architecture) -> int:
    """Those of one sample, in convolutions over many channels. The others wait for memory, not arithmetic."""
    deep = (stage for stage in unfolded(stages) if stage.layer.needs_picture and stage.input[-1] >= 8)
    return sum(math.prod(stage.output[:-1]) * stage.parameters for stage in deep)
