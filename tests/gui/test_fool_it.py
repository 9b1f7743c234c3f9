from PySide6.QtWidgets import QTabWidget

from gui.panels.try_it.fool import FoolIt
from tools.driver import SEVEN


def test_a_seven_becomes_a_three_until_the_drawing_changes(app):
    app.click("door-draw")
    app.settle()
    app.window.findChild(QTabWidget, "digit-tabs").setCurrentWidget(app.window.findChild(FoolIt))
    assert not app.find("fool-it").isEnabled()
    app.draw(SEVEN)
    for target, verdict in ((7, "It reads “7” already"), (3, "Fooled: it reads “3”")):
        app.settle()
        app.set("fool-target", target)
        app.click("fool-it")
        app.settle()
        assert app.find("fool-verdict").text().startswith(verdict)
    assert app.find("fool-changed").key.text.startswith("3: ") and app.find("fool-change").layers
    app.click("digit-clear")
    app.settle()
    assert not app.find("fool-changed").layers and "Fooled" not in app.find("fool-verdict").text()
