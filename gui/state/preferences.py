"""What the window remembers from one launch to the next."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QLocale, QSettings

from core.i18n import LANGUAGES, system_language
from core.paths import home

_MOST_RECENT = 8


class Preferences:
    def __init__(self) -> None:
        self._stored = QSettings(str(home() / "settings.ini"), QSettings.Format.IniFormat)

    def text(self, name: str) -> str:
        """Empty until it has been set."""
        return str(self._stored.value(name, ""))

    def set(self, name: str, value: str) -> None:
        self._stored.setValue(name, value)

    def blob(self, name: str) -> QByteArray:
        return QByteArray.fromBase64(self.text(name).encode())

    def set_blob(self, name: str, value: QByteArray) -> None:
        self.set(name, bytes(value.toBase64().data()).decode())

    @property
    def language(self) -> str:
        chosen = self.text("language")
        return chosen if chosen in LANGUAGES else system_language(*QLocale.system().uiLanguages())

    @property
    def recent(self) -> list[Path]:
        return [Path(line) for line in self.text("recent").splitlines()]

    def add_recent(self, path: Path) -> None:
        paths = dict.fromkeys([path.resolve(), *self.recent])
        self.set("recent", "\n".join(map(str, list(paths)[:_MOST_RECENT])))
