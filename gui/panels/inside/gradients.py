"""How strongly learning reaches each layer, and which ReLUs have died."""

import numpy as np

from core.i18n import _, number
from core.inside.learning import Checkup, checkup
from core.project.project import Project
from core.project.stages import last_activation
from gui.panels.inside.part import Part
from gui.panels.inside.subject import Subject
from gui.widgets.basics import Line, column, row, scrolling
from gui.widgets.inside.tables import HealthChart
from gui.widgets.message import Message

_MOST_SAMPLES = 512
# A first layer whose gradient is this many times smaller than the last one's hardly learns.
_VANISHING = 100
_EXPLODING = 100


class GradientPart(Part):
    takes_input = False

    def __init__(self, subject: Subject) -> None:
        super().__init__(subject, "gradients", _("Gradients"))
        self._chart, self._finding = HealthChart(), Message("inside-finding")
        heading = row(Line(_("How strongly learning reaches each layer"), "title"))
        self.fill(heading, (scrolling(column(self._chart)), 1), self._finding)
        self.follow(self._ask, subject.changed)

    def suits(self, project: Project) -> bool:
        return last_activation(project) != "threshold"

    def _ask(self) -> None:
        if dataset := self.subject.dataset:
            rows = np.random.default_rng(0).choice(
                dataset.train, min(len(dataset.train), _MOST_SAMPLES), False
            )
            self.subject.ask(
                self,
                lambda model: checkup(
                    model.project, model.checkpoint(), dataset.inputs[rows], dataset.labels[rows]
                ),
                self._show,
            )

    def _show(self, found: Checkup) -> None:
        self._chart.show_layers(found.layers)
        tone, text = _finding(found)
        if text != self._finding.cause.text():
            self._finding.say(tone, "", text)
        said = _(
            "A bar is the root mean square of a layer’s gradients on {batch} training samples. A ReLU "
            "counts as dead (a strong orange square) if it gives 0 for every one of {samples} samples."
        )
        self.say(said.format(batch=number(found.batch), samples=number(found.samples)))


def _finding(found: Checkup) -> tuple[str, str]:
    sizes = [each.gradient for each in found.layers if each.gradient is not None]
    if not all(size < _EXPLODING for size in sizes):
        return "warning", _("The gradients are exploding. Lower the learning rate, or scale the data.")
    if sizes[0] * _VANISHING < sizes[-1]:
        return "warning", _(
            "The gradient vanishes on its way back, so the first layers hardly learn. "
            "Try ReLU, BatchNormalization or fewer layers."
        )
    if any(2 * each.dead > each.stage.output[-1] for each in found.layers):
        return "warning", _(
            "Most of a layer’s ReLUs are dead and pass no gradient. Try a lower learning rate, or leaky ReLU."
        )
    return "info", _(
        "The gradient says how much the loss changes with a weight. It shrinks as the network settles."
    )
