"""The menu bar."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QUrl
from PySide6.QtGui import QAction, QActionGroup, QDesktopServices, QKeySequence
from PySide6.QtWidgets import QApplication, QFrame, QMenu, QMenuBar

from core.i18n import LANGUAGES, _
from core.paths import log_file
from gui.files.actions import Actions
from gui.shell.about import show_about
from gui.widgets.basics import configured

if TYPE_CHECKING:
    from gui.shell.window import Window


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
    def __init__(self, window: "Window", actions: Actions) -> None:
        super().__init__()
        configured(self, accessibleName=_("Menus"))
        self._window, self._actions = window, actions
        for menu in (self._file(), self._edit(), self._run(), self._view(), self._help()):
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
        files, make, keys = self._window.files, self._actions.make, QKeySequence.StandardKey
        quit = make(_("Quit"), self._window.quit, "Ctrl+Q")
        quit.setMenuRole(QAction.MenuRole.QuitRole)
        return _fill(
            QMenu(_("&File"), self),
            self._actions.home,
            make(_("New empty project"), files.new, keys.New),
            make(_("Open…"), files.choose_file, keys.Open),
            self._refilled(_("Open recent"), self._list_recent),
            None,
            self._actions.save,
            make(_("Save as…"), files.save_as, "Ctrl+Shift+S"),
            None,
            files.importer.menu(self),
            make(_("Import a Keras model or weights…"), files.choose_model),
            make(_("Start from a trained network…"), files.choose_source_run),
            self._refilled(_("Export"), self._list_exports),
            None,
            quit,
        )

    def _list_recent(self, menu: QMenu) -> None:
        for path in self._window.preferences.recent:
            menu.addAction(
                f"{path.name} ({path.parent.name})".replace("&", "&&"), partial(self._window.files.open, path)
            )
        if menu.isEmpty():
            menu.addAction(_("Nothing yet")).setEnabled(False)

    def _list_exports(self, menu: QMenu) -> None:
        from core.export.exporting import FORMATS

        exporter, workspace = self._window.files.exporter, self._window.workspace
        for name, form in FORMATS.items():
            menu.addAction(f"{form.label}…", partial(exporter.export, name))
        menu.addSeparator()
        menu.addAction(_("History as CSV…"), exporter.export_history)
        menu.addAction(_("Predictions as CSV…"), exporter.export_predictions)
        if workspace and workspace.isVisible():
            menu.addSeparator()
            tabs = workspace.tabs
            figures = [
                (w, w.property("figure"))
                for w in tabs.findChildren(QFrame)
                if w.property("figure") and w.isVisible()
            ]
            for widget, title in [*figures, (tabs.currentWidget(), _("This whole tab"))]:
                menu.addAction(
                    _("{title} as PNG or SVG…").format(title=title),
                    partial(exporter.export_picture, widget, title),
                )

    def _edit(self) -> QMenu:
        def paste() -> None:
            self._window.files.take(QApplication.clipboard().mimeData())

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
        lab = self._window.lab
        options = [("auto", _("Auto")), ("CPU", "CPU"), *((name, name) for name in lab.worker.gpus)]
        _one_of(menu, options, lab.training.device, lab.training.set_device)
        if not lab.worker.gpus:
            menu.addSeparator()
            menu.addAction(lab.worker.why_no_gpu()).setEnabled(False)

    def _view(self) -> QMenu:
        window, make = self._window, self._actions.make
        presenting = make(_("Presentation mode"), window.toggle_presentation, "F11")
        sidebar = make(_("Hide or show the sidebar"), window.toggle_sidebar, "F9")
        presenting.setCheckable(True)
        presenting.setChecked(window.presenting)
        looks = [("", _("As the system")), ("light", _("Light")), ("dark", _("Dark"))]
        languages = [("", _("As the system")), *LANGUAGES.items()]
        choices = [
            _one_of(QMenu(title, self), options, window.preferences.text(name), partial(window.prefer, name))
            for name, title, options in (("theme", _("Theme"), looks), ("language", _("Language"), languages))
        ]
        return _fill(QMenu(_("&View"), self), presenting, sidebar, None, *choices)

    def _help(self) -> QMenu:
        window, make = self._window, self._actions.make
        about = make(_("About LayerLab"), lambda: show_about(window, window.lab))
        about.setMenuRole(QAction.MenuRole.AboutRole)
        return _fill(
            QMenu(_("&Help"), self),
            make(_("Lessons"), partial(window.lab.page_wanted.emit, "lessons"), "F1"),
            make(_("Open the log"), lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(log_file()))),
            about,
        )
