"""A run's loss and accuracy curves."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from operator import attrgetter
from typing import TypeVar

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QBoxLayout, QMenu, QWidget

from core.arrays import Array
from core.i18n import _, number, percent
from core.project.tasks.score import Score, loss_text
from core.project.tasks.task import Metric
from core.runs.datasets import have_same_loss
from core.runs.run import Point, Run
from gui.style import theme
from gui.widgets import painting as paint
from gui.widgets.basics import Line, MenuButton, column, configured, describe, label, row
from gui.widgets.chart import Chart, Series, nearest
from gui.widgets.curve_axes import AxesChoices, linear_span, log_span, values_to_show, zoomed
from gui.widgets.legend import Legend, Stroke

P = TypeVar("P", bound=Point)
# More points than a plot has pixels add nothing but drawing time.
_MOST_POINTS = 300


def _thinned(points: Sequence[P]) -> Sequence[P]:
    stride = 1 + len(points) // _MOST_POINTS
    return points if stride == 1 else [*points[:-1:stride], points[-1]]


def series(run: Run | None, value: Callable[[Score], float]) -> Series:
    def rows(scores: Iterable[tuple[float, Score | None]]) -> Array:
        known = [(epoch, value(score)) for epoch, score in dict(scores).items() if score]
        return np.array(sorted(known)).reshape(-1, 2)

    if run is None:
        return Series(rows([]), rows([]), rows([]))
    history, glimpses = [*_thinned(run.history), *filter(None, [run.kept])], _thinned(run.glimpses)
    inside = np.array([point.epoch for point in glimpses])
    # An epoch's mean lags behind the points from inside it, so it is drawn only where there are none.
    bare = [point for point in history if not ((inside > point.epoch - 1) & (inside <= point.epoch)).any()]
    is_measured = run.project.training.optimizer == "Perceptron"
    train = [(point.epoch, point.train) for point in [*glimpses, *(history if is_measured else bare)]]
    exact = [(point.epoch, point.validation) for point in [*(g for g in glimpses if g.is_exact), *history]]
    if "validation" in run.scores and run.epoch:
        exact.append((run.kept_epoch, run.scores["validation"]))
    estimates = [(point.epoch, point.validation) for point in glimpses if not point.is_exact]
    return Series(rows(train), rows(exact), rows(estimates))


def _with_another_loss(run: Run | None, others: Sequence[Run]) -> list[Run]:
    """The loss chart has one scale: that of `run`, or else that of the last of the others."""
    return [other for other in others if not have_same_loss(other.project, (run or others[-1]).project)]


class Curves(QWidget):
    # The user dragged to this epoch.
    scrubbed = Signal(float)

    def __init__(self, choices: AxesChoices | None = None) -> None:
        super().__init__()
        self._choices = choices or AxesChoices()
        configured(self, objectName="curves")
        self.loss, self.metric_chart = Chart(_("Loss curves")), Chart(_("Accuracy curves"))
        self._titles = label(look="title"), label(look="title")
        self.readouts = Line(look="small"), Line(look="small")
        self._legend = Legend()
        # For each chart: the run's own curves, and the validation curves of the others.
        self._series: list[Series] = []
        self._overlaid: list[list[Array]] = []
        self._balanced: Array = np.zeros((0, 2))
        self._rate_changes: list[float] = []
        self._kept: float | None = None
        self._metric_text: Callable[[float], str] = percent
        self._hover: float | None = None
        self._moment: float | None = None
        self._headers = [
            row(title, (readout, 1), gap=0)
            for title, readout in zip(self._titles, self.readouts, strict=True)
        ]
        self._charts = column(gap=4)
        for header, chart in zip(self._headers, (self.loss, self.metric_chart), strict=True):
            self._charts.addLayout(column(header, (chart, 1), gap=2), 1)
            chart.hovered.connect(self._point_at)
            chart.scrubbed.connect(self.scrubbed)
            chart.zoomed.connect(self._zoom_by)
        self._axes = self._axes_button()
        self.setLayout(column((self._charts, 1), row((self._legend, 1), self._axes), gap=2))
        self.arrange(side_by_side=False)

    def _axes_button(self) -> QWidget:
        axes = MenuButton(_("Axes"), "sliders", "curve-axes", look="link")
        describe(axes, _("Axes"), _("Zoom, or use a log scale. The mouse wheel zooms too."))
        menu = QMenu(axes)
        self.log_scale = menu.addAction(_("Log scale for the loss"))
        self.first_drop = menu.addAction(_("Show the first drop too"))
        chosen = self._choices
        for switch, is_on in ((self.log_scale, chosen.is_log), (self.first_drop, chosen.shows_first_drop)):
            switch.setCheckable(True)
            switch.setChecked(is_on)
            switch.toggled.connect(self._switch_axes)
        menu.addSeparator()
        for text, factor in ((_("Zoom in"), 2), (_("Zoom out"), 0.5), (_("Show all epochs"), 1e-9)):
            menu.addAction(text).triggered.connect(partial(self._zoom_about_now, factor))
        axes.setMenu(menu)
        return axes

    def _switch_axes(self) -> None:
        self._choices.is_log = self.log_scale.isChecked()
        self._choices.shows_first_drop = self.first_drop.isChecked()
        self._draw()

    def arrange(self, side_by_side: bool) -> None:
        """Side by side, the charts are too narrow to have their values beside their titles."""
        self._is_side_by_side = side_by_side
        across, down = QBoxLayout.Direction.LeftToRight, QBoxLayout.Direction.TopToBottom
        self._charts.setDirection(across if side_by_side else down)
        self._charts.setSpacing(theme.px(10 if side_by_side else 4))
        for header, readout in zip(self._headers, self.readouts, strict=True):
            header.setDirection(down if side_by_side else across)
            header.setStretch(1, 0 if side_by_side else 1)
            readout.setAlignment(paint.LEFT if side_by_side else paint.RIGHT)
        self._read_out()

    def prepare_for_print(self) -> None:
        """The whole curves, with no controls, and with shapes in place of bitmaps."""
        self.first_drop.setChecked(True)
        self._legend.show_aside(_("epochs →"))
        for control in (self._axes, *self.readouts):
            control.hide()
        for chart in (self.loss, self.metric_chart):
            chart.setCacheMode(chart.CacheModeFlag.CacheNone)
            for dots in (chart.dots, chart.rate_marks, chart.estimates):
                dots.setExportMode(True)

    def show_run(self, run: Run | None, others: Sequence[Run], epochs: float, metric: Metric) -> None:
        """`others` add their validation curves. `epochs` is how far the axis reaches at least."""
        self._metric_text = self.metric_chart.up.text = metric.text
        self._titles[1].setText(_(metric.label))
        self.metric_chart.up.is_share = metric.is_share
        reach = max([epochs, *(other.epoch for other in others)])
        if reach != self._choices.reach:
            self._choices.reach, self._choices.zoom = reach, None
        self._kept = run.kept_epoch if run and run.kept else None
        is_balanced = bool(run and run.validation and run.validation.balanced_accuracy is not None)
        self._balanced = series(run if is_balanced else None, lambda score: score.lead).validation
        values = (attrgetter("loss"), attrgetter("metric"))
        self._series = [series(run, value) for value in values]
        unlike = _with_another_loss(run, others)
        self._overlaid = [
            [series(None if other in unlike else other, attrgetter("loss")).validation for other in others],
            [series(other, attrgetter("metric")).validation for other in others],
        ]
        self._rate_changes = [epoch for epoch, _rate in run.rate_changes] if run else []
        self._draw()
        self._show_legend(run, others, unlike)
        self._read_out()

    def _draw(self) -> None:
        epochs, charts = self._choices.zoom or (0, self._choices.reach), (self.loss, self.metric_chart)
        for chart, own, overlaid in zip(charts, self._series, self._overlaid, strict=False):
            is_log = chart is self.loss and self.log_scale.isChecked()
            drawn = [*own, *overlaid, *([] if chart is self.loss else [self._balanced])]
            # A log scale has room for the first drop.
            values = values_to_show(drawn, epochs, not (is_log or self.first_drop.isChecked()), self._kept)
            span = log_span(values) if is_log else linear_span(values, chart.up.is_share)
            chart.show_axes(epochs, span, is_log)
            chart.show_curves(own, self._kept, list(enumerate(overlaid, 2)))
        self.metric_chart.balanced.setData(*self.metric_chart.placed(self._balanced).T)
        self.loss.show_rate_changes(self._rate_changes)
        self._titles[0].setText(_("Loss (log scale)") if self.log_scale.isChecked() else _("Loss"))

    def _zoom_by(self, factor: float, about: float) -> None:
        self._choices.zoom = zoomed(
            self._choices.zoom or (0, self._choices.reach), factor, about, self._choices.reach
        )
        self._draw()

    def _zoom_about_now(self, factor: float, _checked: bool = False) -> None:
        """About the rewound moment, or else the end of the run."""
        trained = (epoch for own in self._series for epoch in own.train[:, 0].tolist())
        self._zoom_by(
            factor, max(trained, default=self._choices.reach) if self._moment is None else self._moment
        )

    def _show_legend(self, run: Run | None, others: Sequence[Run], unlike: Sequence[Run]) -> None:
        has_own = bool(run or not others)
        has_validation = not run or run.project.data.has_validation
        lines: list[tuple[str, str, Stroke]] = []
        if has_own:
            lines.append((_("training"), theme.now.training, "solid"))
        if has_own and has_validation:
            lines.append((_("validation"), theme.now.validation, "dashed"))
        if len(self._balanced):
            lines.append((_("balanced"), theme.now.validation, "solid"))
        if self._kept is not None:
            lines.append((_("kept epoch"), theme.now.muted, "upright"))
        for index, other in enumerate(others):
            name = _("run {number} (another loss)") if other in unlike else _("run {number}")
            lines.append((name.format(number=other.number), theme.class_colour(2 + index).name(), "solid"))
        if len(self._series[0].estimates):
            lines.append((_("estimate"), theme.now.validation, "dots"))
        self._legend.show_lines(lines)

    def show_moment(self, epoch: float | None) -> None:
        self._moment = epoch
        self._read_out()

    def _point_at(self, epoch: float | None) -> None:
        self._hover = epoch
        self._read_out()

    def _read_out(self) -> None:
        """Write out the values under the pointer, or at the rewound moment, or those of the run's weights."""
        at = next((epoch for epoch in (self._hover, self._moment, self._kept) if epoch is not None), None)
        texts, aside = (loss_text, self._metric_text), _("epochs →")
        for chart, readout, own, text in zip(
            (self.loss, self.metric_chart), self.readouts, self._series, texts, strict=False
        ):
            for line, epoch in ((chart.moment, self._moment), (chart.pointer, self._hover)):
                line.setVisible(epoch is not None and len(own.train) > 0)
                line.setPos(epoch or 0)
            if not len(own.train):
                readout.clear()
                continue
            # Of two points at one moment, the measured one comes first.
            checked = np.concatenate([own.validation, own.estimates])
            if not len(checked):
                train = nearest(own.train, own.train[-1, 0] if at is None else at)[1]
                readout.setText(_("training {train}").format(train=text(train)))
                continue
            epoch, validation = nearest(checked, checked[:, 0].max() if at is None else at).tolist()
            is_exact = epoch in own.validation[:, 0]
            checked_text = text(validation) if is_exact else f"≈{text(validation)}"
            parts = [
                _("training {train} · validation {validation}").format(
                    train=text(nearest(own.train, epoch)[1]), validation=checked_text
                )
            ]
            scores = parts[0]
            if chart is self.metric_chart and len(self._balanced) and is_exact:
                parts.append(_("balanced {value}").format(value=text(nearest(self._balanced, epoch)[1])))
            elif at is not None:
                when = _("epoch {epoch}").format(epoch=number(round(epoch, 2), ",g"))
                if self._is_side_by_side:
                    aside = when
                else:
                    parts.insert(0, when)
            shortest = _("validation {value}").format(value=checked_text)
            readout.set_wordings(" · ".join(parts), scores, shortest)
        self._legend.show_aside(aside)
