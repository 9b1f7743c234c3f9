import os

import msgspec
import numpy as np
import pytest

from core.data.tables.spreadsheet import write_csv
from core.data.tables.table import Column, Use, layout, used_as
from core.data.tables.table_reader import read_pasted, read_table


def test_long_numbers_stay_different_classes():
    table = read_pasted("x,class\n" + "".join(f"{n}.5,{20240101 + n % 4}\n" for n in range(40)))
    used = layout(table, ())
    assert used.target.categories == ("20240101", "20240102", "20240103", "20240104")
    assert used.encode([used.inputs[0].values]).dtype == np.float32


@pytest.mark.parametrize("text", ["84334762.85", "1048576.125", "0.30000000000000004", "123456789012345"])
def test_a_number_is_written_as_it_was_read(tmp_path, text):
    write_csv(tmp_path / "a.csv", ["x"], [[read_pasted(f"x,y\n{text},a\n").columns[0].cell(0)]])
    assert (tmp_path / "a.csv").read_text("utf-8-sig").split() == ["x", text]


def test_a_float32_column_keeps_its_values_and_the_names_of_its_categories():
    rng = np.random.default_rng(0)
    anything = rng.normal(size=500) * 10.0 ** rng.integers(-30, 29, 500)
    narrow = np.float32([*anything, *rng.normal(0, 50, 400).round(2), 0, 5.1, 20240101, 84334762.85])
    column = Column(name="x", type="number", role="input", values=narrow)
    np.testing.assert_array_equal(column.values.astype(np.float32), narrow)
    names = tuple(np.format_float_positional(value, trim="-") for value in np.unique(narrow))
    assert used_as(column, Use(name="x", type="category")).categories == names


def test_a_file_name_that_is_not_text_becomes_one_that_can_be_saved(tmp_path):
    try:
        path = tmp_path / os.fsdecode(b"pre\xe7os.csv")
        path.write_text("x,y\n1,2\n")
    except (UnicodeError, OSError):
        pytest.skip("This system allows no such name.")
    assert msgspec.json.encode(read_table(path).name) == b'"pre?os.csv"'
