"""With coin-flip labels, looking up the nearest training sample scores well only if the split leaks."""

import io

import numpy as np
import pytest
from PIL import Image
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from core.data.handwriting.strokes import Drawing
from core.data.identity import Seen
from core.data.images.image_set import ImageSet
from core.problems import Problem
from core.project.project import Project
from core.samples.dataset import SPLITS, load
from core.samples.folds import folds
from core.samples.wording import split_method_text
from tests.own_data import own_project


def table(header, rows):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)])


def copied_rows(rng):
    rows = [[*rng.normal(size=4).round(4), rng.choice(["heads", "tails"])] for _row in range(400)]
    return table("a,b,c,d,class", rows * 3)


def rows_of_students(rng):
    students = [(rng.normal(size=4), rng.choice(["heads", "tails"])) for _student in range(400)]
    rows = [
        [1000 + number, *rng.normal(habits, 0.1).round(4), coin]
        for number, (habits, coin) in enumerate(students)
        for _test in range(6)
    ]
    return table("student_id,a,b,c,d,class", rows)


def near_copies(rng):
    pictures = []
    for _photo in range(300):
        scene = Image.fromarray(rng.integers(0, 256, (10, 10, 3), np.uint8)).resize((100, 100), Image.BICUBIC)
        for left, top in rng.integers(0, 4, (4, 2)).tolist():
            saved = io.BytesIO()
            scene.crop((left, top, left + 96, top + 96)).resize((80, 80)).save(saved, "JPEG", quality=70)
            pictures.append(np.asarray(Image.open(saved).resize((32, 32))))
    rows = np.arange(len(pictures))
    labels = rng.integers(0, 2, 300).repeat(4)
    return ImageSet(
        name="", classes=("a", "b"), pixels=np.array(pictures), labels=labels, original=rows, split=rows * 0
    )


def random_walks(rng):
    days = np.datetime64("2020-01-01") + np.arange(900)
    walks = rng.normal(size=(900, 6)).cumsum(axis=0).round(3)
    return table("date,a,b,c,d,e,target", ([day, *row] for day, row in zip(days, walks, strict=True)))


def looked_up(dataset):
    inputs = dataset.preparation.apply(dataset.inputs).reshape(len(dataset.labels), -1)
    model = KNeighborsClassifier(1) if dataset.task.source.classes else KNeighborsRegressor(1)
    model.fit(inputs[dataset.train], dataset.labels[dataset.train])
    return model.score(inputs[dataset.test], dataset.labels[dataset.test])


@pytest.mark.parametrize(
    ("make", "said"),
    [
        (copied_rows, "copies"),
        (rows_of_students, "student_id"),
        (near_copies, "Near copies"),
        (random_walks, "date"),
    ],
)
def test_the_default_split_and_its_folds_leak_nothing_and_a_random_one_shows_the_leak(make, said):
    project = own_project(make(np.random.default_rng(0)))
    dataset = load(project)
    assert said in split_method_text(dataset)
    assert looked_up(dataset) < 0.65
    assert np.mean([looked_up(fold) for fold in folds(project, dataset, 3, Seen())]) < 0.65
    assert looked_up(load(project.with_data(split="random"))) > 0.85


def test_the_folds_of_a_series_learn_only_from_their_past():
    project = own_project(random_walks(np.random.default_rng(1)))
    for fold in folds(project, load(project), 5, Seen()):
        assert fold.train.max() < fold.validation.min() <= fold.validation.max() < fold.test.min()


def test_a_truth_table_is_learned_whole():
    assert looked_up(load(own_project("p,q,class\n" + "0,0,a\n0,1,b\n1,0,b\n1,1,a\n" * 10))) == 1


@pytest.mark.parametrize("count", [2, 3, 7])
def test_no_writer_that_trains_is_scored(count):
    drawings = tuple(
        Drawing(label=n % 10, writer=f"w{n % count}", strokes=(((0, 0), (n, 40), (30, 9)),))
        for n in range(70)
    )
    dataset = load(Project(drawings=drawings).with_source("drawings"))
    train, validation, test = ({drawings[row].writer for row in dataset.rows(split)} for split in SPLITS)
    assert validation and test and not train & (validation | test) and len(train | validation | test) == count


def test_data_that_is_all_copies_says_so():
    with pytest.raises(Problem, match="leaves 2 of 40"):
        pixels, rows = np.random.default_rng(0).integers(0, 256, (2, 16, 16, 3), np.uint8), np.arange(40) % 2
        load(
            own_project(
                ImageSet(
                    name="",
                    classes=("a", "b"),
                    pixels=pixels[rows],
                    labels=rows,
                    original=rows,
                    split=rows * 0,
                )
            )
        )


@pytest.mark.parametrize("seed", range(20))
def test_every_split_holds_every_class_that_it_can(seed):
    rng = np.random.default_rng(seed)
    counts = rng.integers(3, 9, rng.integers(2, 7))
    rows = [
        [rng.normal(), rng.normal(), f"c{label}"]
        for label, count in enumerate(counts)
        for _row in range(count)
    ]
    shares = {"validation": rng.uniform(0.01, 0.45), "test": rng.uniform(0.01, 0.45)}
    dataset = load(own_project(table("a,b,class", rows), split_seed=seed, **shares))
    assert sorted([*dataset.train, *dataset.validation, *dataset.test]) == list(range(len(rows)))
    for rows in (dataset.train, dataset.validation, dataset.test):
        assert set(dataset.labels[rows]) == set(range(len(counts)))
