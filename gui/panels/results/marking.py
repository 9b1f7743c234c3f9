"""File ▸ Mark projects: a folder of projects and the held-back data, as one table."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QStackedWidget

from core.data.tables.spelling import category_key
from core.export.marks import ON_SCREEN, answer_lines, remarks, write_marks
from core.i18n import _, number
from core.jobs.marking import ProjectMark, mark, projects_in
from core.problems import Problem
from gui.files.files import Files
from gui.panels.results.other_data import OtherData
from gui.state.lab import Lab
from gui.style import theme
from gui.widgets.basics import Line, button, card, column, configured, label, row, step_heading
from gui.widgets.message import Empty
from gui.widgets.sheet import Sheet


class MarkingDialog(QDialog):
    def __init__(self, lab: Lab, files: Files) -> None:
        super().__init__(files.dialogs.window)
        configured(self, objectName="marking", windowTitle=_("Mark projects"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._lab, self._files, self._dialogs = lab, files, files.dialogs.over(self)
        self._projects: list[Path] = []
        self.marks: list[ProjectMark] = []
        # Changes whenever the marking starts over, so that an answer from before is dropped.
        self._round = 0
        self._folder_name, self._data_name = (
            Line(look="muted"),
            Line(_("Each project’s own test part"), "muted"),
        )
        self._data = OtherData(self._dialogs)
        configured(self._data, text=_("Choose"), checkable=False, objectName="marking-data")
        self._data.chosen.connect(self._start)
        self._sheet = configured(Sheet(_("Marks")), objectName="marks")
        self._sheet.chosen.connect(self._show_details)
        self._sheet.activated.connect(self._open)
        header = self._sheet.horizontalHeader()
        header.setSortIndicatorShown(True)
        header.setSortIndicator(0, Qt.SortOrder.AscendingOrder)
        header.sortIndicatorChanged.connect(self._redraw)
        self._empty = Empty(
            "copy", _("Choose the folder with the students’ projects. Each one’s final run is scored.")
        )
        self._pages = QStackedWidget()
        for page in (self._empty, self._sheet):
            self._pages.addWidget(page)
        self._details = configured(
            QPlainTextEdit(), readOnly=True, accessibleName=_("Details"), objectName="mark-details"
        )
        self._details.setFixedHeight(theme.px(96))
        self._status = configured(label(look="muted", wrap=True), objectName="marking-status")
        self._save = button(_("Save as a spreadsheet…"), self._write, "primary", name="save-marks")
        self._opener = button(_("Open the project"), self._open, name="open-marked")
        folder = button(_("Choose a folder…"), self._choose_folder, name="marking-folder")
        projects = card(step_heading(1, _("Projects")), row(folder, (self._folder_name, 1)))
        data = card(step_heading(2, _("Held-back data")), row(self._data, (self._data_name, 1)))
        footer = row((self._status, 1), self._opener, self._save)
        self.setLayout(
            column(row((projects, 1), (data, 1)), (card(self._pages, self._details), 1), footer, margin=14)
        )
        self.resize(files.dialogs.window.size() * 0.92)
        self._redraw()

    def _choose_folder(self) -> None:
        if folder := self._dialogs.folder(_("Choose the folder of projects")):
            self._lab.loader.run(
                self, partial(projects_in, [folder]), partial(self._list, folder), self._refuse
            )

    def _list(self, folder: Path, projects: list[Path]) -> None:
        self._folder_name.setText(folder.name)
        self._projects = projects
        self._start()

    def _refuse(self, problem: Problem | None) -> None:
        self._status.setText(str(problem or ""))

    def _start(self) -> None:
        if self._data.file:
            self._data_name.setText(self._data.file.path.name)
        self._round += 1
        self.marks = []
        self._mark_next()

    def _mark_next(self) -> None:
        self._redraw()
        if len(self.marks) < len(self._projects):
            worker, file = self._lab.worker, self._projects[len(self.marks)]
            job = partial(mark, file, self._data.file, worker.yield_to_requests)
            add = partial(self._add, self._round)
            worker.submit(
                self, "marking", job, add, lambda why: add(ProjectMark(file, problem=str(why))), aside=True
            )

    def _add(self, asked_in: int, found: ProjectMark) -> None:
        if asked_in == self._round:
            self.marks.append(found)
            self._mark_next()

    def _sort(self) -> None:
        """Empty cells come last, whichever way the rest run."""
        header = self._sheet.horizontalHeader()
        value = ON_SCREEN[header.sortIndicatorSection()].value

        def key(each: ProjectMark) -> tuple[str, float]:
            cell = value(each)
            return (category_key(cell), 0) if isinstance(cell, str) else ("", cell or 0)

        self.marks.sort(key=key, reverse=header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder)
        self.marks.sort(key=lambda each: value(each) in (None, ""))

    def _redraw(self) -> None:
        self._sort()
        rows = [[each.text(found) for each in ON_SCREEN] for found in self.marks]
        self._sheet.show_rows([_(each.header) for each in ON_SCREEN], rows)
        self._sheet.setColumnWidth(0, min(self._sheet.sizeHintForColumn(0) + theme.px(24), theme.px(260)))
        # The remarks stretch to the room that is left.
        self._sheet.setColumnWidth(len(ON_SCREEN) - 1, theme.px(110))
        for place in range(1, len(ON_SCREEN)):
            self._sheet.setColumnHidden(place, not any(cells[place] for cells in rows))
        self._pages.setCurrentWidget(self._sheet if self._projects else self._empty)
        is_done = len(self.marks) == len(self._projects)
        self._save.setEnabled(is_done and bool(self.marks))
        self._opener.setEnabled(False)
        self._details.hide()
        scored = sum(each.score is not None for each in self.marks)
        text = _("Scored: {count} of {all}. Click a heading to sort, or a row for its details.")
        text = text if is_done else _("Marking {count} of {all}…")
        count = scored if is_done else len(self.marks) + 1
        self._status.setText(
            text.format(count=number(count), all=number(len(self._projects))) if self._projects else ""
        )

    def _show_details(self, place: int) -> None:
        chosen = self.marks[place]
        lines = [str(chosen.file), chosen.data, remarks(chosen), *answer_lines(chosen)]
        self._details.setPlainText("\n".join(filter(None, lines)))
        self._details.show()
        self._opener.setEnabled(True)

    def _open(self) -> None:
        self._files.open(self.marks[self._sheet.currentIndex().row()].file)
        self._files.dialogs.window.activateWindow()

    def _write(self) -> None:
        if path := self._dialogs.destination(_("Export"), _("marks"), {".csv": "CSV"}):
            saved = _("Saved {names}.").format(names=path.name)
            job = partial(write_marks, path, tuple(self.marks))
            self._lab.saver.run(self, job, lambda _none: self._status.setText(saved), self._refuse)
