"""Timing what a user does in the real window, for `bench_waits`. The file dialogs answer at once."""

import gc
import itertools
from collections.abc import Callable
from functools import partial
from pathlib import Path
from unittest.mock import patch

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QAbstractButton, QComboBox, QDialog, QTabWidget

from gui.files.dialogs import Dialogs
from gui.files.picture_options import PictureOptions
from gui.panels.results.marking import MarkingDialog
from tools.bench_commands import Cost, cost_of
from tools.driver import Driver


class Gestures:
    def __init__(self, scratch: Path) -> None:
        self.driver = Driver.launch()
        self._lab, self._document, self._files = (
            self.driver.lab,
            self.driver.document,
            self.driver.window.files,
        )
        numbers = itertools.count()

        def destination(_dialogs: Dialogs, _title: str, _name: str, kinds: dict[str, str]) -> Path:
            return scratch / f"written_{next(numbers)}{next(iter(kinds))}"

        patch.object(Dialogs, "destination", destination).start()
        # The second answer is “Don’t save”.
        patch.object(Dialogs, "ask", return_value=1).start()
        patch.object(PictureOptions, "exec", return_value=True).start()
        # A recovery copy costs what Save does, and would fall into whichever gesture came next.
        for timer in self.driver.window.recovery.findChildren(QTimer):
            timer.blockSignals(True)
        self.driver.settle()

    def _timed(self, gesture: Callable[[], object], is_done: Callable[[], object] | None = None) -> Cost:
        """Until nothing more is being worked out, and the window is painted."""

        def whole() -> None:
            gesture()
            if is_done:
                self.driver.wait(lambda: is_done() or self._complaint())
            else:
                self.driver.settle()
            self.driver.window.repaint()

        self.driver.settle()
        cost = cost_of(whole)
        if self._complaint():
            raise RuntimeError(self._complaint())
        return cost

    def _complaint(self) -> str:
        notice = self._lab.notices.current
        return f"{notice.headline} {notice.cause}" if notice and notice.tone != "info" else ""

    def open(self, path: Path) -> Cost:
        """Into an empty project. It does not wait for the network to be traced ahead of Train."""
        self._files.opening.new()
        self.driver.settle()
        gc.collect()
        before = self._document.project

        def is_shown() -> bool:
            return self._document.project is not before and self._lab.loader.idle

        cost = self._timed(partial(self._files.open, path), is_shown)
        for question in self.driver.window.findChildren(QDialog):
            question.reject()
        return cost

    def import_model(self, path: Path) -> Cost:
        """Onto the data that is open."""
        return self._timed(partial(self._files.open, path))

    def train(self) -> Cost:
        self._document.edit(self._document.project.with_training(epochs=1), "epochs")
        self.driver.tab("train")
        return self._timed(partial(self.driver.click, "train"))

    def show(self, page: str) -> Cost:
        return self._timed(partial(self.driver.tab, page))

    def save(self, path: Path) -> Cost:
        return self._timed(partial(self._files.saving.save_to, path))

    def export(self, to: str) -> Cost:
        return self._timed(partial(self._files.exporter.export, to))

    def predict(self, table: Path) -> Cost:
        return self._timed(partial(self._files.exporter.predict_file, table))

    def export_predictions(self) -> Cost:
        return self._timed(self._files.exporter.export_predictions)

    def _detail(self, title: str) -> None:
        tabs = self.driver.find("result-tabs")
        assert isinstance(tabs, QTabWidget)
        tabs.setCurrentIndex([tabs.tabText(place) for place in range(tabs.count())].index(title))

    def importance(self) -> Cost:
        self.driver.tab("results")
        return self._timed(partial(self._detail, "Columns"))

    def cross_validate(self) -> Cost:
        self.show("results")
        self._detail("Cross-validation")
        return self._timed(partial(self.driver.click, "cross-validate"))

    def _views(self) -> list[Callable[[], None]]:
        self.show("inside")
        buttons = self.driver.window.findChildren(QAbstractButton)
        offered = self.driver.window.findChild(QComboBox, "inside-parts")
        assert offered is not None
        titles = {offered.itemText(place) for place in range(offered.count())}
        return [
            each.click
            for each in buttons
            if each.objectName().startswith("inside-") and each.text() in titles
        ]

    def slowest_view(self) -> Cost:
        """Of Inside's, the loss surface included."""
        return max([self.show("inside"), *map(self._timed, self._views())])

    def slowest_rewind(self) -> Cost:
        timeline, costs = self._document.timeline, []
        for show in self._views():
            show()
            costs.append(self._timed(partial(timeline.rewind, timeline.snapshots[0].epoch)))
            timeline.rewind(None)
        return max(costs)

    def report(self) -> Cost:
        self._lab.report_wanted.emit()
        return self._timed(
            partial(self.driver.click, "save-report"),
            lambda: not self.driver.all("report") and self._lab.saver.idle,
        )

    def mark(self, folder: Path) -> Cost:
        dialog = MarkingDialog(self._lab, self._files)
        dialog.show()
        with patch.object(Dialogs, "folder", return_value=folder):
            cost = self._timed(
                partial(self.driver.click, "marking-folder"), self.driver.find("save-marks").isEnabled
            )
        dialog.close()
        return cost
