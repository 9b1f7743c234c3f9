"""Build the Windows app on Linux, under Wine, and smoke-test it. Wine is not Windows, but finds most faults.

The set-up is kept in ~/.cache/layerlab-wine, for every checkout. Delete that folder to start afresh.
"""

import argparse
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

from tools import bundle

HOME = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "layerlab-wine"
PYTHON_VERSION = "3.11"
UV = os.environ.get("UV", "uv")
PROGRAMS = ("wine", "Xvfb", "x86_64-w64-mingw32-ld", "micromamba", UV)
# Libraries of Windows 10 that Wine 8 lacks or gets wrong, and the little that each must export.
STAND_INS = {
    "bcryptprimitives": ["ProcessPrng=advapi32.SystemFunction036"],
    "icuuc": ["DllMain"],
    "mscms": [
        "GetColorProfileFromHandle=Zero",
        "CloseColorProfile=Zero",
        "WcsCreateIccProfile=Zero",
        "OpenColorProfileW=Zero",
    ],
}
STAND_IN_CODE = ".text\n.globl DllMain,Zero\nDllMain: mov $1,%eax\nret\nZero: xor %eax,%eax\nret\n"
NOT_FROM_WINE = "mscms,ucrtbase,msvcp140,msvcp140_1,msvcp140_2,vcruntime140,vcruntime140_1,concrt140"


def windows_python(name: str, needed: list[str]) -> Path:
    """The folder of a Python for Windows that has exactly the `needed` libraries."""
    folder = HOME / name
    if not (folder / "ready").exists():
        shutil.rmtree(folder, ignore_errors=True)
        source = ("--platform", "win-64", "-c", "conda-forge", f"python={PYTHON_VERSION}")
        bundle.run("micromamba", "create", "--quiet", "--yes", "-p", folder, *source)
        # To Windows, this and Lib are one name.
        shutil.rmtree(folder / "lib", ignore_errors=True)
        (folder / "ready").touch()
    target = ("--python-platform", "x86_64-pc-windows-msvc", "--python-version", PYTHON_VERSION)
    target += ("--target", str(folder / "Lib" / "site-packages"))
    bundle.run(UV, "pip", "install", "--no-config", "--exact", *target, *bundle.constraints(folder), *needed)
    return folder


@contextmanager
def wine_running(python: Path) -> Iterator[None]:
    """Wine, with a screen and a C: drive of its own, so that a build and the tests can run side by side."""
    prefix = python.with_name(f"{python.name}-prefix")
    screen = ("Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24", "-noreset")
    with subprocess.Popen(screen, stdout=subprocess.PIPE, text=True) as xvfb:
        try:
            assert xvfb.stdout
            os.environ.update(
                DISPLAY=f":{xvfb.stdout.readline().strip()}",
                LC_ALL="C.UTF-8",
                WINEPREFIX=str(prefix),
                WINEDEBUG="-all",
                # No offers to download .NET or a browser, no entries in Linux's menu, no crash dialog.
                WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe,winedbg.exe=d",
                WINEPATH=f"Z:{python};Z:{python}/Library/bin".replace("/", "\\"),
            )
            if not (prefix / "ready").exists():
                make_prefix(prefix, python)
            os.environ["WINEDLLOVERRIDES"] += f";{NOT_FROM_WINE}=n,b"
            yield
        finally:
            subprocess.run(["wineserver", "--kill"], env={**os.environ, "WINEPREFIX": str(prefix)})
            xvfb.terminate()


def make_prefix(prefix: Path, python: Path) -> None:
    wine("wineboot", "--init")
    wine("winecfg", "-v", "win10")
    system, code = prefix / "drive_c" / "windows" / "system32", prefix / "stand-in.o"
    subprocess.run(["x86_64-w64-mingw32-as", "-o", code], input=STAND_IN_CODE, text=True, check=True)
    for name, exports in STAND_INS.items():
        definition, library = prefix / f"{name}.def", system / f"{name}.dll"
        definition.write_text("\n".join([f"LIBRARY {name}.dll", "EXPORTS", *exports, ""]), encoding="utf-8")
        library.unlink(missing_ok=True)
        bundle.run("x86_64-w64-mingw32-ld", "--shared", "-e", "DllMain", "-o", library, code, definition)
    (system / "ucrtbase.dll").unlink()
    shutil.copyfile(python / "ucrtbase.dll", system / "ucrtbase.dll")
    (prefix / "ready").touch()


def wine(*command: str | Path) -> None:
    # Through pipes: under Wine, Python cannot start with a file as its output.
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(["wine", *command], cwd=ROOT, **pipes) as process:
        relay = subprocess.Popen(["cat"], stdin=process.stdout)
    # Wine's own services hold the pipe open, so its end cannot be waited for.
    with suppress(subprocess.TimeoutExpired):
        relay.wait(1)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)


def require_nothing_of_wine(app: Path) -> None:
    """On Windows, such a library would hide the real one."""
    for library in app.rglob("*.dll"):
        with library.open("rb") as file:
            if library.stem.lower() in STAND_INS or b"Wine " in file.read(128):
                sys.exit(f"Stopped: the app took {library.name} from Wine.")


def build_and_smoke_test(build: bool) -> None:
    python = windows_python("app", bundle.requirements(False, "Windows", "AMD64"))
    bundle.prune_plugins(python / "Lib" / "site-packages")
    with wine_running(python):
        if build:
            wine(python / "python.exe", "tools/bundle.py", "--this-python")
        require_nothing_of_wine(bundle.DIST / "LayerLab")
        wine(python / "python.exe", "tools/bundle.py", "--this-python", "--smoke-test")
        wine(bundle.DIST / "LayerLab" / "LayerLab-console.exe", "shortcut")


def run_python(arguments: list[str]) -> None:
    needed = [*bundle.SETTINGS["project"]["dependencies"], *bundle.SETTINGS["dependency-groups"]["dev"]]
    python = windows_python("tests", needed)
    # Wine's own folder of fonts is empty. It passes on a QT_ variable only under this longer name.
    os.environ.setdefault("WINEQT_QPA_FONTDIR", "Z:/usr/share/fonts/truetype/dejavu")
    with wine_running(python):
        wine(python / "python.exe", *arguments)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    what = parser.add_mutually_exclusive_group()
    what.add_argument("--smoke-test", action="store_true", help="only test the app that was built last")
    what.add_argument(
        "--python", nargs=argparse.REMAINDER, help="run Python for Windows instead: --python -m pytest"
    )
    options = parser.parse_args()
    if missing := [program for program in PROGRAMS if not shutil.which(program)]:
        parser.error(f"It needs {', '.join(missing)}. See docs/install.md.")
    HOME.mkdir(parents=True, exist_ok=True)
    if options.python:
        run_python(options.python)
    else:
        build_and_smoke_test(build=not options.smoke_test)


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as error:
        sys.exit(f"Stopped: {error}")
