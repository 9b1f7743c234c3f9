"""Help: the manual and the glossary."""

import re

from PySide6.QtCore import QUrl
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialogButtonBox, QFileDialog, QLabel

from core.i18n import LANGUAGES
from gui.shell.manual import CONTENTS, FOLDER


def choose(app, text):
    next(each for each in app.window.findChildren(QAction) if each.text() == text).trigger()
    return app.find("manual-page")


def test_every_link_in_the_manual_leads_to_its_page_and_heading(app):
    view = choose(app, "Manual")
    assert view.toPlainText().startswith("Using the window")
    assert all((FOLDER / f"{page}.md").exists() for page in CONTENTS)
    links = {
        (page or file.name, anchor)
        for file in FOLDER.glob("*.md")
        for page, anchor in re.findall(r"\]\(([\w./-]+\.md)?#?([\w-]*)\)", file.read_text("utf-8"))
    }
    assert len(links) > 10
    for page, anchor in links:
        view.anchorClicked.emit(QUrl(f"{page}#{anchor}"))
        reached = view.textCursor().block()
        assert reached.blockFormat().headingLevel(), (page, anchor)
        assert (reached.blockNumber() > 0) == bool(anchor), (page, anchor)


def test_the_glossary_and_qts_dialogs_speak_the_users_language(app):
    app.window.prefer("language", "pt_BR")
    app.pause(0.01)
    view = choose(app, "Glossário")
    QTest.keyClicks(app.find("manual-find"), "sobreajuste")
    assert view.textCursor().selectedText().lower() == "sobreajuste"
    dialog = QFileDialog(app.window, options=QFileDialog.Option.DontUseNativeDialog)
    assert "Cancelar" in [
        each.text().replace("&", "") for each in dialog.findChild(QDialogButtonBox).buttons()
    ]
    assert "arquivo" in dialog.findChild(QLabel, "fileNameLabel").text().replace("&", "")


def test_the_teachers_page_opens_in_the_users_language(app):
    app.window.prefer("language", "pt_BR")
    app.pause(0.01)
    view = choose(app, "Manual")
    app.find("manual-contents").setCurrentRow(list(CONTENTS).index("teachers"))
    assert view.toPlainText().startswith("Para professores")


def test_the_glossary_has_as_many_entries_in_every_language():
    files = ["glossary.md", *(f"glossary.{code}.md" for code in LANGUAGES if code != "en")]
    assert len({(FOLDER / file).read_text("utf-8").count("\n| **") for file in files}) == 1
