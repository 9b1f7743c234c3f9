"""The list of runs, the newest first, under a heading for each dataset."""

from typing import NamedTuple

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from core.i18n import N_, _, number
from core.project.stages import parameters
from core.project.tasks.score import loss_text
from core.runs.datasets import DataKey, data_title
from core.runs.differences import differences, origin
from core.runs.headline import (
    cross_validated,
    doubt_text,
    facts_text,
    figure_text,
    full_interval_text,
    headline,
    kept_text,
)
from core.runs.run import Run
from gui.state.lab import Lab
from gui.style import theme
from gui.style.icons import icon
from gui.widgets.basics import configured, tooltip

_HEADERS = (
    N_("Run"),
    N_("Validation"),
    N_("Samples, 95% interval"),
    N_("Loss"),
    N_("Test"),
    N_("Epochs"),
    N_("Parameters"),
    N_("What changed"),
)
_RUN, _VALIDATION, _DOUBT, _LOSS, _TEST, _EPOCHS, _PARAMETERS, _CHANGED = range(len(_HEADERS))


class _RunRow(NamedTuple):
    """The values that a row was written from. Runs never change, so the same ones give the same row."""

    run: Run
    # The run before it on the same data.
    before: Run | None
    is_shown: bool
    is_awaited: bool
    is_left_out: bool
    is_final: bool


def shortened(text: str, most: int = 28) -> str:
    line = " ".join(text.split())
    return line if len(line) <= most else f"{line[: most - 1]}…"


def score_cells(run: Run, is_awaited: bool = False) -> tuple[str, str, str]:
    if run.state == "failed":
        return _("failed"), "", ""
    if is_awaited:
        return "…", _("Cross-validating…"), ""
    score, notes = headline(run), [doubt_text(run)]
    if cross_validated(run):
        notes.insert(0, _("Cross-validation"))
    if score and (metric := run.project.task.lead_metric(score)) != run.project.task.metric:
        notes.insert(0, _(metric.label))
    return figure_text(run), ", ".join(filter(None, notes)), loss_text(score.loss) if score else ""


def _run_item(shown: _RunRow) -> QTreeWidgetItem:
    run, before, task = shown.run, shown.before, shown.run.project.task
    changes = differences(before.project, run.project) if before else [run.project.source.title]
    changed = "; ".join([*origin(run), *changes]) or _("nothing")
    test, note = run.scores.get("test"), f"“{shortened(run.note, 40)}”" if run.note else ""
    item = QTreeWidgetItem(
        [
            "  ".join(
                filter(None, [str(run.number), _("(final)") if shown.is_final else "", shortened(run.name)])
            ),
            *score_cells(run, shown.is_awaited),
            task.lead_metric(test).text(test.lead) if test else "",
            number(round(run.kept_epoch, 1), ",g"),
            number(parameters(run.project)),
            " · ".join(filter(None, [note, shortened(changed, 120)])),
        ]
    )
    if shown.is_shown:
        item.setIcon(_RUN, icon("right", theme.now.accent))
    if shown.is_left_out:
        for column in range(len(_HEADERS)):
            item.setForeground(column, QColor(theme.now.muted))
    if test and test.count:
        facts = facts_text(_("Test"), test, task), full_interval_text(test, task)
        item.setToolTip(_TEST, tooltip("\n".join(facts).strip()))
    on_screen = _("This run is on screen.") if shown.is_shown else ""
    item.setToolTip(_RUN, tooltip(f"{run.name}\n{on_screen}".strip()))
    item.setToolTip(_EPOCHS, tooltip(kept_text(run)))
    item.setToolTip(_CHANGED, tooltip(f"{run.note}\n{changed}".strip()))
    return item


def _heading_item(rows: list[_RunRow]) -> QTreeWidgetItem:
    title = shortened(data_title(rows[0].run.project), 60)
    if any(each.is_left_out for each in rows):
        title += "  ·  " + _(
            "Grey runs come from a lesson or an example, and are saved only if you name them."
        )
    item = QTreeWidgetItem([title])
    item.setFlags(Qt.ItemFlag.ItemIsEnabled)
    item.setFont(0, theme.font(bold=True))
    item.setBackground(0, QColor(theme.now.raised))
    item.setToolTip(0, tooltip(title))
    return item


class RunTable(QTreeWidget):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        configured(
            self,
            objectName="run-list",
            accessibleName=_("Runs"),
            rootIsDecorated=False,
            uniformRowHeights=True,
        )
        self._lab, self._runs = lab, lab.document.runs
        # The number of the run in each row, or None for a heading.
        self._listed: list[int | None] = []
        self._items: dict[_RunRow, QTreeWidgetItem] = {}
        self._follows_screen = True
        self.setHeaderLabels([_(header) for header in _HEADERS])
        self.headerItem().setToolTip(_LOSS, tooltip(_("The loss on the samples that gave the score.")))
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.itemChanged.connect(self._tick)
        self._runs.other_shown.connect(self._follow_screen)
        self._runs.loaded.connect(self._follow_screen)

    @property
    def chosen(self) -> Run | None:
        return self._run_in(self.currentIndex().row())

    def sizeHintForColumn(self, column: int) -> int:
        # Under the style sheet, Qt measures a cell with a tick box too narrow.
        return super().sizeHintForColumn(column) + (theme.px(24) if column == _RUN else 0)

    def _run_in(self, index: int) -> Run | None:
        return self._runs.numbered(self._listed[index]) if 0 <= index < len(self._listed) else None

    def _follow_screen(self) -> None:
        self._follows_screen = True

    def _groups(self) -> list[list[_RunRow]]:
        """The dataset of the newest run comes first."""
        groups: dict[DataKey, list[_RunRow]] = {}
        left_out = self._lab.document.left_out
        for run in self._runs:
            rows = groups.setdefault(self._runs.data_of(run), [])
            before, is_awaited = rows[0].run if rows else None, self._lab.automatic_folds.is_awaited(run)
            is_shown, is_final = run is self._runs.shown, run.number == self._lab.document.hand_in.final
            rows.insert(0, _RunRow(run, before, is_shown, is_awaited, run.number in left_out, is_final))
        return sorted(groups.values(), key=lambda rows: -rows[0].run.number)

    def redraw(self) -> None:
        groups, scrolled = self._groups(), self.verticalScrollBar().value()
        current = (None if self._follows_screen else self.chosen) or self._runs.shown
        # Rows cost more to write than to keep. They must not keep old runs alive, so only these are kept.
        self._items = {each: self._items.get(each) or _run_item(each) for rows in groups for each in rows}
        with QSignalBlocker(self):
            self._fill(groups)
            self.setColumnHidden(_TEST, not any("test" in run.scores for run in self._runs))
            if current:
                self.setCurrentIndex(self.model().index(self._listed.index(current.number), 0))
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scrolled)
        if self._follows_screen:
            self.scrollTo(self.currentIndex())
        self._follows_screen = False

    def _fill(self, groups: list[list[_RunRow]]) -> None:
        items: list[QTreeWidgetItem] = []
        self.invisibleRootItem().takeChildren()
        self._listed = []
        for rows in groups:
            if len(groups) > 1 or any(each.is_left_out for each in rows):
                items.append(_heading_item(rows))
                self._listed.append(None)
            items += [self._items[each] for each in rows]
            self._listed += [each.run.number for each in rows]
        self._show_ticks()
        self.addTopLevelItems(items)
        for item, listed in zip(items, self._listed, strict=True):
            if listed is None:
                item.setFirstColumnSpanned(True)

    def _show_ticks(self) -> None:
        ticked = set(self._runs.ticked)
        for each, item in self._items.items():
            item.setCheckState(_RUN, Qt.CheckState.Checked if each.run in ticked else Qt.CheckState.Unchecked)

    def _tick(self, item: QTreeWidgetItem) -> None:
        """A tick on other data takes the place of the earlier ticks."""
        run = self._run_in(self.indexOfTopLevelItem(item))
        if run is None:
            return
        others = [other for other in self._runs.on_data_of(run, self._runs.ticked) if other is not run]
        self._runs.overlay([*others, run] if item.checkState(_RUN) == Qt.CheckState.Checked else others)
        with QSignalBlocker(self):
            self._show_ticks()
