"""The rows of bench_window.py that take each kind of data through the window in turn."""

import gc
import os
import sys
from pathlib import Path

import psutil
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from core.data.images.shapes import write_shapes
from core.data.pretrained import weights_file
from core.paths import home
from tools.driver import Driver
from tools.stall_clock import StallClock

PHOTOS = "pretrained photos"
EXAMPLES = ("towns-invent", "tiny-gpt", "towns-country", "sunspots", "digit-map", "denoiser", "handwriting")
_SECONDS_OF_TRAINING = 4
_ROUNDS, _FIRST_ROUNDS = 6, 2


def megabytes_after_training(app: Driver) -> float:
    """The window collects all its garbage when the user rests, which a benchmark never does."""
    gc.collect()
    app.train()
    assert app.state == "finished"
    return psutil.Process().memory_info().rss / 1e6


def _kinds() -> tuple[str, ...]:
    if not os.environ["PRETRAINED"]:
        print("The photos are left out. First run: layerlab download", file=sys.stderr)
        return EXAMPLES
    weights_file.install_from(Path(os.environ["PRETRAINED"]))
    write_shapes(home() / "shapes", each=30)
    return (*EXAMPLES, PHOTOS)


def _open(app: Driver, kind: str) -> None:
    if kind == PHOTOS:
        QTimer.singleShot(100, lambda: QApplication.activeModalWidget().accept())
        app.window.files.open(home() / "shapes")
        app.wait(lambda: app.document.project.has_encoder and app.lab.data.dataset)
        app.tab("train")
    else:
        app.open(kind)


def kind_stalls(app: Driver) -> dict[str, float]:
    """From choosing the data until its run has ended, or has been stopped, and the views have caught up."""
    kinds, found = _kinds(), {}
    # The tabs are built once, whatever the data.
    app.open("xor")
    app.tab("data")
    app.tab("train")
    app.settle()
    clock = StallClock()
    for kind in kinds:
        clock.longest()
        _open(app, kind)
        app.pause(0.05)
        found[f"longest stall while {kind} opens and loads, ms"] = clock.longest()
        app.click("train")
        app.wait(lambda: app.document.run and app.document.run.epoch)
        app.wait(lambda: not app.lab.training.active or app.document.run.seconds > _SECONDS_OF_TRAINING)
        if app.lab.training.active:
            app.click("stop")
        app.settle()
        found[f"longest stall while {kind} trains, ms"] = clock.longest()
    return found


def kind_memory(app: Driver) -> dict[str, float]:
    """The photos are read once, because Undo rightly keeps every set that was read."""
    kinds, projects, used = _kinds(), {}, []
    app.lab.training.set_pace(0.0)
    for _round in range(_ROUNDS):
        for kind in kinds:
            if kind not in projects:
                _open(app, kind)
                projects[kind] = app.document.project.with_training(epochs=1).with_data(limit=500)
            app.window.files.opening.open_built_in(projects[kind], None, "train")
            app.settle()
            megabytes = megabytes_after_training(app)
        used.append(megabytes)
    title = f"growth over {_ROUNDS - _FIRST_ROUNDS} rounds of {len(kinds)} kinds, after {_FIRST_ROUNDS}, MB"
    return {title: used[-1] - used[_FIRST_ROUNDS - 1]}
