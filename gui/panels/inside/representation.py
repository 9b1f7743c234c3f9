"""The data as each layer sees it."""

from textwrap import shorten

import numpy as np

from core.arrays import Array
from core.i18n import _, number, value_text
from core.inside.look import affordable
from core.inside.representation import Projection, has_corners, sheets
from core.jobs.weights import Model
from core.project.layers import Layer
from core.project.project import Project
from core.project.sequence_checks import answers_each_position
from core.samples.dataset import Dataset
from gui.panels.inside.part import Part
from gui.panels.inside.subject import Subject
from gui.widgets.basics import row
from gui.widgets.inside import units
from gui.widgets.inside.sheets import Sheets
from gui.widgets.legend import Legend

_FEWEST, _MOST = 64, 250
_MOST_COLUMNS, _MOST_CHARACTERS = 6, 90
_MOST_FULL_TITLES = 6


def _title(sheet: Projection, layer: Layer | None, is_crowded: bool) -> str:
    if layer and is_crowded:
        return f"{sheet.depth}: {units.short_kind(layer)}"
    return f"{units.layer_title(sheet.depth, layer)} · {number(sheet.width)}"


class RepresentationPart(Part):
    takes_input = False

    def __init__(self, subject: Subject) -> None:
        super().__init__(subject, "representation", _("Representation"))
        self._sheets, self._legend = Sheets(), Legend()
        self._shown: tuple[Dataset, Array] | None = None
        self._has_line = False
        self._sheets.pointed.connect(self._describe)
        self._sheets.chosen.connect(self._follow_sample)
        self.fill(row(self._legend), (self._sheets, 1))
        self.follow(self._ask, subject.changed)

    def suits(self, project: Project) -> bool:
        return not answers_each_position(project)

    def _ask(self) -> None:
        dataset, weights = self.subject.dataset, self.subject.weights
        if not (dataset and weights):
            return
        # Validation samples first. Training ones make up the number, and test samples stay unseen.
        rows = np.concatenate([_spread(dataset.validation), _spread(dataset.train)])
        rows = rows[: affordable(weights.project, _FEWEST, _MOST)]
        hidden = dataset.samples.hidden_classes
        labels = (dataset.labels if hidden is None else hidden)[rows]
        groups = (
            labels
            if dataset.task.source.classes or hidden is not None
            else np.digitize(labels, np.quantile(labels, (1 / 3, 2 / 3)))
        )

        def question(model: Model) -> list[Projection]:
            return sheets(model.project, model.checkpoint(), dataset.inputs[rows], groups)

        self.subject.ask(
            self, question, lambda found: self._show(weights.project, dataset, rows, groups, found)
        )

    def _show(
        self, project: Project, dataset: Dataset, rows: Array, groups: Array, found: list[Projection]
    ) -> None:
        self._shown, layers = (dataset, rows), (None, *project.layers)
        self._has_line = any(sheet.width == 1 for sheet in found)
        is_crowded = len(found) > _MOST_FULL_TITLES
        titled = [(_title(sheet, layers[sheet.depth], is_crowded), sheet.points) for sheet in found]
        self._sheets.show_sheets(titled, groups, dataset.inputs[rows] if dataset.inputs.ndim == 4 else None)
        thirds = [_("low values"), _("middle values"), _("high values")]
        self._legend.show_classes(project.source.class_names or project.source.hidden_class_names or thirds)
        self._describe()

    def _describe(self) -> None:
        index, project = self._sheets.current, self.lab.document.project
        if index is None or self._shown is None or self._shown[0] is not self.subject.dataset:
            corners = " " + _("In the last layer, each class pulls towards its own corner.")
            said = _(
                "Each mark is a sample: point at one to see it. A layer’s numbers are flattened to the "
                "two directions in which the samples differ most. Watch the classes pull apart."
            )
            line = " " + _("Where a layer has one number, the height only spreads the marks out.")
            self.say(said + corners * has_corners(project) + line * self._has_line)
            return
        dataset, rows = self._shown
        sample, hidden = dataset.inputs[rows[index]], dataset.samples.hidden_classes
        pairs = zip(project.source.feature_names[:_MOST_COLUMNS], sample, strict=False)
        values = [f"{name}: {'?' if np.isnan(value) else value_text(value)}" for name, value in pairs]
        if dataset.samples.texts:
            values = [shorten(dataset.samples.texts[rows[index]], _MOST_CHARACTERS, placeholder="…")]
        if hidden is None:
            truth = dataset.labels[rows[index]].item()
            right = _("Right answer: {name}").format(name=project.task.label_text(truth))
        else:
            right = _("True class: {name}").format(
                name=project.source.hidden_class_names[hidden[rows[index]]]
            )
        self.say(" · ".join([right, *values]) + "\n" + _("Click to follow it through the network."))

    def _follow_sample(self, index: int) -> None:
        if self._shown and self._shown[0] is self.subject.dataset:
            self.lab.focus.choose_row(self._shown[1][index])
            self.part_wanted.emit("tokens" if self.subject.project.source.vocabulary else "network")


def _spread(rows: Array) -> Array:
    """A fixed choice from all over a part, which may be sorted by class."""
    return np.asarray(np.random.default_rng(0).choice(rows, min(len(rows), _MOST), replace=False))
