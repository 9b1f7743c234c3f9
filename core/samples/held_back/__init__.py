"""Data that a teacher held back, or any other labelled data, as the test split of a trained network."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from core.data.identity import Identity, Seen
from core.data.sequences.steps import SeriesSteps
from core.data.sources.source import Samples
from core.data.splits import Splits
from core.i18n import _, number
from core.problems import Problem, unreadable
from core.project.project import Project
from core.samples.dataset import Dataset
from core.samples.held_back.messages import labelled_messages
from core.samples.held_back.pictures import labelled_pictures
from core.samples.held_back.rows import labelled_rows
from core.samples.held_back.series import labelled_series
from core.samples.held_back.texts import labelled_book, labelled_names
from core.samples.labelled import Labelled

_READERS: dict[str, Callable[[Project, Path], Labelled]] = {
    "table": labelled_rows,
    "photos": labelled_pictures,
    "greys": labelled_pictures,
    "digits": labelled_pictures,
    "symbols": labelled_pictures,
    "clothes": labelled_pictures,
    "messages": labelled_messages,
    "series": labelled_series,
    "book": labelled_book,
    "names": labelled_names,
}


@dataclass(frozen=True, eq=False)
class HeldBack:
    """The dataset has the network's own training split, which sets the baseline."""

    dataset: Dataset
    # How many samples were left out, because the weights had trained on them or on others of their group.
    trained_on: int
    notes: tuple[str, ...]
    # For a forecast: the step of the other series that each test sample is.
    steps: SeriesSteps | None


class LabelledFile:
    """Pictures are read once for all the networks that take them in the same form."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._pictures: dict[object, Labelled] = {}

    def read_by(self, project: Project) -> Labelled:
        source = project.source
        is_picture = _READERS.get(source.kind) is labelled_pictures
        if source.kind not in _READERS or (is_picture and not source.classes):
            cause = _("This network is scored on its own test part only.")
            raise Problem(_("“{name}” cannot score this network.").format(name=self.path.name), cause)
        if not is_picture:
            return _READERS[source.kind](project, self.path)
        form = source.kind, source.meaning
        if form not in self._pictures:
            self._pictures[form] = _READERS[source.kind](project, self.path)
        return self._pictures[form]


class AllTrainedOn(Problem):
    def __init__(self, count: int, grouped_by: str) -> None:
        cause = _("They have trained on all {count} of its samples, or on near copies of them.")
        if grouped_by:
            cause = _(
                "Each of its {count} samples has the same “{name}” as one that they trained on, "
                "or is a copy. A fair score takes samples with another “{name}”."
            )
        super().__init__(
            _("These weights cannot be scored fairly on this data."),
            cause.format(count=number(count), name=grouped_by),
        )
        self.count = count


def held_back(project: Project, own: Dataset, seen: Seen, file: LabelledFile) -> HeldBack:
    """`own` is the project's dataset, and `seen` what its weights trained on."""
    found = file.read_by(project)
    if not len(found.labels):
        raise unreadable(file.path, _("None of its samples has an answer."))
    is_seen = found.identity.is_seen(seen)
    if is_seen.all():
        knows_some = seen.holds(found.identity.fingerprints[:, -1]).any()
        raise AllTrainedOn(len(is_seen), found.grouped_by if knows_some else "")
    fair = found.only(~is_seen)
    rows = np.arange(len(own.train) + len(fair.labels))
    train, test = np.split(rows, [len(own.train)])
    # Which samples are fair is settled, so none needs a fingerprint.
    identity = Identity(
        np.zeros((len(rows), 1), np.uint64), np.append(train, len(train) + fair.identity.groups)
    )
    samples = Samples(
        np.concatenate([own.inputs[own.train], fair.inputs]),
        np.concatenate([own.labels[own.train], fair.labels]),
        identity,
        Splits(train, test[:0], test),
        method="",
        texts=(*(own.samples.texts[row] for row in own.train), *fair.texts) if fair.texts else (),
    )
    if fair.steps and (repeating := own.samples.same_as_last) is not None:
        samples = replace(samples, same_as_last=np.append(repeating[own.train], fair.steps.same_as_last))
    dataset = replace(own, samples=samples, train=train, validation=test[:0], test=test)
    return HeldBack(dataset, int(is_seen.sum()), fair.notes, fair.steps)
