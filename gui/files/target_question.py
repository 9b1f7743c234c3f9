"""Asks which column to predict, when LayerLab's own guess is weak."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QDialog, QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from core.data.tables.table import Column, Layout
from core.i18n import _
from core.samples.wording import values_text
from gui.style import theme
from gui.widgets.basics import button, column, configured, label, row

# A table can have thousands of columns. The Data tab offers them all.
_MOST_LISTED = 200


class TargetQuestion(QDialog):
    def __init__(self, parent: QWidget, used: Layout, likely: Sequence[str]) -> None:
        super().__init__(parent)
        question = _("What should it predict?")
        configured(self, objectName="target-question", windowTitle=question)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        by_name = {each.name: each for each in used.columns}
        others = [
            c for c in used.columns if c.name not in likely and c.left_out not in ("empty", "date", "id")
        ]
        self._columns: list[Column] = [*(by_name[name] for name in likely), *others][:_MOST_LISTED]
        self._list = configured(
            QTreeWidget(), objectName="target-list", accessibleName=question, rootIsDecorated=False
        )
        self._list.setHeaderLabels([_("Column"), _("Values")])
        self._list.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self._list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Fixed)
        self._list.setColumnWidth(0, theme.px(220))
        for each in self._columns:
            item = QTreeWidgetItem(self._list, [each.name, values_text(each)])
            font = item.font(0)
            font.setBold(each.name in likely)
            item.setFont(0, font)
        self._list.setCurrentIndex(self._list.model().index(0, 0))
        self._list.itemDoubleClicked.connect(self.accept)
        about = _(
            "The table does not make it clear which column is the answer. The likeliest come first. "
            "You can change it later on the Data tab."
        )
        confirm = button(_("Predict this column"), self.accept, "primary", name="choose-target")
        confirm.setDefault(True)
        self.setLayout(
            column(
                label(question, "title"),
                label(about, "muted", wrap=True),
                (self._list, 1),
                row(None, confirm),
                gap=12,
                margin=18,
            )
        )
        self.resize(theme.px(540), theme.px(420))

    @property
    def chosen(self) -> str:
        return self._columns[self._list.currentIndex().row()].name
