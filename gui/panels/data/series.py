"""A series over its dates, in its three parts."""

import numpy as np

from core.data.sources.series import SeriesSource
from core.i18n import _
from core.samples.dataset import Dataset
from gui.state.lab import Lab
from gui.style import theme
from gui.widgets.basics import Line, column, configured
from gui.widgets.series_chart import SeriesChart, Trace
from gui.widgets.view import View


class SeriesPreview(View):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab = lab
        self._name = Line(look="strong")
        self._chart = configured(SeriesChart(_("The series")), objectName="series-preview")
        self.setLayout(column(self._name, (self._chart, 1), gap=4))
        self.follow(self._redraw, lab.data.changed)

    def _redraw(self) -> None:
        source, dataset = self._lab.document.project.source, self._lab.data.dataset
        if not (isinstance(source, SeriesSource) and dataset):
            if self._lab.data.problem:
                self._chart.show_traces(None)
            return
        self._name.setText(source.shown(source.target))
        show_series(self._chart, source, dataset)


def show_series(chart: SeriesChart, source: SeriesSource, dataset: Dataset) -> None:
    series, traces = source.series, []
    for name, colour, rows in (
        (_("training"), theme.now.training, dataset.train),
        (_("validation"), theme.now.validation, dataset.validation),
    ):
        if len(rows):
            places = np.arange(source.places[rows.min()] - source.span, source.places[rows.max()] + 1)
            traces.append(Trace(name, colour, places, series.values[places]))
    testing = int(source.places[dataset.test.min()]) - source.span
    chart.show_traces(series.calendar, traces, (testing, len(series.values) - 1, _("test, unseen")))
