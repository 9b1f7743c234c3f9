"""Asking about a row of a table: a form, or a whole file."""

import numpy as np
from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QWidget

from core.i18n import _
from core.problems import Problem
from core.samples.new_rows import encode_row
from core.samples.wording import input_cells
from gui.files.files import Files
from gui.panels.try_it.answer import FocusAnswer
from gui.state.lab import Lab
from gui.style import theme
from gui.widgets.basics import Choice, Line, button, card, clear, column, configured, label, row, scrolling
from gui.widgets.message import Message
from gui.widgets.view import View

# Nobody types more; a wider row keeps the rest of the sample that it came from.
_MOST_FIELDS = 100


class RowPage(View):
    def __init__(self, lab: Lab, files: Files) -> None:
        super().__init__()
        self._lab = lab
        self._rng = np.random.default_rng(0)
        self._fields: dict[str, QLineEdit] = {}
        self._cells: dict[str, str] = {}
        self._built_for: object = None
        self._typing = False
        self._form, self._truth, self._notes = QFormLayout(), Line(look="small"), Message("row-notes")
        self._form.setContentsMargins(0, 0, theme.px(4), 0)
        buttons = row(
            button(_("Another sample"), self._choose_another, symbol="shuffle"),
            button(
                _("Predict a whole file…"), files.exporter.predict_file, symbol="table", name="predict-file"
            ),
            None,
        )
        about = label(_("Change any value. An empty box is a gap."), "small", wrap=True)
        form = card(
            Line(_("Ask about one row"), "title"),
            about,
            (scrolling(column(self._form, None)), 1),
            self._notes,
            self._truth,
            buttons,
        )
        self.setLayout(row((form, 3), (card(FocusAnswer(lab)), 2), gap=12))
        self.follow(self._redraw, lab.focus.changed)

    def _redraw(self) -> None:
        project, current = self._lab.document.project, self._lab.focus.current
        used = project.layout
        if self._typing or not (used and current):
            return
        if used is not self._built_for:
            self._built_for, self._fields = used, {}
            clear(self._form)
            for each in used.inputs[:_MOST_FIELDS]:
                name = label(project.source.shown(each.name)[:40], wrap=True)
                self._form.addRow(name, self._field(each.name, each.categories))
        self._cells = dict(
            zip((each.name for each in used.inputs), input_cells(project, current[0]), strict=True)
        )
        for name_of, field in self._fields.items():
            field.setText(self._cells[name_of])
        truth = current[1]
        self._truth.setText(
            "" if truth is None else _("True answer: {name}").format(name=project.task.label_text(truth))
        )
        self._notes.hide()

    def _field(self, name: str, categories: tuple[str, ...]) -> QWidget:
        shown = self._lab.document.project.source.shown
        field = configured(QLineEdit(), accessibleName=shown(name), objectName="row-field")
        self._fields[name] = field
        field.textEdited.connect(self._ask)
        if not categories:
            return field
        choice = Choice(shown(name), [(category, shown(category)) for category in categories])
        choice.setLineEdit(field)
        choice.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        choice.activated.connect(self._ask)
        return choice

    def _ask(self) -> None:
        if not self._lab.data.dataset:
            return
        typed = {name: field.text() for name, field in self._fields.items()}
        try:
            inputs, notes = encode_row(self._lab.document.project, self._untranslated(self._cells | typed))
        except Problem as problem:
            self._notes.say("bad", problem.headline, problem.cause)
            return
        self._notes.say("warning", "", " ".join(notes))
        self._notes.setVisible(bool(notes))
        self._truth.clear()
        self._typing = True
        self._lab.focus.choose(inputs[0])
        self._typing = False

    def _untranslated(self, cells: dict[str, str]) -> dict[str, str]:
        """The form shows a built-in table's categories in the user's language."""
        project, stored = self._lab.document.project, dict(cells)
        for each in project.layout.inputs if project.layout else ():
            categories = {project.source.shown(category): category for category in each.categories}
            stored[each.name] = categories.get(cells[each.name], cells[each.name])
        return stored

    def _choose_another(self) -> None:
        if dataset := self._lab.data.dataset:
            self._lab.focus.choose_row(self._rng.choice(dataset.previewed))
