"""Use a built archive as a teacher would. `python tools/bundle.py --smoke-test` runs this.

The app runs as an ordinary user with no Python on the PATH, from a read-only folder with spaces and
accents in its name.
"""

import ctypes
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
    "report": "relatório.pdf",
}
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
    for name in ("sete.png", "sete.jpg", "sete.heic"):
        picture.save(app.home / name)
    (app.home / "sete.jsonl").write_text(json.dumps({"strokes": [SEVEN]}))
    labels = [answer["label"] for answer in app.ask("predict", "sete.*")]
    assert labels == ["7"] * 4, labels
    return "7 in PNG, JPEG, HEIC and strokes"


def trains_digits(app: App) -> str:
    app.ask("train", "--example", "digits", "--epochs", "2", "--out", "dígitos.layerlab")
    app.ask("export", "dígitos.layerlab", "--to", "h5", "--out", "dígitos.h5")
    for model in ("dígitos.layerlab", "dígitos.h5"):
        assert app.ask("predict", "--model", model, "sete.png")[0]["label"] == "7", model
    return "and reads the 7 with the project and with its HDF5 export"


def refuses_a_model_that_hangs_hdf5(app: App) -> str:
    stored = bytearray((app.home / "dígitos.h5").read_bytes())
    first_item = stored.index(b"GCOL") + 16
    stored[first_item : first_item + 16] = bytes(16)
    (app.home / "estragado.h5").write_bytes(stored)
    # With the window's program, which on Windows has no console, and must start itself all the same.
    good, bad = (
        app.run("predict", "--model", model, "sete.png", program=app.window_program)
        for model in ("dígitos.h5", "estragado.h5")
    )
    assert good.stdout.startswith(b"7"), good
    assert bad.returncode == 2 and "“estragado.h5”" in bad.stderr.decode() and b"damaged" in bad.stderr, bad
    return "and says so in UTF-8"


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
    assert any(app.program.parents[1].rglob("docs/glossary.pt_BR.md")), "The manual is missing"
    return "and so does Qt"


def stays_open(app: App) -> str:
    with app.opened("--example", "digits") as process:
        time.sleep(30)
        assert process.poll() is None, f"it ended with status {process.returncode}"
    return "for 30 s"


def works_in_its_window(app: App) -> str:
    import smoke_window

    return smoke_window.train_and_draw(app, SEVEN)


def trains_in_its_window(app: App) -> str:
    import smoke_keyboard

    smoke_keyboard.train_and_save(app, app.home / "dígitos.layerlab")
    assert app.ask("predict", "--model", "dígitos.layerlab", "sete.jsonl")[0]["label"] == "7"
    return "and the weights that it saves read a drawn 7"


def says_there_is_no_display(app: App) -> str:
    done = app.run()
    assert (done.returncode, done.stderr.count(b"\n")) == (2, 1) and b"no display" in done.stderr, done
    return "in one line"


def main(archive: Path) -> None:
    sys.stdout.reconfigure(encoding="utf-8")
    pillow_heif.register_heif_opener()
    if sys.platform == "win32":
        # Wine starts its desktop for the first program to need it. Were that the app, the desktop would
        # inherit the pipes that its output is read from, and keep them open after the app has ended.
        ctypes.windll.user32.GetDesktopWindow()
    window = {
        "linux": (says_there_is_no_display, works_in_its_window),
        "win32": (trains_in_its_window,),
        "darwin": (stays_open,),
    }[sys.platform]
    with installed(archive) as app:
        try:
            for check in (
                trains_and_exports,
                reads_digits,
                trains_digits,
                refuses_a_model_that_hangs_hdf5,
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
