import ctypes
import os
import plistlib
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from PIL import Image

from core.cli import shortcut
from core.problems import Problem

MAIN = str(Path(__file__).parents[3] / "main.py")
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="follows the XDG specifications")


@pytest.fixture(autouse=True)
def user(tmp_path, monkeypatch):
    folder = tmp_path / "João da Conceição"
    folder.mkdir()
    for name in ("HOME", "USERPROFILE", "APPDATA", "XDG_DATA_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(name, str(folder))
    return folder


@pytest.fixture
def echo(tmp_path, monkeypatch):
    """In Python's place, a program in an awkward folder that prints its arguments."""
    program = tmp_path / """Aula de "IA" d'água \\ $HOME `1`""" / "python"
    program.parent.mkdir()
    program.write_text('#!/bin/sh\nprintf "%s\\n" "$@"\n')
    program.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(program))


def needs(*programs):
    return pytest.mark.skipif(not all(map(shutil.which, programs)), reason=f"needs {programs}")


def output(*command):
    environment = {**os.environ, "LC_ALL": "C.UTF-8"}
    return subprocess.run(command, env=environment, check=True, capture_output=True, text=True).stdout


@on_linux
@needs("gio")
def test_the_desktop_starts_layerlab_with_the_file(echo, user):
    project = user / "lição 1.layerlab"
    project.touch()
    entry = shortcut.install()[0]
    assert output("gio", "launch", entry, project).splitlines() == [MAIN, str(project)]


@on_linux
@needs("gio", "update-mime-database", "update-desktop-database", "desktop-file-validate")
def test_the_desktop_knows_projects_and_what_opens_them(echo, user):
    project = user / "lição 1.layerlab"
    project.write_bytes(b"PK\x03\x04")
    entry = shortcut.install()[0]
    assert output("desktop-file-validate", entry) == ""
    assert shortcut.MIME_TYPE in output("gio", "info", "-a", "standard::content-type", project)
    assert output("gio", "mime", shortcut.MIME_TYPE).splitlines()[0].endswith("layerlab.desktop")


@on_linux
def test_a_moved_bundle_replaces_its_entry_even_with_no_desktop_tools(user, monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    for folder in ("/media/pen drive", "/opt/100% ação"):
        monkeypatch.setattr(sys, "executable", f"{folder}/LayerLab")
        written = shortcut.install()
    assert set(written) == {path for path in user.rglob("*") if path.is_file()}
    assert 'Exec="/opt/100%% ação/LayerLab" %f' in written[0].read_text("utf-8").splitlines()


@on_linux
def test_a_refusal_is_explained(user):
    (user / "icons").touch()
    with pytest.raises(Problem, match=r"could not be added.*icons"):
        shortcut.install()


@pytest.mark.parametrize("frozen", [False, True])
def test_windows_is_asked_for_the_twin_with_no_console(user, monkeypatch, frozen):
    registry, links = {}, {}
    winreg = SimpleNamespace(
        HKEY_CURRENT_USER="HKEY_CURRENT_USER",
        REG_SZ=1,
        SetValue=lambda root, key, kind, value: registry.update({f"{root}\\{key}": value}),
    )
    shell = SimpleNamespace(shell32=SimpleNamespace(SHChangeNotify=lambda *arguments: None))
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "winreg", winreg)
        patch.setattr(ctypes, "windll", shell, raising=False)
        patch.setattr(shortcut, "write_link", lambda path, command, icon: links.update({path: command}))
        patch.setattr(sys, "platform", "win32")
        patch.setattr(sys, "frozen", frozen, raising=False)
        patch.setattr(sys, "executable", str(user / ("LayerLab-console.exe" if frozen else "python.exe")))
        written = shortcut.install()
    target = user / ("LayerLab.exe" if frozen else "pythonw.exe")
    classes = "HKEY_CURRENT_USER\\Software\\Classes\\"
    opener = registry[classes + registry[classes + ".layerlab"] + "\\shell\\open\\command"]
    assert opener == (f'"{target}" "%1"' if frozen else f'"{target}" "{MAIN}" "%1"')
    assert links[written[0]][0] == str(target) and written[1:] == list(registry)


@pytest.mark.skipif(sys.platform != "win32", reason="asks the Windows shell")
def test_a_windows_link_is_made_with_no_powershell(user, monkeypatch):
    from PySide6.QtCore import QFileInfo

    monkeypatch.setenv("PATH", "")
    link = user / "LayerLab.lnk"
    shortcut.write_link(link, [sys.executable, "lição 1.py"], user / "app.ico")
    assert Path(QFileInfo(str(link)).symLinkTarget()).samefile(sys.executable)
    assert '"lição 1.py"'.encode("utf-16-le") in link.read_bytes()


@pytest.mark.skipif(sys.platform == "win32", reason="runs a shell script")
def test_the_macos_launcher_starts_layerlab(echo, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    (app,) = shortcut.install()
    about = plistlib.loads((app / "Contents/Info.plist").read_bytes())
    assert output(app / "Contents/MacOS" / about["CFBundleExecutable"]).splitlines() == [MAIN]
    with Image.open(app / "Contents/Resources" / about["CFBundleIconFile"]) as icon:
        assert icon.format == "ICNS"


def test_the_macos_launcher_never_replaces_the_real_app(user, monkeypatch):
    contents = user / "Applications/LayerLab.app/Contents"
    (contents / "Frameworks").mkdir(parents=True)
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(Problem, match="installed already"):
        shortcut.install()
    assert [path.name for path in contents.iterdir()] == ["Frameworks"]
