"""A series in the Results tab: the forecast against the truth, and the dates on which it missed most."""

from core.data.sources.series import SeriesSource
from core.i18n import _
from core.runs.metrics import SPLIT_NAMES
from core.samples.new_series import series_value_text
from gui.panels.results.evaluation import Evaluation, EvaluationView
from gui.state.lab import Lab
from gui.widgets.basics import column, configured, label
from gui.widgets.forecast_chart import ForecastChart
from gui.widgets.sheet import Sheet, SheetCells


class ForecastResults(EvaluationView):
    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self._chart = ForecastChart()
        self.setLayout(column(self._chart))

    def show_evaluation(self, evaluation: Evaluation) -> None:
        source, predictions = evaluation.project.source, evaluation.predictions
        assert isinstance(source, SeriesSource)
        self._chart.show_forecasts(
            source, _(SPLIT_NAMES[evaluation.split]), predictions.rows, predictions.answers
        )


def miss_cells(evaluation: Evaluation) -> SheetCells:
    source, predictions = evaluation.project.source, evaluation.predictions
    assert isinstance(source, SeriesSource)
    worst, series = predictions.worst(), source.series
    rows = predictions.rows[worst]
    places = source.places[rows]
    values = (
        series.values[places],
        source.in_series_units(rows, predictions.answers[worst]),
        series.values[places - 1],
    )

    def cell(row: int, place: int) -> str:
        return series_value_text(values[place - 1][row]) if place else series.calendar.text(places[row])

    return SheetCells([_("Date"), _("True"), _("Forecast"), _("Last time")], len(rows), cell)


class ForecastMisses(EvaluationView):
    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self._sheet = configured(Sheet(_("Mistakes")), objectName="forecast-misses")
        self._evaluation: Evaluation | None = None
        self._sheet.chosen.connect(self._look_at)
        self.setLayout(column(label(_("The largest errors first."), "small", wrap=True), (self._sheet, 1)))

    def show_evaluation(self, evaluation: Evaluation) -> None:
        self._evaluation = evaluation
        self._sheet.show_cells(*miss_cells(evaluation))

    def _look_at(self, index: int) -> None:
        if self._evaluation and self.lab.document.weights:
            dataset, predictions = self._evaluation.dataset, self._evaluation.predictions
            row = predictions.rows[predictions.worst()[index]]
            self.lab.focus.choose(dataset.inputs[row], dataset.labels[row].item())
