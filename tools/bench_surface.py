"""Time the loss surface in the real window: python -m tools.bench_surface

Each figure is the whole wait for a surface that must be worked out anew, up to the finished picture.
"""

import os
import statistics
import sys
import tempfile
import time

from PySide6.QtWidgets import QApplication

from gui.widgets.inside.contours import Contours
from tools.driver import Driver

EXAMPLES = ("linear-regression", "xor", "iris", "moons")
# Another zoom makes another surface.
ZOOMS = (3, 10, 1) * 3


def redraw(driver: Driver, zoom: int) -> tuple[float, float]:
    """In seconds: on the clock, and of all cores together."""
    picture = driver.find("surface-map")
    assert isinstance(picture, Contours)
    before, started, used = picture.surface, time.perf_counter(), time.process_time()
    driver.set("surface-zoom", zoom)
    driver.wait(lambda: picture.surface is not before)
    driver.window.repaint()
    return time.perf_counter() - started, time.process_time() - used


def measure(driver: Driver, name: str) -> None:
    driver.open(name)
    driver.train()
    driver.tab("inside")
    driver.click("inside-surface")
    driver.settle()
    waits, used = zip(*(redraw(driver, zoom) for zoom in ZOOMS), strict=True)
    print(f"{name}: {statistics.median(waits):.3f} s, {statistics.median(used):.3f} s of processor time")


def main() -> None:
    # As in the app.
    sys.setswitchinterval(0.0002)
    with tempfile.TemporaryDirectory() as home:
        os.environ["LAYERLAB_HOME"] = home
        QApplication([]).setStyle("Fusion")
        driver = Driver.launch()
        try:
            for name in EXAMPLES:
                measure(driver, name)
        finally:
            driver.window.end()


if __name__ == "__main__":
    main()
