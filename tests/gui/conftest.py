import gc
import logging
import threading

import pytest
from PySide6.QtWidgets import QApplication
from shiboken6 import delete

from tools.driver import Driver


@pytest.fixture
def launch(qtbot, caplog):
    """Opens real windows. A test fails if it logs an error or leaves a thread running."""
    QApplication.setStyle("Fusion")
    # As in the app, garbage is collected on this thread only.
    gc.disable()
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
