"""A series in the Results tab: the forecast against the truth, and the dates on which it missed most."""

from core.data.sequences.steps import SeriesSteps
from core.data.sources.series import SeriesSource
from core.i18n import _
from core.runs.metrics import SPLIT_NAMES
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
        part = evaluation.other_data or _(SPLIT_NAMES[evaluation.split])
        self._chart.show_forecasts(steps_scored(evaluation), part, evaluation.predictions.answers)


def steps_scored(evaluation: Evaluation) -> SeriesSteps:
    source = evaluation.project.source
    assert isinstance(source, SeriesSource)
    return evaluation.other_steps or source.steps.only(evaluation.predictions.rows)


def miss_cells(evaluation: Evaluation) -> SheetCells:
    worst = evaluation.predictions.worst()
    steps = steps_scored(evaluation).only(worst)
    series = steps.series
    values = steps.truth, steps.in_series_units(evaluation.predictions.answers[worst]), steps.last

    def cell(row: int, place: int) -> str:
        return series.text(values[place - 1][row]) if place else series.calendar.text(steps.places[row])

    return SheetCells([_("Date"), _("True"), _("Forecast"), _("Last time")], len(worst), cell)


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
