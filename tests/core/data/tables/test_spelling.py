import numpy as np
import pytest

from core.data.tables.spelling import (
    category_key,
    is_date,
    is_missing,
    is_missing_among_numbers,
    name_key,
    read_number,
)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[
            ("12,5", 12.5),
            ("12.5", 12.5),
            ("3504.", 3504),
            (".5", 0.5),
            ("0.123", 0.123),
            ("1234,567", 1234.567),
        ],
        *[("1.234,5", 1234.5), ("1,234.5", 1234.5), ("1.234.567", 1234567), ("1\xa0234,5", 1234.5)],
        *[("−3", -3), ("(3.5)", -3.5), ("3,5-", -3.5), ("1.234e3", 1234), ("1,5E-2", 0.015), ("１２", 12)],
        *[("R$ 1.200,00", 1200), ("-$5", -5), ("12%", 12), ("70 kg", 70), ("21,5°C", 21.5)],
    ],
)
def test_a_number_with_one_meaning(text, value):
    found = read_number(text)
    assert (found.with_point, found.with_comma) == (value, value)


def test_three_digits_after_one_mark_have_two_meanings():
    assert read_number("1.234")[:2] == (1.234, 1234)
    assert read_number("-12,500")[:2] == (-12500, -12.5)


@pytest.mark.parametrize(
    "text", ["", "1st", "1.2.3", "10.03.2004", "18.00.00", "1-2", "A1", "1_000", "nan", "3+"]
)
def test_not_a_number(text):
    assert read_number(text) is None


def test_whatever_python_formats_is_read_back():
    rng = np.random.default_rng(0)
    for value in rng.normal(size=300) * 10.0 ** rng.integers(-3, 9, 300):
        for spec in (",.2f", ",.3f", ",.0f", ".3e", "g"):
            text = format(value, spec)
            wanted = float(text.replace(",", ""))
            assert read_number(text).with_point == wanted
            assert read_number(text.translate(str.maketrans(",.", ".,"))).with_comma == wanted


@pytest.mark.parametrize(
    "text", ["2024-01-31", "31/1/24", "5 de março de 2020", "Jan 5, 2020", "2024-01-31T10:00:00Z"]
)
def test_dates(text):
    assert is_date(text)


def test_none_and_a_dash_can_name_a_category():
    assert all(map(is_missing, ["", " ", "?", "NA", "n/a", "#DIV/0!", "#N/D"]))
    assert not any(map(is_missing, ["None", "-", "#ff0000"]))
    assert all(map(is_missing_among_numbers, ["None", "-"]))


def test_keys_ignore_case_and_spaces_but_words_keep_their_accents():
    assert category_key(" Lima\u0303o  Taiti") == category_key("LIMÃO TAITI")
    assert category_key("maçã") != category_key("maca")
    assert name_key("Preço_Final ") == name_key("precoFinal")
