"""A menu entry and the .layerlab file type, for this user only, so that it needs no administrator."""

import html
import io
import os
import plistlib
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import platformdirs

import resources
from core.atomic_write import replacing
from core.cli.windows_link import write_link
from core.files.project_file import SUFFIX
from core.i18n import _
from core.paths import is_bundle, own_command
from core.problems import Problem

MIME_TYPE = "application/x-layerlab"
_WINDOWS_TYPE = "LayerLab.Project"


def install() -> list[Path | str]:
    """Return the places written: files, and on Windows registry keys."""
    on_system = {"win32": _on_windows, "darwin": _on_macos}.get(sys.platform, _on_linux)
    try:
        return on_system(_launch_command())
    except (OSError, subprocess.CalledProcessError) as error:
        cause = _("The system refused it: {reason}").format(reason=getattr(error, "stderr", None) or error)
        raise Problem(_("The shortcut could not be added."), cause) from error


def _launch_command() -> list[str]:
    program, *arguments = own_command()
    if sys.platform == "win32":
        # The twin that opens no console.
        program = str(Path(program).with_name("LayerLab.exe" if is_bundle() else "pythonw.exe"))
    return [program, *arguments]


def _write(path: Path, content: bytes) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as file:
        file.write(content)
    return path


def _on_linux(command: list[str]) -> list[Path | str]:
    data = platformdirs.user_data_path()
    icon = _write(
        data / "icons/hicolor/scalable/apps/layerlab.svg", resources.path("icons", "app.svg").read_bytes()
    )
    entry = _write(data / "applications/layerlab.desktop", _desktop_entry(command).encode())
    file_type = _write(data / "mime/packages/layerlab.xml", _mime_package().encode())
    # Desktops read these through caches. The icons' cache counts as stale once its folder is newer.
    os.utime(data / "icons/hicolor")
    for program, folder in (("update-mime-database", "mime"), ("update-desktop-database", "applications")):
        if shutil.which(program):
            _run(program, str(data / folder))
    return [entry, icon, file_type]


def _desktop_entry(command: list[str]) -> str:
    fields = {
        "Type": "Application",
        "Name": "LayerLab",
        "Comment": _("Build, train and question neural networks"),
        "Exec": " ".join([*map(_desktop_argument, command), "%f"]),
        "Icon": "layerlab",
        "Categories": "Education;ComputerScience;",
        "MimeType": f"{MIME_TYPE};",
        "StartupWMClass": "LayerLab",
    }
    return "[Desktop Entry]\n" + "".join(f"{key}={value}\n" for key, value in fields.items())


def _desktop_argument(text: str) -> str:
    """The Desktop Entry Specification escapes it twice: as a quoted argument, then as a string."""
    quoted = re.sub(r'["`$\\]', r"\\\g<0>", text).replace("%", "%%")
    return '"' + quoted.replace("\\", "\\\\").replace("\n", "\\n") + '"'


def _mime_package() -> str:
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="{MIME_TYPE}">
    <comment>{html.escape(_("LayerLab project"))}</comment>
    <icon name="layerlab"/>
    <glob pattern="*{SUFFIX}"/>
  </mime-type>
</mime-info>
"""


def _on_windows(command: list[str]) -> list[Path | str]:
    icon = resources.path("icons", "app.ico")
    classes = {
        SUFFIX: _WINDOWS_TYPE,
        _WINDOWS_TYPE: _("LayerLab project"),
        rf"{_WINDOWS_TYPE}\DefaultIcon": f"{icon},0",
        rf"{_WINDOWS_TYPE}\shell\open\command": " ".join(f'"{part}"' for part in (*command, "%1")),
    }
    _register({rf"Software\Classes\{key}": value for key, value in classes.items()})
    link = Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs/LayerLab.lnk")
    link.parent.mkdir(parents=True, exist_ok=True)
    write_link(link, command, icon)
    return [link, *(rf"HKEY_CURRENT_USER\Software\Classes\{key}" for key in classes)]


def _register(values: dict[str, str]) -> None:
    if sys.platform == "win32":
        import ctypes
        import winreg

        for key, value in values.items():
            winreg.SetValue(winreg.HKEY_CURRENT_USER, key, winreg.REG_SZ, value)
        associations_changed = 0x08000000
        ctypes.windll.shell32.SHChangeNotify(associations_changed, 0, None, None)


def _on_macos(command: list[str]) -> list[Path | str]:
    """Only a launcher. Finder hands a file to an app as an event, which a script cannot receive."""
    from PIL import Image

    if is_bundle():
        cause = _("Drag it into Applications. It then opens .layerlab files too.")
        raise Problem(_("On macOS, the LayerLab app needs no shortcut."), cause)
    app = Path.home() / "Applications" / "LayerLab.app"
    if (app / "Contents" / "Frameworks").exists():
        cause = _("Nothing was changed. It is at {path}.").format(path=app)
        raise Problem(_("The LayerLab app is installed already."), cause)
    about = {
        "CFBundleName": "LayerLab",
        "CFBundleIdentifier": "org.layerlab.launcher",
        "CFBundlePackageType": "APPL",
        "CFBundleExecutable": "LayerLab",
        "CFBundleIconFile": "app.icns",
    }
    icon = io.BytesIO()
    with Image.open(resources.path("icons", "app.ico")) as picture:
        picture.save(icon, "ICNS")
    _write(app / "Contents/Info.plist", plistlib.dumps(about))
    _write(app / "Contents/Resources/app.icns", icon.getvalue())
    script = f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n'
    _write(app / "Contents/MacOS/LayerLab", script.encode()).chmod(0o755)
    return [app]


def _run(*command: str) -> None:
    subprocess.run(command, check=True, capture_output=True, text=True, errors="replace")
