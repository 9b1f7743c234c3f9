"""The licence texts that must travel with the bundle. It runs in the build environment."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

_NOTICE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_HERE = Path(__file__).parent
_ROOT = _HERE.parents[1]


def write(folder: Path, bundled: set[Path]) -> None:
    """`bundled` is where each of the bundle's files came from."""
    shutil.rmtree(folder, ignore_errors=True)
    # The wheels of Qt, libheif and Keras name their licences without including them.
    shutil.copytree(_HERE / "licences", folder)
    shutil.copyfile(_ROOT / "LICENSE", folder / "LayerLab.txt")
    (folder / "Data.md").write_text(_credit_for_data(), encoding="utf-8")
    for name, text in (*_of_python(), *_of_packages(bundled), *_of_system_libraries(bundled)):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(text, folder / name)


def _credit_for_data() -> str:
    """The README's own section, which the app does not otherwise carry."""
    _before, section = (_ROOT / "README.md").read_text(encoding="utf-8").split("## Licence and credit\n")
    return section.partition("\n## ")[0].lstrip().replace("(LICENSE)", "(LayerLab.txt)")


def _of_python() -> Iterator[tuple[str, Path]]:
    for home in (sysconfig.get_path("stdlib"), sys.base_prefix):
        for text in Path(home).glob("LICENSE.txt"):
            yield "Python.txt", text


def _of_packages(bundled: set[Path]) -> Iterator[tuple[str, Path]]:
    for package in metadata.distributions():
        files = {file: Path(str(file.locate())) for file in package.files or ()}
        if bundled.isdisjoint(files.values()):
            continue
        for file, path in files.items():
            if _is_notice(file) and path.is_file():
                yield "/".join([f"{package.name}-{package.version}", *file.parts[1:]]), path


def _is_notice(file: metadata.PackagePath) -> bool:
    if file.parts[0].endswith(".dist-info"):
        return file.name == "METADATA" or bool(_NOTICE.search(str(file)))
    return len(file.parts) == 2 and file.suffix in ("", ".txt") and bool(_NOTICE.search(file.name))


def _of_system_libraries(bundled: set[Path]) -> Iterator[tuple[str, Path]]:
    """Only Debian and its relatives keep these where a program can find them."""
    names = [f"*/{path.name}" for path in bundled if path.match("/*/*/*.so*") or path.match("/usr/*/*/*.so*")]
    if names and shutil.which("dpkg"):
        owners = subprocess.run(["dpkg", "--search", *names], capture_output=True, text=True).stdout
        for package in {line.partition(":")[0] for line in owners.splitlines()}:
            for text in Path("/usr/share/doc", package).glob("copyright"):
                yield f"system/{package}.txt", text
