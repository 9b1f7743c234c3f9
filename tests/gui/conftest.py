import gc
import logging
import threading

import pytest
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox
from shiboken6 import delete

from tools.driver import Driver


@pytest.fixture
def launch(qtbot, caplog):
    """Opens real windows. A test fails if it logs an error or leaves a thread running."""
    QApplication.setStyle("Fusion")
    threads, drivers = set(threading.enumerate()), []

    def launched():
        drivers.append(Driver.launch())
        return drivers[-1]

    yield launched
    for driver in drivers:
        driver.window.end()
        assert driver.lab.worker.isFinished()
        delete(driver.window)
    gc.collect(1)
    gc.enable()
    assert not [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR]
    assert not [t for t in set(threading.enumerate()) - threads if t.name.startswith("ThreadPool")]


@pytest.fixture
def app(launch):
    return launch()


@pytest.fixture
def answer(monkeypatch):
    """Answers the system's file dialogs, and presses a button of each question box. Gives the questions."""
    asked = []

    def answering(file=None, opening=None, button=None):
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *given: (str(file or ""), ""))
        monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *given: (str(opening or ""), ""))

        def press(box):
            asked.append(box.text())
            next(each for each in box.buttons() if each.text() == button).click()

        monkeypatch.setattr(QMessageBox, "exec", press)
        return asked

    return answering
