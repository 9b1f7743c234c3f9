"""File ▸ Report: the student's name and own text, and making the PDF while the window stays alive."""

import threading
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import Qt, QTimer, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QDialog, QLineEdit, QPlainTextEdit, QProgressBar

from core.atomic_write import replacing, require_writable
from core.i18n import _
from core.problems import Problem, explained
from gui.files.dialogs import Dialogs
from gui.report.blocks import Manuscript
from gui.report.findings import Findings, comparable, measured, run_to_report
from gui.report.manuscript import manuscript_of
from gui.report.pdf import Printing
from gui.state.lab import Lab
from gui.state.notices import Notice
from gui.style import theme
from gui.threads.worker import Cancelled
from gui.widgets.basics import button, column, configured, label, row
from gui.widgets.message import Message

_LONGEST_NAME = 300


class ReportDialog(QDialog):
    def __init__(self, lab: Lab, dialogs: Dialogs) -> None:
        super().__init__(dialogs.window)
        configured(self, objectName="report", windowTitle=_("Report"), modal=True)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._lab, self._document, self._dialogs = lab, lab.document, dialogs.over(self)
        self._is_busy, self._closed = False, threading.Event()
        self._printing: Printing | None = None
        self._student = configured(
            QLineEdit(), objectName="report-student", accessibleName=_("Your name"), maxLength=_LONGEST_NAME
        )
        self._text = configured(
            QPlainTextEdit(),
            objectName="report-text",
            accessibleName=_("Your own text"),
            placeholderText=_("What did you try, what happened, and why?"),
            tabChangesFocus=True,
        )
        self._student.setText(self._document.hand_in.student)
        self._text.setPlainText(self._document.hand_in.text)
        # Each key counts at once, so that closing loses nothing.
        self._student.textEdited.connect(self._keep)
        self._text.textChanged.connect(self._keep)
        self._about = configured(label(look="muted", wrap=True), objectName="report-about")
        self._message = Message("report-message")
        self._progress = configured(
            QProgressBar(), textVisible=False, maximum=0, accessibleName=_("Progress")
        )
        self._save = button(_("Save as PDF…"), self._start, "primary", name="save-report")
        self._save.setDefault(True)
        self.setLayout(
            column(
                column(label(_("Your name"), "strong"), self._student, gap=4),
                (column(label(_("Your own text"), "strong"), self._text, gap=4), 1),
                self._about,
                self._message,
                row(
                    (self._progress, 100),
                    None,
                    button(_("Close"), self.reject, name="close-report"),
                    self._save,
                ),
                gap=12,
                margin=16,
            )
        )
        self.resize(theme.px(560), theme.px(440))
        self._document.runs.changed.connect(self._redraw)
        self._redraw()

    def _keep(self) -> None:
        student, text = self._student.text(), self._text.toPlainText()
        self._document.set_hand_in(replace(self._document.hand_in, student=student, text=text))

    def _redraw(self) -> None:
        try:
            about, can_start = self._plan(), True
        except Problem as problem:
            about, can_start = str(problem), False
        self._about.setText(_("Making the report…") if self._is_busy else about)
        self._save.setEnabled(can_start and not self._is_busy)
        self._student.setReadOnly(self._is_busy)
        self._text.setReadOnly(self._is_busy)
        self._progress.setVisible(self._is_busy)

    def _plan(self) -> str:
        if self._lab.training.active:
            raise Problem(_("A run is still training."), _("Let it finish, or stop it."))
        final = run_to_report(self._document.work())
        numbers = ", ".join(str(run.number) for run in comparable(final, self._document.runs.ticked))
        lines = [_("The report is about run {number}.").format(number=final.number)]
        if numbers:
            lines.append(_("It is compared with the ticked runs: {numbers}.").format(numbers=numbers))
        elif len(self._document.runs) > 1:
            lines.append(_("Under Runs, you can mark another as final, and tick some to compare."))
        if final.project.data.has_test:
            lines.append(_("It shows the test score, so it counts as a look at the test part."))
        return " ".join(lines)

    def _start(self) -> None:
        name = f"{self._document.name} – {_('Report')}"
        if not (path := self._dialogs.destination(_("Report"), name, {".pdf": "PDF"})):
            return
        work, ticked = self._document.work(), self._document.runs.ticked
        worker, device, closed = self._lab.worker, self._lab.training.device, self._closed

        def between() -> None:
            worker.yield_to_requests()
            if closed.is_set():
                raise Cancelled

        def job() -> tuple[Findings, Manuscript]:
            require_writable(path)
            findings = measured(work, ticked, device, between)
            return findings, manuscript_of(findings)

        self._is_busy = True
        self._message.hide()
        self._redraw()
        worker.submit(self, "report", job, lambda made: self._print(path, *made), self._fail)

    def _print(self, path: Path, findings: Findings, manuscript: Manuscript) -> None:
        if self._closed.is_set():
            return
        self._printing = self._printing or Printing(manuscript)
        try:
            contents = self._printing.advance()
        except Exception as error:
            self._fail(explained(error))
            return
        if contents is None:
            QTimer.singleShot(0, self, partial(self._print, path, findings, manuscript))
            return
        self._record_look(findings)
        lab = self._lab

        def write() -> None:
            with replacing(path) as file:
                file.write(contents)

        def tell(_none: None) -> None:
            opener = _("Open it"), partial(QDesktopServices.openUrl, QUrl.fromLocalFile(path))
            lab.notices.show(Notice("info", _("Saved {names}.").format(names=path.name), actions=(opener,)))

        lab.saver.run(lab, write, tell, lab.notices.report)
        self.accept()

    def _record_look(self, findings: Findings) -> None:
        """Even in a lesson, since the student chose to."""
        document, test = self._document, findings.run.scores.get("test")
        if test and (run := document.runs.numbered(findings.run.number)):
            document.set_hand_in(replace(document.hand_in, looks=findings.hand_in.looks))
            document.runs.add_findings(replace(run, scores={**run.scores, "test": test}))

    def _fail(self, problem: Problem | None) -> None:
        self._is_busy, self._printing = False, None
        if problem:
            self._message.say("bad", problem.headline, problem.cause)
        self._redraw()

    def done(self, result: int) -> None:
        self._closed.set()
        if self._printing:
            self._printing.abandon()
        super().done(result)
