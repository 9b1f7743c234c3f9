from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QVBoxLayout, QWidget
from shiboken6 import delete

from gui.shell.workspace import PAGES
from tools.qt_wrappers import unwatched_wrappers


def test_a_layout_item_is_found_to_be_unwatched(qapp):
    before, widget = len(unwatched_wrappers()), QWidget()
    layout = QVBoxLayout(widget)
    layout.addWidget(QLabel())
    layout.itemAt(0)
    assert len(unwatched_wrappers()) == before + 1
    delete(widget)


def test_no_page_and_no_tab_key_leaves_a_wrapper_that_could_corrupt_the_heap(app):
    before = unwatched_wrappers()
    for example in ("iris", "xor"):
        app.open(example, epochs=1)
        app.train()
        for page in PAGES:
            app.tab(page)
            app.settle()
            app.find("dataset").setFocus()
            QTest.keyClick(app.window.focusWidget(), Qt.Key.Key_Tab)
            assert app.window.focusWidget() is not app.find("dataset")
            assert [each for each in unwatched_wrappers() if not any(each is old for old in before)] == []
