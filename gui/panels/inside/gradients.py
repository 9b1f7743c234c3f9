"""How strongly learning reaches each layer, beside another run if wanted, and which ReLUs have died."""

import numpy as np

from core.arrays import Array
from core.i18n import _, number
from core.inside.learning import Checkup, checkup, checkup_rows, gradient_sizes
from core.jobs.weights import Model, Weights
from core.project.project import Project
from core.project.stages import last_activation, stages, unfolded
from core.runs.run import Run
from core.samples.dataset import Dataset
from gui.panels.inside.part import Part
from gui.panels.inside.subject import Subject
from gui.style import theme
from gui.widgets.basics import Choice, Line, column, row, scrolling
from gui.widgets.inside.gradient_profile import GradientProfile
from gui.widgets.inside.tables import HealthChart
from gui.widgets.legend import Legend, Stroke
from gui.widgets.message import Message

# A first layer whose gradient is this many times smaller than the last one's hardly learns.
_VANISHING = 100
_EXPLODING = 100
# From this many layers on, their rows no longer fit on the screen together.
_DEEP = 9
# In place of a run's number. Those start at 1.
_NO_RUN = 0


class GradientPart(Part):
    takes_input = False

    def __init__(self, subject: Subject) -> None:
        super().__init__(subject, "gradients", _("Gradients"))
        self._chart, self._finding = HealthChart(), Message("inside-finding")
        self._profile, self._legend = GradientProfile(), Legend()
        self._beside = Choice(_("Another run on the same data")).fitted()
        self._beside.setObjectName("inside-beside")
        self._beside.activated.connect(self._choose)
        self._offered: list[int] = []
        self._chosen: int | None = None
        self._found: Checkup | None = None
        # The other run's gradients, with the run and the batch that they were measured on.
        self._measured: tuple[Run, int, Dataset] | None = None
        self._other_sizes: list[float] = []
        heading = row((Line(_("How strongly learning reaches each layer"), "title"), 1), self._beside)
        table = scrolling(column(self._chart))
        self.fill(heading, self._legend, (self._profile, 3), (table, 2), self._finding)
        for widget in (self._beside, self._legend, self._profile):
            widget.hide()
        runs = self.lab.document.runs
        for signal in (runs.overlay_changed, runs.loaded):
            signal.connect(self._forget_choice)
        self.follow(self._ask, subject.changed)
        self.follow(self._show_profile, runs.changed, runs.overlay_changed)

    def suits(self, project: Project) -> bool:
        return last_activation(project) != "threshold"

    def _ask(self) -> None:
        if dataset := self.subject.dataset:
            self.subject.ask(
                self, lambda model: checkup(model.project, model.checkpoint(), *_samples(dataset)), self._show
            )

    def _show(self, found: Checkup) -> None:
        self._found = found
        self._chart.show_layers(found.layers)
        self._show_profile()
        tone, text = _finding(found)
        if text != self._finding.cause.text():
            self._finding.say(tone, "", text)
        said = _(
            "A bar is the root mean square of a layer’s gradients on {batch} training samples. A ReLU "
            "counts as dead (a strong red square) if it gives 0 for every one of {samples} samples."
        )
        self.say(said.format(batch=number(found.batch), samples=number(found.samples)))

    # Beside another run

    def _choose(self) -> None:
        self._chosen = self._beside.currentData()
        self._show_profile()

    def _forget_choice(self) -> None:
        self._chosen = None

    def _other_runs(self) -> list[Run]:
        """Those that have ended, on the same data. The oldest comes first."""
        document = self.lab.document
        return [
            run
            for run in document.runs
            if run is not document.run
            and not run.active
            and run.checkpoint
            and self.suits(run.project)
            and run.shares_data(self.subject.project)
        ]

    def _other(self, others: list[Run], is_deep: bool) -> Run | None:
        """The chosen one, or else the last one ticked in Runs, or else for a deep network the latest such."""
        by_number = {run.number: run for run in others}
        if self._chosen == _NO_RUN or self._chosen in by_number:
            return by_number.get(self._chosen)
        ticked = [run for run in self.lab.document.runs.overlaid if run.number in by_number]
        if ticked:
            return ticked[-1]
        deep = [run for run in others if _is_deep(run.project)]
        return deep[-1] if deep and is_deep else None

    def _show_profile(self) -> None:
        found, dataset = self._found, self.subject.dataset
        if not (found and dataset):
            return
        others, is_deep = self._other_runs(), len(found.sizes) >= _DEEP
        other = self._other(others, is_deep)
        self._offer([run.number for run in others], other)
        lines = [found.sizes]
        names: list[tuple[str, str, Stroke]] = [(_("The network on screen"), theme.now.accent, "solid")]
        if other:
            self._measure(other, found.batch, dataset)
        if other and self._other_sizes:
            name = _("Run {number}, epoch {epoch}")
            epoch = number(round(other.kept_epoch, 1), ",g")
            lines.append(self._other_sizes)
            names.append((name.format(number=other.number, epoch=epoch), theme.now.muted, "dashed"))
        self._profile.show_lines(lines)
        self._legend.show_lines(names, _("log scale"))
        for widget in (self._legend, self._profile):
            widget.setVisible(is_deep or other is not None)

    def _offer(self, numbers: list[int], other: Run | None) -> None:
        if numbers != self._offered:
            self._offered = numbers
            runs = [(each, _("Beside run {number}").format(number=each)) for each in reversed(numbers)]
            self._beside.offer([(_NO_RUN, _("Beside no other run")), *runs])
        self._beside.choose(other.number if other else _NO_RUN)
        self._beside.setVisible(bool(numbers))

    def _measure(self, run: Run, batch: int, dataset: Dataset) -> None:
        """On the same samples as the network on screen, and only once."""
        before = self._measured
        if before and before[0] is run and before[1] == batch and before[2] is dataset:
            return
        wanted = self._measured = (run, batch, dataset)
        self._other_sizes = []

        def measure(model: Model) -> list[float]:
            inputs, labels = _samples(dataset)
            with np.errstate(all="ignore"):
                return gradient_sizes(model.project, model.checkpoint(), inputs[:batch], labels[:batch])

        def keep(sizes: list[float]) -> None:
            if self._measured is wanted:
                self._other_sizes = sizes
                self._show_profile()

        self.lab.worker.ask(self, "beside", Weights(run.project, run.checkpoint), measure, keep)


def _samples(dataset: Dataset) -> tuple[Array, Array]:
    rows = checkup_rows(dataset.train)
    return dataset.inputs[rows], dataset.labels[rows]


def _finding(found: Checkup) -> tuple[str, str]:
    sizes = [each.gradient for each in found.layers if each.gradient is not None]
    if not all(size < _EXPLODING for size in sizes):
        return "warning", _("The gradients are exploding. Lower the learning rate, or scale the data.")
    if sizes[0] == 0 and any(each.stage.layer.starts_at_zero for each in found.layers):
        return "warning", _(
            "Weights that start at 0 let no gradient reach the first layer. "
            "Choose the Glorot or He initializer."
        )
    if sizes[0] * _VANISHING < sizes[-1]:
        return "warning", _(
            "The gradient vanishes on its way back, so the first layers hardly learn. "
            "Try ReLU, BatchNormalization, Residual blocks or fewer layers."
        )
    if any(2 * each.dead > each.stage.output[-1] for each in found.layers):
        return "warning", _(
            "Most of a layer’s ReLUs are dead and pass no gradient. Try a lower learning rate, or leaky ReLU."
        )
    return "info", _(
        "The gradient says how much the loss changes with a weight. It shrinks as the network settles."
    )


def _is_deep(project: Project) -> bool:
    return sum(stage.parameters > 0 for stage in unfolded(stages(project))) >= _DEEP
