"""The Runs tab: every run so far, to overlay, restore and compare."""

from typing import NamedTuple

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QHeaderView, QStackedWidget, QTreeWidget, QTreeWidgetItem, QWidget

from core.i18n import _, number
from core.project.stages import parameters
from core.runs.differences import differences, origin
from core.runs.headline import cross_validated, doubt_text, figure_text, headline, kept_text
from core.runs.run import Run
from gui.files.dialogs import Dialogs
from gui.panels.results.comparison import RunComparison
from gui.state.lab import Lab
from gui.style import theme
from gui.style.icons import icon
from gui.widgets.basics import Line, button, card, column, configured, row, tooltip
from gui.widgets.message import Empty
from gui.widgets.view import View


class _RunRow(NamedTuple):
    """The values that a row was written from. Runs never change, so the same ones give the same row."""

    run: Run
    before: Run | None
    is_shown: bool
    is_overlaid: bool
    is_awaited: bool


def _score_cells(shown: _RunRow) -> tuple[str, str]:
    run = shown.run
    if run.state == "failed":
        return _("failed"), ""
    if shown.is_awaited:
        return "…", _("Cross-validating…")
    score, notes = headline(run), [doubt_text(run)]
    if cross_validated(run):
        notes.insert(0, _("Cross-validation"))
    if score and (metric := run.project.task.lead_metric(score)) != run.project.task.metric:
        notes.insert(0, _(metric.label))
    return figure_text(run), ", ".join(filter(None, notes))


class RunsPage(View):
    def __init__(self, lab: Lab, dialogs: Dialogs) -> None:
        super().__init__()
        self._dialogs = dialogs
        self._lab, self._document = lab, lab.document
        # The number of the run in each row.
        self._listed: list[int] = []
        self._items: dict[_RunRow, QTreeWidgetItem] = {}
        self._list = configured(
            QTreeWidget(),
            objectName="run-list",
            accessibleName=_("Runs"),
            rootIsDecorated=False,
            uniformRowHeights=True,
        )
        self._list.setHeaderLabels(
            [
                _("Run"),
                _("Validation"),
                _("Samples, 95% interval"),
                _("Epochs"),
                _("Parameters"),
                _("What changed"),
            ]
        )
        self._list.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self._list.itemChanged.connect(self._overlay)
        self._list.itemActivated.connect(self._restore)
        self._list.currentItemChanged.connect(self._enable)
        self._restorer = button(_("Restore"), self._restore, symbol="undo", name="restore-run")
        self._deleter = button(_("Delete"), self._delete, symbol="trash", name="delete-run")
        hint = Line(_("Tick runs to overlay their curves. Tick two to compare them."), "muted")
        content = QWidget()
        content.setLayout(
            column(
                (card(row((hint, 1), self._restorer, self._deleter), self._list), 2),
                (RunComparison(lab), 3),
                gap=12,
            )
        )
        self._pages = QStackedWidget()
        self._pages.addWidget(
            card(Empty("copy", _("Every run is kept here. Press Train, change something, and train again.")))
        )
        self._pages.addWidget(content)
        self.setLayout(column(self._pages))
        self.follow(self._redraw, lab.document.runs.changed, lab.automatic_folds.changed)
        lab.document.runs.loaded.connect(self._forget_choice)

    def _forget_choice(self) -> None:
        self._listed, self._items = [], {}

    def _chosen(self) -> Run | None:
        return self._run_in(self._list.currentIndex().row())

    def _run_in(self, index: int) -> Run | None:
        return self._document.runs.numbered(self._listed[index]) if 0 <= index < len(self._listed) else None

    def _redraw(self) -> None:
        runs, chosen = list(self._document.runs), self._chosen()
        self._pages.setCurrentIndex(bool(runs))
        on_screen, overlaid = self._document.run, self._document.runs.overlaid
        rows = [
            _RunRow(run, before, run is on_screen, run in overlaid, self._lab.automatic_folds.is_awaited(run))
            for run, before in zip(runs, [None, *runs], strict=False)
        ]
        # Rows cost more to write than to keep. They must not keep old runs alive, so only these are kept.
        self._items = {each: self._items.get(each) or self._item(each) for each in reversed(rows)}
        with QSignalBlocker(self._list):
            self._list.invisibleRootItem().takeChildren()
            self._listed = [run.number for run in reversed(runs)]
            self._list.addTopLevelItems(list(self._items.values()))
            for each, item in self._items.items():
                item.setCheckState(0, Qt.CheckState.Checked if each.is_overlaid else Qt.CheckState.Unchecked)
            current = chosen or on_screen
            if current and (current_item := self._list.topLevelItem(self._listed.index(current.number))):
                self._list.setCurrentItem(current_item)
        self._enable()

    def _item(self, shown: _RunRow) -> QTreeWidgetItem:
        run, before = shown.run, shown.before
        changes = differences(before.project, run.project) if before else [run.project.source.title]
        changed = "; ".join([*origin(run), *changes]) or _("nothing")
        item = QTreeWidgetItem(
            [
                str(run.number),
                *_score_cells(shown),
                number(round(run.kept_epoch, 1), ",g"),
                number(parameters(run.project)),
                changed[:120],
            ]
        )
        if shown.is_shown:
            item.setIcon(0, icon("right", theme.now.accent))
            item.setToolTip(0, tooltip(_("This run is on screen.")))
        item.setToolTip(3, tooltip(kept_text(run)))
        item.setToolTip(5, tooltip(changed))
        return item

    def _enable(self) -> None:
        chosen = self._chosen()
        self._restorer.setEnabled(chosen is not None and not self._lab.training.active)
        self._deleter.setEnabled(chosen is not None and not chosen.active)

    def _overlay(self, item: QTreeWidgetItem) -> None:
        run = self._run_in(self._list.indexOfTopLevelItem(item))
        if run is None:
            return
        others = [other for other in self._document.runs.overlaid if other is not run]
        self._document.runs.overlay([*others, run] if item.checkState(0) == Qt.CheckState.Checked else others)

    def _restore(self) -> None:
        if (chosen := self._chosen()) and not self._lab.training.active:
            self._document.restore(chosen)

    def _delete(self) -> None:
        if (chosen := self._chosen()) and not chosen.active:
            question = _("Delete run {number}?").format(number=chosen.number)
            if (
                self._dialogs.ask(question, _("Its curves and weights cannot be brought back."), _("Delete"))
                == 0
            ):
                self._document.runs.delete(chosen)
