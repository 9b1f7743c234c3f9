"""The user's photos on the Data tab: the camera, and a card for each class."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QResizeEvent
from PySide6.QtWidgets import QBoxLayout

from core.i18n import _, number
from core.samples.input_kinds.photos import restarted, suits_pretrained
from gui.files.files import Files
from gui.files.pretrained_offer import PretrainedOffer
from gui.panels.data.class_card import PhotoClassCard
from gui.state.lab import Lab
from gui.style import theme
from gui.widgets.basics import button, column, icon_button, row, scrolling
from gui.widgets.form import commit_typing
from gui.widgets.view import View
from gui.widgets.viewfinder import CameraButtons, Viewfinder

# A folder can have hundreds of classes, and each card takes a moment to build.
_CARDS_AT_ONCE = 12
# About as many as can be seen. The rest follow once the window has had a turn.
_NEW_CARDS_A_TURN = 4
# From this width up, the camera stands beside the classes and not above them.
_ROOMY = 620


class PhotoEditor(View):
    def __init__(self, lab: Lab, files: Files) -> None:
        super().__init__()
        self._lab, self._files, self._camera = lab, files, lab.camera
        self._buttons = CameraButtons(lab.camera.start, lab.camera.stop, files.photos.choose_live_video)
        self._viewfinder = Viewfinder(_("What the camera sees"), at_top=True)
        self._cards: list[PhotoClassCard] = []
        self._most = _CARDS_AT_ONCE
        self._next_turn = QTimer(self, singleShot=True, interval=1)
        self._next_turn.timeout.connect(self._show_classes)
        self._list = column(gap=6)
        self._more = button(_("Show more classes"), self._show_more, "link", "down", "more-classes")
        self._offer = PretrainedOffer(lab.pretrained, files.dialogs)
        lab.pretrained.arrived.connect(self._use_pretrained)
        self._area = scrolling(column(self._list, row(self._more, None), self._offer, None, gap=4))
        add = button(_("Add a class"), self._add_class, symbol="plus", name="add-class")
        folder = icon_button(
            "open", _("Add a folder of classes…"), files.photos.choose_classes, "add-classes"
        )
        top = row(self._buttons, None, add, folder, gap=4)
        self._halves = row((self._viewfinder, 2), (self._area, 3))
        self.setLayout(column(top, (self._halves, 1)))
        self.follow(self._show_classes, lab.document.changed)
        self.follow(self._show_camera, lab.camera.changed)
        self.follow(self._show_frame, lab.camera.changed, lab.camera.frame_changed)

    def _show_classes(self, most_new: int = _NEW_CARDS_A_TURN) -> None:
        photos = self._lab.document.project.source.collection
        classes = photos.classes if photos else ()
        wanted = classes[: self._most]
        shown = wanted[: len(self._cards) + most_new]
        if len(shown) < len(wanted):
            self._next_turn.start()
        while len(self._cards) > len(shown):
            gone = self._cards.pop()
            gone.hide()
            gone.deleteLater()
        while len(self._cards) < len(shown):
            self._cards.append(PhotoClassCard(self._lab, self._files, len(self._cards)))
            self._list.addWidget(self._cards[-1])
        for card, each in zip(self._cards, shown, strict=True):
            card.show_class(each)
        self._more.setVisible(len(classes) > len(wanted))
        self._offer.offer(self._lacks_pretrained)

    @property
    def _lacks_pretrained(self) -> bool:
        project = self._lab.document.project
        return suits_pretrained(project) and not project.has_encoder

    def _use_pretrained(self) -> None:
        """Layers that the user has changed are left alone."""
        project = self._lab.document.project
        if self._lacks_pretrained and project.layers == restarted(project, on_pretrained=False).layers:
            self._lab.document.edit(restarted(project, on_pretrained=True), _("Use a pretrained network"))

    def _show_more(self) -> None:
        self._most += _CARDS_AT_ONCE
        self._show_classes()

    def _add_class(self) -> None:
        commit_typing()
        self._most = max(self._most, len(self._lab.document.project.source.classes) + 1)
        self._lab.photos.add_class()
        self._show_classes(most_new=self._most)
        card = self._cards[-1]
        card.show()
        card.name.setFocus()
        card.name.selectAll()
        # The list has its new height only once it has been laid out.
        QTimer.singleShot(50, card, lambda: self._area.ensureWidgetVisible(card))

    def _show_camera(self) -> None:
        camera = self._camera
        self._buttons.show_state(camera.is_on, camera.names, camera.name)
        self._viewfinder.setVisible(camera.is_on)

    def _show_frame(self) -> None:
        camera = self._camera
        self._viewfinder.show_image(
            camera.frame.image if camera.frame else None, mirrored=not camera.is_video
        )
        if camera.take:
            text = _("Recording “{name}”: {count}")
            badge = text.format(name=camera.recorded_class, count=number(len(camera.take.frames)))
        else:
            badge = camera.status
        self._viewfinder.show_badge(badge)

    def resizeEvent(self, event: QResizeEvent) -> None:
        directions = QBoxLayout.Direction
        is_roomy = self.width() >= theme.px(_ROOMY)
        self._halves.setDirection(directions.LeftToRight if is_roomy else directions.TopToBottom)

    def hideEvent(self, event: QHideEvent) -> None:
        self._camera.stop()
