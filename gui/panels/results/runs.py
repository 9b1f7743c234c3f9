"""The Runs tab: every run so far, to overlay, restore and compare."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QHeaderView, QStackedWidget, QTreeWidget, QTreeWidgetItem, QWidget

from core.i18n import _, number
from core.project.stages import parameters
from core.runs.differences import differences, origin
from core.runs.metrics import validation_text
from core.runs.run import Run
from gui.files.dialogs import Dialogs
from gui.panels.results.comparison import Comparison
from gui.state.lab import Lab
from gui.style import theme
from gui.style.icons import icon
from gui.widgets.basics import Line, button, card, column, configured, row, tooltip
from gui.widgets.message import Empty
from gui.widgets.view import View


def _validation(run: Run) -> str:
    return _("failed") if run.state == "failed" else validation_text(run)


class RunsPage(View):
    def __init__(self, lab: Lab, dialogs: Dialogs) -> None:
        super().__init__()
        self._dialogs = dialogs
        self._lab, self._document = lab, lab.document
        # The number of the run in each row.
        self._listed: list[int] = []
        self._list = configured(
            QTreeWidget(),
            objectName="run-list",
            accessibleName=_("Runs"),
            rootIsDecorated=False,
            uniformRowHeights=True,
        )
        self._list.setHeaderLabels(
            [_("Run"), _("Validation"), _("Epochs"), _("Parameters"), _("What changed")]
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
                (Comparison(lab), 3),
                gap=12,
            )
        )
        self._pages = QStackedWidget()
        self._pages.addWidget(
            card(Empty("copy", _("Every run is kept here. Press Train, change something, and train again.")))
        )
        self._pages.addWidget(content)
        self.setLayout(column(self._pages))
        self.follow(self._redraw, lab.document.runs.changed)
        lab.document.runs.loaded.connect(self._forget_choice)

    def _forget_choice(self) -> None:
        self._listed = []

    def _chosen(self) -> Run | None:
        return self._run_in(self._list.currentIndex().row())

    def _run_in(self, index: int) -> Run | None:
        return self._document.runs.numbered(self._listed[index]) if 0 <= index < len(self._listed) else None

    def _redraw(self) -> None:
        runs, chosen = list(self._document.runs), self._chosen()
        self._pages.setCurrentIndex(bool(runs))
        with QSignalBlocker(self._list):
            self._list.clear()
            self._listed = [run.number for run in reversed(runs)]
            self._list.addTopLevelItems(
                [self._item(run, before) for run, before in zip(runs, [None, *runs], strict=False)][::-1]
            )
            current = chosen or self._document.run
            if current and (item := self._list.topLevelItem(self._listed.index(current.number))):
                self._list.setCurrentItem(item)
        self._enable()

    def _item(self, run: Run, before: Run | None) -> QTreeWidgetItem:
        changes = differences(before.project, run.project) if before else [run.project.source.title]
        changed = "; ".join([*origin(run), *changes]) or _("nothing")
        item = QTreeWidgetItem(
            [
                str(run.number),
                _validation(run),
                number(round(run.epoch, 1), ",g"),
                number(parameters(run.project)),
                changed[:120],
            ]
        )
        if run is self._document.run:
            item.setIcon(0, icon("right", theme.now.accent))
            item.setToolTip(0, tooltip(_("This run is on screen.")))
        item.setToolTip(4, tooltip(changed))
        item.setCheckState(
            0, Qt.CheckState.Checked if run in self._document.runs.overlaid else Qt.CheckState.Unchecked
        )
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
