"""Tables that would train without a complaint, on the wrong thing."""

import numpy as np
import pytest

from core.data.tables.guesses import with_use
from core.data.tables.table import layout
from core.data.tables.table_reader import read_pasted
from core.project.project import Project
from core.samples.dataset import load
from core.samples.importing import with_imported
from core.samples.new_rows import encode_row

RNG = np.random.default_rng(0)
A, B, C = RNG.uniform(10, 90, (3, 120)).round(1)
KIND = RNG.integers(0, 3, 120)


def project_of(target=None, **columns):
    lines = [list(columns), *zip(*columns.values(), strict=True)]
    return with_imported(Project(), read_pasted("\n".join(",".join(map(str, x)) for x in lines)), target)


def inputs(project):
    return [column.name for column in project.layout.inputs]


@pytest.mark.parametrize("code", [-9999, -999.9, -99, 9999, -200])
def test_a_sentinel_is_a_gap_from_the_start(code):
    coded = [np.where(np.arange(120) % 10, values, code) for values in (A, B)]
    project = project_of(a=coded[0], b=coded[1])
    dataset = load(project)
    assert len(dataset.labels) == 108 and code not in dataset.labels
    assert "counts as a gap" in project.source.notes[0] and "12 rows" in project.source.notes[1]
    assert np.isnan(encode_row(project, {"a": code})[0]).all()


@pytest.mark.parametrize("end", [-1, -10, 199])
def test_a_value_that_could_be_real_stays(end):
    assert len(load(project_of(a=A, b=np.where(np.arange(120) % 10, B, end))).labels) == 120


@pytest.mark.parametrize(
    "columns",
    [
        {"label": KIND > 0, "why": np.array(["fine", "at risk", "gone"])[KIND]},
        {"label": KIND > 0, "label_code": KIND},
        {"label": KIND, "label_group": KIND > 0},
        {"price_class": np.where(C > 50, "dear", "cheap"), "price": C},
        {"price": C, "price_band": np.where(C > 50, "dear", "cheap")},
        {"price": C, "log_price": np.log(C)},
        {"total": B + C, "guests": B, "members": C},
        {"profit": B - C, "takings": B, "costs": C},
    ],
    ids=lambda columns: " ".join(columns),
)
def test_inputs_that_give_the_answer_away_are_left_out_and_named(columns):
    target, *leaks = columns
    project = project_of(target, a=A, **columns)
    assert inputs(project) == ["a"]
    assert all(f"“{name}”" in project.source.notes[-1] for name in leaks)
    table = project.source.table
    assert len(layout(table, with_use(table, project.source.columns, "a", role="target")).inputs) == len(
        columns
    )


def test_inputs_that_are_only_good_stay():
    assert inputs(project_of(a=A, b=B, y=2 * A + B)) == ["a", "b"]
    assert inputs(project_of(a=A, weight=B, fruit=np.where(B > 50, "melon", "lime"))) == ["a", "weight"]


def test_a_lesson_in_adding_keeps_its_inputs():
    project = project_of(a=A, b=B, total=A + B)
    assert inputs(project) == ["a", "b"] and "total = a + b" in project.source.notes[0]


@pytest.mark.parametrize(
    ("names", "classes"), [("EU NA SA", "EU NA SA"), ("K Mg Na", "K Mg Na"), ("no NA yes", "no yes")]
)
def test_na_is_a_class_among_codes_like_it(names, classes):
    cells = np.array(names.split())[KIND]
    assert project_of(a=A, label=cells).source.classes == tuple(classes.split())
    row = encode_row(project_of(place=cells, y=A), {"place": names.split()[1]})[0]
    assert row.sum() == (names == classes)


def test_rare_classes_are_left_out_and_named():
    project = project_of(a=A, label=["odd", "one", "one", *np.array(["x", "y", "z"])[KIND[3:]]])
    assert project.source.classes == ("x", "y", "z") and load(project).labels.tolist() == KIND[3:].tolist()
    assert ["“odd”, “one”" in note for note in project.source.notes] == [True]
