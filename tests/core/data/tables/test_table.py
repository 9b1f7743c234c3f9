import os

import msgspec
import numpy as np
import pytest

from core.data.tables.spreadsheet import write_csv
from core.data.tables.table import layout
from core.data.tables.table_reader import read_pasted, read_table
from core.samples.wording import cell_text


def test_long_numbers_stay_different_classes():
    table = read_pasted("x,class\n" + "".join(f"{n}.5,{20240101 + n % 4}\n" for n in range(40)))
    used = layout(table, ())
    assert used.target.categories == ("20240101", "20240102", "20240103", "20240104")
    assert used.encode([used.inputs[0].values]).dtype == np.float32


@pytest.mark.parametrize("text", ["84334762.85", "1048576.125", "0.30000000000000004", "123456789012345"])
def test_a_number_is_written_as_it_was_read(tmp_path, text):
    write_csv(tmp_path / "a.csv", ["x"], [[read_pasted(f"x,y\n{text},a\n").columns[0].cell(0)]])
    assert (tmp_path / "a.csv").read_text("utf-8-sig").split() == ["x", text]


def test_a_file_name_that_is_not_text_becomes_one_that_can_be_saved(tmp_path):
    try:
        path = tmp_path / os.fsdecode(b"pre\xe7os.csv")
        path.write_text("x,y\n1,2\n")
    except (UnicodeError, OSError):
        pytest.skip("This system allows no such name.")
    assert msgspec.json.encode(read_table(path).name) == b'"pre?os.csv"'


def test_a_number_that_the_network_got_is_shown_as_it_was_typed():
    assert cell_text(float(np.float32(5.1))) == cell_text(5.1) == "5.1"
