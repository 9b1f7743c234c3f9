"""The raw samples that a project names, with its training split at the size that the project asks for."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from core.arrays import Rows
from core.data.sources.source import Samples
from core.data.splits import Splits, strata_of, subsample
from core.i18n import _, number
from core.problems import Problem
from core.project.project import Project

# Rows that are mixed in repeat until there is one for this many of the others.
_OTHERS_FOR_EACH_MIXED_IN = 3


@lru_cache(maxsize=2)
def split_samples(project: Project) -> Samples:
    """Give it `project.data_only`, so that a change of layers finds the same samples."""
    data, shuffler = project.data, np.random.default_rng(project.data.split_seed)
    samples = project.source.load(data, project.drawings, shuffler)
    train, validation, test = samples.splits
    if not data.has_validation:
        validation = validation[:0]
    if not len(train) or (data.has_test and not len(test)) or (data.has_validation and not len(validation)):
        raise Problem(_("There are too few samples to split."), _why_too_few(samples))
    if 0 < data.limit < len(train):
        train = cut_to_limit(samples, train, data.limit, shuffler)
    if samples.mixed_in is not None:
        count = max(len(samples.mixed_in), len(train) // _OTHERS_FOR_EACH_MIXED_IN)
        train = np.concatenate([train, np.resize(samples.mixed_in, count)])
    return replace(samples, splits=Splits(train, validation, test))


def cut_to_limit(samples: Samples, train: Rows, limit: int, shuffler: np.random.Generator) -> Rows:
    if samples.is_chronological:
        return train[-limit:]
    return subsample(train, strata_of(samples.labels), limit, shuffler)


def _why_too_few(samples: Samples) -> str:
    groups = len(np.unique(samples.identity.groups))
    if groups == len(samples.labels):
        return _("The validation or test part would be empty. Add samples, or raise its share.")
    cause = _(
        "Copies, bursts and rows of one subject count as one, which leaves {groups} of {samples}. "
        "Add samples that are really different."
    )
    return cause.format(groups=number(groups), samples=number(len(samples.labels)))
