import re
import tomllib
from pathlib import Path

import pytest

import resources
from core import i18n
from core.lessons import section
from core.lessons.lesson import MOST_BYTES, built_in, read_lesson
from core.lessons.section import say
from core.problems import Problem

# The manual's own example, so that what teachers copy is known to work.
SAMPLE = re.search(
    r"```toml\n(.*?)```", (Path(__file__).parents[3] / "docs" / "lessons.md").read_text("utf-8"), re.S
)[1]


@pytest.fixture
def read(tmp_path):
    def written(text, encoding="utf-8"):
        path = tmp_path / "mine.toml"
        path.write_bytes(text.encode(encoding))
        return read_lesson(path)

    return written


def texts(lesson):
    yield from (lesson.title, lesson.about, lesson.summary)
    for step in lesson.steps:
        yield from (step.title, step.text, step.question, *step.choices, step.task, step.explanation)


def test_the_lessons_ask_for_a_prediction_at_every_step_and_school_comes_first():
    tracks = [lesson.track for lesson in built_in()]
    assert tracks == sorted(tracks) and tracks.count("school") >= 10
    for lesson in built_in():
        assert 4 <= len(lesson.steps) <= 6
        assert all(step.choices for step in lesson.steps)


@pytest.mark.parametrize("lesson", built_in(), ids=lambda lesson: lesson.name)
def test_a_built_in_lesson_is_written_in_every_language(lesson):
    for words in texts(lesson):
        assert words.keys() == i18n.LANGUAGES.keys() and all(words.values()), words
        assert len(words["en"]) < 30 or words["en"] != words["pt_BR"]
    for line in (line for step in lesson.steps for line in step.maths.lines):
        assert not isinstance(line["en"], str) or line.keys() == i18n.LANGUAGES.keys()


@pytest.mark.parametrize("lesson", built_in(), ids=lambda lesson: lesson.name)
def test_a_built_in_lesson_trains_in_float32(lesson):
    for step in lesson.steps:
        for scene in filter(None, (step.source_run, step.setup, step.action.scene)):
            assert scene.project.training.precision == "float32"


@pytest.mark.parametrize("lesson", built_in(), ids=lambda lesson: say(lesson.title))
def test_no_card_shows_a_term_that_is_kept_for_the_explanation(lesson):
    def words(*texts):
        return set(re.findall(r"[a-z]{5,}", " ".join(texts).lower()))

    # These are on cards too, but no question turns on them.
    told = {"linear", "softmax", "heads"}
    for step in lesson.steps:
        told |= words(*map(say, (step.title, step.text, step.question, *step.choices)))
        on_cards = words(*(layer.summary() for layer in step.setup.project.layers))
        assert not on_cards & words(say(step.explanation)) - told, say(step.title)
        told |= words(say(step.explanation))


def test_a_step_begins_where_the_action_before_it_ended(read):
    first, second = read(SAMPLE).steps
    assert [layer.units for layer in first.setup.project.layers] == [1, 1]
    assert [layer.units for layer in first.action.scene.project.layers] == [12, 1]
    assert second.setup.project == first.action.scene.project
    assert first.answer == 1 and not second.choices
    assert first.lock == {"dataset", "setting-epochs"} and second.lock == {"dataset"}


def test_text_flows_and_falls_back_to_the_language_it_has(read, monkeypatch):
    lesson = read(SAMPLE.replace('title = "Bends"', 'title.pt_BR = """\nUma\n  linha\n\nOutra"""'))
    assert say(lesson.title) == "Uma linha\n\nOutra"
    monkeypatch.setattr(section, "language", lambda: "pt_BR")
    assert say(built_in()[0].title) == "Um neurônio"
    assert say(lesson.steps[0].title) == "More units"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_notepad_reads_the_same(read, encoding):
    stored = resources.path("lessons", "01-neuron.toml").read_text("utf-8")
    assert list(texts(read(stored.replace("\n", "\r\n").replace("= ", "=\xa0"), encoding))) == list(
        texts(built_in()[0])
    )


@pytest.mark.parametrize(
    ("right", "wrong", "said"),
    [
        ('title = "Bends"', "title = “Bends”", ["line 1"]),
        ('title = "Bends"', "", ["“title”", "missing"]),
        ('title = "Bends"', 'title.fr = "Plis"', ["“title.fr”", "pt_BR"]),
        ('title = "Bends"', "title = 3", ["“title”", "text in quotes"]),
        ('["dataset"]', '["datset"]', ["“lock”", "“datset”", "dataset"]),
        ('["dataset"]', '"dataset"', ["“lock”", "list"]),
        ("answer = 2", "answer = 4", ["Step 1, “answer”", "from 1 to 2"]),
        ("answer = 2", "", ["Step 1, “answer”", "missing"]),
        ("answer = 2", "anwser = 2", ["Step 1, “anwser”", "answer"]),
        ('"moons"', '"mars"', ["Step 1, “setup.example”", "“mars”", "moons"]),
        ('example = "moons"', "", ["Step 1, “setup.example”", "missing"]),
        ("epochs = 60", "epochs = 0", ["Step 1, “setup.training.epochs”", "from 1 to 100000"]),
        ("epochs = 60", 'epochs = "60"', ["Step 1, “setup.training.epochs”", "without quotes"]),
        ("learning_rate = 0.03", "learning_rate = nan", ["Step 1, “setup.training.learning_rate”"]),
        ('"Dense", units = 1 }', '"Dens", units = 1 }', ["Step 1, “setup.layers.1.kind”", "Dense"]),
        ('"Dense", units = 1 }', '"Dense", unit = 1 }', ["Step 1, “setup.layers.1.unit”", "units"]),
        ("layer.1.units = 12", "layer.3.units = 12", ["Step 1, “action.layer.3”", "has 2"]),
        ("layer.1.units = 12", "layer.2.units = 12", ["Step 1, “action”", "outputs do not match"]),
        ("at_least = 0.9", "at_least = 90", ["Step 1, “goal.accuracy.at_least”", "0.95 is 95%"]),
        ("at_least = 0.9", "above = 0.9", ["Step 1, “goal.accuracy.above”", "at_least"]),
        ("accuracy.at_least = 0.9", "accuracy = {}", ["Step 1, “goal”", "missing"]),
        ('goal.tab = "results"', 'goal.tab = "result"', ["Step 2, “goal.tab”", "results"]),
        ('goal.tab = "results"', "", ["Step 2, “goal”", "missing"]),
        ('action.tab = "results"', "action.draw = [[[1, 2]]]", ["Step 2, “action.draw”", "digits"]),
        ('title = "Bends"', "#" * MOST_BYTES, ["200 kB"]),
        ('title = "Bends"', "a." * 5000 + "a = 1", ["Line 1"]),
        ('title = "Bends"', "title = " + "[" * 5000, ["not valid TOML"]),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_mistake_is_reported_with_its_place(read, right, wrong, said):
    assert right in SAMPLE
    with pytest.raises(Problem) as raised:
        read(SAMPLE.replace(right, wrong, 1))
    assert "mine.toml" in raised.value.headline
    assert all(part in raised.value.cause for part in said), raised.value.cause


def test_a_lesson_in_windows_1252_keeps_its_accents(read):
    assert say(read(SAMPLE.replace("Bends", "Lição"), "cp1252").title) == "Lição"


def test_no_wrong_value_gets_past_the_reader_as_a_crash(monkeypatch, read):
    """Every value of a lesson in turn is swapped for values of every other type."""

    def places(node):
        for key, value in list(node.items() if isinstance(node, dict) else enumerate(node)):
            yield node, key
            if isinstance(value, dict | list):
                yield from places(value)

    fields, refused = tomllib.loads(SAMPLE), 0
    monkeypatch.setattr(tomllib, "loads", lambda _text: fields)
    for node, key in places(fields):
        kept = node[key]
        for node[key] in (-1, 1e308, 10**30, True, "", "x", [], [[]], [{}], {}, {"x": {}}):
            try:
                read("")
            except Problem:
                refused += 1
        node[key] = kept
    assert refused > 300
