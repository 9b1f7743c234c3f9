import csv
import io
import math

import numpy as np
import pytest

from core.data.tables import delimited
from core.data.tables.packed import pack
from core.data.tables.spelling import read_number
from core.data.tables.table_reader import read_pasted


def column_of(texts):
    return pack([[text] for text in texts])[0]


@pytest.mark.parametrize("mark", [".", ",", ""])
def test_a_number_read_in_bulk_is_what_it_is_alone(mark):
    rng = np.random.default_rng(0)
    letters = list("0000123456789..,,-+e '(%)é")
    texts = ["".join(rng.choice(letters, length)) for length in rng.integers(0, 10, 20_000)]
    texts += ["1" * length for length in range(14, 40)] + ["0,234", "0.234", "0 234", "01,234.5", "(1.5)"]
    for text, value in zip(texts, column_of(texts).numbers(mark), strict=True):
        if not math.isnan(value):
            found = read_number(text)
            assert found and not found.unit and found.mark in ("", mark), text
            assert value == (found.with_comma if mark == "," else found.with_point), text


@pytest.mark.parametrize("spec", [".0f", ".4f", ",.2f", "12.3f", ".18e", "g", ""])
@pytest.mark.parametrize("mark", [".", ","])
def test_whatever_python_formats_is_read_in_bulk_and_exactly(spec, mark):
    rng = np.random.default_rng(0)
    texts = [format(value, spec) for value in rng.normal(size=2000) * 10.0 ** rng.integers(-6, 11, 2000)]
    local = str.maketrans(",.", ".," if mark == "," else ",.")
    found = column_of([text.translate(local) for text in texts]).numbers(mark)
    is_read = ~np.isnan(found)
    assert is_read.mean() > 0.9
    np.testing.assert_array_equal(
        found[is_read], np.array([float(t.replace(",", "")) for t in texts])[is_read]
    )


def test_every_cell_keeps_its_own_text():
    rng = np.random.default_rng(0)
    texts = ["ç" * int(rng.integers(20)) + str(rng.integers(300)) for _cell in range(20_000)]
    distinct, places = column_of(texts).distinct()
    assert [distinct[place] for place in places] == texts


@pytest.mark.parametrize("seed", range(12))
def test_a_table_is_the_same_in_blocks_as_in_one_piece(monkeypatch, seed):
    rng = np.random.default_rng(seed)
    separator, text = ",;\t"[seed % 3], io.StringIO()
    writer = csv.writer(text, delimiter=separator, quoting=[csv.QUOTE_MINIMAL, csv.QUOTE_ALL][seed % 2])
    writer.writerow(["x", "word", "y"])
    for row in range(1500):
        word = rng.choice(["plain", "a,b;c", '"', 'say "hi"', "two\nlines", "", " ação "])
        cells = [rng.choice([f"{row / 4}", "", "?", f" {row}"]), word, row % 7, "", ""]
        writer.writerow(cells[: rng.choice(6, p=[0.01, 0, 0.01, 0.96, 0.01, 0.01]) if seed > 3 else 3])
        if seed > 7 and row % 400 == 399:
            text.write(rng.choice(["# a remark\n", f'1{separator}5" disk{separator}2\n']))
    whole = read_pasted(text.getvalue())
    for name, size in {"_HEAD": 1000, "_SMALL": 2000, "_BLOCK": 3000, "_TAIL": 200}.items():
        monkeypatch.setattr(delimited, name, size)
    for column, wanted in zip(read_pasted(text.getvalue()).columns, whole.columns, strict=True):
        assert column.categories == wanted.categories
        np.testing.assert_array_equal(column.values, wanted.values)
