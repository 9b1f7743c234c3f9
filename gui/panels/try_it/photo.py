"""Asking about a picture: the camera's frames, a dropped photo, or one of the validation pictures."""

from typing import TYPE_CHECKING

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QCheckBox

from core.arrays import Array
from core.i18n import _
from core.samples.input_kinds import picture_kind
from gui.files.files import Files
from gui.panels.try_it.photo_answer import PhotoAnswer
from gui.state.lab import Lab
from gui.style import theme
from gui.widgets.basics import Line, button, card, configured, describe, label, row
from gui.widgets.gallery import MOST, Gallery
from gui.widgets.painting import image_of
from gui.widgets.view import View
from gui.widgets.viewfinder import CameraButtons, HeatLegend, Viewfinder

if TYPE_CHECKING:
    from PIL.Image import Image


class PhotoPage(View):
    def __init__(self, lab: Lab, files: Files) -> None:
        super().__init__()
        self._lab, self._camera = lab, lab.camera
        self._picture, self._caption = Viewfinder(_("The picture that it is asked about")), Line(look="small")
        self._gallery = Gallery(_("Validation pictures"), tile=48)
        # On a projector the photo needs the room more than a second row does.
        self._gallery.setFixedHeight(theme.px(108 if theme.now.scale == 1 else 52))
        self._gallery.chosen.connect(self._choose)
        self._buttons = CameraButtons(lab.camera.start, lab.camera.stop, files.photos.choose_live_video)
        self._heat = configured(
            QCheckBox(_("Heat map")), objectName="heat-map", checked=lab.camera.shows_heat
        )
        describe(
            self._heat, _("Heat map"), _("Shows which parts of the picture mattered for its best guess.")
        )
        self._heat.toggled.connect(self._switch_heat)
        self._legend, self._others = HeatLegend(), label(look="small", wrap=True)
        self._answer = PhotoAnswer(lab)
        self._answer.heat_found.connect(self._show_heat)
        heading = row(
            (Line(_("Drop or paste a photo"), "title"), 1),
            button(_("Open…"), files.inputs.choose_picture, symbol="picture"),
        )
        asking = card(
            heading,
            row(self._buttons, None, self._heat),
            (self._picture, 1),
            self._legend,
            self._caption,
            self._others,
            self._gallery,
        )
        self.setLayout(row((asking, 3), (card(self._answer), 2), gap=12))
        self._show_heat(None)
        weights_changed = lab.document.timeline.weights_changed
        self.follow(self._show_samples, lab.data.changed, lab.document.runs.changed)
        self.follow(self._show_camera, lab.camera.changed)
        self.follow(self._ask, lab.document.changed, lab.pretrained.arrived)
        self.follow(
            self._ask, lab.focus.changed, lab.camera.changed, lab.camera.frame_changed, weights_changed
        )

    def read(self, image: "Image") -> None:
        project = self._lab.document.project
        self._camera.stop()
        self._lab.focus.choose(picture_kind(project).sample_of(project, image))

    def hideEvent(self, event: QHideEvent) -> None:
        self._camera.stop()

    def _show_samples(self) -> None:
        dataset, project, run = self._lab.data.dataset, self._lab.document.project, self._lab.document.run
        if run and not run.shares_data(project):
            self._others.setText(_("Or choose a picture. This run may have trained on it:"))
        elif project.data.has_validation:
            self._others.setText(_("Or choose a picture that it never trained on:"))
        else:
            self._others.setText(_("Or choose a training picture:"))
        self._gallery.show_pictures(
            dataset.inputs[dataset.previewed[:MOST]] if dataset and dataset.inputs.ndim == 4 else ()
        )
        self._show_camera()

    def _choose(self, index: int) -> None:
        if dataset := self._lab.data.dataset:
            self._lab.focus.choose_row(dataset.previewed[index])

    def _show_camera(self) -> None:
        camera = self._camera
        self._buttons.show_state(camera.is_on, camera.names, camera.name)
        self._picture.show_badge(camera.status)
        for still in (self._caption, self._others, self._gallery):
            still.setVisible(not camera.is_on and not self._lab.data.problem)

    def _switch_heat(self, shown: bool) -> None:
        self._camera.shows_heat = shown
        self._ask()

    def _show_heat(self, heat: Array | None) -> None:
        self._picture.show_heat(heat)
        self._legend.setVisible(heat is not None)

    def _ask(self) -> None:
        camera, current = self._camera, self._lab.focus.current
        sample = None
        if camera.frame:
            sample = camera.frame.sample
            self._picture.show_image(camera.frame.image, mirrored=not camera.is_video)
        elif not camera.is_on and current and current[0].ndim == 3:
            sample, truth = current
            self._picture.show_image(image_of(sample))
            self._caption.setText(self._truth_text(truth))
        else:
            self._picture.show_image(None)
        self._answer.ask(sample, is_live=camera.frame is not None, with_heat=camera.shows_heat)

    def _truth_text(self, truth: float | None) -> str:
        if truth is None:
            return _("The picture as the network gets it")
        return _("True class: {name}").format(name=self._lab.document.project.task.label_text(truth))
