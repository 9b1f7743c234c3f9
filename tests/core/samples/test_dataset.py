import numpy as np
import pytest
from msgspec.structs import replace

from core.data.identity import Seen
from core.data.images.image_set import ImageSet
from core.data.tables.table import Column, Table, Use
from core.problems import Problem
from core.project.project import Project
from core.samples.dataset import load
from core.samples.folds import folds
from tests.own_data import own_project


def picture_with(shade):
    picture = np.random.default_rng(shade).integers(0, 256, (16, 16, 1), np.uint8)
    picture[0, 0] = shade
    return picture


def folds_of(project, k):
    return folds(project, load(project), k, Seen())


def image_set_of(shades, split=None):
    """Pictures known by the shade of their first pixel; odd shades are one class and even ones the other."""
    shades = np.array(shades)
    return ImageSet(
        name="",
        classes=("even", "odd"),
        pixels=np.array([picture_with(shade) for shade in shades]),
        labels=shades % 2,
        original=np.array([list(shades).index(shade) for shade in shades]),
        split=np.zeros(len(shades), int) if split is None else np.array(split),
    )


def shades_by_part(dataset):
    return [set(dataset.inputs[rows, 0, 0, 0]) for rows in (dataset.train, dataset.validation, dataset.test)]


def test_a_table_becomes_one_hot_without_its_targetless_rows():
    text = "x,colour,class\n" + "1.5,red,a\n-200,blue,b\n3,,a\n4,red,\n" * 6
    dataset = load(own_project(text, columns=(Use(name="x", missing_code=-200),)))
    np.testing.assert_array_equal(dataset.inputs, [[1.5, 0, 1], [np.nan, 1, 0], [3, 0, 0]] * 6)
    assert dataset.labels.tolist() == [0, 1, 0] * 6
    assert np.isfinite(dataset.preparation.apply(dataset.inputs)).all()


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("x,class\n1,a\n", "too few rows"),
        ("x,class\n" + "1,a\n2,a\n" * 5, "only one class"),
        ("x,class\n" + "1,a\n2,a\n" * 5 + "3,rare\n", "“rare” is too small"),
        ("x,target\n" + "1,2.5\n2,2.5\n" * 5, "never changes"),
    ],
)
def test_a_table_that_cannot_be_learned_says_why(text, said):
    with pytest.raises(Problem, match=said):
        load(own_project(text))


@pytest.mark.parametrize("seed", range(5))
def test_identical_pictures_stay_on_one_side(seed):
    project = own_project(image_set_of(list(range(40)) * 3), split_seed=seed)
    dataset = load(project)
    assert sum(map(len, shades_by_part(dataset))) == 40
    for fold in folds_of(project, 4):
        assert sum(map(len, shades_by_part(fold))) == 40 - len(shades_by_part(dataset)[2])


def test_a_test_folder_is_kept_and_takes_its_copies_with_it():
    train, validation, test = shades_by_part(
        load(own_project(image_set_of([*range(30), 0, 31], [0] * 30 + [2, 2])))
    )
    assert test == {0, 31}
    assert train | validation == set(range(1, 30))


def test_a_class_that_is_only_in_the_test_folder_is_named():
    with pytest.raises(Problem, match="“odd” has nothing to train on"):
        load(own_project(image_set_of(range(30), [0, 2] * 15)))


@pytest.mark.parametrize("new_class", [1, 2, 5])
def test_painted_points_keep_their_split_as_more_points_and_classes_are_added(new_class):
    painted = tuple((n, -n, n % 2 if n < 30 else new_class) for n in range(40))
    fewer, more = (load(Project().with_source("painted").with_data(painted=painted[:n])) for n in (30, 40))
    for split in ("train", "validation", "test"):
        assert fewer.rows(split).tolist() == [row for row in more.rows(split) if row < 30]


def test_folds_are_stratified_refitted_and_never_see_the_test_part():
    dataset = load(Project().with_source("penguins"))
    made = folds_of(Project().with_source("penguins"), 5)
    allowed = sorted([*dataset.train, *dataset.validation])
    assert sorted(np.concatenate([fold.test for fold in made])) == allowed
    for fold in made:
        assert sorted([*fold.train, *fold.validation, *fold.test]) == allowed
        np.testing.assert_allclose(
            np.bincount(dataset.labels[fold.test]), np.bincount(dataset.labels[allowed]) / 5, atol=1
        )
        np.testing.assert_allclose(fold.preparation.apply(fold.inputs[fold.train]).mean(axis=0), 0, atol=1e-3)


def test_folds_keep_copied_rows_together_but_not_the_equal_rows_of_a_coarse_table():
    copied = own_project("x,class\n" + "".join(f"{n}.5,{'ab'[n % 2]}\n" for n in range(50)) * 2)
    for fold in folds_of(copied, 3):
        assert not set(fold.inputs[fold.test, 0]) & set(fold.inputs[[*fold.train, *fold.validation], 0])
    coarse = own_project("p,q,class\n" + "0,0,a\n0,1,b\n1,0,b\n1,1,a\n" * 30)
    assert all(len(np.unique(f.inputs[f.train], axis=0)) == 4 for f in folds_of(coarse, 3))


def test_more_folds_than_samples():
    with pytest.raises(Problem, match="too few samples"):
        folds_of(Project().with_source("iris"), 120)


def test_arrays_that_do_not_fit_together_are_refused():
    column = Column(name="a", type="category", role="input", values=np.float64([0, 1]), categories=("x", "y"))
    table, image_set = Table(name="", columns=(column,)), image_set_of([0, 1])
    wrong = [
        *((column, {"values": np.float64(v)}) for v in ([0, 2], [-1, 0], [0.5, 0], [np.inf, 0], [[0, 1]])),
        (column, {"values": np.array([0, 1])}),
        (table, {"columns": ()}),
        (table, {"columns": (column, column)}),
        (table, {"columns": (column, replace(column, name="b", values=np.float64([0])))}),
        (image_set, {"pixels": image_set.pixels.astype(np.float32)}),
        (image_set, {"pixels": image_set.pixels[:1]}),
        (image_set, {"labels": np.array([0, 2])}),
        (image_set, {"original": np.array([1, 0])}),
        (image_set, {"split": np.array([0, -1])}),
    ]
    for value, changes in wrong:
        with pytest.raises(ValueError):
            type(value)(**{name: getattr(value, name) for name in value.__struct_fields__} | changes)
