"""Step 3 in the sidebar: how to train. What a beginner does not need opens in a popover."""

from msgspec.structs import replace
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QFrame, QWidget

from core.i18n import _
from core.project.stages import can_weigh_classes
from core.project.training import Augmentation, Training
from core.samples import augmentation
from core.samples.input_kinds import input_kind
from core.settings import settings_of
from gui.state.lab import Lab
from gui.style import theme
from gui.widgets.basics import button, column, configured, label, row, rule, step_heading
from gui.widgets.form import Form, commit_typing
from gui.widgets.gallery import Gallery
from gui.widgets.view import View

_PREVIEWED = 4


class _Popover(QFrame):
    def hideEvent(self, event: QHideEvent) -> None:
        commit_typing(self)


class TrainingSettings(View):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self.setObjectName("training-step")
        self._lab, self._document = lab, lab.document
        training, declared = lab.document.project.training, settings_of(Training)
        self._basic, self._advanced = (
            Form(training, [name for name, setting in declared.items() if setting.advanced == advanced])
            for advanced in (False, True)
        )
        self._augmentation_form = Form(training.augmentation, settings_of(Augmentation), columns=4)
        self._preview = Gallery(_("Augmented pictures"), tile=40, choosable=False)
        self._preview.setFixedHeight(theme.px(96))
        self._augmentation = QWidget()
        about = label(
            _("Training pictures are changed a little each time they are shown."), "small", wrap=True
        )
        self._augmentation.setLayout(
            column(
                rule(),
                label(_("Augmentation"), "strong"),
                about,
                self._augmentation_form,
                self._preview,
                gap=6,
            )
        )
        self._popover = configured(_Popover(self, Qt.WindowType.Popup), objectName="advanced-settings")
        self._popover.setProperty("look", "popover")
        self._popover.setLayout(column(self._advanced, self._augmentation, gap=10, margin=14))
        self._popover.setFixedWidth(theme.px(410))
        more = button(_("Advanced"), self._open, "link", "sliders", "advanced")
        self.setLayout(column(row(step_heading(3, _("Training")), None, more), self._basic, gap=2, margin=12))
        self._basic.edited.connect(self._set)
        self._advanced.edited.connect(self._set)
        self._augmentation_form.edited.connect(self._set_augmentation)
        self.follow(self._redraw, lab.document.changed, lab.data.changed)

    def _open(self) -> None:
        self._popover.adjustSize()
        self._popover.move(
            self.mapToGlobal(QPoint(self.width(), self.height() - self._popover.height() - theme.px(8)))
        )
        self._popover.show()
        self._preview_augmentation()

    def _redraw(self) -> None:
        project = self._document.project
        training = project.training
        unused = [
            name
            for name, owner in (("momentum", "SGD"), ("weight_decay", "AdamW"))
            if training.optimizer != owner
        ]
        if not can_weigh_classes(project):
            unused.append("class_weights")
        self._basic.show_values(training)
        self._advanced.show_values(training, without=unused)
        self._augmentation_form.show_values(training.augmentation)
        self._augmentation.setVisible(input_kind(project).can_augment)
        self._preview_augmentation()

    def _preview_augmentation(self) -> None:
        dataset, training = self._lab.data.dataset, self._document.project.training
        if self._popover.isVisible() and dataset and dataset.inputs.ndim == 4:
            pictures = dataset.inputs[dataset.train[:_PREVIEWED]].repeat(4, axis=0)
            self._preview.show_pictures(augmentation.preview(pictures, training.augmentation, training.seed))

    def _set(self, name: str, value: object) -> None:
        edited = self._document.project.with_training(**{name: value})
        self._document.edit(edited, _(settings_of(Training)[name].label), merge=name)

    def _set_augmentation(self, name: str, value: object) -> None:
        project = self._document.project
        edited = project.with_training(augmentation=replace(project.training.augmentation, **{name: value}))
        self._document.edit(edited, _("Augmentation"), merge=name)
