"""What every source of data offers: it describes itself at once, and loads itself when asked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, Self

import numpy as np
from msgspec import structs
from numpy.random import Generator

from core.arrays import Array, Rows
from core.data.hand_made import HAND_MADE, InputName
from core.data.handwriting.strokes import Drawing
from core.data.identity import Identity
from core.data.images.collection import PhotoCollection
from core.data.images.image_set import Skipped
from core.data.shared import Shared
from core.data.splits import Splits, SplitSettings
from core.i18n import _
from core.settings import Frozen

# The names of the input kinds in core.samples.input_kinds.
InputKindName = Literal[
    "table",
    "points",
    "curve",
    "photos",
    "greys",
    "digits",
    "symbols",
    "clothes",
    "book",
    "names",
    "redrawn",
    "series",
    "messages",
]
# The names of the tasks in core.project.tasks.
TaskName = Literal["classification", "regression", "next-character", "reconstruction", "forecast"]
Drawings = tuple[Drawing, ...]
# The name that every source of the user's own has.
IMPORTED: Literal["imported"] = "imported"
_MOST_NAMED = 4


def some_names(names: Sequence[str]) -> str:
    """The first few, for a sentence."""
    quoted = [f"“{name}”" for name in names]
    return ", ".join([*quoted[:_MOST_NAMED], "…"] if len(quoted) > _MOST_NAMED else quoted)


@dataclass(frozen=True)
class Description:
    """Its texts are in English; `_` translates them."""

    title: str
    about: str
    credit: str
    # The settings that it starts with: its own, and those of `Data`.
    defaults: Mapping[str, Any] = field(default_factory=dict)


class Meaning(Frozen, frozen=True, kw_only=True):
    """What a network's inputs and outputs stand for. With equal meanings, one network serves two datasets."""

    shape: tuple[int, ...]
    features: tuple[str, ...] = ()
    # Empty when the target is a number.
    classes: tuple[str, ...] = ()
    target: str = ""
    # What the network gets in the place of a point's own two numbers, if anything.
    derived: tuple[InputName, ...] = ()
    # For text, where a sample is a row of token numbers: each token. 0 is padding, and 1 is "never seen".
    vocabulary: tuple[str, ...] = ()
    # For a series: whether a window and its target are the changes from step to step, and not the values.
    of_changes: bool = False
    # For texts to classify: what they are cut into, and the name of their column.
    tokens: str = ""
    text_column: str = ""

    @property
    def input_shape(self) -> tuple[int, ...]:
        return (len(self.derived),) if self.derived else self.shape


@dataclass(frozen=True, eq=False)
class Samples:
    """Raw samples (bytes for pictures, float32 otherwise), and the rows of each split."""

    inputs: Array
    # Class numbers, floats for a numeric target, or an array for each sample. It may be a view.
    labels: Array
    identity: Identity
    splits: Splits
    # How the splits were made, as a sentence in English with the `details` that fill it in.
    method: str
    details: Mapping[str, str | int] = field(default_factory=dict)
    # Whether any group could as well have been in another split. Not so by time, or where a publisher chose.
    is_shuffled: bool = False
    # Whether each split comes after the one before it, with its rows in time order.
    is_chronological: bool = False
    # Rows that join the training split after any limit, repeated until they are a quarter of it.
    mixed_in: Rows | None = None
    # Rows that LayerLab made up to train on. No validation or test score ever counts one.
    train_only: Rows | None = None
    # Where the labels are not classes: a class for each sample, which views show and training never sees.
    hidden_classes: Rows | None = None
    # For windows of a series: a row shares values with this many rows before it.
    overlap: int = 0
    # For a forecast: the answer that says of each sample that nothing will change.
    same_as_last: Array | None = None
    # For texts to classify: each as it was written.
    texts: tuple[str, ...] = ()

    def real(self, rows: Rows) -> Rows:
        """Those of `rows` that may be scored."""
        return rows if self.train_only is None else rows[~np.isin(rows, self.train_only)]


class BaseSource(Frozen, frozen=True, kw_only=True, tag=True, tag_field="type"):
    # Whether its meaning is worked out from all of its samples, which the window must not wait for.
    has_slow_meaning: ClassVar[bool] = False
    # Whether it reads the project's collection of drawings.
    uses_drawings: ClassVar[bool] = False
    # Whether more samples can be had for the asking, by drawing or painting them.
    is_generated: ClassVar[bool] = False
    # If so, a network that was trained elsewhere has most likely seen the validation split.
    validates_on_published_training_set: ClassVar[bool] = False
    # Whether most training samples are distorted copies, on which a score says nothing at all.
    trains_on_copies: ClassVar[bool] = False
    # In English: `why_no_score` in a few words.
    no_score_label: ClassVar[str] = ""
    # The choices of `Data.split` that mean something here.
    split_choices: ClassVar[tuple[str, ...]] = ()
    # Those of its fields that the Data tab offers.
    own_settings: ClassVar[tuple[str, ...]] = ()

    name: str

    @property
    def kind(self) -> InputKindName:
        raise NotImplementedError

    @property
    def task_name(self) -> TaskName:
        if self.kind == "series":
            return "forecast"
        return "classification" if self.classes else "regression"

    @property
    def description(self) -> Description:
        raise NotImplementedError

    @property
    def meaning(self) -> Meaning:
        raise NotImplementedError

    def for_split(self, settings: SplitSettings) -> Self:
        """For a source whose meaning depends on which samples train."""
        return self

    def as_learned_from(self, samples: Samples, train: Rows) -> Samples:
        """The samples for a fold, where their inputs depend on which of them train."""
        return samples

    def training_size(self, settings: SplitSettings, drawings: Drawings) -> int:
        """About how many samples train, found without loading them."""
        raise NotImplementedError

    def load(self, settings: SplitSettings, drawings: Drawings, shuffler: Generator) -> Samples:
        """`shuffler` is seeded with the split seed. Any thread may call this."""
        raise NotImplementedError

    @property
    def own_contents(self) -> object:
        """The user's table, text or pictures, which such a source holds in a field called `contents`."""
        contents: Shared[object] | None = getattr(self, "contents", None)
        return contents.value if contents else None

    @property
    def is_own(self) -> bool:
        return self.own_contents is not None

    @property
    def is_private(self) -> bool:
        """Whether it holds the user's samples, which an exported model must not carry."""
        return self.is_own

    @property
    def is_only_copy(self) -> bool:
        """Whether the user put it together here, so that no file could bring it back."""
        return False

    @property
    def has_scribbles(self) -> bool:
        """Whether some training samples are of no class."""
        return False

    @property
    def white(self) -> float | None:
        """For new pictures of more than 8 bits, as in `load_eight_bit`. Ink on a page needs no fixed one."""
        return 0 if self.kind == "photos" else None

    @property
    def collection(self) -> PhotoCollection | None:
        """The user's photos, class by class, if they can be edited."""
        return None

    def means_the_same_as(self, trained_on: "BaseSource") -> bool:
        """Whether a network's answers about that data hold for this. Renaming photos changes no answer."""
        if self.meaning == trained_on.meaning:
            return True
        now, then = self.collection, trained_on.collection
        return now is not None and then is not None and now.has_classes_of(then)

    def is_same(self, other: "BaseSource") -> bool:
        """Whether both are one dataset, whatever their settings."""
        return (type(self), self.name) == (
            type(other),
            other.name,
        ) and self.own_contents is other.own_contents

    def extends(self, other: "BaseSource") -> bool:
        """Whether it is `other` with samples added, while the earlier ones keep their split."""
        return False

    def has_work_missing_from(self, other: "BaseSource") -> bool:
        """Whether the user made samples in it that `other`, another state of the same dataset, lacks."""
        return False

    @property
    def title(self) -> str:
        return _(self.description.title)

    def shown(self, name: str) -> str:
        """A column, a category or a class as the window shows it. A user's own stay as they were typed."""
        return name

    @property
    def class_names(self) -> list[str]:
        return [self.shown(name) for name in self.classes]

    @property
    def hidden_class_names(self) -> list[str]:
        """Of `Samples.hidden_classes`."""
        return []

    @property
    def feature_names(self) -> list[str]:
        return list(self.features)

    @property
    def target_name(self) -> str:
        return self.shown(self.target)

    @property
    def exported_classes(self) -> list[str]:
        """As they are written in code and in CSV files."""
        return self.class_names

    @property
    def unused_settings(self) -> tuple[str, ...]:
        """The fields of `Data` that change nothing here."""
        return ()

    @property
    def missing_splits(self) -> tuple[str, ...]:
        """Of "validation" and "test", those that it has too few different samples for. It still trains."""
        return ()

    def possible(self, settings: SplitSettings) -> SplitSettings:
        """With no share for the splits that are missing."""
        return structs.replace(settings, **dict.fromkeys(self.missing_splits, 0))

    @property
    def why_no_score(self) -> str:
        """What the user must add, if both are missing."""
        return ""

    @property
    def notes(self) -> list[str]:
        """What the user should know about how it was read."""
        return []

    @property
    def skipped(self) -> tuple[Skipped, ...]:
        """The files that could not be read."""
        return ()

    @property
    def shape(self) -> tuple[int, ...]:
        return self.meaning.shape

    @property
    def features(self) -> tuple[str, ...]:
        return self.meaning.features

    @property
    def derived(self) -> tuple[InputName, ...]:
        return self.meaning.derived

    @property
    def input_shape(self) -> tuple[int, ...]:
        """Of what the first layer gets. `shape` and `features` are those of a sample, as a user gives it."""
        return self.meaning.input_shape

    @property
    def layer_shape(self) -> tuple[int, ...]:
        """With the axes that most layers get: an Embedding gives a text's tokens a second one."""
        return (*self.shape, 1) if self.vocabulary else self.shape

    @property
    def input_names(self) -> tuple[str, ...]:
        return tuple(HAND_MADE[name].label for name in self.derived) or tuple(self.feature_names)

    @property
    def vocabulary(self) -> tuple[str, ...]:
        return self.meaning.vocabulary

    @property
    def classes(self) -> tuple[str, ...]:
        return self.meaning.classes

    @property
    def target(self) -> str:
        return self.meaning.target
