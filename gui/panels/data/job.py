"""Choosing what the user's table is for, where it could be for several things."""

from PySide6.QtWidgets import QWidget

from core.i18n import _
from core.samples.table_jobs import JOB_NAMES, columns_for, other_jobs, series_for, with_job
from gui.state.lab import Lab
from gui.widgets.basics import Choice, Line, column, configured


class JobChoice(QWidget):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab = lab
        help = _("What the network is to do with this table. Each choice brings its own network.")
        self._job = configured(Choice(_("Task"), help=help), objectName="table-job")
        self._column = configured(Choice(_("Column")), objectName="job-column")
        self._job_name, self._column_name = Line(_("Task"), "small"), Line(_("Column"), "small")
        self._series = configured(Choice(_("Series")), objectName="job-series")
        self._series_name = Line(_("Series"), "small")
        self._series.activated.connect(lambda: self._choose(self._series.currentData()))
        self._job.activated.connect(lambda: self._choose(""))
        self._column.activated.connect(lambda: self._choose(self._column.currentData()))
        lab.data.refused.connect(self.show_choices)
        self.setLayout(
            column(
                self._job_name,
                self._job,
                self._column_name,
                self._column,
                self._series_name,
                self._series,
                gap=2,
            )
        )

    def show_choices(self) -> None:
        source = self._lab.document.project.source
        others, (names, chosen) = other_jobs(source), columns_for(source)
        self._job.offer((job, _(name)) for job, name in JOB_NAMES.items() if job in (source.kind, *others))
        self._job.choose(source.kind)
        self._column.offer((name, name) for name in names)
        self._column.choose(chosen)
        for widget in (self._job_name, self._job):
            widget.setVisible(bool(others))
        for widget in (self._column_name, self._column):
            widget.setVisible(len(names) > 1)
        series, forecast = series_for(source)
        self._series.offer(series.items())
        self._series.choose(forecast)
        for widget in (self._series_name, self._series):
            widget.setVisible(len(series) > 1)
        self.setVisible(bool(others) or len(names) > 1 or len(series) > 1)

    def _choose(self, name: str) -> None:
        document, job = self._lab.document, self._job.currentData()
        source = document.project.source
        if job == source.kind and name in ("", columns_for(source)[1], series_for(source)[1]):
            return
        self._lab.data.edit(
            "job",
            lambda project: with_job(project, job, name),
            lambda made: document.edit(made, _("Task")),
            is_slow=True,
        )
