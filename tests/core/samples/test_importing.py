import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from core.data.images.shapes import write_shapes
from core.data.tables.table_reader import read_pasted
from core.files import project_file
from core.problems import Problem
from core.project.checks import mistakes
from core.project.project import Project
from core.samples.dataset import load
from core.samples.importing import read_data, report, with_imported

TEXT = "Peso Médio,cor,fruta\n" + "".join(f"{n}.5,{'ab'[n % 2]},{'xyz'[n % 3]}\n" for n in range(30))


@pytest.mark.parametrize(
    ("name", "rows", "columns", "numbers", "missing", "left_out", "classes"),
    [
        ("iris.data", 150, 5, 4, 0, [], [50, 50, 50]),
        ("breast-cancer-wisconsin.data", 699, 11, 10, 16, ["id"], [458, 241]),
        ("winequality-red.csv", 1599, 12, 12, 0, [], []),
        ("auto-mpg.data", 398, 9, 8, 6, ["text"], []),
        ("penguins_raw.csv", 344, 17, 7, 336, ["id", "id", "date", "text"], [152, 68, 124]),
        ("AirQualityUCI.csv", 9357, 15, 13, 0, ["date", "date"], []),
        ("AirQualityUCI.xlsx", 9357, 15, 13, 0, ["date", "date"], []),
    ],
)
def test_published_tables_are_ready_untouched(
    samples, name, rows, columns, numbers, missing, left_out, classes
):
    table = read_data(samples / name)
    found = report(table)
    assert (found["rows"], len(found["columns"])) == (rows, columns)
    assert sum(column["type"] == "number" for column in found["columns"]) == numbers
    assert sum(column["missing"] for column in found["columns"]) == missing
    assert [column["left_out"] for column in found["columns"] if column["left_out"]] == left_out
    assert list(found["classes"].values()) == classes
    gaps = [column["likely_gap"] for column in found["columns"] if column["likely_gap"]]
    assert gaps == [-200] * 13 * name.startswith("Air")
    project = with_imported(Project(), table)
    dataset = load(project)
    assert not mistakes(project) and np.isfinite(dataset.preparation.apply(dataset.inputs)).all()


def test_published_photos(samples):
    found = report(read_data(samples / "fruit"))
    assert (found["rows"], len(found["classes"]), found["skipped"]) == (457, 5, [])


@pytest.mark.parametrize("target", ["Peso Médio", "peso_medio", "1"])
def test_naming_the_target(target):
    project = with_imported(Project(), read_pasted(TEXT), target)
    assert project.source.target == "Peso Médio" and not project.source.classes and not mistakes(project)


def test_only_what_no_guess_could_mend_is_refused():
    for text, target, said in [("a,b\n1,2\n", None, "too few"), ("a\n" + "1\n" * 9, None, "one column")]:
        with pytest.raises(Problem, match=said):
            with_imported(Project(), read_pasted(text), target)
    with pytest.raises(Problem, match="Peso Médio, cor, fruta"):
        with_imported(Project(), read_pasted(TEXT), "nothing")
    for text in (
        TEXT.replace("y", "x").replace("z", "x") + "1,a,rare\n",
        "day,time\n" + "2024-01-01,10:00\n" * 9,
    ):
        project = with_imported(Project(), read_pasted(text))
        with pytest.raises(Problem):
            load(project)


def test_imported_data_survives_saving_and_its_report_is_json(tmp_path):
    packed = Path(shutil.make_archive(tmp_path / "shapes", "zip", write_shapes(tmp_path / "shapes", each=5)))
    for data in (read_pasted(TEXT), read_data(packed, 16)):
        project = with_imported(Project(), data)
        project_file.save(tmp_path / "saved", project_file.Work(project))
        opened = project_file.load(tmp_path / "saved").project
        assert report(opened.source.own_contents) == json.loads(json.dumps(report(data)))
        np.testing.assert_array_equal(load(opened).inputs, load(project).inputs)


def test_a_folder_of_one_class_is_refused(tmp_path):
    image_set = read_data(write_shapes(tmp_path / "shapes", each=3), 8)
    for name in image_set.classes[1:]:
        shutil.rmtree(tmp_path / "shapes" / name)
    with pytest.raises(Problem, match="only one class"):
        with_imported(Project(), read_data(tmp_path / "shapes", 8))
