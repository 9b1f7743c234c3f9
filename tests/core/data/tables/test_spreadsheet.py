import csv
import re

import numpy as np
import pytest

from core import i18n
from core.data.tables.spreadsheet import write_csv

ROW = ["limão", np.float32(-5.1), 3, float("nan"), None]


@pytest.mark.parametrize(("language", "line"), [("en", "limão,-5.1,3,,"), ("pt_BR", "limão;-5,1;3;;")])
def test_it_is_written_as_the_language_s_excel_expects(tmp_path, monkeypatch, language, line):
    monkeypatch.setattr(i18n, "_language", language)
    write_csv(tmp_path / "a.csv", ["a"], [ROW])
    assert (tmp_path / "a.csv").read_bytes() == f"\ufeffa\r\n{line}\r\n".encode()


@pytest.mark.parametrize(
    "text", ["=1+1", "+A1", "-1+A1", "@SUM(A1)", " \t=1", "\r=1", "\0=1", "a;=1", 'a,"=1']
)
def test_no_text_can_start_a_formula_wherever_the_line_is_split(tmp_path, text):
    write_csv(tmp_path / "a.csv", [text], [[text]])
    pieces = re.split(r"[,;\t\r\n]", (tmp_path / "a.csv").read_text("utf-8-sig"))
    assert not any(piece.strip(' "\0').startswith(tuple("=+-@")) for piece in pieces)


def test_ordinary_text_and_negative_numbers_are_unchanged(tmp_path):
    row = ['say "hi", twice', "two\nlines", "-3.5", "a-b"]
    write_csv(tmp_path / "a.csv", row, [])
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == [row]


def test_a_failure_half_way_keeps_the_earlier_file(tmp_path):
    (tmp_path / "a.csv").write_text("earlier")
    with pytest.raises(ZeroDivisionError):
        write_csv(tmp_path / "a.csv", ["a"], ([1 / n] for n in (1, 0)))
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]
