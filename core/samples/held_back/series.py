"""A longer, later or other series, as a project's network forecasts it."""

from pathlib import Path

import numpy as np

from core.arrays import Array
from core.data.identity import Identity, content_fingerprints
from core.data.sequences.forecasting import filled, windows_of
from core.data.sequences.steps import SeriesSteps
from core.data.sources.series import SeriesSource
from core.i18n import _, number
from core.problems import Problem
from core.project.project import Project
from core.samples.labelled import Labelled
from core.samples.new_series import read_series

# Two series that differ by less than this share of a usual step are one, rounded or revised.
_REVISED = 0.25


def labelled_series(project: Project, path: Path) -> Labelled:
    source = project.source
    assert isinstance(source, SeriesSource)
    series = read_series(project, path)
    steps = source.steps_of(series)
    if not len(steps.places):
        cause = _("Steps in the file: {count}. The network looks back over {span}.")
        cause = cause.format(count=number(len(series.values)), span=number(source.span))
        raise Problem(_("The series is too short."), cause)
    windows, own = source.windows_before(steps), source.steps
    fingerprints = np.column_stack(
        [steps.fingerprints, _twins_by_date(own, steps), _twins_by_values(own, steps, source.span)]
    )
    identity = Identity(fingerprints, np.arange(len(windows)))
    return Labelled(windows, steps.labels, identity, tuple(series.notes), steps=steps)


def _twins_by_date(own: SeriesSteps, new: SeriesSteps) -> Array:
    """Where the file is the project's series again, each date takes the fingerprint that it has there."""
    twins = np.zeros(len(new.places), np.uint64)
    _ticks, in_own, in_new = np.intersect1d(own.ticks, new.ticks, return_indices=True)
    if len(in_own):
        difference = np.abs(own.truth[in_own] - new.truth[in_new]).mean()
        if difference <= _REVISED * np.abs(own.truth - own.last).mean():
            twins[in_new] = own.fingerprints[in_own, 0]
    return twins


def _twins_by_values(own: SeriesSteps, new: SeriesSteps, span: int) -> Array:
    """Knows an excerpt whose dates are lost. A stretch that recurs, such as a dry week, names no one date."""

    def stretches(steps: SeriesSteps) -> Array:
        windows = windows_of(filled(steps.series.values), span + 1, of_changes=False)
        return np.asarray(content_fingerprints(windows)[steps.places - span, 0])

    known, first, counts = np.unique(stretches(own), return_index=True, return_counts=True)
    asked = stretches(new)
    found = np.searchsorted(known, asked).clip(max=len(known) - 1)
    return np.where((known[found] == asked) & (counts[found] == 1), own.fingerprints[first[found], 0], 0)
