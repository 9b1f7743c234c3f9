"""Time live answers in the real window: python -m tools.bench_camera [VIDEO]

A video stands in for the camera: 640×480 at 30 frames a second, unless another is given. It counts the
answers that reach the bars, and the longest time for which the window did not respond.
"""

import os
import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

from PySide6.QtWidgets import QApplication

from core.data.pretrained import weights_file
from core.project.suggestions import with_suggestion
from core.samples.input_kinds import picture_kind
from gui.panels.try_it.photo_answer import PhotoAnswer
from gui.shell.app import Collector
from gui.widgets.bars import Bars
from tools.driver import Driver
from tools.stall_clock import StallClock
from tools.videos import scene, write_video

SECONDS = 6
COLOURS = ((220, 30, 30), (30, 30, 220))


def watch(driver: Driver, title: str) -> None:
    maps = []
    found = driver.window.findChild(PhotoAnswer).heat_found
    counting = found.connect(lambda heat: maps.append(heat is not None))
    with patch.object(
        Bars, "show_probabilities", autospec=True, side_effect=Bars.show_probabilities
    ) as shown:
        clock, used = StallClock(), time.process_time()
        driver.pause(SECONDS)
        used = time.process_time() - used
    found.disconnect(counting)
    print(
        f"{title}: {shown.call_count / SECONDS:.1f} answers and {sum(maps) / SECONDS:.1f} maps a second, "
        f"longest stall {clock.longest():.0f} ms, "
        f"{1000 * used / max(1, shown.call_count):.1f} ms of processor time an answer"
    )


def measure(driver: Driver, title: str, video: Path) -> None:
    driver.tab("try")
    driver.find("heat-map").setChecked(True)
    driver.lab.camera.play(video)
    # The first answers trace the network.
    driver.wait(lambda: driver.find("viewfinder").heat)
    for ending in ("", ", with the heat map"):
        driver.find("heat-map").setChecked(bool(ending))
        driver.pause(1)
        watch(driver, title + ending)
    driver.lab.camera.stop()


def record(driver: Driver, folder: Path) -> None:
    driver.click("door-camera")
    for name, colour in zip(driver.document.project.source.classes, COLOURS, strict=True):
        take = write_video(folder / f"{name}.avi", scene(colour, 0, 60, (480, 640)))
        driver.window.files.photos.add(name, [take])
    driver.wait(lambda: driver.lab.data.dataset)


def main() -> None:
    # As in the app.
    sys.setswitchinterval(0.0002)
    pretrained = weights_file.whole_copy()
    with tempfile.TemporaryDirectory() as home:
        os.environ["LAYERLAB_HOME"] = home
        if pretrained:
            weights_file.install_from(pretrained)
        QApplication([]).setStyle("Fusion")
        driver = Driver.launch()
        Collector(driver.window)
        try:
            record(driver, Path(home))
            video = Path(sys.argv[1]) if sys.argv[1:] else next(Path(home).glob("*.avi"))
            if pretrained:
                measure(driver, "Untrained", video)
                driver.train()
                measure(driver, "Pretrained", video)
            project = driver.document.project
            project = with_suggestion(project, picture_kind(project).from_scratch(project))
            driver.document.edit(project.with_training(epochs=2), "From scratch")
            driver.train()
            measure(driver, "From scratch", video)
        finally:
            driver.window.end()


if __name__ == "__main__":
    main()
