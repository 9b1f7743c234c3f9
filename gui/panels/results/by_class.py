"""Precision, recall and F1 for each class."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtWidgets import QWidget

from core.i18n import _, number, percent
from core.runs.metrics import Predictions
from gui.widgets.basics import column, configured, label
from gui.widgets.sheet import Sheet, SheetCells


def share_text(share: float) -> str:
    return "–" if math.isnan(share) else percent(share)


def class_cells(names: Sequence[str], predictions: Predictions) -> SheetCells:
    measures = (*predictions.precision_and_recall(), predictions.f1())
    shares = [map(share_text, each.tolist()) for each in measures]
    counts = map(number, predictions.confusion.sum(axis=1).tolist())
    rows = list(zip(names, *shares, counts, strict=True))
    headers = [_("Class"), _("Precision"), _("Recall"), "F1", _("Samples")]
    return SheetCells(headers, len(rows), lambda row, column: rows[row][column])


def mean_f1_text(predictions: Predictions) -> str:
    return _("Mean F1 of the classes: {value}").format(value=percent(float(np.nanmean(predictions.f1()))))


class ByClass(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._sheet = configured(Sheet(_("By class")), objectName="by-class")
        self._mean = configured(label(look="strong", wrap=True), objectName="macro-f1")
        about = _(
            "Precision: of what it called this class, how much was. Recall: of this class, how much it found."
        )
        of_f1 = _("F1 is their harmonic mean, which is high only when both are.")
        self.setLayout(column(label(f"{about} {of_f1}", "small", wrap=True), self._sheet, self._mean))

    def show_predictions(self, names: Sequence[str], predictions: Predictions) -> None:
        self._sheet.show_cells(*class_cells(names, predictions))
        self._mean.setText(mean_f1_text(predictions))
