"""Build the self-contained app, dist/LayerLab, and an archive of it. It needs only Python and pip or uv.

The libraries go into an environment of their own under build/, which later builds reuse.
"""

import argparse
import lzma
import os
import platform
import runpy
import shutil
import subprocess
import sys
import tarfile
import tomllib
import venv
from importlib import metadata
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
DIST = ROOT / "dist"
PACKAGING = ROOT / "tools" / "packaging"
SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
TOOLS = SETTINGS["dependency-groups"]["bundle"]
TOOL_VERSIONS = SETTINGS["tool"]["uv"]["constraint-dependencies"]
# PyInstaller would take each of these Qt plugins, with every library that it needs: all of GTK, for one.
# The offscreen platform stays, since the command line draws the report with it.
UNUSED_PLUGINS = (
    "egldeviceintegrations/*",
    "generic/*",
    "networkinformation/*",
    "tls/*",
    "imageformats/*qpdf*",
    "platforminputcontexts/*virtualkeyboard*",
    "platforms/*egl*",
    "platforms/*linuxfb*",
    "platforms/*vkkhrdisplay*",
    "platforms/*vnc*",
    "platformthemes/*gtk3*",
)
# Of the plugins in PySide6-Addons, only this kind is used. Its libraries are taken only as these need them.
ADDONS_KEPT = "multimedia"
# On Linux, these come with a quarter of a gigabyte of symbols that only a debugger reads.
STRIPPED = (
    "tensorflow/libtensorflow_*.so.2",
    "tensorflow/**/lib*_common.so",
    "tensorflow/**/_pywrap_profiler_plugin.so",
    "ml_dtypes/*.so",
)
# The first is for machine code, which most of the app is. Preset 6 would save a tenth, in five times as long.
XZ_FILTERS = ({"id": lzma.FILTER_X86}, {"id": lzma.FILTER_LZMA2, "preset": 1})


def requirements(nvidia: bool, system: str, machine: str) -> list[str]:
    project = SETTINGS["project"]
    needed: list[str] = project["dependencies"]
    if nvidia:
        return [*needed, *project["optional-dependencies"]["gpu"], *TOOLS]
    # Everywhere else, plain tensorflow has no CUDA code in it.
    if (system, machine) == ("Linux", "x86_64"):
        needed = [each.replace("tensorflow==", "tensorflow-cpu==") for each in needed]
    return [*needed, *TOOLS]


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True)


def environment(folder: Path, needed: list[str]) -> Path:
    """The Python of an environment that holds `needed`. It is made anew only when that list changes."""
    python = folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    stamp = folder / "made-from.txt"
    wanted = "\n".join([sys.version, *needed, *TOOL_VERSIONS, *UNUSED_PLUGINS, ADDONS_KEPT, *STRIPPED])
    if python.exists() and stamp.exists() and stamp.read_text(encoding="utf-8") == wanted:
        return python
    uv = shutil.which("uv")
    venv.create(folder, clear=True, symlinks=os.name != "nt", with_pip=not uv)
    if uv:
        run(uv, "pip", "install", "--no-config", "--python", python, *constraints(folder), *needed)
    else:
        run(python, "-m", "pip", "install", "--no-compile", *constraints(folder), *needed)
    prune(next(folder.glob("[Ll]ib/**/site-packages")))
    stamp.write_text(wanted, encoding="utf-8")
    return python


def constraints(folder: Path) -> list[str]:
    """The options that hold pip or uv to the tested versions of the tools."""
    file = folder / "constraints.txt"
    file.write_text("\n".join(TOOL_VERSIONS), encoding="utf-8")
    return ["-c", file.as_uri()]


def prune_plugins(packages: Path) -> None:
    for pattern in UNUSED_PLUGINS:
        for plugin in list(packages.glob(f"PySide6/**/plugins/{pattern}")):
            plugin.unlink()
    for addons in metadata.distributions(name="PySide6-Addons", path=[str(packages)]):
        for file in addons.files or ():
            if "plugins" in file.parts and ADDONS_KEPT not in file.parts:
                (packages / file).unlink(missing_ok=True)


def prune(packages: Path) -> None:
    prune_plugins(packages)
    if sys.platform == "linux":
        for library in [found for pattern in STRIPPED for found in packages.glob(pattern)]:
            # Not in place: uv's files are hard links into its cache, which other environments share.
            stripped = library.with_name("stripped")
            run("strip", "--strip-unneeded", "-o", stripped, library)
            stripped.replace(library)


def fetch_model(python: Path) -> None:
    """Into build/pretrained, where LayerLab.spec and the tests look. A whole copy there is kept."""
    variables = {**os.environ, "LAYERLAB_HOME": str(ROOT / "build" / "pretrained")}
    subprocess.run([python, ROOT / "main.py", "download"], check=True, env=variables)


def archive_path(system: str, machine: str, variant: str) -> Path:
    """In the format that each system unpacks by itself, with the right to run kept."""
    version = runpy.run_path(str(ROOT / "core" / "__init__.py"))["VERSION"]
    suffix = "tar.xz" if system == "Linux" else "zip"
    return DIST / f"LayerLab-{version}-{system.replace('Darwin', 'macOS')}-{machine}-{variant}.{suffix}"


def pack(archive: Path) -> None:
    if sys.platform == "win32":
        shutil.make_archive(str(archive.with_suffix("")), "zip", DIST, "LayerLab")
    elif sys.platform == "darwin":
        run("ditto", "-c", "-k", "--keepParent", DIST / "LayerLab.app", archive)
    else:
        with lzma.open(archive, "wb", filters=XZ_FILTERS) as file, tarfile.open(None, "w", file) as packed:
            packed.add(DIST / "LayerLab", "LayerLab")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nvidia", action="store_true", help="include NVIDIA's CUDA libraries (Linux only)")
    parser.add_argument("--smoke-test", action="store_true", help="test the archive that was built last")
    parser.add_argument("--this-python", action="store_true", help="take this Python's libraries as they are")
    options = parser.parse_args()
    system, machine = platform.system(), platform.machine()
    if options.nvidia and system != "Linux":
        parser.error("TensorFlow uses NVIDIA cards on Linux only.")
    if system == "Linux" and not (shutil.which("strip") and shutil.which("objdump")):
        parser.error("The build needs binutils. On Debian or Ubuntu: sudo apt install binutils")
    variant = "nvidia" if options.nvidia else "cpu"
    work, archive = ROOT / "build" / f"{system}-{variant}", archive_path(system, machine, variant)
    if options.smoke_test and not archive.exists():
        parser.error(f"There is no {archive.name} to test. Build it first.")
    needed = requirements(options.nvidia, system, machine)
    python = Path(sys.executable) if options.this_python else environment(work / "environment", needed)
    if options.smoke_test:
        run(python, PACKAGING / "smoke.py", archive)
        return
    fetch_model(python)
    places = ("--distpath", DIST, "--workpath", work)
    run(python, "-m", "PyInstaller", "--noconfirm", *places, PACKAGING / "LayerLab.spec")
    pack(archive)
    print(f"Built {DIST / 'LayerLab'} and {archive.name} ({archive.stat().st_size / 1e6:.0f} MB).")


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as error:
        sys.exit(f"Stopped: {error}")
