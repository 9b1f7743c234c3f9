from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import QPushButton, QToolButton


def test_a_screen_reader_finds_the_menu_of_every_button(app):
    for open_page in (app.window.files.opening.draw_a_digit, app.window.files.opening.teach_with_camera):
        open_page()
        app.settle()
    app.tab("results")
    app.tab("train")
    buttons = [*app.window.findChildren(QPushButton), *app.window.findChildren(QToolButton)]
    with_menus = [each for each in buttons if each.menu()]
    assert {"class-add", "own-data", "collection", "score-other", "curve-axes", "step"} <= {
        each.objectName() for each in with_menus
    }
    for each in with_menus:
        button = QAccessible.queryAccessibleInterface(each)
        assert button.text(QAccessible.Text.Name) and button.childCount() == 1, each.objectName()
        assert button.child(0).childCount() == len(each.menu().actions())
