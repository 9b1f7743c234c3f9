"""The one window. Its contents hold no state, so a new theme or language simply builds them anew."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QLibraryInfo, QLocale, QMimeData, QSize, Qt, QTimer, QTranslator
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QStackedWidget, QWidget
from shiboken6 import delete

from core import i18n
from gui.files.actions import Actions
from gui.files.dialogs import Dialogs
from gui.files.files import Files
from gui.files.recovery import Recovery
from gui.lessons.tutor import Tutor
from gui.panels.start import StartPage
from gui.shell.menus import Menus
from gui.shell.tab_order import follow_layout
from gui.state.lab import Lab
from gui.state.preferences import Preferences
from gui.style import theme
from gui.style.icons import icon
from gui.widgets.basics import column, configured
from gui.widgets.message import Message

if TYPE_CHECKING:
    from gui.shell.workspace import Workspace

# Room for the title bar and the borders, whose sizes are not known until the window is shown.
_FRAME = QSize(16, 48)


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        configured(self, acceptDrops=True)
        self.lab, self.preferences = Lab(), Preferences()
        self.files = Files(self.lab, Dialogs(self, self.preferences), self.preferences)
        self.recovery = Recovery(self.lab, self.files)
        self.tutor = Tutor(self.lab, self.files)
        self.workspace: Workspace | None = None
        self.presenting = False
        self._discarding = self._ended = False
        self._qt_words = QTranslator(self)
        self.setWindowIcon(icon("app"))
        self._build()
        self.lab.page_wanted.connect(self.show_page)
        self.lab.report_wanted.connect(self._open_report)
        self.lab.notices.changed.connect(self._show_notices)
        self.recovery.offer_changed.connect(self._show_notices)
        self.lab.document.saved_changed.connect(self._show_title)
        QApplication.styleHints().colorSchemeChanged.connect(self._rebuild_soon)
        self.resize((self.screen().availableSize() - _FRAME).boundedTo(QSize(1366, 800)))
        self.restoreGeometry(self.preferences.blob("geometry"))

    # Building

    def _build(self) -> None:
        self._apply_preferences()
        content = QWidget()
        self._actions = Actions(self.lab, self.files, content)
        self._start, self.workspace, self._screens = StartPage(self.lab, self.files), None, QStackedWidget()
        self._start.back.hide()
        self._start.setFocus()
        self._screens.addWidget(self._start)
        self._notice, self._offer = Message("notice", dismiss=self.lab.notices.clear), Message("recovery")
        self._messages = QWidget()
        self._messages.setLayout(column(self._offer, self._notice, gap=4, margin=6))
        content.setLayout(column((self._screens, 1), self._messages, gap=0))
        self.setCentralWidget(content)
        self.setMenuBar(self._menus())
        self._show_notices()
        self._show_title()

    def _menus(self) -> Menus:
        menus = Menus(self.lab, self.files, self._actions, self.preferences, self.presenting)
        menus.quit_wanted.connect(self.quit)
        menus.presentation_toggled.connect(self.toggle_presentation)
        menus.sidebar_toggled.connect(self.toggle_sidebar)
        menus.preferred.connect(self.prefer)
        return menus

    def _apply_preferences(self) -> None:
        app, language, look = (
            QApplication.instance(),
            self.preferences.language,
            self.preferences.text("theme"),
        )
        assert isinstance(app, QApplication)
        i18n.set_language(language)
        QLocale.setDefault(QLocale(language))
        app.removeTranslator(self._qt_words)
        if self._qt_words.load(
            f"qtbase_{language}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
        ):
            app.installTranslator(self._qt_words)
        dark = look == "dark" or (not look and app.styleHints().colorScheme() == Qt.ColorScheme.Dark)
        theme.apply(app, dark, self.presenting)

    def _rebuild_soon(self) -> None:
        """Not at once: the menu that asked for it is among the things replaced."""
        QTimer.singleShot(0, self, self._rebuild)

    def _rebuild(self) -> None:
        page, on_start = (
            self.workspace.page if self.workspace else None,
            self._screens.currentWidget() is self._start,
        )
        # Gone before the style changes, which would otherwise restyle every one of its widgets first.
        if content := self.takeCentralWidget():
            delete(content)
        self._build()
        if page:
            self.show_page(page)
        if on_start:
            self.show_page("start")

    def show_page(self, name: str) -> None:
        if name == "start":
            self._start.back.setVisible(self.workspace is not None)
            self._screens.setCurrentWidget(self._start)
            return
        if self.workspace is None:
            # It brings in the builder and the lessons' panels, which the start page does not need.
            from gui.shell.workspace import Workspace

            self.lab.data.refresh()
            self.workspace = Workspace(self.lab, self.files, self._actions, self.tutor)
            self._screens.addWidget(self.workspace)
        if self._screens.currentWidget() is not self.workspace:
            self._screens.setCurrentWidget(self.workspace)
            self.workspace.setFocus()
        if name == "lessons":
            self.tutor.open()
        self.workspace.show_page("" if name == "lessons" else name)

    def _open_report(self) -> None:
        # It brings in the charts, which the launch can do without.
        from gui.report.dialog import ReportDialog

        ReportDialog(self.lab, self.files.dialogs).show()

    def _show_notices(self) -> None:
        shown = ((self._notice, self.lab.notices.current), (self._offer, self.recovery.offer))
        for message, notice in shown:
            if notice:
                message.say(notice.tone, notice.headline, notice.cause, notice.actions)
            else:
                message.hide()
        self._messages.setVisible(any(notice for _message, notice in shown))

    def _show_title(self) -> None:
        self.setWindowTitle(f"{self.lab.document.name.replace('[*]', '[*][*]')}[*] – LayerLab")
        self.setWindowModified(self.lab.document.modified)

    # What the View menu asks for

    def prefer(self, name: str, value: str) -> None:
        self.preferences.set(name, value)
        self._rebuild_soon()

    def toggle_presentation(self) -> None:
        self.presenting = not self.presenting
        if self.presenting:
            self.preferences.set_blob("geometry", self.saveGeometry())
            self.showFullScreen()
        else:
            self.showNormal()
            self.restoreGeometry(self.preferences.blob("geometry"))
        self._rebuild_soon()

    def toggle_sidebar(self) -> None:
        if self.workspace:
            self.workspace.folder.toggle()

    def focusNextPrevChild(self, forwards: bool) -> bool:
        follow_layout(self._screens)
        return super().focusNextPrevChild(forwards)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.presenting:
            self.toggle_presentation()

    # Dropping and closing

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(
            event.source() is None and (event.mimeData().hasUrls() or event.mimeData().hasImage())
        )

    def dropEvent(self, event: QDropEvent) -> None:
        given = QMimeData()
        given.setUrls(event.mimeData().urls())
        if event.mimeData().hasImage():
            given.setImageData(event.mimeData().imageData())
        # Always a copy, or a file manager might delete what it thinks was moved.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        # The program that it came from is frozen until this returns, and a dialog may follow.
        QTimer.singleShot(0, self, lambda: self.files.take(given))

    def quit(self) -> None:
        def leave() -> None:
            self._discarding = True
            self.close()

        self.files.saving.discarding(leave)

    def closeEvent(self, event: QCloseEvent) -> None:
        """The user is asked about unsaved work. When the system closes us, recovery keeps it instead."""
        if event.spontaneous() and self.lab.document.modified and not self._discarding:
            event.ignore()
            QTimer.singleShot(0, self, self.quit)
        else:
            self.end()

    def end(self) -> None:
        if not self._ended:
            self._ended = True
            if not self.presenting:
                self.preferences.set_blob("geometry", self.saveGeometry())
            self.hide()
            self.lab.close()
            self.recovery.close(self._discarding)
            QApplication.removeTranslator(self._qt_words)
