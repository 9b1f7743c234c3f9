"""The Code tab: the project as a Keras script in Python or R, live."""

import re
from functools import partial

from PySide6.QtGui import QColor, QFontDatabase, QSyntaxHighlighter, QTextCharFormat, QTextCursor, QTextFormat
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QTextEdit

from core.export.languages import LANGUAGES
from core.export.script import script
from core.i18n import _
from gui.files.files import Files
from gui.state.lab import Lab
from gui.state.preferences import Preferences
from gui.style import theme
from gui.widgets.basics import Choice, Line, button, card, column, configured, row
from gui.widgets.view import View

_TOKENS = re.compile(
    r"""(?P<comment>#.*)|(?P<string>"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|(?P<number>\b\d[\d_.e-]*)"""
    r"|(?P<keyword>\b(?:import|from|as|def|return|for|in|if|else|with|lambda|True|False|None"
    r"|class|library|function|TRUE|FALSE|NULL|NA)\b)"
)
_PREFERENCE = "code-language"


def _chosen_language() -> str:
    chosen = Preferences().text(_PREFERENCE)
    return chosen if chosen in LANGUAGES else "python"


class _Highlighter(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        now = theme.now
        colours = {"comment": now.muted, "string": now.good, "number": now.warning, "keyword": now.accent}
        for token in _TOKENS.finditer(text):
            self.setFormat(token.start(), len(token[0]), QColor(colours[token.lastgroup or "comment"]))


class CodePage(View):
    def __init__(self, lab: Lab, files: Files) -> None:
        super().__init__()
        self._document, self._data = lab.document, lab.data
        self._lines: dict[int, int] = {}
        self._selected: int | None = None
        self._text = configured(
            QPlainTextEdit(), objectName="code-text", readOnly=True, accessibleName=_("Keras script")
        )
        self._text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self._text.setTabChangesFocus(True)
        self._text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        _Highlighter(self._text.document())
        titles = ((name, language.title) for name, language in LANGUAGES.items())
        self._language = configured(Choice(_("Programming language"), titles), objectName="code-language")
        self._language.fitted().activated.connect(self._switch)
        self._notebook = button(_("Notebook…"), partial(files.exporter.export, "notebook"), symbol="export")
        tools = row(
            (Line(_("This project in Keras"), "title"), 1),
            self._language,
            button(
                _("Copy"), lambda: QApplication.clipboard().setText(self._text.toPlainText()), symbol="copy"
            ),
            button(
                _("Script…"),
                lambda: files.exporter.export(_chosen_language()),
                symbol="export",
                name="export-script",
            ),
            self._notebook,
        )
        self.setLayout(column(card(tools, (self._text, 1))))
        self.follow(self._redraw, lab.document.changed, lab.data.changed)
        lab.layer_selected.connect(self._select)

    def _switch(self) -> None:
        Preferences().set(_PREFERENCE, self._language.currentData())
        self._redraw()

    def _redraw(self) -> None:
        chosen, loaded = _chosen_language(), self._data.dataset
        self._language.choose(chosen)
        self._notebook.setEnabled(chosen == "python")
        written = script(self._document.project, "", LANGUAGES[chosen], loaded.task if loaded else None)
        scrolled = self._text.verticalScrollBar().value()
        self._lines = written.layer_lines
        self._text.setPlainText(written.text)
        self._text.verticalScrollBar().setValue(scrolled)
        self._select(self._selected)

    def _select(self, id: int | None) -> None:
        self._selected, marks = id, []
        if id in self._lines:
            look, mark = QTextCharFormat(), QTextEdit.ExtraSelection()
            look.setBackground(QColor(theme.now.accent_soft))
            look.setProperty(QTextFormat.Property.FullWidthSelection, True)
            cursor = QTextCursor(self._text.document().findBlockByNumber(self._lines[id]))
            mark.cursor, mark.format = cursor, look
            marks.append(mark)
            self._text.setTextCursor(cursor)
            self._text.centerCursor()
        self._text.setExtraSelections(marks)
