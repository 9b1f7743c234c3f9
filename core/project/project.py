"""A Project is one immutable value: the data, the layers and how to train them."""

from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import replace

from core.data.handwriting.strokes import Drawing
from core.data.shared import Shared
from core.data.sources import SOURCES, Source
from core.data.sources.awaited import AwaitedData
from core.data.sources.source import IMPORTED
from core.data.sources.tables import TableSource
from core.data.tables.table import Layout
from core.project.data import Data
from core.project.layers import Layer
from core.project.provenance import TrainedWeights
from core.project.tasks import task_of
from core.project.tasks.task import Task
from core.project.training import Training
from core.settings import Frozen

MOST_LAYERS = 100


class Project(Frozen, frozen=True, kw_only=True):
    data: Data = Data.of(SOURCES["mnist"])
    layers: Annotated[tuple[Layer, ...], Meta(max_length=MOST_LAYERS)] = ()
    training: Training = Training()
    # The trained weights that its locked layers keep. With `keeps_weights`, so do all the layers that fit.
    start: Shared[TrainedWeights] | None = None
    keeps_weights: bool = False
    # The user's collection of labelled digits. Other drawings are held by `DrawnClasses`.
    drawings: tuple[Drawing, ...] = ()
    # The datasets that were left, as they were left: with their columns, painted points and contents.
    left: tuple[Data, ...] = ()

    def __post_init__(self) -> None:
        if len({layer.id for layer in self.layers}) < len(self.layers):
            raise ValueError("layers[].id")
        if not all(isinstance(drawing.label, int) for drawing in self.drawings):
            raise ValueError("drawings[].label")

    @property
    def source(self) -> Source:
        return self.data.source

    @property
    def task(self) -> Task:
        return task_of(self.source)

    @property
    def layout(self) -> Layout | None:
        """How the columns are used, if the data is a table."""
        return self.source.layout if isinstance(self.source, TableSource) else None

    @property
    def has_encoder(self) -> bool:
        """Whether it starts with the pretrained network, which scales pixels in its own way."""
        return bool(self.layers) and self.layers[0].is_encoder and len(self.source.shape) == 3

    @property
    def data_only(self) -> "Project":
        """All that the dataset depends on, and nothing else."""
        return Project(data=self.data, drawings=self.drawings if self.source.uses_drawings else ())

    @property
    def for_training(self) -> "Project":
        """All that a run depends on, and nothing else."""
        return replace(self, drawings=self.data_only.drawings, left=())

    # The data

    @property
    def own_data(self) -> list[Data]:
        """The user's tables and folders, the one used last coming first."""
        return [data for data in (self.data, *self.left) if data.source.is_own]

    def with_data(self, **changes: Any) -> "Project":
        return replace(self, data=self.data.changed(**changes))

    def with_source(self, name: str) -> "Project":
        """Switch to another dataset, with the settings that suit it."""
        if name == IMPORTED and self.own_data:
            return self.switched_to(self.own_data[0])
        return self.switched_to(Data.of(SOURCES[name], split_seed=self.data.split_seed))

    def back_to(self, source: Source) -> "Project":
        """Switch to another dataset, as it was left."""
        earlier = next((data for data in self.left if data.source.is_same(source)), None)
        return self.switched_to(earlier) if earlier else self.with_source(source.name)

    def switched_to(self, data: Data) -> "Project":
        """The dataset in use is put aside, unless the user changed nothing in it."""
        name = self.source.name
        is_untouched = self.data == Data.of(SOURCES[name], split_seed=self.data.split_seed)
        left = self.left if is_untouched else (self.data, *self.left)
        kept = tuple(
            each
            for each in left
            if not each.source.is_same(data.source) or each.source.has_work_missing_from(data.source)
        )
        return replace(self, data=data, left=kept)

    @property
    def other_paintings(self) -> list[Data]:
        """Painted points that made way for a run's or an example's, on a dataset of the same name."""
        listed = (self.data, *self.left)
        return [
            data
            for place, data in enumerate(listed)
            if any(data.source.is_same(earlier.source) for earlier in listed[:place])
        ]

    def without_other_own_data(self) -> "Project":
        """Newly imported data takes the place of the earlier, unless that exists nowhere else."""
        kept = (data for data in self.left if data.source.is_only_copy or not data.source.is_own)
        return replace(self, left=tuple(kept))

    def with_belongings_of(self, other: "Project") -> "Project":
        """This project in the place of `other`, whose drawings and datasets are not lost."""
        data = self.data
        if isinstance(data.source, AwaitedData) and other.own_data:
            data = replace(data, source=other.own_data[0].source)
        left = other.switched_to(data).left
        return replace(self, data=data, drawings=other.drawings or self.drawings, left=left)

    # The training and the layers

    def with_training(self, **changes: Any) -> "Project":
        return replace(self, training=replace(self.training, **changes))

    def with_seed(self, seed: int) -> "Project":
        return self.with_training(seed=seed).with_data(split_seed=seed)

    def index_of(self, layer: Layer) -> int:
        return [each.id for each in self.layers].index(layer.id)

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
