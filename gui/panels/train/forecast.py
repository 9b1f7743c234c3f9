"""The live picture of a series: the forecast against the truth."""

from core.arrays import Array, Rows
from core.data.sources.series import SeriesSource
from core.i18n import _
from core.jobs.weights import Model
from core.runs.metrics import SPLIT_NAMES
from core.samples.held_out import leaked_samples
from gui.state.lab import Lab
from gui.widgets.basics import column
from gui.widgets.forecast_chart import ForecastChart
from gui.widgets.view import View


class LiveForecast(View):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab, self._chart = lab, ForecastChart()
        self.setLayout(column(self._chart))
        self.follow(self._ask, lab.data.changed, lab.document.timeline.weights_changed)

    def _ask(self) -> None:
        document, dataset, problem = self._lab.document, self._lab.data.dataset, self._lab.data.problem
        source, weights, trained = document.project.source, document.weights, document.trained_weights
        if not (isinstance(source, SeriesSource) and dataset):
            self._chart.show_nothing(str(problem) if problem else _("Loading…"))
            return
        part, rows = _(SPLIT_NAMES["validation" if len(dataset.validation) else "train"]), dataset.previewed
        if weights is None:
            self._chart.show_forecasts(source.steps.only(rows), part, None)
            return

        def answered(model: Model) -> tuple[Rows, Array | None]:
            # The weights on screen may have trained on another split.
            fair = rows[~leaked_samples(dataset, trained.provenance.seen)[rows]] if trained else rows
            return (fair, model.answers(dataset.inputs[fair])) if len(fair) else (rows, None)

        def show(found: tuple[Rows, Array | None]) -> None:
            if dataset is self._lab.data.dataset and document.weights:
                fair, answers = found
                self._chart.show_forecasts(source.steps.only(fair), part, answers)

        self._lab.worker.ask(self, "picture", weights, answered, show)
