"""What takes the monkey several steps in a row, so that random clicks would hardly ever get there."""

import random
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QTabWidget, QTreeWidget

from core.data.images.shapes import write_shapes
from core.files import project_file
from tools import monkey_files
from tools.driver import Driver


class Tasks:
    """Each gives up quietly if the window does not offer its next step."""

    def __init__(self, app: Driver, rng: random.Random, folder: Path) -> None:
        self._app, self._random, self._folder = app, rng, folder

    def _show(self, page: str) -> None:
        self._app.lab.page_wanted.emit(page)
        self._app.pause(0.02)

    def _press(self, name: str) -> None:
        if buttons := [each for each in self._app.all(name) if isinstance(each, QAbstractButton)]:
            self._random.choice(buttons).click()

    def _choose(self, name: str, last: int | None = None) -> None:
        """Any entry of a list, or one of its `last` few."""
        for choice in self._app.all(name):
            if isinstance(choice, QComboBox) and choice.isEnabled() and choice.count():
                choice.setCurrentIndex(self._random.choice(range(choice.count())[-(last or 0) :]))
                choice.activated.emit(choice.currentIndex())

    def train_briefly(self) -> None:
        """So that there are weights for the other tasks to work with."""
        self._show("train")
        self._press("fix")
        self._app.lab.training.set_pace(0.0)
        if self._app.all("setting-epochs"):
            self._app.set("setting-epochs", self._random.choice([1, 2, 3]))
        self._press(self._random.choice(["train", "train", "continue"]))
        for _tenth in range(15):
            if self._app.lab.training.active:
                self._app.pause(0.1)

    def _have_weights(self) -> None:
        if not self._app.document.trained_weights:
            self.train_briefly()

    def lock(self) -> None:
        self._have_weights()
        self._show("train")
        if cards := self._app.all("layer-card"):
            card = self._random.choice(cards)
            if not self._app.all("layer-lock", card):
                card.commanded.emit(card.layer.id, "toggle")  # type: ignore[attr-defined]
            self._press("layer-lock")

    def keep_weights(self) -> None:
        self._have_weights()
        self._show("train")
        if not self._app.all("keep-weights"):
            self.change_split()
        self._press("keep-weights")

    def change_split(self) -> None:
        self._show("data")
        self._choose("setting-split")
        if self._app.all("setting-split_seed"):
            self._app.set("setting-split_seed", self._random.randrange(4))

    def import_data(self) -> None:
        if self._random.random() < 0.2:
            path = self._folder / "shapes"
            if not path.exists():
                write_shapes(path, each=12)
            QTimer.singleShot(0, partial(self._press, "load-pictures"))
        else:
            write = self._random.choice(monkey_files.DATA)
            path = write(self._random, self._folder / f"monkey-{self._random.randrange(3)}")
        self._app.window.files.open(path)
        self._app.wait(lambda: self._app.lab.loader.idle and not QApplication.activeModalWidget())
        if self._random.random() < 0.7:
            self.train_briefly()

    def switch_dataset(self) -> None:
        """The user's own are the last in the list."""
        self._show("train")
        self._choose("dataset", last=self._random.choice([2, 3, None]))

    def switch_own_data(self) -> None:
        """Only a restored run brings a second dataset of the user's own into the list."""
        self.import_data()
        self.train_briefly()
        self.import_data()
        self._app.lab.training.stop()
        self._app.wait(lambda: not self._app.lab.training.active)
        self.restore_run(newest=3)
        self._choose("dataset", last=2)

    def paint(self) -> None:
        self._show("try")
        if not self._app.all("paint-A") and self._app.all("dataset"):
            self._app.set("dataset", self._random.choice(["xor", "painted"]))
            self._app.pause(0.1)
        self._press(f"paint-{self._random.choice('ABC')}")
        if self._app.all("plane"):
            self._app.draw([[(self._random.random(), self._random.random()) for _point in range(6)]], "plane")

    def restore_run(self, newest: int | None = None) -> None:
        self._show("runs")
        for runs in self._app.all("run-list"):
            if isinstance(runs, QTreeWidget) and runs.topLevelItemCount():
                row = self._random.choice(range(runs.topLevelItemCount())[:newest])
                runs.setCurrentIndex(runs.model().index(row, 0))
        self._press("restore-run")

    def cross_validate(self) -> None:
        self._have_weights()
        self._show("results")
        for tabs in self._app.all("result-tabs"):
            if isinstance(tabs, QTabWidget):
                tabs.setCurrentIndex(2)
        self._press("cross-validate")
        self._app.pause(0.5)

    def start_from_trained(self) -> None:
        """From the network on screen, or from one that was there earlier."""
        path = self._folder / "monkey-trained.layerlab"
        if not path.exists() or self._random.random() < 0.7:
            self._have_weights()
            project_file.save(path, self._app.document.work())
        self.change_split()
        self._app.window.files.models.start_from(path)
        self._app.wait(lambda: self._app.lab.loader.idle)
