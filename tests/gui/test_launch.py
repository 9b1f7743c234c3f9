"""What the app has imported at each stage of its start, in a process of its own."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

STAGES = """
import gc, json, linecache, os, sys
from importlib import import_module
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication
import main

def qt_objects():
    return {id(each) for each in gc.get_objects() if issubclass(type(each), QObject)}

def qt_objects_made_by(modules):
    before = qt_objects()
    for name in modules:
        import_module(name)
    return len(qt_objects() - before)

def instead_of_the_event_loop():
    from gui.shell.import_ahead import AFTER_TENSORFLOW, BEFORE_TENSORFLOW
    from gui.shell.pages import PAGE_BUILDERS
    from gui.shell.window import Window
    from gui.threads.worker import Worker

    Worker.run = lambda worker: None
    window = next(each for each in QApplication.topLevelWidgets() if isinstance(each, Window))
    window.grab()
    found = {"window": list(sys.modules)}
    linecache.clearcache()
    made = qt_objects_made_by(BEFORE_TENSORFLOW)
    window.files.opening.draw_a_digit()
    window.grab()
    found["pad"] = list(sys.modules)
    window.lab.loader.close()
    made += qt_objects_made_by(AFTER_TENSORFLOW)
    found |= {"ahead": list(sys.modules), "Qt objects made ahead": made, "read": list(linecache.cache)}
    for page in PAGE_BUILDERS:
        window.show_page(page)
    print(json.dumps(found | {"every tab": list(sys.modules)}), flush=True)
    os._exit(0)

QApplication.exec = staticmethod(instead_of_the_event_loop)
main.main()
"""
NOT_FOR_THE_PAD = (
    "tensorflow",
    "keras",
    "h5py",
    "pyqtgraph",
    "python_calamine",
    "PySide6.QtMultimedia",
    "core.engine",
    "core.export",
    "core.lessons",
    "gui.report",
    "gui.panels.data",
    "gui.panels.train",
    "gui.panels.results",
    "gui.panels.inside",
)
NOT_FOR_THE_WINDOW = (
    *NOT_FOR_THE_PAD,
    "PIL",
    "core.data.tables.table_reader",
    "core.data.sequences.text_reader",
    "core.data.formats.reading",
    "core.samples.importing",
    "core.samples.held_back",
    "gui.shell.workspace",
    "gui.panels.builder",
    "gui.panels.try_it",
)


@pytest.fixture(scope="module")
def stages(tmp_path_factory):
    home = str(tmp_path_factory.mktemp("home"))
    variables = os.environ | {"QT_QPA_PLATFORM": "offscreen", "LAYERLAB_HOME": home}
    done = subprocess.run(
        [sys.executable, "-c", STAGES], cwd=Path(__file__).parents[2], env=variables, capture_output=True
    )
    assert done.stdout, done.stderr.decode()
    return json.loads(done.stdout)


def test_the_first_window_waits_for_no_reader_page_or_heavy_library(stages):
    assert "gui.panels.start" in stages["window"]
    assert not set(NOT_FOR_THE_WINDOW) & set(stages["window"])


def test_the_pad_waits_for_no_other_tab(stages):
    assert "gui.widgets.pad" in stages["pad"]
    assert not set(NOT_FOR_THE_PAD) & set(stages["pad"])


def test_every_tab_is_imported_ahead(stages):
    late = set(stages["every tab"]) - set(stages["ahead"])
    assert not [name for name in late if name.startswith(("gui.", "core."))]


def test_importing_ahead_makes_no_qt_object_that_would_belong_to_the_worker(stages):
    assert stages["Qt objects made ahead"] == 0


def test_importing_reads_no_source_text(stages):
    assert stages["read"] == []
