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
from concurrent.futures import ThreadPoolExecutor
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


def refresh(upgrade: bool) -> None:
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
    PYPROJECT.write_text(text, encoding="utf-8", newline="\n")


def unpinned(wanted: list[str], pins: list[str], system: str, python: str) -> set[str]:
    """What an install of `wanted` and `pins` would take there, beyond `pins`."""
    taken = resolve(wanted + pins, "--python-platform", system, "--python-version", python)
    return set(taken) - {pin.partition(";")[0].strip() for pin in pins}


def check() -> None:
    settings = read()
    groups, pins = settings["dependency-groups"], pinned(settings)
    app = pins["dependencies"]
    installs = {
        "the app": (groups["app"], app),
        "the gpu extra": (groups["cuda"], app + pins["gpu"]),
        "the tools": (groups["dev"] + groups["bundle"], app + pins["constraint-dependencies"]),
        "the wheel's builder": (groups["wheel"], pins["requires"]),
    }
    # Side by side, because each one mostly waits for the registry.
    with ThreadPoolExecutor(8) as pool:
        answers = {
            f"{name} on {system}, Python {python}": pool.submit(unpinned, *installs[name], system, python)
            for name, system, python in product(installs, (LINUX, WINDOWS, MACOS), PYTHONS)
        }
    for place, answer in answers.items():
        if answer.exception():
            sys.exit(f"Stopped: there are no wheels that fit for {place}.")
        if answer.result():
            sys.exit(f"Not pinned for {place}: {', '.join(sorted(answer.result()))}. Run tools/pin.py.")
    print(
        f"Every library is pinned, with wheels for Linux, Windows and macOS on Python {', '.join(PYTHONS)}."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    what = parser.add_mutually_exclusive_group()
    what.add_argument("--upgrade", action="store_true", help="take the newest releases that fit")
    what.add_argument("--check", action="store_true", help="only check the pins, for every system and Python")
    options = parser.parse_args()
    if options.check:
        check()
    else:
        refresh(options.upgrade)


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError:
        sys.exit("Stopped: uv could not find versions that fit.")
