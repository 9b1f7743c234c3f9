import numpy as np
import pytest

from core import i18n
from core.data.tables.table import Use
from core.data.tables.table_reader import read_pasted
from core.problems import Problem
from core.project.project import Project
from core.samples.dataset import load
from core.samples.importing import with_imported
from core.samples.new_rows import encode_row, encode_table

ROWS = "".join(f"{n},{n * 7 % 11}.5,{['blue', 'red'][n % 2]},{'xyz'[n % 3]}\n" for n in range(30))
PROJECT = with_imported(Project(), read_pasted("id,Body Mass,colour,class\n" + ROWS))


@pytest.fixture
def encode(tmp_path):
    def encode(text, project=PROJECT):
        (tmp_path / "new.csv").write_text(text, "utf-8")
        return encode_table(project, tmp_path / "new.csv")

    return encode


@pytest.mark.parametrize(
    "text",
    [
        "id,Body Mass,colour,class\n7,2.5,red,x\n",
        "COLOUR ;extra;body_mass\n Red;1;2,5\n",
        "New rows\n\ncolour,bodymass\nred,2.5\n",
        "7,2.5,red,x",
        "7,2.5,red\n",
        "2.5,red\n",
    ],
)
def test_one_row_by_name_or_by_place(encode, text):
    table, inputs, notes = encode(text)
    assert (table.rows, inputs.tolist(), notes) == (1, [[2.5, 0, 1]], [])


def test_the_training_file_encodes_as_it_did_in_training(encode):
    np.testing.assert_array_equal(encode("id,Body Mass,colour,class\n" + ROWS)[1], load(PROJECT).inputs)


def test_a_table_without_names_takes_any_names_by_place(encode):
    project = with_imported(Project(), read_pasted(ROWS))
    assert encode("mass,hue\n2.5,red\n", project)[1].tolist() == [[2.5, 0, 1]]


def test_every_id_is_kept_as_written(encode):
    ids = [f"{n:012}" for n in range(1500)]
    table = encode("id,body mass,colour\n" + "".join(f"{id},1,red\n" for id in ids))[0]
    assert [table.columns[0].cell(row) for row in range(1500)] == ids


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("id,colour\n1,red\n", "“Body Mass” is missing"),
        ("1,2,3,4,5,7\n", "do not match"),
        ("body mass,colour\nheavy,red\n", "“heavy” is not a number"),
    ],
)
def test_refusals(encode, text, said):
    with pytest.raises(Problem, match=said):
        encode(text)


def test_a_category_that_only_the_test_part_had_is_unseen_too(encode):
    lines = ROWS.splitlines()
    row = load(PROJECT).test[0]
    lines[row] = lines[row].replace("red", "green").replace("blue", "green")
    project = with_imported(Project(), read_pasted("id,Body Mass,colour,class\n" + "\n".join(lines)))
    assert project.layout.inputs[1].categories == ("blue", "green", "red")
    _table, inputs, [note] = encode("body mass,colour\n1,green\n1,pink\n1,red\n", project)
    assert inputs[:, 1:].tolist() == [[0, 0, 0], [0, 0, 0], [0, 0, 1]]
    assert "“green”, “pink”" in note


def test_gap_codes_and_numbered_categories_apply_as_in_training():
    uses = (Use(name="Body Mass", missing_code=-200), Use(name="id", type="category", role="input"))
    row = load(PROJECT).train[0]
    inputs, notes = encode_row(
        PROJECT.with_data(columns=uses), {"id": f"{row},0", "body mass": "-200", "colour": None}
    )
    np.testing.assert_array_equal(inputs, [[*np.eye(30)[row], np.nan, 0, 0]])
    assert len(notes) == 1 and "Body Mass" in notes[0]


def test_a_typed_number_follows_the_language(monkeypatch):
    cells = {"body mass": "3.750", "colour": "red"}
    assert encode_row(PROJECT, cells)[0][0, 0] == 3.75
    monkeypatch.setattr(i18n, "_language", "pt_BR")
    inputs, notes = encode_row(PROJECT, cells)
    assert inputs[0, 0] == 3750 and "3750" in notes[0]


@pytest.mark.parametrize("text", ["x1,x2\n1,2\n", "y,x\n2,1\n", "x₂;x₁;class\n2;1;A\n", "1,2\n", "1,2,A\n"])
def test_points(encode, text):
    assert encode(text, Project().with_source("moons"))[1].tolist() == [[1, 2]]


@pytest.mark.parametrize("text", ["x\n1,5\n", "y,x\n0,1.5\n", "1.5\n"])
def test_curves(encode, text):
    assert encode(text, Project().with_source("wave"))[1].tolist() == [[1.5]]
