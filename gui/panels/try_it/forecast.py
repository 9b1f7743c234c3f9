"""Running a forecast on, from the end of the series or from a date whose future is known."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider

from core.arrays import Array
from core.data.sequences.forecasting import filled, windows_of
from core.data.sources.series import SeriesSource
from core.i18n import _, ngettext, number
from core.samples.dataset import Dataset
from core.samples.held_out import leaked_samples
from core.samples.new_series import forecast
from gui.files.files import Files
from gui.state.lab import Lab
from gui.widgets.basics import Choice, card, column, configured, describe, figure, label, row
from gui.widgets.forecast_chart import errors_text
from gui.widgets.series_chart import SeriesChart, forecast_trace, same_as_last_trace, truth_trace
from gui.widgets.sheet import Sheet
from gui.widgets.view import View

_FARTHEST, _AT_FIRST, _FEWEST_BEFORE = 200, 24, 48


class ForecastPage(View):
    def __init__(self, lab: Lab, files: Files) -> None:
        super().__init__()
        self._lab = lab
        self._start = configured(Choice(_("Start")).fitted(), objectName="forecast-start")
        self._ahead = configured(
            QSlider(Qt.Orientation.Horizontal), objectName="forecast-ahead", minimum=1, maximum=_FARTHEST
        )
        self._ahead.setValue(_AT_FIRST)
        describe(self._ahead, _("How far ahead"))
        self._steps = label()
        self._steps.setMinimumWidth(self._steps.fontMetrics().horizontalAdvance(_steps_text(_FARTHEST)) + 4)
        self._chart = configured(SeriesChart(_("Forecast")), objectName="forecast-ahead-chart")
        self._remark = configured(label(look="muted", wrap=True), objectName="forecast-remark")
        self._sheet = configured(Sheet(_("Forecast")), objectName="forecast-values")
        controls = column(row(self._start, None), row(self._steps, (self._ahead, 1)))
        picture = card(label(_("Forecast ahead"), "title"), controls, (self._chart, 1), self._remark)
        values = card(label(_("The network says"), "title"), (self._sheet, 1))
        self.setLayout(row((figure(picture, _("Forecast")), 6), (values, 5), gap=12))
        self._ahead.valueChanged.connect(self._ask)
        self._start.activated.connect(self._choose_start)
        self.follow(self._offer_starts, lab.data.changed)
        self.follow(self._ask, lab.data.changed, lab.document.timeline.weights_changed)

    def _offer_starts(self) -> None:
        dataset, chosen = self._lab.data.dataset, self._start.currentData()
        starts = {"end": _("From the end of the series")}
        if dataset is None or len(dataset.validation):
            starts["validation"] = _("From the start of the validation part")
        self._start.offer(starts.items())
        self._start.choose(chosen if chosen in starts else "end")

    def _stretch(self, source: SeriesSource, dataset: Dataset) -> tuple[int, int]:
        """The first step to forecast, and where the truth that may be shown ends."""
        if self._start.currentData() == "end" or not len(dataset.validation):
            return len(source.series.values), len(source.series.values)
        return int(source.places[dataset.validation.min()]), int(source.places[dataset.validation.max()]) + 1

    def _choose_start(self) -> None:
        source, dataset = self._lab.document.project.source, self._lab.data.dataset
        if isinstance(source, SeriesSource) and dataset:
            history = filled(source.series.values[: self._stretch(source, dataset)[0]])
            self._lab.focus.choose(windows_of(history, source.window, source.meaning.of_changes)[-1].copy())
        self._ask()

    def _ask(self) -> None:
        project, dataset, weights = (
            self._lab.document.project,
            self._lab.data.dataset,
            self._lab.document.weights,
        )
        source, ahead = project.source, self._ahead.value()
        self._steps.setText(_steps_text(ahead))
        if not (isinstance(source, SeriesSource) and dataset):
            self._chart.show_traces(None)
            self._sheet.show_rows([], [])
            self._remark.setText(str(self._lab.data.problem or _("Loading…")))
            return
        start, end = self._stretch(source, dataset)
        show = partial(self._show, source, dataset, start, end, ahead)
        if weights is None:
            show(None)
            return
        history = source.series.values[:start]
        self._lab.worker.ask(
            self,
            "forecast",
            weights,
            lambda model: np.array(forecast(project, history, ahead, model.answers)),
            show,
        )

    def _show(
        self,
        source: SeriesSource,
        dataset: Dataset,
        start: int,
        end: int,
        ahead: int,
        forecasts: Array | None,
    ) -> None:
        if dataset is not self._lab.data.dataset:
            return
        series, last = source.series, float(source.series.values[start - 1])
        known = np.arange(
            max(0, start - max(_FEWEST_BEFORE, 2 * ahead, source.span)), min(end, start + ahead)
        )
        # The lines start from the last true value.
        future = np.arange(start - 1, start + ahead)
        traces = [
            truth_trace(known, series.values[known]),
            same_as_last_trace(future, np.full(ahead + 1, last)),
        ]
        if forecasts is None or not self._lab.document.weights:
            self._remark.setText(_("Press Train first: there is no network to ask yet."))
            self._sheet.show_rows([_("Date"), _("Forecast"), _("Last time")], [])
        else:
            traces.append(forecast_trace(future, np.append(last, forecasts)))
            self._remark.setText(self._verdict(dataset, series.values[start:end][:ahead], forecasts, last))
            cells = [
                (series.calendar.text(place), series.text(value), series.text(last))
                for place, value in enumerate(forecasts.tolist(), start)
            ]
            self._sheet.show_rows([_("Date"), _("Forecast"), _("Last time")], cells)
        self._chart.show_traces(series.calendar, traces, (start - 1, start + ahead - 1, ""))

    def _verdict(self, dataset: Dataset, truth: Array, forecasts: Array, last: float) -> str:
        trained, is_known = self._lab.document.trained_weights, ~np.isnan(truth)
        if not is_known.any():
            return _("Each forecast becomes an input of the next, so errors grow with the distance.")
        if trained and leaked_samples(dataset, trained.provenance.seen)[dataset.validation].any():
            return _("It learned from these samples, so this says little about new ones.")
        errors = errors_text(truth[is_known], forecasts[: len(truth)][is_known], last)
        text = ngettext(
            "Over {count} known step. {errors}", "Over {count} known steps. {errors}", int(is_known.sum())
        )
        return text.format(count=number(is_known.sum()), errors=errors)


def _steps_text(count: int) -> str:
    return ngettext("{count} step ahead", "{count} steps ahead", count).format(count=number(count))
