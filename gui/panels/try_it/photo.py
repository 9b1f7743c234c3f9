"""Asking about a picture: a dropped photo, or one of the validation pictures."""

from typing import TYPE_CHECKING

from core.i18n import _
from core.samples.input_kinds import picture_kind
from gui.files.files import Files
from gui.panels.try_it.answer import FocusAnswer
from gui.state.lab import Lab
from gui.style import theme
from gui.widgets.basics import Line, button, card, label, row
from gui.widgets.gallery import MOST, Gallery, Picture
from gui.widgets.view import View

if TYPE_CHECKING:
    from PIL.Image import Image


class PhotoPage(View):
    def __init__(self, lab: Lab, files: Files) -> None:
        super().__init__()
        self._lab = lab
        self._picture, self._caption = (
            Picture(_("The picture as the network gets it"), least=100),
            Line(look="small"),
        )
        self._gallery = Gallery(_("Validation pictures"), tile=48)
        self._gallery.setFixedHeight(theme.px(108))
        self._gallery.chosen.connect(self._choose)
        heading = row(
            (Line(_("Drop or paste a photo"), "title"), 1),
            button(_("Open…"), files.inputs.choose_picture, symbol="picture"),
        )
        self._others = label(look="small", wrap=True)
        self.setLayout(
            row(
                (card(heading, (self._picture, 1), self._caption, self._others, self._gallery), 3),
                (card(FocusAnswer(lab)), 2),
                gap=12,
            )
        )
        self.follow(self._show_samples, lab.data.changed)
        self.follow(self._show_picture, lab.focus.changed)

    def read(self, image: "Image") -> None:
        project = self._lab.document.project
        self._lab.focus.choose(picture_kind(project).sample_of(project, image))

    def _show_samples(self) -> None:
        dataset = self._lab.data.dataset
        if self._lab.document.project.data.has_validation:
            self._others.setText(_("Or choose a picture that it never trained on:"))
        else:
            self._others.setText(_("Or choose a training picture:"))
        self._gallery.show_pictures(
            dataset.inputs[dataset.previewed[:MOST]] if dataset and dataset.inputs.ndim == 4 else ()
        )

    def _choose(self, index: int) -> None:
        if dataset := self._lab.data.dataset:
            self._lab.focus.choose_row(dataset.previewed[index])

    def _show_picture(self) -> None:
        current = self._lab.focus.current
        if current and current[0].ndim == 3:
            sample, truth = current
            self._picture.show_picture(sample)
            known = (
                _("True class: {name}").format(name=self._lab.document.project.task.label_text(truth))
                if truth is not None
                else ""
            )
            self._caption.setText(known or _("The picture as the network gets it"))
