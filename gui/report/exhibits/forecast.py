"""A series: over its dates, its forecast against the truth, and the dates on which it missed most."""

from collections.abc import Iterator

from PySide6.QtWidgets import QWidget

from core.data.sources.series import SeriesSource
from core.i18n import _
from core.runs.metrics import SPLIT_NAMES
from gui.panels.data.series import show_series
from gui.panels.results.evaluation import Evaluation
from gui.panels.results.forecast import miss_cells, steps_scored
from gui.report.blocks import Block, Illustration, Paragraph
from gui.report.exhibits.usual import Exhibits, about_part, first_rows
from gui.widgets.forecast_chart import ForecastChart
from gui.widgets.series_chart import SeriesChart


class ForecastExhibits(Exhibits):
    def samples(self) -> Iterator[Block]:
        def chart() -> QWidget:
            assert isinstance(self.source, SeriesSource)
            made = SeriesChart("")
            show_series(made, self.source, self.dataset)
            return made

        yield Illustration(f"{self.source.shown(self.source.target)}.", [chart], 240)

    def answers(self, evaluation: Evaluation) -> Iterator[Block]:
        def chart() -> QWidget:
            made, part = ForecastChart(), _(SPLIT_NAMES[evaluation.split])
            made.show_forecasts(steps_scored(evaluation), part, evaluation.predictions.answers)
            return made

        yield Illustration(about_part(evaluation, _("Forecasts of one step ahead.")), [chart], 340)

    def mistakes(self, evaluation: Evaluation) -> Iterator[Block]:
        yield Paragraph(about_part(evaluation, _("The largest errors first.")), "note", leads=True)
        yield first_rows(miss_cells(evaluation), numeric=[1, 2, 3])
