"""Pictures as numbers, and the captions under them."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QTabBar

from gui.widgets import painting
from gui.widgets.confusion import Confusion
from gui.widgets.gallery import Caption, Gallery
from tests.gui.clipping import painted_short


def test_a_picture_as_numbers_is_a_grid_of_its_own_pixels(app):
    app.open("mnist-flat")
    app.tab("data")
    bar = app.find("page-data").findChild(QTabBar)
    bar.setCurrentIndex(bar.count() - 1)
    app.settle()
    grid, picture = app.find("pixel-grid"), app.lab.focus.current[0][:, :, 0]
    line, place = np.argwhere((picture > 20) & (picture < 230))[0]
    assert grid.cell_text(line, place) == str(picture[line, place])
    app.set("sample-stage", "scaled")
    assert grid.cell_text(line, place) == f"{picture[line, place] / 255:.2f}"
    corner = grid.picture_box().topLeft().toPoint() + QPoint(1, 1)
    QTest.mouseClick(grid, Qt.MouseButton.LeftButton, pos=corner)
    QTest.keyClick(grid, Qt.Key.Key_Right)
    assert grid.framed().topLeft() == QPoint(1, 0) and min(grid.framed().size().toTuple()) >= 8


@pytest.mark.parametrize("width", [200, 333, 640])
def test_captions_are_whole_and_stand_apart(qtbot, monkeypatch, width):
    gallery, written = Gallery("", tile=52), []
    qtbot.addWidget(gallery)
    gallery.resize(width, 300)
    gallery.show_pictures(np.zeros((30, 8, 8, 3), np.uint8), [Caption("Granny Smith", False)] * 30)
    write = painting.write

    def noted(painter, box, text, **look):
        write(painter, box, text, **look)
        written.append((box.adjusted(-1, 0, 1, 0), painter.fontMetrics().horizontalAdvance(text)))

    monkeypatch.setattr(painting, "write", noted)
    gallery.grab()
    assert len(written) > 1 and all(needed <= box.width() - 2 for box, needed in written)
    assert all(sum(box.intersects(other) for other, _needed in written) == 1 for box, _needed in written)


def test_a_confusion_matrix_numbers_the_classes_that_are_too_wide_for_its_columns(qtbot):
    matrix = Confusion(choosable=False)
    qtbot.addWidget(matrix)
    matrix.resize(420, 320)
    matrix.show_counts([f"Sandal {letter}" for letter in "abcdefghij"], np.eye(10, dtype=int))
    assert not painted_short(matrix)
