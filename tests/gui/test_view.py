from PySide6.QtWidgets import QStackedWidget, QWidget

from gui.widgets.view import View


def test_a_fault_in_one_redraw_is_reported_and_the_page_still_opens(qtbot):
    pages, view, drawn = QStackedWidget(), View(), []
    qtbot.addWidget(pages)
    view.follow(lambda: 1 / 0)
    view.follow(lambda: drawn.append(True))
    pages.addWidget(QWidget())
    pages.addWidget(view)
    pages.show()
    with qtbot.capture_exceptions() as reported:
        pages.setCurrentWidget(view)
    assert drawn and [kind for kind, _error, _trace in reported] == [ZeroDivisionError]
