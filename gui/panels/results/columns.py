"""Which columns of a table mattered. They are measured only while this is on show."""

from functools import partial

from PySide6.QtCore import QRectF, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QWidget

from core.i18n import _, ngettext, number
from core.jobs.importance import SHUFFLES, Importance, importances
from gui.panels.results.evaluation import Evaluation
from gui.panels.results.latest_job import LatestJob
from gui.state.lab import Lab
from gui.style import theme
from gui.widgets import painting as paint
from gui.widgets.basics import column, configured, label
from gui.widgets.sheet import Index, Sheet
from gui.widgets.view import View


class _BarColumn(QStyledItemDelegate):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.lengths: list[float] = []

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        bar = QRectF(option.rect).adjusted(0, theme.px(5), -theme.px(6), -theme.px(5))
        bar.setWidth(bar.width() * self.lengths[index.row()])
        if bar.width() > 0:
            painter.save()
            paint.fill(painter, bar, theme.now.accent, 2)
            painter.restore()


class ColumnImportance(View):
    _evaluation_changed = Signal()

    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._evaluation: Evaluation | None = None
        self._job = LatestJob(self, lab, "columns")
        self._about = configured(label(look="small", wrap=True), objectName="importance-about")
        self._sheet = configured(Sheet(_("Which columns mattered")), objectName="importance")
        self._bars = _BarColumn(self._sheet)
        self._sheet.setItemDelegateForColumn(2, self._bars)
        self.setLayout(column(self._about, self._sheet))
        self.follow(self._measure, self._evaluation_changed)

    def show_evaluation(self, evaluation: Evaluation | None) -> None:
        self._evaluation = evaluation
        self._job.drop()
        self._evaluation_changed.emit()

    def _measure(self) -> None:
        shown = self._evaluation
        self._sheet.show_rows([], [])
        self._about.setText(_("Shuffling each column in turn…"))
        if shown and shown.project.layout:
            self._job.start(
                shown,
                partial(importances, shown.project, shown.checkpoint, shown.dataset, shown.split),
                partial(self._show, shown),
                lambda problem: self._about.setText(problem.headline),
            )

    def _show(self, evaluation: Evaluation, result: tuple[list[Importance], int]) -> None:
        found, rows = result
        metric = evaluation.dataset.task.lead_metric(evaluation.score)
        source = evaluation.project.source
        about = _(
            "How much worse the score gets when one column is shuffled among {samples} of this part "
            "(mean ± standard deviation of {shuffles} shuffles). Columns that say the same thing can "
            "cover for each other, and mattering is not causing."
        )
        samples = ngettext("{count} sample", "{count} samples", rows).format(count=number(rows))
        if not any(each.mean > 0 for each in found):
            about += " " + _("Here no column makes it worse on average, so this order says nothing.")
        self._about.setText(about.format(samples=samples, shuffles=number(SHUFFLES)))
        self._bars.lengths = [each.mean / found[0].mean if each.mean > 0 else 0 for each in found]
        self._sheet.show_rows(
            [_("Column"), _("Worse by"), ""],
            [
                (source.shown(each.column), f"{metric.text(each.mean)} ± {metric.text(each.deviation)}", "")
                for each in found
            ],
        )
