"""Asking with a click on the plane, and painting points that the network then learns."""

import math

import numpy as np
from PySide6.QtWidgets import QButtonGroup, QWidget

from core.data.sources.plane import POINT_CLASSES, PaintedPoints, PlaneSource, painted_points
from core.i18n import _
from core.project.checks import blocking
from gui.panels.try_it.answer import FocusAnswer
from gui.state.lab import Lab
from gui.widgets.basics import button, card, describe, figure, icon_button, label, row
from gui.widgets.painting import marker_icon
from gui.widgets.plane import Plane
from gui.widgets.scatter import Answers, answers_over, can_plot, show_dataset
from gui.widgets.view import View

_ASKING = len(POINT_CLASSES)
_MOST_PAINTED = 5000
# The brush drops a point after moving this share of the plane's width.
_SPACING = 1 / 45


class PlanePage(View):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab, self._document = lab, lab.document
        self._plane = Plane(_("The plane. Arrow keys move the mark, and Space clicks."))
        self._plane.setObjectName("plane")
        self._plane.make_interactive()
        self._plane.pointed.connect(self._point)
        self._plane.released.connect(self._lift)
        self._last: tuple[float, float] | None = None
        self._stroke = 0
        self._tools, self._brushes = QButtonGroup(self), QWidget()
        ask, brushes = button(_("Ask"), look="flat", name="ask"), row(label(_("Paint:"), "small"), gap=2)
        describe(ask, _("Ask"), _("Click anywhere to see the network’s answer there."))
        for index, name in enumerate(POINT_CLASSES):
            brush = button("", look="flat", name=f"paint-{name}")
            brush.setIcon(marker_icon(index))
            describe(brush, _("Paint points of class {name}").format(name=name))
            self._tools.addButton(brush, index)
            brushes.addWidget(brush)
        self._tools.addButton(ask, _ASKING)
        for tool in self._tools.buttons():
            tool.setCheckable(True)
        ask.setChecked(True)
        brushes.addWidget(icon_button("trash", _("Remove the painted points"), self._clear, "clear-points"))
        self._brushes.setLayout(brushes)
        plane = figure(card(row(ask, None, self._brushes), (self._plane, 1)), _("The plane"))
        self.setLayout(row((plane, 2), (card(FocusAnswer(lab)), 1), gap=12))
        self.follow(self._show_data, lab.data.changed)
        self.follow(self._ask, lab.data.changed, lab.document.timeline.weights_changed)
        self.follow(self._show_mark, lab.focus.changed)

    def _show_data(self) -> None:
        project, data = self._document.project, self._lab.data
        if not can_plot(project.source):
            return
        can_paint = isinstance(project.source, PlaneSource)
        self._brushes.setVisible(can_paint)
        is_blank = isinstance(project.source, PaintedPoints) and not project.source.painted
        if not can_paint or is_blank:
            self._tools.button(0 if can_paint else _ASKING).setChecked(True)
        if data.dataset or data.problem:
            show_dataset(self._plane, project, data.dataset)

    def _ask(self) -> None:
        weights, bounds = self._document.weights, self._plane.bounds
        if weights and can_plot(weights.project.source):
            self._lab.worker.ask(
                self, "plane", weights, lambda model: answers_over(model, bounds), self._show_answers
            )
        else:
            self._plane.show_answers()

    def _show_answers(self, answers: Answers) -> None:
        self._plane.show_answers(*(answers if self._document.weights else ()))
        self._show_mark()

    def _show_mark(self) -> None:
        current, line = self._lab.focus.current, self._plane.line
        if self._tools.checkedId() != _ASKING:
            return
        if current and current[0].shape == (2,):
            self._plane.show_mark((float(current[0][0]), float(current[0][1])))
        elif current and current[0].shape == (1,) and line is not None:
            self._plane.show_mark(
                (float(current[0][0]), float(np.interp(current[0][0], line[:, 0], line[:, 1])))
            )

    def _point(self, x: float, y: float) -> None:
        project, tool = self._document.project, self._tools.checkedId()
        if tool == _ASKING:
            self._lab.focus.choose(np.array([x, y], np.float32)[: project.source.shape[0]])
            return
        left, right = self._plane.bounds[:2]
        near = self._last and math.dist(self._last, (x, y)) < _SPACING * (right - left)
        if near or len(painted_points(project.source)) >= _MOST_PAINTED:
            return
        self._last = x, y
        painted = project.with_data(
            painted=(*painted_points(project.source), (round(x, 3), round(y, 3), tool))
        )
        if (mistake := blocking(painted)) and mistake.name == "wrong-outputs":
            painted = mistake.fixed
        self._document.edit(painted, _("Paint points"), merge=("paint", self._stroke))
        self._lab.retraining.train_soon()

    def _lift(self) -> None:
        self._last, self._stroke = None, self._stroke + 1

    def _clear(self) -> None:
        self._document.edit(self._document.project.with_data(painted=()), _("Remove the painted points"))
