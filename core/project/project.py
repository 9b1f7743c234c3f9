"""A Project is one immutable value: the data, the layers and how to train them."""

import dataclasses
from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import replace

from core.data import sources
from core.data.handwriting.strokes import Drawing
from core.data.images.image_set import ImageSet
from core.data.sources import POINT_CLASSES, SOURCES, Source
from core.data.tables.table import Layout, Table, Use, layout
from core.i18n import N_
from core.project.layers import Layer
from core.settings import Frozen, setting

MOST_LAYERS = 100
LARGEST_SEED = 2**31 - 1


class Data(Frozen, frozen=True, kw_only=True):
    source: Annotated[
        str,
        setting(
            N_("Dataset"),
            N_("What the network learns from."),
            choices={name: source.title for name, source in SOURCES.items()},
        ),
    ] = "mnist"
    count: Annotated[
        int, setting(N_("Points"), N_("How many training points to draw."), low=10, high=10_000, step=10)
    ] = 200
    noise: Annotated[
        float, setting(N_("Noise"), N_("How far points stray from the pattern."), high=5, step=0.05)
    ] = 0.0
    validation: Annotated[
        float,
        setting(
            N_("Validation"),
            N_("The share kept aside to check the network while it learns."),
            low=0.01,
            high=0.45,
            step=0.05,
            share=True,
        ),
    ] = 0.2
    test: Annotated[
        float,
        setting(
            N_("Test"),
            N_("The share kept aside for the final score."),
            low=0.01,
            high=0.45,
            step=0.05,
            share=True,
        ),
    ] = 0.2
    limit: Annotated[
        int,
        setting(
            N_("Train on only"),
            N_("Use just this many training samples, to see what little data does."),
            high=1_000_000,
            step=0,
            zero=N_("all"),
        ),
    ] = 0
    scaling: Annotated[
        str,
        setting(
            N_("Scaling"),
            N_("Min-max gives 0 to 1; standard gives mean 0 and spread 1. Measured on the training part."),
            choices={
                "none": N_("none"),
                "min-max": N_("min-max"),
                "standard": N_("standard"),
            },
        ),
    ] = "min-max"
    split_seed: Annotated[
        int, setting(N_("Split seed"), N_("Another number deals the samples anew."), high=LARGEST_SEED)
    ] = 0
    columns: tuple[Use, ...] = ()
    # (x₁, x₂, class), in the order painted.
    painted: tuple[tuple[float, float, Annotated[int, Meta(ge=0, lt=len(POINT_CLASSES))]], ...] = ()


def _augmentation(label: str, help: str, high: float) -> Meta:
    return setting(label, help, high=high, step=0.05, share=True, zero=N_("off"))


class Augmentation(Frozen, frozen=True, kw_only=True):
    """The most that a training picture is changed, either way, each time it is shown."""

    shift: Annotated[
        float, _augmentation(N_("Shift"), N_("Moves it by up to this share of its size."), 0.5)
    ] = 0.0
    rotate: Annotated[
        int, setting(N_("Rotate (°)"), N_("Turns it by up to this angle."), high=180, step=5, zero=N_("off"))
    ] = 0
    zoom: Annotated[float, _augmentation(N_("Zoom"), N_("Grows or shrinks it by up to this share."), 0.5)] = (
        0.0
    )
    flip: Annotated[
        bool, setting(N_("Flip"), N_("Mirrors half of the pictures. Good for photos, bad for digits."))
    ] = False

    @property
    def active(self) -> bool:
        return self != Augmentation()


class Training(Frozen, frozen=True, kw_only=True):
    optimizer: Annotated[
        str,
        setting(
            N_("Optimizer"),
            N_("The rule that turns gradients into changes of the weights."),
            choices={name: name for name in ("SGD", "RMSprop", "Adam", "AdamW", "Perceptron")},
        ),
    ] = "Adam"
    learning_rate: Annotated[
        float,
        setting(
            N_("Learning rate"),
            N_("The size of each step. You can change it while the network trains."),
            low=1e-6,
            high=1000,
            step=0,
        ),
    ] = 0.001
    epochs: Annotated[
        int, setting(N_("Epochs"), N_("How many times it sees all the training data."), low=1, high=100_000)
    ] = 10
    batch_size: Annotated[
        int, setting(N_("Batch size"), N_("How many samples go into each step."), low=1, high=8192)
    ] = 32
    momentum: Annotated[
        float,
        setting(
            N_("Momentum"),
            N_("How much of its last step SGD keeps, like a rolling ball."),
            high=0.999,
            step=0.1,
            zero=N_("off"),
            advanced=True,
        ),
    ] = 0.0
    weight_decay: Annotated[
        float,
        setting(
            N_("Weight decay"), N_("How hard AdamW pulls weights towards 0."), high=1, step=0, advanced=True
        ),
    ] = 0.004
    schedule: Annotated[
        str,
        setting(
            N_("Schedule"),
            N_("How the learning rate changes as the run goes on."),
            choices={
                "constant": N_("constant"),
                "steps": N_("step down twice"),
                "cosine": N_("cosine decay"),
                "warm-up": N_("warm up, then decay"),
            },
            advanced=True,
        ),
    ] = "constant"
    loss: Annotated[
        str,
        setting(
            N_("Loss"),
            N_("The measure of error that training makes smaller."),
            choices={
                "auto": N_("chosen for you"),
                "categorical_crossentropy": N_("cross-entropy"),
                "binary_crossentropy": N_("binary cross-entropy"),
                "mean_squared_error": N_("squared error"),
                "mean_absolute_error": N_("absolute error"),
            },
            advanced=True,
        ),
    ] = "auto"
    patience: Annotated[
        int,
        setting(
            N_("Early stopping"),
            N_("Stop after this many epochs with no better validation loss, and keep the best weights."),
            high=1000,
            zero=N_("off"),
            advanced=True,
        ),
    ] = 0
    seed: Annotated[
        int,
        setting(
            N_("Seed"),
            N_("Fixes the starting weights and the order of the batches, so that a run can be repeated."),
            high=LARGEST_SEED,
            advanced=True,
        ),
    ] = 0
    precision: Annotated[
        str,
        setting(
            N_("Number precision"),
            N_("With float32, different computers get closely matching numbers from one seed."),
            choices={"auto": N_("fastest"), "float32": "float32"},
            advanced=True,
        ),
    ] = "auto"
    augmentation: Augmentation = Augmentation()


class Project(Frozen, frozen=True, kw_only=True):
    data: Data = Data()
    layers: Annotated[tuple[Layer, ...], Meta(max_length=MOST_LAYERS)] = ()
    training: Training = Training()
    # The user's collection of labelled handwriting.
    drawings: tuple[Drawing, ...] = ()
    # The user's table or pictures. They stay here while another dataset is in use.
    imported: Table | ImageSet | None = None

    def __post_init__(self) -> None:
        if len({layer.id for layer in self.layers}) < len(self.layers):
            raise ValueError("layers[].id")
        if any(drawing.label is None for drawing in self.drawings):
            raise ValueError("drawings[].label")

    @property
    def table(self) -> Table | None:
        if self.data.source == "imported":
            return self.imported if isinstance(self.imported, Table) else None
        source = SOURCES[self.data.source]
        return sources.builtin_table(source.file) if source.kind == "table" else None

    @property
    def layout(self) -> Layout | None:
        return layout(self.table, self.data.columns) if self.table else None

    @property
    def image_set(self) -> ImageSet | None:
        return (
            self.imported if self.data.source == "imported" and isinstance(self.imported, ImageSet) else None
        )

    @property
    def source(self) -> Source:
        source = SOURCES[self.data.source]
        if self.image_set:
            return sources.describe_image_set(self.image_set)
        if self.layout:
            return sources.describe_table(source, self.layout)
        if self.data.painted and source.kind == "points":
            classes = max(2, 1 + max(label for _x, _y, label in self.data.painted))
            return dataclasses.replace(source, classes=POINT_CLASSES[:classes])
        return source

    @property
    def data_only(self) -> "Project":
        """All that the dataset depends on, and nothing else."""
        return Project(
            data=self.data,
            drawings=self.drawings if SOURCES[self.data.source].uses_drawings else (),
            imported=self.imported if self.data.source == "imported" else None,
        )

    @property
    def for_training(self) -> "Project":
        """All that a run depends on, and nothing else."""
        return replace(self.data_only, layers=self.layers, training=self.training)

    def with_data(self, **changes: Any) -> "Project":
        return replace(self, data=replace(self.data, **changes))

    def with_source(self, name: str) -> "Project":
        """Switch to another dataset, with the settings that suit it."""
        return replace(
            self, data=Data(source=name, split_seed=self.data.split_seed, **SOURCES[name].defaults)
        )

    def with_training(self, **changes: Any) -> "Project":
        return replace(self, training=replace(self.training, **changes))

    def with_seed(self, seed: int) -> "Project":
        return self.with_training(seed=seed).with_data(split_seed=seed)

    def with_layer(self, index: int, **changes: Any) -> "Project":
        changed = replace(self.layers[index], **changes)
        return replace(self, layers=(*self.layers[:index], changed, *self.layers[index + 1 :]))

    def insert(self, index: int, layer: Layer) -> "Project":
        added = replace(layer, id=1 + max((other.id for other in self.layers), default=0))
        return replace(self, layers=(*self.layers[:index], added, *self.layers[index:]))

    def append(self, layer: Layer) -> "Project":
        return self.insert(len(self.layers), layer)

    def remove(self, index: int) -> "Project":
        return replace(self, layers=self.layers[:index] + self.layers[index + 1 :])

    def move(self, index: int, to: int) -> "Project":
        others = self.remove(index).layers
        return replace(self, layers=(*others[:to], self.layers[index], *others[to:]))
