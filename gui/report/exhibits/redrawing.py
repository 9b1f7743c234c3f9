"""An autoencoder: what it draws for ordinary samples, and for those that it draws worst."""

from collections.abc import Iterator

import numpy as np
from PySide6.QtWidgets import QWidget

from core.arrays import Array
from core.i18n import _
from core.jobs.plain_redrawing import comparison_text
from core.project.tasks.reconstruction import as_bytes, error_text
from core.samples.input_kinds.redrawn import redrawn_source
from gui.panels.results.evaluation import Evaluation
from gui.report.blocks import Block, Illustration, Paragraph
from gui.report.exhibits.usual import Exhibits, about_part
from gui.widgets.picture_rows import PictureRows, redrawing_rows

_ACROSS, _PITCH = 10, 70


class RedrawingExhibits(Exhibits):
    def answers(self, evaluation: Evaluation) -> Iterator[Block]:
        rows = evaluation.predictions.rows
        about = _("The first samples of this part, each with its squared error.")
        yield self._redrawn(evaluation, np.arange(min(_ACROSS, len(rows))), about)
        yield Paragraph(comparison_text(self.project, self.dataset, rows, self.findings.between))

    def mistakes(self, evaluation: Evaluation) -> Iterator[Block]:
        yield self._redrawn(
            evaluation, evaluation.predictions.worst()[:_ACROSS], _("The largest errors first.")
        )

    def _redrawn(self, evaluation: Evaluation, places: Array, about: str) -> Illustration:
        rows = evaluation.predictions.rows[places]
        inputs = self.dataset.inputs[rows]
        clean = self.dataset.labels[rows] if redrawn_source(self.project).noise else None
        pictures = redrawing_rows(inputs, as_bytes(self.findings.model.answers(inputs)), clean)
        errors = [error_text(error) for error in evaluation.predictions.answers[places].tolist()]

        def bands() -> QWidget:
            made = PictureRows("", tile=_PITCH)
            made.show_rows(pictures, errors)
            return made

        return Illustration(about_part(evaluation, about), [bands], _PITCH * len(pictures) + 20)
