"""Classes that the user names and draws."""

from collections import Counter

import numpy as np
import pytest
from msgspec.structs import replace

from core.data.handwriting.digits import picture_of
from core.data.handwriting.distortions import distorted_pictures
from core.data.handwriting.strokes import Drawing, merge, read_strokes
from core.data.handwriting.writers import signed
from core.data.identity import Seen
from core.data.sources import drawn_classes as source_module
from core.data.sources.drawn_classes import DrawnClasses
from core.files import project_file
from core.files.keras.model_note import note_text
from core.files.work import Work
from core.problems import Problem
from core.project.checks import blocking
from core.project.project import Project
from core.samples.dataset import load
from core.samples.drawing_classes import on_drawn_classes, with_classes, with_drawings
from core.samples.folds import folds
from core.samples.held_out import held_out_from
from core.samples.input_kinds import INPUT_KINDS
from core.samples.labelled import class_numbers


@pytest.fixture
def few_copies(monkeypatch):
    monkeypatch.setattr(source_module, "_PICTURES", 60)
    monkeypatch.setattr(source_module, "_PICTURES_OF_A_CLASS", 30)


def drawn(label, rng, writer=""):
    return Drawing(label=label, writer=writer, strokes=(tuple(map(tuple, rng.random((3, 2)).tolist())),))


def collection(names, writers, seed=0):
    rng = np.random.default_rng(seed)
    return tuple(drawn(name, rng, writer) for writer in writers for name in names)


@pytest.mark.parametrize("seed", range(12))
def test_no_score_counts_a_copy_or_a_drawing_whose_group_trains(seed, few_copies):
    rng = np.random.default_rng(seed)
    writers = ["", "Ana", "Bia", "Caio", "Davi", "Eva"][: 1 + seed // 2]
    drawings = tuple(
        drawn(name, rng, str(rng.choice(writers))) for name in "xyz" for _ in range(rng.integers(6, 12))
    )
    project = with_drawings(Project(), drawings).with_data(validation=0.2 * (seed % 2))
    dataset = load(project)
    groups = dataset.identity.groups
    assert set(dataset.labels[dataset.train]) == {0, 1, 2}
    assert len(dataset.train) > 2 * len(drawings)
    if len(writers) > 1:
        tested = {drawings[row].writer for row in dataset.test}
        assert tested.isdisjoint({"", *(drawings[row].writer for row in dataset.samples.real(dataset.train))})
    variants = [dataset]
    if len(writers) == 1:
        variants += folds(project, dataset, 3, Seen())
        variants.append(held_out_from(dataset, dataset.identity.of(dataset.test[:2])))
    for each in variants:
        scored = np.append(each.validation, each.test)
        assert len(scored) and scored.max() < len(drawings)
        assert not set(groups[scored]) & set(groups[each.train])


def test_writers_who_drew_different_classes_all_train_and_the_split_says_so(few_copies):
    drawings = collection(["cat"], ["Ana"] * 5) + collection(["house"], ["Bia"] * 5, seed=1)
    dataset = load(with_drawings(Project(), drawings))
    assert sorted(dataset.labels[dataset.test]) == [0, 1]
    assert "nothing of other writers" in dataset.samples.method


def test_a_writer_is_one_however_the_name_was_typed(few_copies):
    dataset = load(with_drawings(Project(), collection("xy", ["João", " joão", "JOA\u0303O", "Bia"])))
    assert len(set(dataset.identity.groups)) == 2 and list(dataset.test) == [6, 7]


def test_small_and_capital_letters_stay_apart_in_other_data():
    project = with_drawings(Project(), collection(["A", "a", "cat"], [""]))
    assert list(class_numbers(project, ["a", "A", "Cat", "dog"])) == [1, 0, 2, -1]


def test_too_few_drawings_are_named():
    project = with_drawings(Project(), collection(["cat", "house"], [""] * 3)[:-1])
    with pytest.raises(Problem, match="“house” needs 1 more drawing"):
        load(project)


def test_edits_keep_drawings_with_their_class_and_the_output_with_the_classes(tmp_path):
    project = with_drawings(Project(), collection(["cat", "house", 7], [""] * 3)).with_layer(0, filters=5)
    assert project.source.classes == ("7", "cat", "house")
    for change, counts in [
        (lambda classes: classes.with_class("+"), {"7": 3, "cat": 3, "house": 3}),
        (lambda classes: classes.renamed("cat", "3"), {"7": 3, "3": 3, "house": 3}),
        (lambda classes: classes.renamed("7", "house"), {"3": 3, "house": 6}),
        (lambda classes: classes.without_class("+"), {"3": 3, "house": 6}),
        (lambda classes: classes.without_class("house"), {"3": 3}),
    ]:
        project = with_classes(project, change(project.source))
        assert Counter(drawing.class_name for drawing in project.source.drawings) == counts
        assert not blocking(project) and project.layers[0].filters == 5
    project_file.save(tmp_path / "mine.layerlab", Work(project))
    assert project_file.load(tmp_path / "mine.layerlab").project == project


def test_drawings_survive_other_data_and_stay_out_of_an_exported_model():
    project = with_drawings(Project(), collection(["cat", "house"], ["Ana"] * 3))
    elsewhere = Project().with_source("iris").with_belongings_of(project).without_other_own_data()
    assert on_drawn_classes(elsewhere).source == project.source
    emptied = on_drawn_classes(Project()).with_belongings_of(project)
    assert [data.source for data in emptied.other_paintings] == [project.source]
    assert "Ana" not in note_text(project, None) and "strokes" not in note_text(project, None)


def test_files_of_one_name_are_different_writers_and_a_later_copy_is_the_same():
    first, second = collection("xy", [""] * 2), collection("xy", [""] * 2, seed=1)
    merged = ()
    for name, drawings in [("drawings", first[:2]), ("drawings", second), ("final", first[::-1])]:
        merged = merge(merged, signed(drawings, name, merged))
    assert sorted(Counter(drawing.writer for drawing in merged).values()) == [4, 4]
    assert signed((replace(first[0], writer="Ana"),), "other", ())[0].writer == "Ana"


def test_a_collection_has_a_limit_of_classes():
    with pytest.raises(Problem, match="up to 200 classes"):
        DrawnClasses().adding(collection([f"class {n}" for n in range(201)], [""]))


def test_copies_differ_and_have_the_size_and_centre_of_a_prepared_drawing():
    strokes = [[(0, 0), (60, 0), (20, 100)], [(15, 50), (65, 50)]]
    copies = distorted_pictures(strokes, 130, np.random.default_rng(0))[..., 0].astype(float)
    assert len({copy.tobytes() for copy in copies}) == 130
    assert copies.sum(axis=(1, 2)).mean() == pytest.approx(picture_of(strokes).sum(), rel=0.15)
    assert np.average(np.arange(28), weights=copies.sum(axis=(0, 1))) == pytest.approx(14, abs=0.3)
    assert np.median([np.ptp(np.argwhere(copy > 100), axis=0).max() + 1 for copy in copies]) == 20


def test_a_symbol_keeps_its_dots():
    minus = [[(0, 50), (100, 50)]]
    divide = [*minus, [(50, 15)], [(50, 85)]]
    for kind, differs in (("digits", False), ("symbols", True)):
        pictures = [INPUT_KINDS[kind].picture_of(strokes) for strokes in (minus, divide)]
        assert (pictures[0] != pictures[1]).any() == differs


def test_an_open_outline_of_trousers_is_filled_except_between_the_legs():
    outline = [(2, 0), (0, 100), (10, 100), (25, 30), (40, 100), (50, 100), (48, 0), (8, 0)]
    picture = INPUT_KINDS["clothes"].picture_of([outline])[..., 0]
    assert picture[4, 14] > 150 and picture[22, 9] > 150
    assert picture[26, 13:15].max() < 60 and picture[:, 0].max() == 0
    assert picture[0].any() and picture[-1].any()


@pytest.mark.slow
def test_five_drawings_of_ten_symbols_read_other_writers(samples):
    from tools.measure_symbols import measured

    right, new_doubted, _others, scribbles_doubted = np.mean(
        measured(read_strokes(samples / "symbols.jsonl"), ["Korean", "Latin"], 5), axis=0
    )
    assert right >= 0.97 and new_doubted < 0.06 and scribbles_doubted > 0.7
