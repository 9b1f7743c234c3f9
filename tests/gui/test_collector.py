import gc
from types import SimpleNamespace

import pytest
from PySide6.QtCore import QObject, QTimer

from gui.shell import app as shell


@pytest.fixture
def full_collections(qtbot, monkeypatch):
    """Takes the collector through rounds in which the window works for so many seconds. Counts full ones."""
    window, clock, generations = QObject(), SimpleNamespace(seconds=0.0), []
    window.lab = SimpleNamespace(idle=True, worker=SimpleNamespace(ready=True))
    monkeypatch.setattr(shell, "time", SimpleNamespace(thread_time=lambda: clock.seconds))
    monkeypatch.setattr(gc, "collect", lambda generation=2: generations.append(generation))
    timer = shell.Collector(window).findChild(QTimer)
    timer.stop()

    def counted(rounds, work, is_idle=True):
        generations.clear()
        window.lab.idle = is_idle
        for _round in range(rounds):
            clock.seconds += work
            timer.timeout.emit()
        assert len(generations) == rounds
        return generations.count(2)

    yield counted
    gc.enable()


def test_a_full_collection_waits_until_the_window_and_the_worker_rest(full_collections):
    assert full_collections(300, work=0.05) == 0
    assert full_collections(300, work=0.001, is_idle=False) == 0
    assert full_collections(2, work=0.001) == 0
    assert full_collections(10, work=0.001) == 1
    assert full_collections(100, work=0.001) == 0
