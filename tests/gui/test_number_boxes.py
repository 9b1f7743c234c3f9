import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from gui.widgets.form import NumberBox


@pytest.mark.parametrize("cursor", [0, 1, 99])
def test_a_number_typed_into_a_box_that_shows_a_word_replaces_the_word(app, cursor):
    app.open("moons")
    boxes = [box for box in app.window.findChildren(NumberBox) if box.text().isalpha()]
    assert {"setting-momentum", "setting-patience"} <= {box.objectName() for box in boxes}
    for box in boxes:
        box.blockSignals(True)
        box.setEnabled(True)
        typed = "10" if box.maximum() >= 10 else "0,1"
        box.lineEdit().setCursorPosition(cursor)
        QTest.keyClicks(box, typed)
        assert box.text() == typed
        QTest.keyClick(box, Qt.Key.Key_Return)
        assert box.value() > 0
