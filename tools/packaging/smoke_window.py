"""The smoke test's turn at the window, on Linux: xdotool is its hand, and it sees as a screen reader does.

So the app needs no door for tests. It takes Xvfb, xdotool and dbus-daemon.
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from jeepney import DBusAddress, DBusErrorResponse, new_method_call
from jeepney.bus_messages import message_bus
from jeepney.io.blocking import DBusConnection, open_dbus_connection
from jeepney.wrappers import unwrap_msg
from PIL import ImageGrab

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT))

from tools.videos import scene, write_video

if TYPE_CHECKING:
    from smoke_app import App

T = TypeVar("T")
DISPLAY = os.environ.get("SMOKE_DISPLAY", ":74")
SCREENSHOT = ROOT / "build" / "smoke.png"
_WINDOW_LIBRARIES = ("libpython", "libQt6Core", "libxcb-cursor", "libxcb-icccm", "libxkbcommon-x11")
_VIDEO_LIBRARIES = ("libffmpegmediaplugin", "libavcodec", "libpulse", "libva.", "libva-drm", "libXrandr")
_ACCESSIBLE = "org.a11y.atspi.Accessible"
# The app may run as another user than this script.
_BUS = """<busconfig><listen>unix:tmpdir=/tmp</listen><policy context="default">
<allow user="*"/><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/>
</policy></busconfig>"""


def eventually(what: str, look: Callable[[], T | None], seconds: float = 300) -> T:
    deadline = time.monotonic() + seconds
    while not (seen := look()):
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.2)
    return seen


def xdotool(*arguments: object) -> None:
    subprocess.run(["xdotool", *map(str, arguments)], env={**os.environ, "DISPLAY": DISPLAY}, check=True)


class Widget:
    """One node of the AT-SPI tree."""

    def __init__(self, bus: DBusConnection, owner: str, path: str = "/org/a11y/atspi/accessible/root"):
        self._bus, self._owner, self._path = bus, owner, path

    def _call(self, interface: str, method: str, signature: str | None = None, *arguments: object) -> Any:
        call = new_method_call(DBusAddress(self._path, self._owner, interface), method, signature, arguments)
        return unwrap_msg(self._bus.send_and_get_reply(call, timeout=60))[0]

    def get(self, name: str) -> str:
        return str(self._call("org.freedesktop.DBus.Properties", "Get", "ss", _ACCESSIBLE, name)[1])

    def role(self) -> str:
        return str(self._call(_ACCESSIBLE, "GetRoleName"))

    def walk(self) -> Iterator["Widget"]:
        for _owner, path in self._call(_ACCESSIBLE, "GetChildren"):
            child = Widget(self._bus, self._owner, path)
            yield child
            yield from child.walk()

    def point(self, across: float = 0.5, down: float = 0.5) -> tuple[int, int]:
        x, y, width, height = self._call("org.a11y.atspi.Component", "GetExtents", "u", 0)
        return round(x + across * width), round(y + down * height)

    def click(self) -> None:
        xdotool("mousemove", *self.point(), "click", 1)


def find(bus: DBusConnection, name: str, role: str | None = None) -> Widget:
    """By its objectName, or by its text."""

    def is_it(widget: Widget) -> bool:
        is_named = widget.get("AccessibleId").endswith(f".{name}") or widget.get("Name") == name
        return is_named and role in (None, widget.role())

    def look() -> Widget | None:
        for owner in bus.send_and_get_reply(message_bus.ListNames()).body[0]:
            if owner.startswith(":") and owner != bus.unique_name:
                # A widget may go away while we look.
                with suppress(DBusErrorResponse):
                    for widget in Widget(bus, owner).walk():
                        if is_it(widget):
                            return widget
        return None

    return eventually(name, look, 60)


@contextmanager
def server(*command: str) -> Iterator[str]:
    """Yield the line that it prints once it is ready."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            line = process.stdout.readline() if process.stdout else ""
            assert line, f"{command[0]} did not start"
            yield line.strip()
        finally:
            process.terminate()


@contextmanager
def window(app: "App", arguments: Sequence[str], libraries: Sequence[str]) -> Iterator[DBusConnection]:
    """By the end, it must have loaded its own copies of `libraries`."""
    settings = app.home / "bus.conf"
    settings.write_text(_BUS)
    with (
        server("Xvfb", DISPLAY, "-displayfd", "1", "-screen", "0", "1366x768x24", "-noreset"),
        server("dbus-daemon", f"--config-file={settings}", "--print-address") as address,
        open_dbus_connection(address) as bus,
        app.opened(*arguments, DISPLAY=DISPLAY, AT_SPI_BUS_ADDRESS=address) as process,
    ):
        try:
            yield bus
        finally:
            ImageGrab.grab(xdisplay=DISPLAY).save(SCREENSHOT)
        _require_own_libraries(process.pid, app.folder, libraries)
        process.terminate()
        assert process.wait(60) == 0, f"it ended with status {process.returncode}"


def train_and_draw(app: "App", seven: Sequence[tuple[float, float]]) -> str:
    with window(app, ("--example", "digits"), _WINDOW_LIBRARIES) as bus:
        return f"{_train(bus)}; {_draw(bus, seven)}"


def add_a_video(app: "App") -> str:
    """To a class of the project of photos. One second of video makes a take of six."""
    video = write_video(app.home / "take.avi", scene((220, 30, 30), place=0, count=30))
    with window(app, ("formas.layerlab",), _VIDEO_LIBRARIES) as bus:
        find(bus, "Data", "page tab").click()
        count = find(bus, "class-count")
        find(bus, "class-add").click()
        # A menu that pops up is not in the tree. Its first item asks for files.
        xdotool("sleep", 2, "key", "Down", "Return")
        find(bus, "fileNameEdit").click()
        xdotool("key", "ctrl+a", "type", f"~/{video.name}")
        xdotool("key", "Return")
        eventually("the take", lambda: count.get("Name") == "15 photos · 1 take", 60)
    return "as a take of 6 frames"


def _train(bus: DBusConnection) -> str:
    status = find(bus, "run-status")
    find(bus, "train").click()
    eventually("the end of training", lambda: status.get("Name").startswith(("Finished", "Training failed")))
    assert status.get("Name").startswith("Finished"), status.get("Name")
    return status.get("Name")


def _draw(bus: DBusConnection, seven: Sequence[tuple[float, float]]) -> str:
    find(bus, "Try it").click()
    pad, guess = find(bus, "digit-pad"), find(bus, "digit-guess")
    xdotool("mousemove", *pad.point(*seven[0]), "mousedown", 1)
    for place in seven[1:]:
        xdotool("mousemove", *pad.point(*place), "sleep", 0.05)
    xdotool("mouseup", 1, "sleep", 1)
    eventually("the guess 7", lambda: guess.get("Name") == "7", 60)
    return f"a drawn 7 read as 7, {find(bus, 'digit-guess-verdict').get('Name')}"


def _require_own_libraries(process: int, folder: Path, names: Sequence[str]) -> None:
    """This computer may have what a lab's lacks, and so hide a gap in the bundle."""
    loaded = {line.split(maxsplit=5)[-1] for line in Path(f"/proc/{process}/maps").read_text().splitlines()}
    for name in names:
        copies = [path for path in loaded if name in path]
        assert copies and all(Path(path).is_relative_to(folder) for path in copies), (name, copies)
