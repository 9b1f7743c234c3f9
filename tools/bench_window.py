"""How the real window feels: xvfb-run -s "-screen 0 1366x768x24" python tools/bench_window.py [ROW...]

Each row is measured in a process of its own, which starts the app through main.py.
The rows `memory` and `networks` take minutes, and run only when they are named.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT))

if TYPE_CHECKING:
    from tools.driver import Driver

Figures = dict[str, float]
now = time.perf_counter
FIRST_DIGIT = "launch to the first digit read, s"
# TensorFlow imports these if they are installed, as they are for the tests.
_NOT_IN_THE_APP = ("pandas", "scipy", "sklearn", "matplotlib", "jax")
_IMPORT_TENSORFLOW = """
import json, os, sys, time
sys.modules.update(dict.fromkeys(sys.argv[1:]))
import tensorflow
print(json.dumps({"seconds": time.time() - float(os.environ["STARTED"])}))
"""


def timed(app: "Driver", action: Callable[[], object], done: Callable[[], object]) -> float:
    """Milliseconds from `action` until `done`."""
    started = now()
    action()
    while not done():
        app.pause(0.001)
    return 1000 * (now() - started)


def ready(app: "Driver", example: str, **training: object) -> None:
    app.open(example, **training)
    app.pause(0.6)
    app.settle()


def launch(app: "Driver") -> Figures:
    app.window.repaint()
    return {"launch to a usable window, s": time.time() - float(os.environ["STARTED"])}


def first_digit(app: "Driver") -> Figures:
    from tools.driver import SEVEN

    app.click("door-draw")
    app.draw(SEVEN)
    guess = app.find("digit-guess")
    app.wait(lambda: guess.text() == "7")
    return {FIRST_DIGIT: time.time() - float(os.environ["STARTED"])}


def stalls(app: "Driver") -> Figures:
    from tools.stall_clock import StallClock

    clock = StallClock()

    def longest(done: Callable[[], object]) -> float:
        clock.longest()
        app.wait(done)
        return clock.longest()

    app.pause(0.02)
    found = {
        "longest stall while TensorFlow loads, ms": longest(lambda: app.lab.idle and app.lab.worker.ready)
    }
    ready(app, "xor")
    app.window.files.opening.open_example("digits")
    app.pause(0.02)
    found["longest stall while data loads, ms"] = longest(lambda: app.lab.data.dataset)
    app.click("train")
    found["longest stall while a CNN trains, ms"] = longest(lambda: app.state == "finished")
    return found


def controls(app: "Driver") -> Figures:
    ready(app, "spiral")
    curve = app.find("curves").loss.train
    first = timed(app, lambda: app.click("train"), lambda: len(curve.getData()[0]))
    app.lab.training.set_pace(0.0)
    ready(app, "mnist-convnet")
    app.click("train")
    app.wait(lambda: app.document.run.epoch > 0.05)
    pauses = []
    for _again in range(7):
        pauses.append(timed(app, lambda: app.click("pause"), lambda: app.state == "paused"))
        app.click("pause")
        app.pause(0.33)
    return {
        "Train to the first point, ms": first,
        "pause, worst of 7, ms": max(pauses),
        "stop, ms": timed(app, lambda: app.click("stop"), lambda: app.state == "stopped"),
    }


def pen(app: "Driver") -> Figures:
    from PySide6.QtCore import QPoint
    from PySide6.QtTest import QTest

    from gui.widgets.bars import Bars
    from tools.driver import LEFT

    def stroke() -> list[float]:
        pad, bars = app.find("digit-pad"), next(b for b in app.window.findChildren(Bars) if b.isVisible())
        QTest.mousePress(pad, LEFT, pos=QPoint(100, 60))
        delays = []
        for step in range(60):
            before, place = bars.shares, QPoint(160 + 2 * step, 100 + 3 * step)
            delays.append(
                timed(app, lambda p=place: QTest.mouseMove(pad, p), lambda b=before: bars.shares is not b)
            )
            app.pause(0.011)
        QTest.mouseRelease(pad, LEFT, pos=place)
        app.click("digit-clear")
        return delays

    ready(app, "mnist-convnet")
    app.tab("try")
    app.settle()
    stroke()
    idle = stroke()
    app.click("train")
    app.wait(lambda: app.document.run.epoch > 0.05)
    stroke()
    return {
        f"pen to bars, {when}, {name}, ms": statistics.quantiles(delays, n=20)[place]
        for when, delays in (("idle", idle), ("training", stroke()))
        for name, place in (("median", 9), ("95th percentile", 18))
    }


def boundary(app: "Driver") -> Figures:
    def frames_a_second() -> float:
        seen, started = [], now()
        while now() - started < 2:
            app.pause(0.002)
            seen.append(plane.field.cacheKey())
        return len(set(seen)) / (now() - started)

    ready(app, "spiral")
    plane = app.find("boundary")
    app.click("train")
    app.wait(lambda: plane.field)
    found = {"boundary frames a second": frames_a_second()}
    app.lab.training.set_pace(0.0)
    ready(app, "spiral", epochs=14_300)
    app.train()
    app.lab.training.set_pace(5.0)
    app.set("setting-epochs", 100)
    app.click("continue")
    app.pause(0.5)
    return found | {"the same after 100,000 steps": frames_a_second()}


def full_speed(app: "Driver") -> Figures:
    """Against `core.jobs.training.train`, as the command line calls it, by turns and with warm traces."""
    from core.jobs.training import train
    from core.runs.run import Run
    from core.samples.dataset import load

    app.lab.training.set_pace(0.0)
    found = {}
    for name, epochs in (("digits", 2), ("mnist-mlp", 8), ("spiral", 3000)):
        ready(app, name, epochs=epochs)
        ratios = []
        for _turn in range(3):
            run, plain = Run(project=app.document.project), []
            app.lab.worker.submit(
                app.window,
                "plain",
                lambda r=run: train(r, load(r.project), "auto", lambda _share: None),
                plain.append,
                print,
            )
            app.settle()
            ratios.append(
                timed(app, lambda: app.click("train"), lambda: app.pause(0.02) or app.state == "finished")
                / 1000
                / plain[0].seconds
            )
            app.settle()
        found[f"window time over command-line time, {name}"] = statistics.median(ratios)
    return found


def memory(app: "Driver") -> Figures:
    import resource

    from core.project.examples import examples
    from tools.bench_window_kinds import megabytes_after_training

    app.lab.training.set_pace(0.0)
    ready(app, "digits")
    app.train()
    found = {"peak memory for MNIST, MB": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6}
    names = [*(each.name for each in examples()[:7]), "mnist-flat", "mnist-mlp", "digits"]
    used = []
    for turn in range(210):
        app.open(names[turn % 10], epochs=2)
        app.document.edit(app.document.project.with_data(limit=500), "")
        used.append(megabytes_after_training(app))
    return found | {"growth over 200 rounds, after one of each network, MB": used[-1] - used[9]}


def networks(app: "Driver") -> Figures:
    from benchmarks.training import different_networks, slope

    from tools.bench_window_kinds import megabytes_after_training

    app.lab.training.set_pace(0.0)
    ready(app, "spiral")
    used = []
    for project in different_networks(120):
        app.document.edit(project, "")
        app.settle()
        used.append(megabytes_after_training(app))
    return {"each of 120 different networks, after the first 50, MB": slope(used[49:])}


def kind_stalls(app: "Driver") -> Figures:
    from tools import bench_window_kinds

    return bench_window_kinds.kind_stalls(app)


def kind_memory(app: "Driver") -> Figures:
    from tools import bench_window_kinds

    return bench_window_kinds.kind_memory(app)


USUAL = (launch, first_digit, stalls, kind_stalls, controls, pen, boundary, full_speed, kind_memory)
# Each of their figures is one short moment, so the median of three runs counts.
_NOISY = (launch, first_digit, stalls, kind_stalls, controls)
ROWS = {row.__name__: row for row in (*USUAL, memory, networks)}


def measure_here(row: str) -> None:
    from PySide6.QtWidgets import QApplication

    import main

    def instead_of_the_event_loop() -> int:
        from gui.shell.window import Window

        window = next(each for each in QApplication.topLevelWidgets() if isinstance(each, Window))
        from tools.driver import Driver

        QApplication.processEvents()
        try:
            print(json.dumps(ROWS[row](Driver(window))))
        finally:
            window.end()
        return 0

    QApplication.exec = staticmethod(instead_of_the_event_loop)
    sys.argv[1:] = []
    main.main()


def in_a_process(*arguments: str) -> Figures:
    from core.data.pretrained import weights_file

    variables = os.environ | {"LANGUAGE": "en", "PRETRAINED": str(weights_file.whole_copy() or "")}
    # An installed app does not compile its source at every launch.
    variables.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as home:
        variables |= {"LAYERLAB_HOME": home, "STARTED": str(time.time())}
        done = subprocess.run([sys.executable, *arguments], env=variables, capture_output=True, text=True)
        if not done.stdout:
            sys.exit(done.stderr + Path(home, "layerlab.log").read_text())
        return json.loads(done.stdout)


def trial(row: str) -> Figures:
    figures = in_a_process(__file__, "--here", row)
    if row == "first_digit":
        for title, hidden in (("import tensorflow", ()), ("import tensorflow alone", _NOT_IN_THE_APP)):
            seconds = in_a_process("-c", _IMPORT_TENSORFLOW, *hidden)["seconds"]
            figures |= {f"{title}, s": seconds, f"first digit over {title}": figures[FIRST_DIGIT] / seconds}
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", default=[row.__name__ for row in USUAL], help=", ".join(ROWS))
    parser.add_argument("--here", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.here:
        measure_here(options.here)
        return
    if unknown := set(options.rows) - set(ROWS):
        parser.error(f"no such row: {', '.join(sorted(unknown))}")
    print("| Measured | Result |\n|---|---|")
    for row in options.rows:
        trials = [trial(row) for _each in range(3 if ROWS[row] in _NOISY else 1)]
        for name in trials[0]:
            print(f"| {name} | {statistics.median(each[name] for each in trials):,.2f} |", flush=True)


if __name__ == "__main__":
    main()
