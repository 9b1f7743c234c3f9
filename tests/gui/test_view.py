from pathlib import Path

from PySide6.QtWidgets import QStackedWidget, QWidget

import gui
from gui.widgets.view import View


def test_a_fault_in_one_redraw_is_reported_and_the_page_still_opens(qtbot):
    pages, view, drawn = QStackedWidget(), View(), []
    qtbot.addWidget(pages)
    view.came_into_view = lambda: [][0]
    view.follow(lambda: 1 / 0)
    view.follow(lambda: drawn.append(True))
    pages.addWidget(QWidget())
    pages.addWidget(view)
    pages.show()
    with qtbot.capture_exceptions() as reported:
        pages.setCurrentWidget(view)
    assert drawn and [kind for kind, _error, _trace in reported] == [IndexError, ZeroDivisionError]


def test_no_redraw_goes_round_the_guard():
    """The pad and the settings only set a flag of Qt's and a filter."""
    files = Path(gui.__file__).parent.rglob("*.py")
    by_hand = {path.stem for path in files if "def showEvent" in path.read_text("utf-8")}
    assert by_hand == {"view", "pad", "training_settings"}
