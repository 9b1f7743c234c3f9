"""The smoke test's turn at the command line. Later checks use the files of earlier ones."""

import json
import random
import subprocess
import sys
from pathlib import Path

import xlsxwriter
from PIL import Image, ImageDraw
from smoke_app import App

SEVEN = ((0.3, 0.25), (0.5, 0.25), (0.7, 0.25), (0.58, 0.5), (0.45, 0.8))
ONE = ((0.51, 0.25), (0.5, 0.5), (0.49, 0.8))
EXPORTS = {
    "keras": "rede.keras",
    "h5": "rede.h5",
    "weights": "rede.weights.h5",
    "json": "rede.json",
    "python": "rede.py",
    "r": "rede.R",
    "notebook": "rede.ipynb",
}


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


def reads_a_whole_number(app: App) -> str:
    picture = Image.new("RGB", (460, 200), "white")
    for place, digit in enumerate((SEVEN, ONE, SEVEN)):
        ImageDraw.Draw(picture).line([(130 * place + 200 * x, 200 * y) for x, y in digit], "black", 12)
    picture.save(app.home / "número.png")
    (answer,) = app.ask("predict", "número.png")
    assert (answer["label"], len(answer["digits"])) == ("717", 3), answer
    return "717"


def learns_photos_with_the_network_that_it_carries(app: App) -> str:
    (carried,) = map(Path, app.ask("download"))
    assert carried.resolve().is_relative_to(app.folder.resolve()), carried
    for name, shape in (("bola", ImageDraw.ImageDraw.ellipse), ("caixa", ImageDraw.ImageDraw.rectangle)):
        (app.home / "formas" / name).mkdir(parents=True)
        for place in range(10):
            chance = random.Random(f"{name}{place}")
            picture = Image.frombytes("L", (6, 6), chance.randbytes(36)).resize((128, 128)).convert("RGB")
            left, top = chance.randrange(5, 55), chance.randrange(5, 55)
            shape(
                ImageDraw.Draw(picture), (left, top, left + 68, top + 68), "red" if name == "bola" else "blue"
            )
            # The last is kept out of the training.
            picture.save(app.home / (f"formas/{name}/{place}.jpg" if place < 9 else f"{name}.jpg"))
    app.ask("train", "--data", "formas", "--out", "formas.layerlab")
    answers = app.ask("predict", "--model", "formas.layerlab", "bola.jpg", "caixa.jpg")
    assert [answer["label"] for answer in answers] == ["bola", "caixa"], answers
    assert not any(app.home.rglob("*.safetensors")), "it has fetched the network"
    return "with none in the user's folder"


def exports_photos_for_plain_keras(app: App) -> str:
    app.ask("export", "formas.layerlab", "--to", "keras", "--out", "formas.keras")
    assert (app.home / "formas.keras").stat().st_size > 10e6, "the pretrained network is not in it"
    asking = "from formas_keras_predict import predict; c = predict('caixa.jpg'); print(max(c, key=c.get))"
    done = subprocess.run([sys.executable, "-c", asking], cwd=app.home, capture_output=True, timeout=600)
    assert done.stdout.split()[-1:] == [b"caixa"], done
    return "and the predict file runs, with the sources that it copies"


def carries_a_video_decoder(app: App) -> str:
    for name in ("*ffmpegmediaplugin*", "*avcodec*", "*avformat*", "QtMultimedia.*"):
        assert any(app.folder.rglob(name)), f"{name} is missing"
    return "Qt's FFmpeg plugin"


def invents_names(app: App) -> str:
    names = (f"Vila {a}{b}{c}" for a in ("Ja", "Pi", "Gua", "Ta") for b in ("ra", "ti", "pó") for c in "çmbn")
    (app.home / "nomes.txt").write_text("\n".join(names), encoding="utf-8")
    app.ask("train", "--data", "nomes.txt", "--as", "text", "--epochs", "2", "--out", "nomes.layerlab")
    written = app.ask("generate", "nomes.layerlab", "--prompt", "Vila", "--count", "3", "--seed", "1")
    assert len(set(written)) == 3 and all(name.startswith("Vila") for name in written), written
    return "three, after a prompt"


def forecasts(app: App) -> str:
    app.ask("train", "--example", "sunspots", "--epochs", "10", "--out", "sol.layerlab")
    series = next(app.folder.rglob("sunspots.csv"))
    steps = app.ask("predict", "--model", "sol.layerlab", "--ahead", "2", str(series))
    assert [str(step["date"])[:4] for step in steps] == ["2009", "2010"], steps
    assert all(-50 < step["value"] < 200 for step in steps), steps
    return "two years of sunspots"


def marks_projects(app: App) -> str:
    marks = app.ask("evaluate", "íris.layerlab", "sol.layerlab", "--csv", "notas.csv")
    assert len(marks) == 2 and marks[0]["accuracy"] > 0.8 and marks[1]["mae"] > 0, marks
    assert "íris" in (app.home / "notas.csv").read_text(encoding="utf-8")
    return "two, into a spreadsheet"


def prints_a_report(app: App) -> str:
    app.ask("export", "íris.layerlab", "--to", "report", "--out", "relatório.pdf")
    report = (app.home / "relatório.pdf").read_bytes()
    assert report.startswith(b"%PDF") and b"/FontFile" in report, "it is no PDF with text"
    return "with no window"


def carries_its_notices(app: App) -> str:
    folder = next(app.folder.rglob("licences/README.txt")).parent
    notices = "".join((folder / name).read_text(encoding="utf-8") for name in ("README.txt", "Data.md"))
    for name in ("FFmpeg", "timm", "MNIST", "GeoNames"):
        assert name in notices, name
    return "for the libraries, the network and the data"


def speaks_portuguese(app: App) -> str:
    done = app.run("--help", LANGUAGE="pt_BR")
    assert done.returncode == 0 and b"janela" in done.stdout, done
    assert any(app.folder.rglob("qtbase_pt_BR.qm")), "Qt's own words are missing"
    assert any(app.folder.rglob("docs/glossary.pt_BR.md")), "The manual is missing"
    return "and so does Qt"


CHECKS = (
    trains_and_exports,
    reads_digits,
    reads_a_whole_number,
    trains_digits,
    refuses_a_model_that_hangs_hdf5,
    reads_tables,
    reads_photos,
    learns_photos_with_the_network_that_it_carries,
    exports_photos_for_plain_keras,
    carries_a_video_decoder,
    invents_names,
    forecasts,
    marks_projects,
    prints_a_report,
    carries_its_notices,
    speaks_portuguese,
)
