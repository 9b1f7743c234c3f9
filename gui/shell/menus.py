"""The menu bar."""

import sys
from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import QUrl, Signal
from PySide6.QtGui import QAction, QActionGroup, QDesktopServices, QKeySequence
from PySide6.QtWidgets import QApplication, QFrame, QMenu, QMenuBar, QTabWidget, QWidget

from core.i18n import LANGUAGES, _
from core.paths import log_file
from gui.files.actions import Actions
from gui.files.files import Files
from gui.shell.about import show_about
from gui.shell.manual import show_manual
from gui.state.lab import Lab
from gui.state.preferences import Preferences
from gui.widgets.basics import configured


def _fill(menu: QMenu, *entries: QAction | QMenu | None) -> QMenu:
    for entry in entries:
        if entry is None:
            menu.addSeparator()
        elif isinstance(entry, QMenu):
            menu.addMenu(entry)
        else:
            menu.addAction(entry)
    return menu


def _one_of(
    menu: QMenu, options: Iterable[tuple[str, str]], current: str, choose: Callable[[str], object]
) -> QMenu:
    group = QActionGroup(menu)
    for value, text in options:
        action = menu.addAction(text, partial(choose, value))
        action.setCheckable(True)
        action.setChecked(value == current)
        group.addAction(action)
    return menu


class Menus(QMenuBar):
    quit_wanted = Signal()
    presentation_toggled = Signal()
    sidebar_toggled = Signal()
    # The name of a preference, and the value that was chosen for it.
    preferred = Signal(str, str)

    def __init__(
        self, lab: Lab, files: Files, actions: Actions, preferences: Preferences, presenting: bool
    ) -> None:
        super().__init__()
        configured(self, accessibleName=_("Menus"))
        self._lab, self._files, self._actions, self._preferences = lab, files, actions, preferences
        for menu in (self._file(), self._edit(), self._run(), self._view(presenting), self._help()):
            self.addMenu(menu)

    def _refilled(self, title: str, fill: Callable[[QMenu], object]) -> QMenu:
        """A menu that is filled each time it opens."""
        menu = QMenu(title, self)

        def refill() -> None:
            menu.clear()
            fill(menu)

        menu.aboutToShow.connect(refill)
        return menu

    def _file(self) -> QMenu:
        files, make, keys = self._files, self._actions.make, QKeySequence.StandardKey
        quit = make(_("Quit"), self.quit_wanted.emit, "Ctrl+Q")
        quit.setMenuRole(QAction.MenuRole.QuitRole)
        return _fill(
            QMenu(_("&File"), self),
            self._actions.home,
            make(_("New empty project"), files.opening.new, keys.New),
            make(_("Open…"), files.choose_file, keys.Open),
            self._refilled(_("Open recent"), self._list_recent),
            None,
            self._actions.save,
            make(_("Save as…"), files.saving.save_as, "Ctrl+Shift+S"),
            None,
            files.importer.menu(self),
            make(_("Import a Keras model or weights…"), files.models.choose_model),
            make(_("Start from a trained network…"), files.models.choose_source_run),
            self._refilled(_("Export"), self._list_exports),
            None,
            make(_("Report to hand in…"), self._lab.report_wanted.emit),
            make(_("Mark projects…"), self._mark_projects),
            None,
            quit,
        )

    def _mark_projects(self) -> None:
        from gui.panels.results.marking import MarkingDialog

        MarkingDialog(self._lab, self._files).show()

    def _list_recent(self, menu: QMenu) -> None:
        for path in self._preferences.recent:
            menu.addAction(
                f"{path.name} ({path.parent.name})".replace("&", "&&"), partial(self._files.open, path)
            )
        if menu.isEmpty():
            menu.addAction(_("Nothing yet")).setEnabled(False)

    def _list_exports(self, menu: QMenu) -> None:
        # It brings in all of the code generator, which the launch can do without.
        from core.export.exporting import FORMATS

        exporter, tabs = self._files.exporter, self.window().findChild(QTabWidget, "tabs")
        # Clearing a menu deletes its actions, but not the menus that they open.
        for earlier in menu.findChildren(QMenu):
            earlier.deleteLater()
        others = QMenu(_("Other model formats"), menu)
        for name, form in FORMATS.items():
            (menu if form.is_common else others).addAction(f"{form.label}…", partial(exporter.export, name))
        menu.addMenu(others)
        menu.addSeparator()
        menu.addAction(_("History as CSV…"), exporter.export_history)
        menu.addAction(_("Predictions as CSV…"), exporter.export_predictions)
        if tabs and tabs.isVisible():
            menu.addSeparator()
            figures: list[tuple[QWidget, str]] = [
                (w, w.property("figure"))
                for w in self.window().findChildren(QFrame)
                if w.property("figure") and w.isVisible()
            ]
            if tabs.currentWidget().isVisible():
                figures.append((tabs.currentWidget(), _("This whole tab")))
            for widget, title in figures:
                menu.addAction(
                    _("{title} as PNG or SVG…").format(title=title),
                    partial(exporter.export_picture, widget, title),
                )

    def _edit(self) -> QMenu:
        def paste() -> None:
            self._files.take(QApplication.clipboard().mimeData())

        pasting = self._actions.make(_("Paste a picture or a table"), paste, QKeySequence.StandardKey.Paste)
        return _fill(QMenu(_("&Edit"), self), self._actions.undo, self._actions.redo, None, pasting)

    def _run(self) -> QMenu:
        a = self._actions
        devices = self._refilled(_("Device"), self._list_devices)
        devices.setObjectName("devices")
        return _fill(
            QMenu(_("&Run"), self),
            a.train,
            a.pause,
            a.step_batch,
            a.step_epoch,
            a.stop,
            a.resume,
            a.reset,
            None,
            devices,
        )

    def _list_devices(self, menu: QMenu) -> None:
        lab = self._lab
        options = [("auto", _("Auto")), ("CPU", "CPU"), *((name, name) for name in lab.worker.gpus)]
        _one_of(menu, options, lab.training.device, lab.training.set_device)
        if not lab.worker.gpus:
            menu.addSeparator()
            menu.addAction(lab.worker.why_no_gpu()).setEnabled(False)

    def _view(self, presenting: bool) -> QMenu:
        make = self._actions.make
        # macOS keeps F11 for itself, and has standard keys for both. Qt's Meta is its Control key.
        full_screen, hide = ("Ctrl+Meta+F", "Ctrl+Meta+S") if sys.platform == "darwin" else ("F11", "F9")
        presentation = make(_("Presentation mode"), self.presentation_toggled.emit, full_screen)
        sidebar = make(_("Hide or show the sidebar"), self.sidebar_toggled.emit, hide)
        presentation.setCheckable(True)
        presentation.setChecked(presenting)
        looks = [("", _("As the system")), ("light", _("Light")), ("dark", _("Dark"))]
        languages = [("", _("As the system")), *((code, each.name) for code, each in LANGUAGES.items())]
        choices = [
            _one_of(
                QMenu(title, self), options, self._preferences.text(name), partial(self.preferred.emit, name)
            )
            for name, title, options in (("theme", _("Theme"), looks), ("language", _("Language"), languages))
        ]
        return _fill(QMenu(_("&View"), self), presentation, sidebar, None, *choices)

    def _help(self) -> QMenu:
        make = self._actions.make
        about = make(_("About LayerLab"), lambda: show_about(self.window(), self._lab))
        about.setMenuRole(QAction.MenuRole.AboutRole)
        return _fill(
            QMenu(_("&Help"), self),
            make(_("Lessons"), partial(self._lab.page_wanted.emit, "lessons"), "F1"),
            make(_("Manual"), lambda: show_manual(self.window(), "window")),
            make(_("Glossary"), lambda: show_manual(self.window(), "glossary")),
            None,
            make(_("Open the log"), lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(log_file()))),
            about,
        )
