"""A read-only table whose cells are worked out only when they come into view."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from gui.style import theme
from gui.widgets.basics import configured, tooltip

Index = QModelIndex | QPersistentModelIndex
_TOP = QModelIndex()
_LONGEST_CELL = 400


def one_line(text: str) -> str:
    """The start of a long text, for a cell."""
    return " ".join(text[:_LONGEST_CELL].split()) + ("…" if len(text) > _LONGEST_CELL else "")


class SheetCells(NamedTuple):
    """What `Sheet.show_cells` takes."""

    headers: Sequence[str]
    rows: int
    # Given a row and a column.
    text: Callable[[int, int], str]


class _SheetModel(QAbstractTableModel):
    headers: Sequence[str] = ()
    rows = 0
    text: Callable[[int, int], str]

    def rowCount(self, parent: Index = _TOP) -> int:
        return self.rows

    def columnCount(self, parent: Index = _TOP) -> int:
        return len(self.headers)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(self.text(index.row(), index.column()))
        return self.text(index.row(), index.column()) if role == Qt.ItemDataRole.DisplayRole else None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        wanted = role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self.headers[section] if wanted and section < len(self.headers) else None


class Sheet(QTableView):
    chosen = Signal(int)

    def __init__(self, name: str) -> None:
        super().__init__()
        configured(self, accessibleName=name, showGrid=False, alternatingRowColors=True, wordWrap=False)
        self._cells = _SheetModel(self)
        self.setModel(self._cells)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(theme.px(22))
        self.verticalHeader().setDefaultSectionSize(theme.px(22))
        header: QHeaderView = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setStretchLastSection(True)
        header.setHighlightSections(False)
        self.selectionModel().currentRowChanged.connect(self._announce)

    def show_cells(self, headers: Sequence[str], rows: int, text: Callable[[int, int], str]) -> None:
        self._cells.beginResetModel()
        self._cells.headers, self._cells.rows, self._cells.text = headers, rows, text
        self._cells.endResetModel()
        for column, header in enumerate(headers[:60]):
            texts = [header, *(text(row, column) for row in range(min(rows, 8)))]
            widest = max(map(self.fontMetrics().horizontalAdvance, texts))
            self.setColumnWidth(column, min(theme.px(220), round(widest * 1.08) + theme.px(18)))

    def show_rows(self, headers: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        self.show_cells(headers, len(rows), lambda row, column: rows[row][column])

    def _announce(self, index: QModelIndex) -> None:
        if index.isValid():
            self.chosen.emit(index.row())
