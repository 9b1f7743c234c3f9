"""Time each feature on a small and a large input, as a command and in the window. It needs Linux.

python -m tools.bench_waits [--processor] [KIND ...]

It prints a Markdown table. Each measurement also goes to standard error, with its processor time and memory.
"""

import argparse
import os
import shutil
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

# It sets the environment, so it comes before NumPy, as in the app.
import core  # noqa: F401

# isort: split
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from core.data.pretrained import weights_file
from tools.bench_commands import Cost, after_the_imports, from_the_start
from tools.bench_inputs import RECIPES

if TYPE_CHECKING:
    from tools.bench_gestures import Gestures

STUDENTS = 40


@dataclass(frozen=True)
class Case:
    data: Path
    # Where its project is saved, and all else is written.
    folder: Path

    @property
    def project(self) -> Path:
        return self.folder / "project.layerlab"

    @property
    def model(self) -> Path:
        return self.folder / "model.keras"

    def handed_in(self) -> Path:
        (folder := self.folder / "class").mkdir(exist_ok=True)
        for student in range(STUDENTS):
            shutil.copy(self.project, folder / f"{student}.layerlab")
        return folder

    def export(self, to: str, name: str) -> list[object]:
        return ["export", self.project, "--to", to, "--out", self.folder / name]


class Feature(NamedTuple):
    title: str
    kinds: tuple[str, ...]
    arguments: Callable[[Case], list[object]] | None
    gesture: "Callable[[Gestures, Case], Cost] | None"
    is_small_only: bool = False


TRAINED = ("table", "photos", "book", "messages", "series")
# In this order, each finds the window and the files as it needs them.
FEATURES = (
    Feature(
        "Open the data",
        tuple(kind for kind in RECIPES if kind != "strokes"),
        lambda case: ["inspect", case.data],
        lambda window, case: window.open(case.data),
    ),
    Feature("Open the data", ("strokes",), None, lambda window, case: window.open(case.data)),
    Feature("Train one epoch, and score it", TRAINED, None, lambda window, case: window.train()),
    Feature(
        "Save, or keep a recovery copy",
        (*TRAINED, "strokes"),
        None,
        lambda window, case: window.save(case.project),
    ),
    Feature(
        "Results, with the linear model; `evaluate`",
        TRAINED,
        lambda case: ["evaluate", case.project],
        lambda window, case: window.show("results"),
    ),
    Feature("Which columns mattered", ("table",), None, lambda window, case: window.importance()),
    Feature("Five folds of one epoch", ("table",), None, lambda window, case: window.cross_validate()),
    Feature("Inside's slowest view", TRAINED, None, lambda window, case: window.slowest_view()),
    Feature("Rewind, in the slowest view", TRAINED, None, lambda window, case: window.slowest_rewind()),
    Feature(
        "Predict all of it",
        ("table", "messages"),
        lambda case: ["predict", "--model", case.project, case.data],
        lambda window, case: window.predict(case.data),
    ),
    Feature(
        "Predict all of it", ("photos",), lambda case: ["predict", "--model", case.project, case.data], None
    ),
    Feature(
        "Forecast 100 steps",
        ("series",),
        lambda case: ["predict", "--model", case.project, "--ahead", 100, case.data],
        None,
    ),
    Feature(
        "Write 300 characters",
        ("book",),
        lambda case: ["generate", case.project],
        lambda window, case: window.show("try"),
    ),
    Feature("Export the predictions", ("table",), None, lambda window, case: window.export_predictions()),
    Feature(
        "Export a script with its data",
        ("table", "photos"),
        lambda case: case.export("python", "script.py"),
        lambda window, case: window.export("python"),
    ),
    Feature(
        "Export a Keras model",
        ("table",),
        lambda case: case.export("keras", case.model.name),
        lambda window, case: window.export("keras"),
    ),
    Feature(
        "The report",
        ("table", "book"),
        lambda case: case.export("report", "report.pdf"),
        lambda window, case: window.report(),
    ),
    Feature(
        f"Mark {STUDENTS} projects",
        ("table", "photos"),
        lambda case: ["evaluate", case.handed_in()],
        lambda window, case: window.mark(case.handed_in()),
        is_small_only=True,
    ),
    Feature("Import a Keras model", ("table",), None, lambda window, case: window.import_model(case.model)),
    Feature("Open the project", (*TRAINED, "strokes"), None, lambda window, case: window.open(case.project)),
)
COLUMNS = ("Command, small", "Command, large", "Window, small", "Window, large")
# By the feature and its input, and then by the column.
Costs = dict[tuple[str, str], dict[str, Cost]]


def note(costs: Costs, row: tuple[str, str], column: str, cost: Cost) -> None:
    costs[row][column] = cost
    memory = f", {cost.megabytes:.0f} MB more" if cost.megabytes else ""
    figures = f"{cost.seconds:.2f} s, {cost.processor_seconds:.2f} s of processor{memory}"
    print(*row, column, figures, sep="; ", file=sys.stderr)


def time_whole_commands(costs: Costs, scratch: Path) -> None:
    note(costs, ("`examples`, from the start", ""), COLUMNS[0], from_the_start("examples"))
    for column, digits in ((COLUMNS[0], "7"), (COLUMNS[1], "20481357")):
        picture = Image.new("L", (100 + 60 * len(digits), 160), "white")
        ImageDraw.Draw(picture).text((50, 20), digits, "black", ImageFont.load_default(100))
        picture.save(path := scratch / "number.png")
        note(
            costs,
            ("`predict`, from the start", "A picture of 1 or 8 digits"),
            column,
            from_the_start("predict", path),
        )


def time_kind(costs: Costs, kind: str, window: "Gestures", scratch: Path) -> None:
    recipe = RECIPES[kind]
    about = f"{recipe.small:,} or {recipe.large:,} {recipe.unit}"
    for size, count in (("small", recipe.small), ("large", recipe.large)):
        with tempfile.TemporaryDirectory(dir=scratch) as name:
            folder = Path(name)
            case = Case(recipe.write(np.random.default_rng(count), folder / "data", count), folder)
            for feature in FEATURES:
                if kind not in feature.kinds or (feature.is_small_only and size == "large"):
                    continue
                row = feature.title, about
                if feature.gesture:
                    note(costs, row, f"Window, {size}", feature.gesture(window, case))
                if feature.arguments:
                    window.driver.settle()
                    note(costs, row, f"Command, {size}", after_the_imports(*feature.arguments(case)))


def print_table(costs: Costs, of_processor: bool) -> None:
    print("| Input, small or large | Feature |", " | ".join(COLUMNS), "|")
    print("|---|---|" + "--:|" * len(COLUMNS))
    last = None
    for (title, about), found in costs.items():
        seconds = {
            column: cost.processor_seconds if of_processor else cost.seconds for column, cost in found.items()
        }
        cells = [f"{seconds[column]:.2f} s" if column in seconds else "" for column in COLUMNS]
        print("|", " | ".join(["" if about == last else about, title, *cells]), "|")
        last = about


def start_window(scratch: Path) -> "Gestures":
    from PySide6.QtWidgets import QApplication

    from tools.bench_gestures import Gestures

    # As in the app.
    sys.setswitchinterval(0.0002)
    QApplication([]).setStyle("Fusion")
    return Gestures(scratch)


def main(scratch: Path) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("kinds", nargs="*", metavar="KIND", help=", ".join(RECIPES))
    parser.add_argument("--processor", action="store_true", help="processor time, in place of the clock's")
    options = parser.parse_args()
    if unknown := set(options.kinds) - set(RECIPES):
        parser.error(f"no such kind: {', '.join(unknown)}")
    pretrained = weights_file.whole_copy()
    os.environ |= {"LAYERLAB_HOME": str(scratch / "home"), "LANGUAGE": "en"}
    if pretrained:
        weights_file.install_from(pretrained.parent)
    costs: Costs = defaultdict(dict)
    if not options.kinds:
        time_whole_commands(costs, scratch)
    window = start_window(scratch)
    try:
        for kind in options.kinds or RECIPES:
            time_kind(costs, kind, window, scratch)
    finally:
        window.driver.window.end()
    print_table(costs, options.processor)
    print("\nPhotos:", "224×224, pretrained." if pretrained else "from scratch, without `layerlab download`.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
