"""The app as the smoke test runs it.

It runs as an ordinary user with no Python on the PATH, from a read-only folder with spaces and accents in
its name.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

_NOBODY = 65534
# Every Windows program gets the variables that begin so. Python asks them which processor it runs on.
_WINDOWS_OWN = (
    "SYSTEM",
    "WINDIR",
    "COMSPEC",
    "PROCESSOR_",
    "NUMBER_OF_PROCESSORS",
    "LOCALAPPDATA",
    "APPDATA",
)


class App:
    def __init__(self, folder: Path, home: Path) -> None:
        self.folder = folder
        self.home, self.log = home, home / "LayerLab" / "layerlab.log"
        self.window_program, self.program = (
            folder / name
            for name in {
                "win32": ("LayerLab/LayerLab.exe", "LayerLab/LayerLab-console.exe"),
                "darwin": ("LayerLab.app/Contents/MacOS/LayerLab",) * 2,
                "linux": ("LayerLab/LayerLab",) * 2,
            }[sys.platform]
        )
        self._variables = {
            **{name: value for name, value in os.environ.items() if name.startswith(_WINDOWS_OWN)},
            **dict.fromkeys(("HOME", "USERPROFILE", "TEMP", "PATH"), str(home)),
            "LAYERLAB_HOME": str(self.log.parent),
            "LANG": "C.UTF-8",
            "LANGUAGE": "en",
        }
        self.user: dict[str, Any] = {}
        if sys.platform != "win32" and os.geteuid() == 0:
            self.user = {"user": _NOBODY, "group": _NOBODY, "extra_groups": []}
            os.chown(home, _NOBODY, _NOBODY)

    def _options(self, variables: dict[str, str]) -> dict[str, Any]:
        return {"cwd": self.home, "env": {**self._variables, **variables}, **self.user}

    def run(
        self, *arguments: str, program: Path | None = None, **variables: str
    ) -> subprocess.CompletedProcess[bytes]:
        command = [str(program or self.program), *arguments]
        return subprocess.run(command, capture_output=True, timeout=600, **self._options(variables))

    def ask(self, *arguments: str) -> Any:
        done = self.run(*arguments, "--json")
        assert done.returncode == 0, done.stderr.decode(errors="replace")
        return json.loads(done.stdout)

    @contextmanager
    def opened(self, *arguments: str, **variables: str) -> Iterator[subprocess.Popen[bytes]]:
        with subprocess.Popen([str(self.window_program), *arguments], **self._options(variables)) as process:
            try:
                yield process
            finally:
                process.kill()


@contextmanager
def installed(archive: Path) -> Iterator[App]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        Path(scratch).chmod(0o755)
        folder, home = Path(scratch, "Laboratório de Computação"), Path(scratch, "João Araújo")
        home.mkdir()
        if sys.platform == "darwin":
            subprocess.run(["ditto", "-x", "-k", archive, folder], check=True)
        else:
            shutil.unpack_archive(archive, folder)
        for path in (folder, *folder.rglob("*")):
            assert sys.platform == "darwin" or not path.is_symlink(), f"a USB stick cannot hold {path}"
            path.chmod(path.stat().st_mode & ~0o222)
        yield App(folder, home)
