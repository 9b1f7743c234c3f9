"""Help ▸ Manual and Help ▸ Glossary: the pages of docs/, shown with no browser and no network."""

import re
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QDesktopServices,
    QImage,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextFrameFormat,
    QTextTable,
)
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QTextBrowser, QWidget

import resources
from core.i18n import N_, _, language
from gui.style import theme
from gui.widgets.basics import button, column, configured, label, row

FOLDER = resources.path().parent / "docs"
# The pages for users. Links also lead to those for programmers.
CONTENTS = {
    "window": N_("Using the window"),
    "glossary": N_("Glossary"),
    "data": N_("Your own data"),
    "scores": N_("How scores are made"),
    "inside": N_("Inside"),
    "reader": N_("The digit reader"),
    "drawing": N_("Learning from drawings"),
    "autoencoders": N_("Autoencoders"),
    "photos": N_("Photos and the pretrained network"),
    "camera": N_("The camera"),
    "sequences": N_("Layers for sequences"),
    "text": N_("Writing text"),
    "messages": N_("Classifying text"),
    "series": N_("Forecasting a series"),
    "lessons": N_("Lessons"),
    "teachers": N_("For teachers"),
    "marking": N_("Handing in and marking"),
    "export": N_("Code and models"),
    "files": N_("Files"),
    "command-line": N_("Command line"),
    "install": N_("Installing"),
    "performance": N_("Performance"),
}
_PICTURE_WIDTH = 600


def _file_of(page: str) -> Path:
    translated = FOLDER / f"{page}.{language()}.md"
    return translated if translated.exists() else FOLDER / f"{page}.md"


def _anchor(heading: str) -> str:
    """What a link in Markdown calls a heading. Qt gives headings no names."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


class _PageView(QTextBrowser):
    def __init__(self) -> None:
        super().__init__()
        configured(self, objectName="manual-page", accessibleName=_("Manual"), openLinks=False)
        self.document().setDocumentMargin(theme.px(18))

    def show_file(self, file: Path, anchor: str) -> None:
        self.setMarkdown(file.read_text("utf-8"))
        self._space_out()
        for block in self._blocks():
            if block.blockFormat().headingLevel() and _anchor(block.text()) == anchor:
                self.setTextCursor(QTextCursor(block))
                top = self.document().documentLayout().blockBoundingRect(block).top()
                self.verticalScrollBar().setValue(round(top))

    def _blocks(self) -> Iterator[QTextBlock]:
        block = self.document().begin()
        while block.isValid():
            yield block
            block = block.next()

    def _space_out(self) -> None:
        """Qt sets Markdown tightly, with heavy lines round each cell."""
        edit = QTextCursor(self.document())
        edit.beginEditBlock()
        for block in self._blocks():
            cursor, spacing = QTextCursor(block), block.blockFormat()
            if not (cursor.currentTable() or spacing.hasProperty(QTextFormat.Property.BlockCodeFence)):
                spacing.setTopMargin(theme.px(18 if spacing.headingLevel() else 8))
                spacing.setBottomMargin(theme.px(8))
                cursor.setBlockFormat(spacing)
        for table in self.document().rootFrame().childFrames():
            if isinstance(table, QTextTable):
                look = table.format()
                look.setBorderCollapse(True)
                look.setBorder(1)
                look.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
                look.setBorderBrush(QColor(theme.now.line))
                look.setCellPadding(theme.px(5))
                table.setFormat(look)
        edit.endEditBlock()

    def loadResource(self, kind: int, name: QUrl | str) -> QImage:
        picture, ratio = QImage(str(FOLDER / QUrl(name).path())), self.devicePixelRatio()
        width = round(theme.px(_PICTURE_WIDTH) * ratio)
        fitted = picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        fitted.setDevicePixelRatio(ratio)
        self.document().addResource(QTextDocument.ResourceType.ImageResource, name, fitted)
        return fitted


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        configured(self, objectName="manual", windowTitle=_("Manual"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.page = ""
        self._view = _PageView()
        self._view.anchorClicked.connect(self._follow)
        self._contents = configured(QListWidget(), objectName="manual-contents", accessibleName=_("Contents"))
        self._contents.addItems([_(title) for title in CONTENTS.values()])
        self._contents.setSpacing(theme.px(3))
        self._contents.setFixedWidth(self._contents.sizeHintForColumn(0) + theme.px(24))
        self._contents.currentRowChanged.connect(self._turn_to)
        finding = _("Find on this page")
        self._wanted = configured(
            QLineEdit(), objectName="manual-find", placeholderText=finding, accessibleName=finding
        )
        self._wanted.textEdited.connect(self._find_first)
        self._wanted.returnPressed.connect(self._find_next)
        self._untranslated = label(_("This page is in English only."), "muted")
        top = row((self._wanted, 1), self._untranslated, button(_("Close"), self.close), gap=12)
        self.setLayout(column(top, (row(self._contents, (self._view, 1)), 1), margin=12))
        self.resize(min(theme.px(920), parent.width()), min(theme.px(680), parent.height()))

    def show_page(self, page: str, anchor: str = "") -> None:
        self.page, file = page, _file_of(page)
        self._contents.setCurrentRow(list(CONTENTS).index(page) if page in CONTENTS else -1)
        self._untranslated.setVisible(language() != "en" and file.stem == page)
        self._view.show_file(file, anchor)

    def _turn_to(self, place: int) -> None:
        if place >= 0 and list(CONTENTS)[place] != self.page:
            self.show_page(list(CONTENTS)[place])

    def _follow(self, link: QUrl) -> None:
        if link.isRelative():
            self.show_page(link.path().removesuffix(".md") or self.page, link.fragment())
        else:
            QDesktopServices.openUrl(link)

    def _find_first(self) -> None:
        self._view.moveCursor(QTextCursor.MoveOperation.Start)
        self._view.find(self._wanted.text())

    def _find_next(self) -> None:
        if not self._view.find(self._wanted.text()):
            self._find_first()


def show_manual(window: QWidget, page: str) -> None:
    """It stays open beside the window. One that is open already makes way, as its language may be stale."""
    for earlier in window.findChildren(Manual):
        earlier.close()
    manual = Manual(window)
    manual.show()
    manual.show_page(page)
