"""Opening the window or drawing a report, or saying in a sentence why that cannot be done."""

import ctypes
import gc
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from core.i18n import _
from core.problems import Problem, reading

if TYPE_CHECKING:
    from core.files.work import Work

_PACKAGES = (
    "libegl1 libgl1 libglib2.0-0 libfontconfig1 libdbus-1-3 libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 "
    "libxcb-keysyms1 libxcb-shape0"
)


def open_window(file: Path | None, example_name: str | None) -> int:
    # All that the launch makes is here to stay. The window's `Collector` takes over from there.
    gc.disable()
    if example_name is not None:
        from core.project.examples import example

        example(example_name)
    if file:
        with reading(file):
            file.stat()
    with _naming_missing_libraries():
        _require_screen()
        from gui.shell.app import run
    return run(file, example_name)


def write_report(work: "Work", path: Path) -> None:
    with _naming_missing_libraries():
        from gui.report.command import export_report
    export_report(work, path)


@contextmanager
def _naming_missing_libraries() -> Iterator[None]:
    try:
        yield
    except (ImportError, OSError) as error:
        library = re.search(r"lib[\w+.-]+\.so[\d.]*", str(error.__cause__ or error))
        cause = _("On Debian or Ubuntu, install it with: sudo apt install {packages}").format(
            packages=_PACKAGES
        )
        if library is None:
            raise
        raise Problem(
            _("LayerLab needs the system library {name}.").format(name=library[0]), cause
        ) from error


def _require_screen() -> None:
    """Qt would end the process with a crash and a message for programmers, so look before it does."""
    platform, wayland = os.environ.get("QT_QPA_PLATFORM", ""), os.environ.get("WAYLAND_DISPLAY")
    has_wayland = wayland and Path(os.environ.get("XDG_RUNTIME_DIR", ""), wayland).exists()
    if sys.platform != "linux" or platform not in ("", "xcb") or (has_wayland and not platform):
        return
    if os.environ.get("DISPLAY"):
        from PySide6.QtCore import QLibraryInfo

        ctypes.CDLL(
            str(Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath), "platforms", "libqxcb.so"))
        )
        if _display_answers():
            return
    raise Problem(
        _("LayerLab found no display to open its window on."),
        _("Start it from a desktop, or train without a window: layerlab train --example digits"),
    )


def _display_answers() -> bool:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    # It stays open: a server whose last client leaves starts afresh, and would refuse Qt meanwhile.
    return not xcb.xcb_connection_has_error(connection)
