"""The file dialogs and the yes-or-no questions."""

from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox, QWidget

from core.i18n import _
from gui.state.preferences import Preferences


def kind(title: str, suffixes: Iterable[str]) -> str:
    """One entry of a file dialog's filter."""
    return f"{title} ({' '.join(f'*{suffix}' for suffix in suffixes)})"


def _or_any(kinds: str) -> str:
    return kinds + ";;" + kind(_("All files"), [""])


def _translate_labels() -> None:
    """Qt shows a dialog of its own where the desktop offers none, and its catalogue lacks these two texts."""
    dialog = QApplication.activeModalWidget()
    if isinstance(dialog, QFileDialog) and not dialog.testAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen):
        dialog.setLabelText(QFileDialog.DialogLabel.LookIn, _("&Look in:"))
        dialog.setLabelText(QFileDialog.DialogLabel.FileType, _("Files of &type:"))


def translate_next_dialog() -> None:
    QTimer.singleShot(0, _translate_labels)


class Dialogs:
    def __init__(self, window: QWidget, preferences: Preferences) -> None:
        self.window, self._preferences = window, preferences

    def over(self, window: QWidget) -> "Dialogs":
        return Dialogs(window, self._preferences)

    def _folder(self) -> Path:
        documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
        return Path(self._preferences.text("folder") or documents)

    def _chosen(self, name: str) -> Path | None:
        if name:
            self._preferences.set("folder", str(Path(name).parent))
        return Path(name) if name else None

    def files(self, title: str, kinds: str) -> list[Path]:
        translate_next_dialog()
        names = QFileDialog.getOpenFileNames(self.window, title, str(self._folder()), _or_any(kinds))[0]
        return [path for name in names if (path := self._chosen(name))]

    def file(self, title: str, kinds: str) -> Path | None:
        translate_next_dialog()
        return self._chosen(
            QFileDialog.getOpenFileName(self.window, title, str(self._folder()), _or_any(kinds))[0]
        )

    def folder(self, title: str) -> Path | None:
        translate_next_dialog()
        return self._chosen(QFileDialog.getExistingDirectory(self.window, title, str(self._folder())))

    def destination(self, title: str, name: str, kinds: dict[str, str]) -> Path | None:
        """`kinds` gives a title for each suffix. The path has one of them."""
        filters = {kind(each, [suffix]): suffix for suffix, each in kinds.items()}
        start = str(self._folder() / (name + next(iter(kinds))))
        translate_next_dialog()
        typed, chosen = QFileDialog.getSaveFileName(self.window, title, start, ";;".join(filters))
        path = self._chosen(typed)
        if path is None or path.name.lower().endswith(tuple(map(str.lower, kinds))):
            return path
        # The dialog has asked about replacing only the name as it was typed.
        path = path.with_name(path.name + filters.get(chosen, next(iter(kinds))))
        question = _("“{name}” exists already. Replace it?").format(name=path.name)
        return path if not path.exists() or self.ask(question, "", _("Replace")) == 0 else None

    def ask(self, question: str, detail: str, *answers: str) -> int | None:
        """The place of the chosen answer, or None for Cancel. The first is the default."""
        box = QMessageBox(
            QMessageBox.Icon.Question, "LayerLab", f"{question}\n\n{detail}".strip(), parent=self.window
        )
        box.setTextFormat(Qt.TextFormat.PlainText)
        roles = (QMessageBox.ButtonRole.AcceptRole, QMessageBox.ButtonRole.DestructiveRole)
        buttons = [box.addButton(answer, role) for answer, role in zip(answers, roles, strict=False)]
        box.addButton(_("Cancel"), QMessageBox.ButtonRole.RejectRole)
        box.setDefaultButton(buttons[0])
        box.exec()
        chosen = next((place for place, each in enumerate(buttons) if each is box.clickedButton()), None)
        box.deleteLater()
        return chosen
