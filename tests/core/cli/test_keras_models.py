import shutil
from pathlib import Path

import numpy as np
import pytest

from core.cli import arguments
from tests.core.cli.test_cli import layerlab  # noqa: F401
from tests.core.files.test_model_import import L, in_this_process, saved, sequential  # noqa: F401
from tests.core.jobs.test_matching import colour_model, write_colours

VERSION_1 = Path(__file__).parents[1] / "files" / "frozen" / "version-1"


def failure(line, capsys):
    assert arguments.run(line.split(), None) == arguments.BAD_INPUT
    return capsys.readouterr().err


def write_cars(folder):
    rng = np.random.default_rng(0)
    regions = ["a = b", "Sul", "Norte"]
    rows = [
        f"{n},{rng.choice(regions)},{rng.normal(9, 2):.2f},{rng.choice(['x', 'y'])},{rng.normal():.3f}"
        for n in range(1, 41)
    ]
    (folder / "cars.csv").write_text("\n".join(["id,region,age,kind,price", *rows]))
    (folder / "new.csv").write_text("price,Kind,age,region\n1,x,,SUL\n2,y,7,Leste\n0,y,8,a = b")
    (folder / "bare.csv").write_text("\n".join(rows[:9]))


@pytest.mark.parametrize(
    ("data", "inputs"),
    [
        ("cars.csv --target kind", "new.csv bare.csv"),
        ("cars.csv --target price", "new.csv bare.csv"),
        ("colours --size 8", "colours/Red/1.png colours/blue/1.png"),
        ("greys.npz", "colours/green/1.png greys.npz"),
    ],
)
def test_our_exports_answer_as_their_project_with_no_data(layerlab, tmp_path, data, inputs):  # noqa: F811
    write_cars(tmp_path)
    write_colours(tmp_path / "colours")
    greys = np.pad(
        np.random.default_rng(0).integers(0, 256, (30, 12, 12), np.uint8), [(0, 0), (2, 2), (2, 2)]
    )
    np.savez(tmp_path / "greys.npz", x=greys, y=np.arange(30) % 3)
    layerlab(f"train --data {data} --epochs 1 --out a.layerlab")
    wanted = layerlab(f"predict --model a.layerlab {inputs}")
    for to, name in (("keras", "a.keras"), ("weights", "a.weights.h5")):
        layerlab(f"export a.layerlab --to {to} --out {name}")
        assert layerlab(f"predict --model {name} {inputs}") == wanted


def test_a_version_1_export_answers_with_no_data(layerlab, tmp_path):  # noqa: F811
    shutil.copytree(VERSION_1, tmp_path, dirs_exist_ok=True)
    alone = layerlab("predict --model table.keras pupils.csv")
    assert alone == layerlab("predict --model table.layerlab pupils.csv")


def test_a_model_of_own_photos_asks_for_them_and_finds_their_order(layerlab, tmp_path, capsys):  # noqa: F811
    saved(colour_model(write_colours(tmp_path / "colours"), ["Red", "blue", "green"]), tmp_path / "a.keras")
    assert "--data" in failure("predict --model a.keras colours/Red/1.png", capsys)
    answers = layerlab("predict --model a.keras --data colours colours/Red/1.png colours/green/1.png")
    assert [answer["label"] for answer in answers] == ["Red", "green"]


def test_a_model_that_only_guesses_names_the_way_out(layerlab, tmp_path, capsys):  # noqa: F811
    model = sequential((4,), L.Dense(3, "softmax", kernel_initializer="zeros"))
    saved(model, tmp_path / "a.h5")
    (tmp_path / "row.csv").write_text("5,3,1,0.2\n6,3,4,1.3")
    assert "--scaling one of: standard, min-max, none" in failure("predict --model a.h5 row.csv", capsys)
    answer = layerlab("predict --model a.h5 --scaling none row.csv")[0]
    assert answer["confidence"] == pytest.approx(np.max(model(np.array([[5, 3, 1, 0.2]]))), abs=1e-6)
