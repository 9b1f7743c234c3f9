"""Forecasts of one step ahead, against the truth and beside “the same as last time”."""

import numpy as np
from PySide6.QtWidgets import QWidget

from core.arrays import Array
from core.data.sequences.steps import SeriesSteps
from core.i18n import _, number, value_text
from gui.widgets.basics import column, configured, label
from gui.widgets.series_chart import SeriesChart, forecast_trace, same_as_last_trace, truth_trace

# With more, the three lines can no longer be told apart.
_MOST_STEPS = 80


def errors_text(truth: Array, forecasts: Array, last: Array | float) -> str:
    text = _("RMSE {network} (the same as last time: {last})")
    with np.errstate(over="ignore", invalid="ignore"):
        network, repeating = (float(np.sqrt(np.mean((each - truth) ** 2))) for each in (forecasts, last))
    return text.format(network=value_text(network), last=value_text(repeating))


class ForecastChart(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._about = label(look="small", wrap=True)
        self._errors = configured(label(look="strong", wrap=True), objectName="forecast-errors")
        self._chart = configured(SeriesChart(_("Forecast against the truth")), objectName="forecast-chart")
        heading = column(label(_("Forecast against the truth"), "title", wrap=True), self._about, gap=0)
        self.setLayout(column(heading, (self._chart, 1), self._errors, gap=6))

    def show_nothing(self, why: str) -> None:
        self._about.setText(why)
        self._errors.clear()
        self._chart.show_traces(None)

    def show_forecasts(self, steps: SeriesSteps, part: str, answers: Array | None) -> None:
        """The errors are of all `steps`, and the lines of the latest."""
        order = np.argsort(steps.places)
        steps = steps.only(order)
        places, truth, last = steps.places, steps.truth, steps.last
        shown = places > places[-1] - _MOST_STEPS
        traces = [truth_trace(places[shown], truth[shown]), same_as_last_trace(places[shown], last[shown])]
        about = _("{part}: each step is forecast from the true values before it.")
        if not shown.all():
            about = _(
                "{part}: the last {shown} of {count} steps, each forecast from the true values before it."
            )
        self._about.setText(about.format(part=part, shown=number(shown.sum()), count=number(len(places))))
        if answers is None:
            self._errors.setText(_("Press Train, and the forecast appears here."))
        else:
            forecasts = steps.in_series_units(answers[order])
            traces.append(forecast_trace(places[shown], forecasts[shown]))
            self._errors.setText(errors_text(truth, forecasts, last))
        self._chart.show_traces(steps.series.calendar, traces)
