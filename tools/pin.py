"""Write the exact version of every library into pyproject.toml, so that every install gets the tested ones.

It reads [dependency-groups], and keeps the versions that still fit. It needs only Python and uv.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import tomllib
from itertools import product
from pathlib import Path
from typing import Any

PYPROJECT = Path(__file__).resolve().parents[1] / "pyproject.toml"
PYTHONS = ("3.11", "3.12", "3.13", "3.14")
# The oldest of each that docs/install.md promises.
LINUX, WINDOWS, MACOS = "x86_64-manylinux_2_34", "x86_64-pc-windows-msvc", "aarch64-apple-darwin"
OLDEST_MACOS = "13.0"


def read() -> dict[str, Any]:
    return tomllib.loads(PYPROJECT.read_text(encoding="utf-8"))


def pinned(settings: dict[str, Any]) -> dict[str, list[str]]:
    """The lists that this tool writes, by their keys."""
    return {
        "dependencies": settings["project"]["dependencies"],
        "gpu": settings["project"]["optional-dependencies"]["gpu"],
        "constraint-dependencies": settings["tool"]["uv"]["constraint-dependencies"],
        "requires": settings["build-system"]["requires"],
    }


def resolve(wanted: list[str], *options: str, preferred: list[str] | None = None) -> list[str]:
    """Every library that `wanted` brings in, as name==version. Only releases that have wheels count."""
    with tempfile.TemporaryDirectory() as folder:
        # uv keeps the versions that it finds in the file it is about to write.
        output = Path(folder, "versions.txt")
        output.write_text("\n".join(preferred or []), encoding="utf-8")
        command = [os.environ.get("UV", "uv"), "pip", "compile", "-", "--output-file", str(output)]
        command += ["--quiet", "--no-header", "--no-annotate", "--only-binary", ":all:", *options]
        variables = {**os.environ, "MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS}
        text = "\n".join(wanted)
        subprocess.run(command, input=text, text=True, env=variables, cwd=folder, check=True)
        return output.read_text(encoding="utf-8").splitlines()


def refreshed(upgrade: bool) -> str:
    """The text of pyproject.toml, with its pins brought up to date."""
    settings = read()
    groups = settings["dependency-groups"]
    earlier = [] if upgrade else [pin for pins in pinned(settings).values() for pin in pins]
    with tempfile.TemporaryDirectory() as folder:
        overrides = Path(folder, "overrides.txt")
        overrides.write_text("\n".join(settings["tool"]["uv"]["override-dependencies"]), encoding="utf-8")
        options = ("--universal", "--python-version", PYTHONS[0], "--overrides", str(overrides))
        everything = resolve(
            [line for group in groups.values() for line in group], *options, preferred=earlier
        )
        app = resolve(groups["app"], *options, preferred=everything)
        with_cuda = resolve(groups["app"] + groups["cuda"], *options, preferred=everything)
        wheel = resolve(groups["wheel"], *options, preferred=everything)
    lists = {
        "dependencies": app,
        "gpu": [pin for pin in with_cuda if pin not in app],
        "constraint-dependencies": [pin for pin in everything if pin not in with_cuda],
        "requires": wheel,
    }
    text = PYPROJECT.read_text(encoding="utf-8")
    for key, pins in lists.items():
        lines = "".join(f'    "{pin}",\n' for pin in pins)
        text = re.sub(rf"(?ms)^{key} = \[$.*?^\]$", f"{key} = [\n{lines}]", text)
    return text


def fault(system: str, python: str) -> str | None:
    """A library's wheels may differ in what they ask for, so each system and Python is tried by itself."""
    pins = [pin for pins in pinned(read()).values() for pin in pins]
    try:
        taken = resolve(pins, "--python-platform", system, "--python-version", python)
    except subprocess.CalledProcessError:
        return f"No wheels fit {system} on Python {python}."
    loose = set(taken) - {pin.partition(";")[0].strip() for pin in pins}
    return f"Not pinned for {system} on Python {python}: {', '.join(sorted(loose))}." if loose else None


def check() -> None:
    if refreshed(upgrade=False) != PYPROJECT.read_text(encoding="utf-8"):
        sys.exit("The pins do not match [dependency-groups]. Run tools/pin.py.")
    for system, python in product((LINUX, WINDOWS, MACOS), PYTHONS):
        if found := fault(system, python):
            sys.exit(found)
    print(f"Every library is pinned, with wheels for Linux, Windows and macOS on {', '.join(PYTHONS)}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    what = parser.add_mutually_exclusive_group()
    what.add_argument("--upgrade", action="store_true", help="take the newest releases that fit")
    what.add_argument("--check", action="store_true", help="only check the pins, for every system and Python")
    options = parser.parse_args()
    if options.check:
        check()
    else:
        PYPROJECT.write_text(refreshed(options.upgrade), encoding="utf-8", newline="\n")


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError:
        sys.exit("Stopped: uv could not find versions that fit.")
