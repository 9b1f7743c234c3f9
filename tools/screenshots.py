"""Take the manual's pictures from the real window.

python tools/screenshots.py                the README's animation and the pictures in docs/images
python tools/screenshots.py --all FOLDER   every screen, in both themes and languages, to look over

It needs a display (xvfb-run will do). QT_SCALE_FACTOR=2 gives the pictures at 200%.
"""

import argparse
import itertools
import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT))

from PIL import Image, ImageQt
from PySide6.QtWidgets import QApplication, QTabBar, QTabWidget

from core.project.examples import example
from tools.driver import SEVEN, Driver

MANUAL = (
    *("builder", "digits-train", "digits-draw", "spiral-train", "digits-inside", "penguins-data"),
    *("digit-map-try", "tiny-gpt-inside", "sunspots-try"),
)


def screens(app: Driver) -> Iterator[str]:
    """Visit each screen, and name it while it is showing."""
    app.lab.page_wanted.emit("start")
    yield "start"
    app.open("digits")
    app.train()
    yield "digits-train"
    app.tab("try")
    app.click("digit-clear")
    app.draw(SEVEN)
    yield "digits-draw"
    app.window.findChild(QTabWidget, "digit-tabs").setCurrentIndex(1)
    app.click("that-was-7")
    app.settle()
    app.draw(SEVEN)
    yield "digits-teach"
    for page in ("inside", "results", "data", "code"):
        app.tab(page)
        yield f"digits-{page}"
    app.open("mnist-convnet")
    app.window.workspace.folder.setChecked(True)
    app.click("add-layer")
    app.click("layer-card")
    yield "builder"
    app.click("add-layer")
    app.open("spiral-linear")
    app.train()
    app.open("spiral")
    app.train()
    for page in ("train", "try", "runs", "inside", "data"):
        app.tab(page)
        yield f"spiral-{page}"
    for name in ("penguins", "mpg-network"):
        app.open(name)
        app.train()
        for page in ("train", "try", "results", "data"):
            app.tab(page)
            yield f"{name}-{page}"
    app.find("page-data").findChild(QTabBar).setCurrentIndex(2)
    yield "mpg-network-sample"
    for name in ("digit-map", "sunspots", "towns-country", "tiny-gpt"):
        app.open(name)
        app.train()
        for page in ("train", "try", "results"):
            app.tab(page)
            yield f"{name}-{page}"
    app.tab("inside")
    app.click("inside-attention")
    yield "tiny-gpt-inside"
    app.tab("train")
    app.lab.page_wanted.emit("lessons")
    yield "lessons"


def grab(app: Driver) -> Image.Image:
    app.pause(0.06)
    return ImageQt.fromqpixmap(app.window.grab()).convert("RGB")


def animation(app: Driver) -> Iterator[tuple[Image.Image, int]]:
    """Build, train and draw, as frames with their milliseconds."""
    app.window.files.opening.new()
    app.settle()
    wanted = example("digits").project
    for layer in wanted.layers:
        app.document.edit(app.document.project.append(layer), "")
        yield grab(app), 450
    app.click("add-layer")
    app.document.edit(wanted, "")
    yield grab(app), 700
    app.click("train")
    for share in (0.01, 0.03, 0.06, 0.1, 0.15, 0.22, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9):
        app.wait(lambda share=share: app.document.run.progress >= share)
        yield grab(app), 260
    app.settle()
    yield grab(app), 1200
    app.tab("try")
    for points in range(2, len(SEVEN[0]) + 1):
        app.click("digit-clear")
        app.draw([SEVEN[0][:points]])
        app.settle()
        yield grab(app), 2500 if points == len(SEVEN[0]) else 350


def manual() -> None:
    folder, app = ROOT / "docs" / "images", Driver.launch()
    folder.mkdir(exist_ok=True)
    frames, durations = zip(*animation(app), strict=True)
    frames[0].save(folder / "tour.gif", save_all=True, append_images=frames[1:], duration=durations, loop=0)
    app.window.end()
    app = Driver.launch()
    app.window.recovery.discard()
    for name in screens(app):
        app.settle()
        if name in MANUAL:
            grab(app).quantize(dither=Image.Dither.NONE).save(folder / f"{name}.png", optimize=True)
    app.window.end()


def everything(folder: Path, options: argparse.Namespace) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for look, language in itertools.product(options.themes, options.languages):
        os.environ["LAYERLAB_HOME"] = tempfile.mkdtemp(dir=os.environ["LAYERLAB_HOME"])
        app = Driver.launch(*options.size)
        app.window.presenting = options.presenting
        app.window.preferences.set("theme", look)
        app.window.prefer("language", language)
        app.pause(0.1)
        for name in screens(app):
            app.settle()
            grab(app).save(folder / f"{look}-{language}-{name}.png")
        app.window.end()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--all", type=Path, metavar="FOLDER")
    parser.add_argument("--themes", nargs="+", default=["light", "dark"])
    parser.add_argument("--languages", nargs="+", default=["en", "pt_BR"])
    parser.add_argument("--size", nargs=2, type=int, default=[1366, 768])
    parser.add_argument("--presenting", action="store_true")
    options = parser.parse_args()
    application = QApplication([])
    application.setStyle("Fusion")
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(LAYERLAB_HOME=home, LANGUAGE="en")
        everything(options.all, options) if options.all else manual()


if __name__ == "__main__":
    main()
