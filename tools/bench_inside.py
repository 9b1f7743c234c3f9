"""Times the Inside tab in the real window: python -m tools.bench_inside [NETWORK ...]"""

import argparse
import gc
import os
import statistics
import sys
import tempfile
import time

from PySide6.QtWidgets import QApplication

from core.project.examples import example
from core.project.project import Project
from core.project.stages import parameters
from tools.driver import Driver

# Each name's example, and how many times as many parameters it is given.
NETWORKS = {
    f"{name}{suffix}": (name, times)
    for name in ("digits", "mnist-mlp", "spiral")
    for suffix, times in (("", 1), ("-x10", 10))
} | {name: (name, 1) for name in ("towns-invent", "tiny-gpt")}
PARTS = ("network", "matrices", "representation", "gradients")
OTHER_PARTS = {
    "towns-invent": ("tokens", "embeddings", "recurrence", "gradients"),
    "tiny-gpt": ("tokens", "embeddings", "attention", "gradients"),
}
REWINDS, ROUNDS, SECONDS = 20, 3, 2.0


def widened(project: Project, times: int) -> Project:
    """With every hidden layer wider by one factor, until it has `times` as many parameters."""
    wide, factor = project, 1.0
    while parameters(wide) < times * parameters(project):
        factor += 0.02
        for index, layer in enumerate(project.layers[:-1]):
            for field in {"units", "filters"} & set(layer.__struct_fields__):
                wide = wide.with_layer(index, **{field: round(getattr(layer, field) * factor)})
    return wide


def show(driver: Driver, part: str | None) -> None:
    """None is the Code tab, which does nothing while a network trains."""
    driver.tab("inside" if part else "code")
    if part:
        driver.click(f"inside-{part}")


def speed(driver: Driver, part: str | None) -> float:
    """Epochs a second, in the active run."""
    show(driver, part)
    driver.pause(0.3)
    run = driver.document.run
    epoch, seconds = run.epoch, run.seconds
    driver.pause(SECONDS)
    return (run.epoch - epoch) / (run.seconds - seconds)


def slowdowns(driver: Driver, parts: tuple[str, ...]) -> dict[str, float]:
    driver.document.edit(driver.document.project.with_training(epochs=100_000), "epochs")
    driver.click("train")
    driver.wait(lambda: driver.document.run.epoch > 0)
    rounds = [{part: speed(driver, part) for part in (None, *parts)} for _round in range(ROUNDS)]
    driver.lab.training.stop()
    driver.settle()
    medians = {part: statistics.median(each[part] for each in rounds) for part in (None, *parts)}
    return {part: 1 - medians[part] / medians[None] for part in parts}


def rewind(driver: Driver, part: str) -> tuple[float, float]:
    """Medians in ms: the GUI thread's work for new weights, and the whole wait until they are on screen."""
    show(driver, part)
    driver.settle()
    snapshots, redraws, waits = driver.document.timeline.snapshots[:-1], [], []
    for turn in range(REWINDS):
        began, worked = time.perf_counter(), time.thread_time()
        driver.document.timeline.rewind(snapshots[turn % len(snapshots)].epoch)
        while not driver.lab.worker.idle:
            driver.pause(0.001)
        for _round in range(3):  # The answers, the layout that they change, and the paint.
            QApplication.processEvents()
        redraws.append(time.thread_time() - worked)
        waits.append(time.perf_counter() - began)
    driver.document.timeline.rewind(None)
    return 1000 * statistics.median(redraws), 1000 * statistics.median(waits)


def measure(driver: Driver, network: str, with_training: bool) -> None:
    name, times = NETWORKS[network]
    parts = OTHER_PARTS.get(name, PARTS)
    driver.open(name)
    project = widened(example(name).project, times)
    brief = project.with_data(limit=2000).with_training(epochs=1)
    driver.document.edit(brief if len(project.source.shape) == 3 else project, "size")
    driver.settle()
    driver.train()
    timed = {part: rewind(driver, part) for part in parts}
    driver.document.edit(project, "data")
    driver.settle()
    slower = slowdowns(driver, parts) if with_training else {}
    for part, (redraw, wait) in timed.items():
        training = f"{slower[part]:.0%}" if slower else "not measured"
        print(
            f"| {network} | {parameters(project):,} | {part} | {redraw:.0f} | {wait:.0f} | {training} |",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("networks", nargs="*", metavar="NETWORK", help=", ".join(NETWORKS))
    parser.add_argument("--no-training", action="store_true", help="skip the slow part")
    arguments = parser.parse_args()
    # As in the app.
    sys.setswitchinterval(0.0002)
    gc.disable()
    with tempfile.TemporaryDirectory() as home:
        os.environ["LAYERLAB_HOME"] = home
        QApplication([]).setStyle("Fusion")
        driver = Driver.launch()
        print("| Network | Parameters | Part | Redraw, ms | Rewind step, ms | Training slower by |")
        try:
            for network in arguments.networks or NETWORKS:
                measure(driver, network, not arguments.no_training)
        finally:
            driver.window.end()


if __name__ == "__main__":
    main()
