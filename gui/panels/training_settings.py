"""Step 3 in the sidebar: how to train. What a beginner does not need opens in a popover."""

from msgspec.structs import replace
from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QHideEvent, QKeyEvent, QMouseEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QFrame, QWidget

from core.i18n import _
from core.project.project import Project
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


def unused_settings(project: Project) -> list[str]:
    """The fields of `Training` that change nothing in this project."""
    owners = {"momentum": "SGD", "weight_decay": "AdamW"}
    unused = [name for name, owner in owners.items() if project.training.optimizer != owner]
    return unused if can_weigh_classes(project) else [*unused, "class_weights"]


def can_augment(project: Project) -> bool:
    return input_kind(project).can_augment and not project.has_encoder


class _Popover(QFrame):
    """It lies over the workspace. Qt's own popup would keep the click that closes it, and every shortcut."""

    def __init__(self, workspace: QWidget, opener: QWidget) -> None:
        super().__init__(workspace)
        configured(self, visible=False, focusPolicy=Qt.FocusPolicy.ClickFocus)
        self._opener = opener

    def showEvent(self, event: QShowEvent) -> None:
        app = QApplication.instance()
        assert app
        app.installEventFilter(self)

    def hideEvent(self, event: QHideEvent) -> None:
        app = QApplication.instance()
        assert app
        app.removeEventFilter(self)
        commit_typing(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent) and event.type() == QEvent.Type.MouseButtonPress:
            # A list that drops down from a setting is a window of its own.
            is_in_window = isinstance(watched, QWidget) and watched.window() is self.window()
            at = event.globalPosition().toPoint()
            is_on_it = any(each.rect().contains(each.mapFromGlobal(at)) for each in (self, self._opener))
            if is_in_window and not is_on_it:
                self.hide()
        elif event.type() == QEvent.Type.Resize and watched is self.parent():
            self.hide()
        return False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.hide()
            self._opener.setFocus()
        else:
            super().keyPressEvent(event)


class TrainingSettings(View):
    def __init__(self, lab: Lab, workspace: QWidget) -> None:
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
        more = button(_("Advanced"), self._toggle, "link", "sliders", "advanced")
        self._workspace = workspace
        self._popover = configured(_Popover(workspace, more), objectName="advanced-settings")
        self._popover.setProperty("look", "popover")
        self._popover.setLayout(column(self._advanced, self._augmentation, gap=10, margin=14))
        self._popover.setFixedWidth(theme.px(410))
        self.setLayout(column(row(step_heading(3, _("Training")), None, more), self._basic, gap=2, margin=12))
        self._basic.edited.connect(self._set)
        self._advanced.edited.connect(self._set)
        self._augmentation_form.edited.connect(self._set_augmentation)
        self.follow(self._redraw, lab.document.changed, lab.data.changed)
        lab.page_wanted.connect(self._popover.hide)

    def _toggle(self) -> None:
        popover = self._popover
        if popover.isVisible():
            popover.hide()
            return
        self._place()
        popover.show()
        popover.raise_()
        popover.setFocus()
        self._preview_augmentation()

    def _place(self) -> None:
        popover = self._popover
        popover.adjustSize()
        corner = self.mapTo(self._workspace, QPoint(self.width(), self.height() - theme.px(8)))
        left = min(corner.x(), self._workspace.width() - popover.width())
        popover.move(left, max(0, corner.y() - popover.height()))

    def hideEvent(self, event: QHideEvent) -> None:
        self._popover.hide()

    def _redraw(self) -> None:
        project = self._document.project
        training = project.training
        self._basic.show_values(training)
        self._advanced.show_values(training, without=unused_settings(project))
        self._augmentation_form.show_values(training.augmentation)
        self._augmentation.setVisible(can_augment(project))
        if self._popover.isVisible():
            self._place()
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
