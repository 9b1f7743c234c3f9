import itertools
from datetime import date, timedelta

import numpy as np
import pytest
from msgspec.structs import replace

import resources
from core.data.tables.identity import copy_groups, fingerprints, subject_column, subject_keys, time_order
from core.data.tables.table import Layout, Use, layout
from core.data.tables.table_reader import read_pasted, read_table

SEEDS = range(4)


def table_of(columns, order=None):
    rows = list(zip(*columns.values(), strict=True))
    rows = rows if order is None else [rows[place] for place in order]
    return read_pasted("\n".join("\t".join(map(str, row)) for row in [columns, *rows]))


def used(columns, order=None):
    return layout(table_of(columns, order), ())


def named(matrix):
    return {f"x{place}": column for place, column in enumerate(np.transpose(matrix))}


def coins(rng, count):
    return rng.choice(["heads", "tails"], count)


def days(count, spelling="%d/%m/%Y"):
    return np.array([(date(2021, 1, 1) + timedelta(day)).strftime(spelling) for day in range(count)])


def same_groups(found, wanted):
    return len(set(found)) == len(set(wanted)) == len(set(zip(found, wanted, strict=True)))


@pytest.mark.parametrize("file", ["iris", "penguins", "auto_mpg", "breast_cancer"])
def test_the_built_in_tables_have_no_subject_and_no_time(file):
    built_in = layout(read_table(resources.path("datasets", f"{file}.csv")), ())
    assert subject_column(built_in) is None and time_order(built_in) is None


def people(count=1500):
    rng = np.random.default_rng(0)
    return {
        "id": [f"p{n}" for n in range(count)],
        **named(rng.normal(size=(count, 3)).round(5)),
        "town": rng.choice(["Recife", "São Paulo", "?"], count),
        "label": coins(rng, count),
    }


def test_fingerprints_never_change():
    found = fingerprints(
        used({"id": ["a1", "b2"], "x": [0.1, "?"], "y": [7, -0.0], "label": ["Limão", "uva"]})
    )
    assert found.tolist() == [
        [9746795919569913916, 6335756982746690762, 14279777198410681848, 625379252035148845, 0],
        [9447905439795502239, 15185473139212118454, 15590308701546681309, 9427351181125903980, 0],
    ]


def test_a_row_keeps_its_fingerprints_whatever_happens_round_it():
    columns = people()
    before, order = fingerprints(used(columns)), np.random.default_rng(0).permutation(1500)[:400]
    assert before.all() and len(np.unique(before)) == before.size
    np.testing.assert_array_equal(fingerprints(used(columns, order)), before[order])
    shouted = {f"{name}_": [str(cell).upper() for cell in columns[name]] for name in reversed(columns)}
    np.testing.assert_array_equal(fingerprints(used(shouted))[:, :2], before[:, :2])
    del columns["id"]
    np.testing.assert_array_equal(fingerprints(used(columns))[:, 1:], before[:, 1:])


def test_fingerprints_survive_float32_and_a_change_of_type_or_role():
    table = table_of(people(200) | {"doors": [2, 4] * 100})
    before = fingerprints(layout(table, ()))
    narrow = Layout(
        tuple(replace(c, values=c.values.astype(np.float32).astype(float)) for c in table.columns)
    )
    np.testing.assert_array_equal(fingerprints(narrow), before)
    np.testing.assert_array_equal(fingerprints(layout(table, (Use(name="doors", type="category"),))), before)
    assert (fingerprints(layout(table, (Use(name="x0", role="ignored"),)))[:, 0] == before[:, 0]).all()


def test_different_rows_of_yes_and_no_share_no_fingerprint():
    found = fingerprints(used(named(list(itertools.product(["yes", "no"], repeat=6)))))
    owners = {}
    assert all(owners.setdefault(key, row) == row for row, keys in enumerate(found) for key in keys if key)
    assert found[:, 2:4].all()


def test_a_row_is_known_under_another_answer_unless_its_inputs_are_few():
    columns = people(200)
    marks = np.random.default_rng(1).integers(11, size=200)
    marked = fingerprints(used(columns | {"label": marks}))
    renamed = {f"{name}_": cells for name, cells in columns.items() if name not in ("id", "label")}
    passed = fingerprints(used(renamed | {"label": np.where(marks > 5, "pass", "fail")}))
    assert ((marked == passed) & (passed != 0)).any(axis=1).all()
    assert len(np.unique(passed[:, 4])) == 200

    bits = np.array([*itertools.product([0, 1], repeat=4)] * 5)
    even, odd = (
        fingerprints(used(named(bits) | {"label": np.where(bits.sum(axis=1) % 2, *answers)}))
        for answers in (("no", "yes"), ("yes", "no"))
    )
    assert not np.intersect1d(even, odd).any()


@pytest.mark.parametrize("name", ["student_id", "aluno", "Patient", "Matrícula", "name", "ID do aluno", "k"])
@pytest.mark.parametrize("spelling", ["{}", "2024{:05}", "Ana {}"])
def test_six_rows_for_each_student(name, spelling):
    rng = np.random.default_rng(0)
    who = np.repeat(np.arange(1, 41), 6)
    inputs = rng.normal(size=(41, 4))[who] + rng.normal(0, 0.3, (240, 4))
    columns = {name: [spelling.format(n) for n in who], **named(inputs.round(4)), "ok": coins(rng, 41)[who]}
    order = rng.permutation(240)
    subject = subject_column(used(columns, order))
    assert (subject.name, subject.role) == (name, "ignored")
    assert same_groups(subject_keys(subject), who[order])


def test_thousands_of_subjects_stay_apart_and_a_gap_is_none():
    who = np.tile(np.arange(12_000), 2)
    names = ["NA" if n == 11_000 else f"P-{n:020}" for n in who]
    keys = subject_keys(subject_column(used({"patient": names, "x": who % 9, "y": who % 2})))
    assert same_groups(keys, who) and ((keys == 0) == (who == 11_000)).all()


@pytest.mark.parametrize("seed", SEEDS)
def test_ordinary_columns_are_no_subjects(seed):
    rng = np.random.default_rng(seed)
    size, city, income = rng.integers(18, 70, 600), rng.integers(30, size=600), rng.integers(900, 9000, 600)
    columns = {
        "income": income,
        "id": range(600),
        "size": size,
        "student": rng.choice(["yes", "no"], 600),
        "city": [f"town {n}" for n in city],
        "colour": [f"shade {n}" for n in rng.integers(25, size=600)],
    }
    for target in (3 * size, np.where(size > 40, "big", "small"), coins(rng, 30)[city]):
        assert subject_column(used(columns | {"target": target})) is None
    assert subject_column(used(columns | {"target": size}, np.repeat(range(100), 3))).name == "id"
    del columns["id"]
    assert subject_column(used(columns | {"target": coins(rng, 600)}, np.repeat(range(100), 3))) is None


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("width", "choices"), [(1, 0), (2, 0), (8, 0), (8, 3), (8, 2), (20, 2)])
def test_each_row_three_times(seed, width, choices):
    rng = np.random.default_rng(seed)
    inputs = rng.choice(list("abc")[:choices], (200, width)) if choices else rng.normal(size=(200, width))
    order = rng.permutation(np.repeat(range(200), 3))
    groups = copy_groups(used(named(inputs) | {"label": coins(rng, 200)}, order))
    assert len(set(zip(groups, order, strict=True))) == 200 and len(set(groups)) > 120


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("width", "jitter"), [(2, 1e-4), (4, 0.005), (8, 0.02), (40, 0.02), (6, None)])
def test_near_copies(seed, width, jitter):
    rng = np.random.default_rng(seed)
    source = np.repeat(range(300), 3)
    inputs = rng.normal(size=(300, width))[source]
    if jitter:
        inputs += rng.normal(0, jitter, inputs.shape)
    else:
        inputs[::3], inputs[1::3] = inputs[::3].round(1), inputs[1::3].round(2)
    groups = copy_groups(used(named(inputs) | {"label": coins(rng, 300)[source]}))
    assert len(set(zip(groups, source, strict=True))) <= 301 and len(set(groups)) >= 295


@pytest.mark.parametrize("seed", SEEDS)
def test_separate_cases_stand_alone(seed):
    rng = np.random.default_rng(seed)
    mood = rng.normal(size=(800, 1))
    for inputs in (
        [*itertools.product([0, 1], repeat=2)] * 25,
        [*itertools.product([0, 1], repeat=5)] * 3,
        rng.integers(2, size=(300, 5)),
        rng.integers(5, size=(400, 4)),
        (mood + rng.normal(size=(800, 6)) > 0).astype(int),
        np.linspace(0.01, 1, 500)[:, None],
        rng.normal(size=(3000, 2)),
        rng.normal(size=(500, 3)).cumsum(axis=0),
        np.repeat(rng.normal(size=(4, 3)), 100, axis=0) + rng.normal(0, 0.01, (400, 3)),
    ):
        groups = copy_groups(used(named(inputs) | {"label": coins(rng, len(inputs))}))
        assert len(set(groups)) == len(inputs), np.shape(inputs)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("shuffled", [False, True])
@pytest.mark.parametrize("panels", [1, 4])
@pytest.mark.parametrize("clock", ["date", "step", "year"])
def test_random_walks_are_a_series(seed, shuffled, panels, clock):
    rng = np.random.default_rng(seed)
    steps = np.tile(np.arange(120), panels)
    walks = rng.normal(size=(panels, 120, 4)).cumsum(axis=1).reshape(-1, 4).round(4)
    times = days(120)[steps] if clock == "date" else 1900 + steps
    columns = {"shop": np.repeat(list("abcd")[:panels], 120), clock: times, **named(walks)}
    order = rng.permutation(len(steps)) if shuffled else np.arange(len(steps))
    column, found = time_order(used(columns, order))
    assert column.name == clock
    np.testing.assert_array_equal(np.unique(found, return_inverse=True)[1], steps[order])


def test_a_day_and_its_time_or_a_year_and_its_month_are_joined():
    noise = named(np.random.default_rng(0).normal(size=(48, 2)))
    for clock in (
        {"dia": np.repeat(days(2), 24), "hora": [f"{hour}:00" for hour in range(24)] * 2},
        {"ano": np.repeat(range(2000, 2012), 4), "mês": ["fev", "abril", "Ago", "dez"] * 12},
    ):
        assert (np.diff(time_order(used(clock | noise))[1]) > 0).all()


@pytest.mark.parametrize("seed", SEEDS)
def test_dates_that_make_no_series(seed):
    rng = np.random.default_rng(seed)
    inputs, year, time = named(rng.normal(size=(300, 2))), rng.integers(1990, 2020, 300), rng.random(300)
    for columns in (
        {"joined": rng.permutation(days(300)), **inputs, "label": coins(rng, 300)},
        {"joined": rng.choice(days(40), 300), **inputs, "label": ["a"] * 150 + ["b"] * 150},
        {"Data de nascimento": days(300), **inputs, "height": np.linspace(1.9, 1.2, 300)},
        {"date": days(300), **inputs, "label": np.repeat(list("abcd"), 75)},
        {"year": np.sort(year), **inputs, "price": np.sort(year) + rng.random(300)},
        {"time": time, **inputs, "price": 3 * time},
    ):
        assert time_order(used(columns)) is None, list(columns)
