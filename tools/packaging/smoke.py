"""Use a built archive as a teacher would. `python tools/bundle.py --smoke-test` runs this.

The app runs as an ordinary user with no Python on the PATH, from a read-only folder with spaces and
accents in its name.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pillow_heif
import xlsxwriter
from PIL import Image, ImageDraw

SEVEN = ((0.3, 0.25), (0.5, 0.25), (0.7, 0.25), (0.58, 0.5), (0.45, 0.8))
EXPORTS = {
    "keras": "rede.keras",
    "h5": "rede.h5",
    "weights": "rede.weights.h5",
    "json": "rede.json",
    "python": "rede.py",
    "notebook": "rede.ipynb",
}
_NOBODY = 65534


class App:
    def __init__(self, folder: Path, home: Path) -> None:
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
            **{name: os.environ[name] for name in ("SYSTEMROOT", "LOCALAPPDATA") if name in os.environ},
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

    def run(self, *arguments: str, **variables: str) -> subprocess.CompletedProcess[bytes]:
        command = [str(self.program), *arguments]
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


def trains_and_exports(app: App) -> str:
    result = app.ask("train", "--example", "iris", "--out", "íris.layerlab")
    assert result["train"]["accuracy"] > 0.9, result["train"]
    for kind, name in EXPORTS.items():
        app.ask("export", "íris.layerlab", "--to", kind, "--out", name)
        assert (app.home / name).stat().st_size, name
    return f"{result['train']['accuracy']:.1%} on iris; {', '.join(EXPORTS)}"


def reads_digits(app: App) -> str:
    picture = Image.new("RGB", (200, 200), "white")
    ImageDraw.Draw(picture).line([(200 * x, 200 * y) for x, y in SEVEN], "black", 12)
    names = ["sete.png", "sete.jpg", "sete.heic"]
    for name in names:
        picture.save(app.home / name)
    (app.home / "sete.jsonl").write_text(json.dumps({"strokes": [SEVEN]}))
    labels = [answer["label"] for answer in app.ask("predict", *names, "sete.jsonl")]
    assert labels == ["7"] * 4, labels
    return "7 in PNG, JPEG, HEIC and strokes"


def reads_tables(app: App) -> str:
    rows = [("preço", "região"), *((place * 1.5, ("São Paulo", "Pará")[place % 2]) for place in range(40))]
    lines = (";".join(map(str, row)).replace(".", ",") for row in rows)
    (app.home / "preços.csv").write_text("\n".join(lines), encoding="cp1252")
    with xlsxwriter.Workbook(app.home / "preços.xlsx") as book:
        sheet = book.add_worksheet()
        for place, row in enumerate(rows):
            sheet.write_row(place, 0, row)
    for name in ("preços.csv", "preços.xlsx"):
        report = app.ask("inspect", name)
        columns = [(column["name"], column["type"]) for column in report["columns"]]
        assert (report["rows"], columns) == (40, [("preço", "number"), ("região", "category")]), report
    return "CSV and Excel"


def reads_photos(app: App) -> str:
    for name, colour in (("maçã", (200, 0)), ("limão", (0, 200))):
        (app.home / "fotos" / name).mkdir(parents=True)
        for place in range(6):
            Image.new("RGB", (64, 64), (*colour, 40 * place)).save(
                app.home / "fotos" / name / f"{place}.heic"
            )
    report = app.ask("inspect", "fotos")
    assert (report["classes"], report["skipped"]) == ({"maçã": 6, "limão": 6}, []), report
    return "a folder of HEIC pictures"


def speaks_portuguese(app: App) -> str:
    done = app.run("--help", LANGUAGE="pt_BR")
    assert done.returncode == 0 and b"janela" in done.stdout, done
    assert any(app.program.parents[1].rglob("qtbase_pt_BR.qm")), "Qt's own words are missing"
    return "and so does Qt"


def stays_open(app: App) -> str:
    with app.opened("--example", "digits") as process:
        time.sleep(30)
        assert process.poll() is None, f"it ended with status {process.returncode}"
    return "for 30 s"


def works_in_its_window(app: App) -> str:
    import smoke_window

    return smoke_window.train_and_draw(app, SEVEN)


def says_there_is_no_display(app: App) -> str:
    done = app.run()
    assert (done.returncode, done.stderr.count(b"\n")) == (2, 1) and b"no display" in done.stderr, done
    return "in one line"


def main(archive: Path) -> None:
    pillow_heif.register_heif_opener()
    window = (says_there_is_no_display, works_in_its_window) if sys.platform == "linux" else (stays_open,)
    with installed(archive) as app:
        try:
            for check in (
                trains_and_exports,
                reads_digits,
                reads_tables,
                reads_photos,
                speaks_portuguese,
                *window,
            ):
                print(f"{check.__name__.replace('_', ' ')}: {check(app)}", flush=True)
        finally:
            log = app.log.read_text(encoding="utf-8") if app.log.exists() else ""
            print(log, end="")
    assert "Traceback" not in log, "the log holds a failure"
    print("The bundle works.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
