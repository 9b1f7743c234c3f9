"""Two runs side by side: what differs, how each does on validation, and whether the gap is luck."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from core.i18n import _
from core.jobs import experiments
from core.jobs.weights import Weights
from core.runs.datasets import have_same_loss, have_same_split
from core.runs.differences import differences, origin
from core.runs.headline import headline_text
from core.runs.run import Run
from core.samples.dataset import Dataset, load
from gui.panels.results.experiment import ExperimentControls, spread_text
from gui.panels.results.run_table import shortened
from gui.state.experiments import repeats_of
from gui.state.lab import Lab
from gui.style import theme
from gui.widgets.basics import Line, card, column, figure, label, row, scrolling
from gui.widgets.curves import Curves
from gui.widgets.plane import Plane
from gui.widgets.scatter import answers_over, can_plot, show_dataset
from gui.widgets.view import View


class RunComparison(View):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab, self._document = lab, lab.document
        self._pair: list[Run] = []
        self._drawn: list[object] = []
        self._title, self._differences = Line(look="title"), label(wrap=True)
        self._differences.setObjectName("differences")
        self._experiment = ExperimentControls(
            lab.experiments, "repeat", _("Repeat both over 5 seeds"), self._repeat
        )
        self._captions = [Line(look="strong") for _side in range(2)]
        self._planes = [Plane(_("Decision boundary")) for _side in range(2)]
        for caption in self._captions:
            caption.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._curves, self._boundaries = Curves(lab.charts.comparison_axes), QWidget()
        self._boundaries.setLayout(
            row(*((column(c, (p, 1), gap=2), 1) for c, p in zip(self._captions, self._planes, strict=True)))
        )
        words = scrolling(column(self._title, self._differences, self._experiment, None))
        words.setMinimumWidth(theme.px(240))
        self.setLayout(
            column(
                figure(
                    card(row((words, 2), (self._boundaries, 3), (self._curves, 3), gap=16)), _("Comparison")
                )
            )
        )
        # At most one is ever shown, and the width of both would make the empty tab scroll.
        self._boundaries.hide()
        self._curves.hide()
        self.follow(
            self._redraw,
            lab.document.runs.changed,
            lab.document.runs.overlay_changed,
            lab.automatic_folds.changed,
        )

    def _redraw(self) -> None:
        pair = self._pair = self._document.runs.compared
        plotted = len(pair) == 2 and all(can_plot(run.project.source) for run in pair)
        are_validated = len(pair) == 2 and all(run.project.data.has_validation for run in pair)
        self._boundaries.setVisible(plotted)
        self._curves.setVisible(are_validated and not plotted)
        self._experiment.setVisible(are_validated and all(map(experiments.can_repeat, pair)))
        if len(pair) < 2:
            self._title.setText(_("Compare"))
            self._differences.setText(
                _("Change something and train again on the same data, to have two runs to compare.")
            )
            return
        first, second = pair
        self._title.setText(
            _("Run {first} against run {second}").format(first=first.number, second=second.number)
        )
        changes = differences(first.project, second.project) or [_("They have the same settings.")]
        if not have_same_split(first.project, second.project):
            changes.append(_("Their splits differ, so they were scored on different samples."))
        if not have_same_loss(first.project, second.project):
            changes.append(_("Their losses measure different things, so compare only their scores."))
        self._differences.setText("\n".join([*map(self._score, pair), "", *changes]))
        self._experiment.outcome.setText(repeats_text(first, second))
        if plotted:
            self._show_boundaries()
        else:
            self._curves.show_run(None, pair, 0.1, second.project.task.metric)

    def _score(self, run: Run) -> str:
        is_awaited = self._lab.automatic_folds.is_awaited(run)
        score = _("Cross-validating…") if is_awaited else headline_text(run)
        known_as = f"{run.number} ({shortened(run.name)})" if run.name else run.number
        return ", ".join([_("Run {number}: {score}").format(number=known_as, score=score), *origin(run)])

    def _show_boundaries(self) -> None:
        drawn: list[object] = [
            (self._document.opened, run.number, run.state, run.epoch) for run in self._pair
        ]
        if drawn == self._drawn:
            return
        self._drawn = drawn
        for run, caption, plane in zip(self._pair, self._captions, self._planes, strict=True):
            caption.setText(_("Run {number}").format(number=run.number))
            self._lab.loader.run(
                self,
                partial(load, run.project),
                partial(self._show_boundary, run, plane),
                self._lab.notices.report,
            )

    def _show_boundary(self, run: Run, plane: Plane, dataset: Dataset) -> None:
        show_dataset(plane, run.project, dataset)
        plane.show_answers()
        weights, bounds = Weights(run.project, run.checkpoint), plane.bounds
        self._lab.worker.ask(
            plane,
            "boundary",
            weights,
            lambda model: answers_over(model, bounds),
            lambda found: plane.show_answers(*found),
        )

    def _repeat(self) -> None:
        self._lab.experiments.repeat(*self._pair)


def repeats_text(first: Run, second: Run) -> str:
    spreads = repeats_of(first, second)
    if spreads is None:
        return ""
    lines = [
        _("Run {number}, 5 seeds: {spread}").format(
            number=run.number, spread=spread_text(spread, run.project.task.spread_metric)
        )
        for run, spread in zip((first, second), spreads, strict=True)
    ]
    is_real = experiments.is_more_than_luck(*spreads)
    return "\n".join([*lines, _("The gap is more than luck.") if is_real else _("The gap could be luck.")])
