"""The smoke test's turn at the window, on Windows: it presses keys, and looks at what the window saves."""

import ctypes
import sys
import time
from ctypes import wintypes
from pathlib import Path
from typing import TYPE_CHECKING

from PIL import ImageGrab

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT))

from core.files import project_file
from core.problems import Problem

if TYPE_CHECKING:
    from smoke_app import App

SCREENSHOT = ROOT / "build" / "smoke.png"
_CONTROL, _KEY_UP, _CLOSE = 0x11, 0x2, 0x10
_SECONDS = 600
user32 = ctypes.windll.user32


def window_titled(words: str) -> wintypes.HWND | None:
    found = []

    @ctypes.WINFUNCTYPE(wintypes.BOOL, wintypes.HWND, wintypes.LPARAM)
    def look(handle: int, _extra: int) -> bool:
        window, title = wintypes.HWND(handle), ctypes.create_unicode_buffer(200)
        user32.GetWindowTextW(window, title, len(title))
        if words in title.value and user32.IsWindowVisible(window):
            found.append(window)
        return True

    user32.EnumWindows(look, 0)
    return found[0] if found else None


def press_control(window: wintypes.HWND, letter: str) -> None:
    user32.SetForegroundWindow(window)
    time.sleep(1)
    for key, flags in ((_CONTROL, 0), (ord(letter), 0), (ord(letter), _KEY_UP), (_CONTROL, _KEY_UP)):
        user32.keybd_event(key, 0, flags, 0)
        time.sleep(0.1)


def is_trained_again(project: Path) -> bool:
    try:
        run = project_file.load(project).run
    except Problem:
        return False  # The window is replacing it.
    return run is not None and run.number == 2 and run.state == "finished"


def train_and_save(app: "App", project: Path) -> None:
    """Open `project`, which has one run, as a double click does. Leave it with a second."""
    deadline = time.monotonic() + _SECONDS
    with app.opened(project.name) as process:

        def wait(what: str) -> None:
            time.sleep(3)
            assert process.poll() is None, f"it ended with status {process.returncode}"
            assert time.monotonic() < deadline, f"waited in vain for {what}"

        try:
            while not (window := window_titled(project.stem)):
                wait("the window")
            press_control(window, "R")
            while not is_trained_again(project):
                press_control(window, "S")
                wait("the end of training")
        finally:
            ImageGrab.grab().save(SCREENSHOT)
        press_control(window, "S")
        wait("the last save")
        user32.PostMessageW(window, _CLOSE, 0, 0)
        assert process.wait(60) == 0, f"it ended with status {process.returncode}"
