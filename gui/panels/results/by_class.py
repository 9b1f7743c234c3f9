"""Precision, recall and F1 for each class."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtWidgets import QWidget

from core.i18n import _, number, percent
from core.runs.metrics import Predictions
from gui.widgets.basics import column, configured, label
from gui.widgets.sheet import Sheet


def share_text(share: float) -> str:
    return "–" if math.isnan(share) else percent(share)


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
        f1 = predictions.f1()
        shares = [map(share_text, each.tolist()) for each in (*predictions.precision_and_recall(), f1)]
        counts = map(number, predictions.confusion.sum(axis=1).tolist())
        self._sheet.show_rows(
            [_("Class"), _("Precision"), _("Recall"), "F1", _("Samples")],
            list(zip(names, *shares, counts, strict=True)),
        )
        self._mean.setText(_("Mean F1 of the classes: {value}").format(value=percent(float(np.nanmean(f1)))))
