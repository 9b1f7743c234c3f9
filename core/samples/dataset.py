"""Loading the data that a project names, split and ready to train on. Any thread may call this."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from core.arrays import Array, Floats, Rows
from core.data.identity import Identity, Seen
from core.data.preparation import Preparation
from core.data.sources.source import Samples
from core.data.splits import Splits
from core.project.project import Project
from core.project.tasks.imbalanced import for_labels
from core.project.tasks.task import Task
from core.samples.input_kinds import input_kind
from core.samples.loading import split_samples

SPLITS = Splits._fields


@dataclass(frozen=True, eq=False)
class Dataset:
    """Raw samples, the rows of each split, and the preparation that was fitted on the training split."""

    samples: Samples
    task: Task
    train: Rows
    validation: Rows
    test: Rows
    preparation: Preparation

    @property
    def inputs(self) -> Array:
        return self.samples.inputs

    @property
    def labels(self) -> Array:
        return self.samples.labels

    @property
    def identity(self) -> Identity:
        return self.samples.identity

    @cached_property
    def seen(self) -> Seen:
        """What weights have seen once they train on it."""
        return self.identity.of(self.train)

    @cached_property
    def class_weights(self) -> Floats | None:
        return self.task.class_weights(self.labels[self.train])

    @property
    def splits(self) -> list[str]:
        """Those that have samples."""
        return [split for split in SPLITS if len(self.rows(split))]

    @property
    def previewed(self) -> Rows:
        """The samples that views may show at any time. The test split stays unseen."""
        return self.validation if len(self.validation) else self.shown_train

    @property
    def shown_train(self) -> Rows:
        """Without the samples that LayerLab made up, unless a limit has left no others."""
        real = self.samples.real(self.train)
        return real if len(real) else self.train

    @property
    def checked(self) -> Rows:
        """Scored after each epoch. With no validation split, just enough to notice a loss that exploded."""
        return self.validation if len(self.validation) else self.train[:32]

    def rows(self, split: str) -> Rows:
        return {"train": self.train, "validation": self.validation, "test": self.test}[split]


def load(project: Project) -> Dataset:
    return _load(project.data_only)


@lru_cache(maxsize=2)
def _load(project: Project) -> Dataset:
    samples = split_samples(project)
    return prepared(project, samples, samples.splits)


def prepared(project: Project, samples: Samples, splits: Splits) -> Dataset:
    """All that is measured, is measured on the training split."""
    scaling = project.data.scaling
    preparation = input_kind(project).prepare(samples.inputs, splits.train, scaling)
    if samples.labels.ndim > 1:
        # Such labels are neither scaled nor balanced, and measuring them would take a large copy.
        return Dataset(samples, project.task, *splits, preparation)
    if scaling != "none":
        preparation = project.task.with_target_scaling(preparation, samples.labels[np.sort(splits.train)])
    return Dataset(samples, for_labels(project.task, samples.labels[splits.train]), *splits, preparation)
