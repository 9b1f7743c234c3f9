"""The predict file answers as the app does, in a process that has nothing of LayerLab."""

import ast
import csv
import json
import runpy
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image, ImageDraw

from core.data.handwriting.digits import PAGE_DETAIL, on_page
from core.data.handwriting.whole_numbers import read_number
from core.data.images.pictures import open_picture
from core.export import own_code
from core.export.exporting import export
from core.export.writers import INPUT_WRITERS, TASK_WRITERS
from core.jobs.weights import model_of
from core.project.examples import example
from core.project.layers import Dense
from core.project.project import Project
from core.samples.importing import read_data, with_imported
from core.samples.input_kinds import input_kind
from tests.core.export.test_exporting import finished, image_set_project
from tests.own_data import own_project

ALONE = """
import json, runpy, sys
for name in "core gui resources layerlab msgspec pillow_heif platformdirs polib psutil chardet".split():
    sys.modules[name] = None
answers = {}
for name, (file, inputs) in json.load(sys.stdin).items():
    predict = runpy.run_path(file)["predict"]
    answers[name] = [predict(each) for each in inputs]
print(json.dumps(answers))
"""


def table_case(path, lines, target):
    path.write_text("\n".join(lines), "utf-8")
    project = with_imported(Project(), read_data(path), target)
    return project, [path], list(csv.DictReader(lines, delimiter=";"))


def messy_table(folder):
    rng, lines = np.random.default_rng(0), ["id;região;casado;quartos;renda;taxa;nota;classe"]
    for row in range(300):
        cells = [
            f"P{row}",
            rng.choice(
                ["Sul", " SUL", "sul", "sul.", "Norte", "NORTE ", "São Paulo", "Sa\u0303o Paulo", "?", ""]
            ),
            rng.choice(["TRUE", "true", "True", "FALSE", "False", "NA"]),
            rng.choice(["1", "2", "3", "3.0", "2,0", "4+"]),
            rng.choice([f"R$ {rng.integers(1, 9)}.{rng.integers(100, 999)},50", "1.234", "-", "950"]),
            f"{rng.uniform(0.5, 9):.3f}".replace(".", ","),
            "faltou"
            if row == 7
            else rng.choice([f"{rng.uniform(0, 10):.1f}".replace(".", ","), "n/a"], p=[0.9, 0.1]),
            ["a", "b", "c"][row % 3],
        ]
        lines.append(";".join(cells))
    project, paths, rows = table_case(folder / "messy.csv", lines, "classe")
    assert len(project.layout.inputs) == 6
    return project, paths, rows


def large_values(folder):
    rng = np.random.default_rng(0)
    lines = [
        "area;code;price",
        *(
            f"{rng.random():.4f};{2e7 + rng.random() * 900:.2f};{84334762 + rng.normal() * 9:.2f}"
            for _row in range(60)
        ),
    ]
    return table_case(folder / "prices.csv", lines, "price")


def picture_case(project, folder):
    paths = sorted(folder.iterdir())
    return project, paths, list(map(str, paths))


def pages(folder):
    rng = np.random.default_rng(0)
    for number in range(8):
        page, corner = Image.new("RGB", (900, 1200), (235, 230, 215)), rng.integers(200, 500, 2)
        points = corner + rng.integers(0, 250, (4, 2))
        ImageDraw.Draw(page).line(points.ravel().tolist(), "navy", int(rng.integers(4, 20)))
        page.save(folder / f"{number}.jpg")
    number = Image.new("L", (400, 200), 240)
    for left in (60, 160, 260):
        ImageDraw.Draw(number).ellipse((left, 50, left + 60, 150), outline=0, width=5)
    number.save(folder / "9 three digits.png")
    Image.new("L", (300, 300), 240).save(folder / "blank.png")
    return picture_case(example("mnist-flat").project.with_data(limit=100), folder)


def number_on(path, model):
    writing = on_page(open_picture(path, PAGE_DETAIL))
    if writing is None:
        return None
    read = read_number(writing, model.answers)
    return read.digits[0].probabilities if len(read.digits) == 1 else [read.confidence]


def save_photos(folder):
    pixels = np.random.default_rng(1).integers(0, 256, (5, 8, 4), np.uint8)
    picture, exif = Image.fromarray(pixels).resize((403, 251)), Image.Exif()
    for orientation in range(1, 9):
        exif[0x0112] = orientation
        picture.convert("RGB").save(folder / f"turned {orientation}.jpg", exif=exif)
    picture.save(folder / "clear.png")
    picture.quantize(16).save(folder / "palette.gif", transparency=0)
    for bits in (12, 16):
        deep = np.asarray(picture.convert("L"), np.uint16) << (bits - 8)
        Image.fromarray(deep).save(folder / f"{bits} bits.png")


def photos(folder):
    save_photos(folder)
    return picture_case(image_set_project(3), folder)


def grey_photos(folder):
    save_photos(folder)
    return picture_case(image_set_project(1, white=4095), folder)


def clothes(folder):
    for paper, cloth in (("white", "navy"), ("black", "pink")):
        photo = Image.new("RGB", (90, 130), paper)
        photo.paste(cloth, (20, 30, 70, 110))
        photo.save(folder / f"{cloth}.png")
    return picture_case(
        example("mnist-flat").project.with_source("fashion-mnist").with_data(limit=100), folder
    )


CASES = [messy_table, large_values, pages, photos, grey_photos, clothes]


@pytest.fixture(scope="module")
def answers(tmp_path_factory):
    """The app's answers and the predict file's. All share one process, since Keras is slow to import."""
    wanted, asked = {}, {}
    for case in CASES:
        name = case.__name__
        project, paths, inputs = case(tmp_path_factory.mktemp("inputs"))
        run = finished(project)
        samples = [sample for path in paths for sample in input_kind(project).read(project, path)[0]]
        model = model_of(project, run.checkpoint)
        wanted[name] = [None if each is None else model.answers(each[None])[0] for each in samples]
        if case is pages:
            wanted[name] = [number_on(path, model) for path in paths]
        files = export(project, run, "keras", tmp_path_factory.mktemp("export") / "1ª rede (nova).keras")
        asked[name] = str(files[1]), inputs
    done = subprocess.run(
        [sys.executable, "-I", "-c", ALONE], input=json.dumps(asked), capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr[-2000:]
    return wanted, json.loads(done.stdout), done.stderr


@pytest.mark.parametrize("name", [case.__name__ for case in CASES])
def test_every_input_gets_the_apps_answer(name, answers):
    wanted, given = answers[0][name], answers[1][name]
    assert len({str(answer) for answer in given}) > 1
    for ours, theirs in zip(wanted, given, strict=True):
        if ours is None:
            assert theirs is None
        else:
            theirs = list(theirs.values()) if isinstance(theirs, dict) else theirs
            np.testing.assert_allclose(theirs, ours, rtol=0, atol=1e-5)


def test_a_blank_page_has_no_answer_and_a_stray_word_is_named(answers):
    assert [answer is None for answer in answers[1]["pages"]] == [False] * 9 + [True]
    assert [len(label) for label in answers[1]["pages"][8]] == [3]
    assert "nota: 'faltou' is not a number" in answers[2]


def test_python_values_count_as_their_text(tmp_path):
    lines = [
        "married,rooms,x,y",
        *(f"{['TRUE', 'FALSE'][n % 2]},{['1', '3', '4+'][n % 3]},{n},{n % 5}.5" for n in range(60)),
    ]
    run = finished(own_project("\n".join(lines)).append(Dense(units=1, activation="linear")))
    predict = runpy.run_path(str(export(run.project, run, "h5", tmp_path / "a.h5")[1]))["predict"]
    wanted = predict({"married": "TRUE", "rooms": "3", "x": ""})
    assert predict({"married": True, "rooms": 3.0, "x": None}) == wanted
    assert predict({" Married": np.True_, "ROOMS": np.int64(3), "x": np.nan, 0: "other"}) == wanted
    assert predict({"married": False, "rooms": 3, "x": None}) != wanted
    with pytest.raises(KeyError, match="rooms"):
        predict({"married": True, "x": 1})


def test_the_copied_code_needs_only_numpy_and_pillow_and_no_two_files_share_a_name():
    modules = {
        module for writer in (*INPUT_WRITERS.values(), *TASK_WRITERS.values()) for module in writer.uses
    }
    files = own_code.package_files(modules)
    for module in modules:
        assert own_code.package_files([module]).items() <= files.items()
    for text in files.values():
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.ImportFrom) and node.level:
                assert f"{node.module}.py" in files
            elif isinstance(node, ast.Import | ast.ImportFrom):
                library = getattr(node, "module", node.names[0].name).split(".")[0]
                assert library in {"numpy", "PIL", "pillow_heif", *sys.stdlib_module_names}
