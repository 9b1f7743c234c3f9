"""The Runs tab: every run so far, to name, overlay, restore and compare."""

from PySide6.QtWidgets import QLineEdit, QStackedWidget, QWidget

from core.i18n import _
from gui.files.dialogs import Dialogs
from gui.panels.results.comparison import RunComparison
from gui.panels.results.run_table import RunTable
from gui.state.lab import Lab
from gui.widgets.basics import Line, button, card, column, configured, describe, row
from gui.widgets.message import Empty
from gui.widgets.view import View


class RunsPage(View):
    def __init__(self, lab: Lab, dialogs: Dialogs) -> None:
        super().__init__()
        self._dialogs = dialogs
        self._lab, self._document = lab, lab.document
        self._table = RunTable(lab)
        self._table.itemActivated.connect(self._restore)
        self._table.currentItemChanged.connect(self._show_chosen)
        self._name = self._text_box("run-name", _("Name"))
        self._note = self._text_box("run-note", _("Note"))
        self._restorer = button(_("Restore"), self._restore, symbol="undo", name="restore-run")
        self._deleter = button(_("Delete"), self._delete, symbol="trash", name="delete-run")
        self._final = button(_("Final"), self._mark_final, symbol="check", name="final-run")
        self._final.setCheckable(True)
        describe(
            self._final, _("Final"), _("The report and the teacher’s marking use the run that is final.")
        )
        hint = Line(_("Tick runs to overlay their curves. Tick two to compare them."), "muted")
        chosen = row((self._name, 1), (self._note, 3), self._final, self._restorer, self._deleter)
        report = button(_("Report…"), lab.report_wanted.emit, "link", "export", "open-report")
        describe(report, _("Report"), _("A PDF to hand in, about the final run and the ticked ones."))
        content = QWidget()
        content.setLayout(
            column((card(row((hint, 1), report), self._table, chosen), 1), (RunComparison(lab), 1), gap=12)
        )
        self._pages = QStackedWidget()
        self._pages.addWidget(
            card(Empty("copy", _("Every run is kept here. Press Train, change something, and train again.")))
        )
        self._pages.addWidget(content)
        self.setLayout(column(self._pages))
        self.follow(
            self._redraw,
            lab.document.runs.changed,
            lab.document.changed,
            lab.automatic_folds.changed,
            lab.document.hand_in_changed,
        )

    def _text_box(self, name: str, title: str) -> QLineEdit:
        box = configured(QLineEdit(), objectName=name, accessibleName=title, placeholderText=title)
        # Each key counts at once, so that a save in the middle of typing loses nothing.
        box.textEdited.connect(self._describe)
        return box

    def _redraw(self) -> None:
        self._pages.setCurrentIndex(bool(self._document.runs))
        self._table.redraw()
        self._show_chosen()

    def _show_chosen(self) -> None:
        chosen = self._table.chosen
        self._restorer.setEnabled(chosen is not None and not self._lab.training.active)
        for control in (self._deleter, self._name, self._note):
            control.setEnabled(chosen is not None and not chosen.active)
        self._final.setEnabled(bool(chosen and chosen.checkpoint and not chosen.active))
        self._final.setChecked(bool(chosen and chosen.number == self._document.hand_in.final))
        name, note = (chosen.name, chosen.note) if chosen else ("", "")
        for box, text in ((self._name, name), (self._note, note)):
            if box.text() != text:
                box.setText(text)

    def _describe(self) -> None:
        if (chosen := self._table.chosen) and not chosen.active:
            self._document.describe(chosen, self._name.text(), self._note.text())

    def _mark_final(self) -> None:
        self._document.mark_final(self._table.chosen if self._final.isChecked() else None)

    def _restore(self) -> None:
        if (chosen := self._table.chosen) and not self._lab.training.active:
            self._document.restore(chosen)

    def _delete(self) -> None:
        if (chosen := self._table.chosen) and not chosen.active:
            question = _("Delete run {number}?").format(number=chosen.number)
            if (
                self._dialogs.ask(question, _("Its curves and weights cannot be brought back."), _("Delete"))
                == 0
            ):
                self._document.runs.delete(chosen)
