import numpy as np
import pytest

from core.data.sources.tables import builtin_table
from core.data.tables.guesses import with_use
from core.data.tables.missing_codes import likely_missing_code
from core.data.tables.table import layout
from core.data.tables.table_reader import read_pasted

RNG = np.random.default_rng(0)
X, Z = RNG.normal(size=(2, 60)).round(2)
KIND = RNG.integers(0, 3, 60)
NAME = np.array(["cat", "dog", "eel"])[KIND]


def table_of(header=True, **columns):
    lines = [list(columns)] * header + list(zip(*columns.values(), strict=True))
    return read_pasted("\n".join("\t".join(map(str, line)) for line in lines))


def left_out(table):
    return {column.name: column.left_out for column in table.columns if column.role == "ignored"}


@pytest.mark.parametrize(
    ("file", "target"),
    [("iris", "species"), ("penguins", "species"), ("breast_cancer", "diagnosis"), ("auto_mpg", "mpg")],
)
def test_the_built_in_tables(file, target):
    table = builtin_table(f"{file}.csv")
    assert layout(table, ()).target.name == target
    assert not left_out(table)


@pytest.mark.parametrize(
    ("columns", "target", "classes"),
    [
        ({"a": X, "b": Z}, "b", ()),
        ({"Espécie": NAME, "a": X, "b": Z}, "Espécie", ("cat", "dog", "eel")),
        ({"Preço": X, "area": Z}, "Preço", ()),
        ({"x": X, "y": Z, "colour": NAME}, "colour", ("cat", "dog", "eel")),
        ({"a": X, "b": 2 + 2 * (KIND > 0)}, "b", ("2", "4")),
        ({"a": X, "b": KIND}, "b", ("0", "1", "2")),
        ({"a": X, "quality": KIND + 1}, "quality", ()),
        ({"a": X, "b": KIND + 3}, "b", ()),
        ({"a": X, "label": KIND * 10}, "label", ("0", "10", "20")),
        ({"header": False, "a": np.sort(KIND), "b": X, "c": Z}, "Column 1", ("0", "1", "2")),
        ({"header": False, "a": X, "b": KIND, "c": [f"car {n}" for n in range(60)]}, "Column 1", ()),
    ],
)
def test_the_target(columns, target, classes):
    found = layout(table_of(**columns), ()).target
    assert (found.name, found.categories) == (target, classes)


def test_ids_dates_text_and_empty_columns_are_left_out():
    table = table_of(
        n=np.arange(60),
        shuffled=RNG.permutation(60),
        CPF=RNG.integers(10**10, 10**11, 60),
        plate=[f"AB{n}" for n in range(60)],
        day=[f"{n % 28 + 1}/2/2024" for n in range(60)],
        who=[f"Ana {'a' * n}" for n in range(60)],
        blank=[""] * 60,
        population=RNG.integers(10**5, 10**6, 60),
        constant=[1] * 60,
        animal=NAME,
    )
    ids = dict.fromkeys(["n", "shuffled", "CPF", "plate"], "id")
    assert left_out(table) == ids | {"day": "date", "who": "text", "blank": "empty"}


def test_the_nameless_index_of_a_filtered_table_is_an_id():
    assert left_out(table_of(**{"": RNG.permutation(200)[:60], "a": X, "b": NAME})) == {"Column 1": "id"}


def test_a_count_that_is_the_only_input_stays():
    assert not left_out(table_of(x=np.arange(60), y=2 * np.arange(60)))


def test_a_copy_of_the_target_is_left_out():
    assert left_out(table_of(a=X, number_of=KIND * 7, animal=NAME)) == {"number_of": "copy"}
    assert left_out(table_of(a=X, price_usd=Z * 4, price=Z)) == {"price_usd": "copy"}
    assert not left_out(table_of(a=X, celsius=Z, fahrenheit=Z * 2 + 32))


def test_a_chosen_target_gets_the_same_care():
    table = table_of(kind=KIND, animal=NAME, a=X, b=Z)
    used = layout(table, with_use(table, (), "kind", role="target"))
    assert used.target.categories == ("0", "1", "2")
    assert [column.name for column in used.inputs] == ["a", "b"]


@pytest.mark.parametrize(
    ("values", "gap"),
    [
        ([*range(600, 2000, 50), -200, -200], -200),
        ([*range(18, 80), 999], 999),
        ([*range(100), 99], None),
        ([*range(-200, 200), -200], None),
        ([-1, 0, 1] * 9, None),
    ],
)
def test_a_likely_gap_code(values, gap):
    assert likely_missing_code(np.array(values, np.float32)) == gap
