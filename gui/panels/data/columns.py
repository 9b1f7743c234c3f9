"""How each column of a table was understood, with every guess open to change."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from core.arrays import Array
from core.data.sources.tables import TableSource
from core.data.tables.guesses import with_use
from core.data.tables.table import Column, Use
from core.i18n import _, ngettext, number
from core.samples.importing import with_columns
from core.samples.wording import LEFT_OUT, ROLES, TYPES, cell_text, values_text
from gui.state.document import Document
from gui.style import theme
from gui.style.icons import icon
from gui.widgets import painting as paint
from gui.widgets.basics import Choice, Line, button, column, configured, row, rule, scrolling
from gui.widgets.view import View

# A wide table is shown a page at a time, since every column takes several widgets.
_PAGE = 20
_MOST_COUNTED = 20_000


def _histogram(values: Array, is_categorical: bool) -> Array:
    known = values[:: 1 + len(values) // _MOST_COUNTED]
    known = known[np.isfinite(known)]
    if is_categorical:
        return np.bincount(known.astype(int))[:16]
    return (
        np.histogram(known.astype(float), 16)[0] if len(known) and np.ptp(known) else np.array([len(known)])
    )


class _Histogram(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedSize(theme.px(64), theme.px(26))
        self.counts: Array = np.zeros(0)
        self.colour = theme.now.muted

    def paintEvent(self, event: QPaintEvent) -> None:
        with paint.painting(self) as painter:
            for index, count in enumerate(self.counts.tolist()):
                width, height = (
                    self.width() / len(self.counts),
                    self.height() * count / max(1, self.counts.max()),
                )
                paint.fill(
                    painter, QRectF(index * width, self.height() - height, width - 1, height), self.colour, 1
                )


class _Row(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        configured(self, objectName="column")
        self._document = document
        self._column: Column | None = None
        self.name, self.facts, self._histogram = Line(look="strong"), Line(look="small"), _Histogram()
        self.type = Choice(_("Type"), [(key, _(text)) for key, text in TYPES.items()]).fitted()
        self.role = Choice(_("Role"), [(key, _(text)) for key, text in ROLES.items()]).fitted()
        self.type.activated.connect(lambda: self._change(type=self.type.currentData()))
        self.role.activated.connect(lambda: self._change(role=self.role.currentData()))
        self.missing_code = button("", self._toggle_missing_code, "link", "warning", "treat-as-gap")
        words = column(self.name, self.facts, row(self.missing_code, None), gap=0)
        self.setLayout(column(row((words, 1), self._histogram, self.type, self.role), rule(), gap=4))

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Where room is short, the name matters more than the histogram."""
        left = self.width() - self.type.width() - self.role.width() - self._histogram.width()
        self._histogram.setVisible(left >= theme.px(180))

    @property
    def _uses(self) -> tuple[Use, ...]:
        source = self._document.project.source
        return source.columns if isinstance(source, TableSource) else ()

    def _missing_code(self) -> float | None:
        name = self._column.name if self._column else None
        return next((use.missing_code for use in self._uses if use.name == name), None)

    def show_column(self, shown: Column) -> None:
        self._column = shown
        missing, facts = int(np.isnan(shown.values).sum()), []
        if shown.role == "ignored" and shown.left_out:
            facts.append(_(LEFT_OUT[shown.left_out]))
        if missing:
            facts.append(ngettext("{count} gap", "{count} gaps", missing).format(count=number(missing)))
        source = self._document.project.source
        if values := values_text(shown, source.shown):
            facts.append(values)
        self.name.setText(source.shown(shown.name))
        self.facts.setText(" · ".join(facts))
        self.type.choose(shown.type)
        self.role.choose(shown.role)
        self._histogram.counts = _histogram(shown.values, bool(shown.categories))
        self._histogram.colour = {
            "input": theme.now.muted,
            "target": theme.now.accent,
            "ignored": theme.now.line,
        }[shown.role]
        self._histogram.update()
        self.missing_code.setVisible(shown.likely_missing_code is not None)
        if shown.likely_missing_code is not None:
            text = (
                _("Treat {code} as a gap in every column")
                if self._missing_code() is None
                else _("Treat {code} as a number again")
            )
            self.missing_code.setText(text.format(code=cell_text(shown.likely_missing_code)))
            self.missing_code.setIcon(
                icon("warning" if self._missing_code() is None else "check", theme.now.accent)
            )
            self.missing_code.setAccessibleName(self.missing_code.text())

    def _toggle_missing_code(self) -> None:
        """One click settles every column that has the same code."""
        table = self._document.project.layout
        if self._column and table:
            code = self._column.likely_missing_code
            names = [each.name for each in table.columns if each.likely_missing_code == code]
            self._change(names, missing_code=code if self._missing_code() is None else None)

    def _change(self, names: list[str] | None = None, **changes: object) -> None:
        project = self._document.project
        if not (self._column and isinstance(project.source, TableSource)):
            return
        uses = project.source.columns
        for name in names or [self._column.name]:
            uses = with_use(project.source.table, uses, name, **changes)
        self._document.edit(with_columns(project, uses), _("Change a column"))


class ColumnList(View):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._rows: list[_Row] = []
        self._list = column(None, gap=4)
        self._list.setContentsMargins(0, 0, theme.px(4), 0)
        self._page = Choice(_("Columns on view")).fitted()
        self._page.activated.connect(self._redraw)
        self.setLayout(column(row(self._page, None), (scrolling(self._list), 1), gap=4))
        self.follow(self._redraw, document.changed)

    def _redraw(self) -> None:
        used = self._document.project.layout
        columns = used.columns if used else ()
        starts, chosen = range(0, len(columns), _PAGE), self._page.currentData()
        text = _("Columns {first} to {last}")
        self._page.offer((i, text.format(first=i + 1, last=min(i + _PAGE, len(columns)))) for i in starts)
        self._page.choose(chosen if chosen in starts else 0)
        self._page.setVisible(len(starts) > 1)
        # The target comes first, since it is the guess that matters most.
        ordered = sorted(columns, key=lambda each: each.role != "target")
        shown = ordered[self._page.currentData() or 0 :][:_PAGE]
        while len(self._rows) < len(shown):
            self._rows.append(_Row(self._document))
            self._list.insertWidget(len(self._rows) - 1, self._rows[-1])
        for index, each in enumerate(self._rows):
            each.setVisible(index < len(shown))
            if index < len(shown):
                each.show_column(shown[index])
