"""A lesson and its steps, read from a TOML file. docs/lessons.md describes the format."""

import tomllib
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta

import resources
from core.data.handwriting.strokes import Position, Stroke
from core.data.sources.source import IMPORTED
from core.data.text import decode
from core.i18n import N_, _
from core.lessons import scenes
from core.lessons.controls import CONTROLS
from core.lessons.goals import Goal, read_goal
from core.lessons.maths import Maths, read_maths
from core.lessons.scenes import Scene
from core.lessons.section import LessonError, Section, Words
from core.problems import reading, unreadable
from core.project.checks import blocking
from core.project.project import Project
from core.samples.input_kinds import input_kind

SUFFIX = ".toml"
TRACKS = {"school": N_("School"), "university": N_("University")}
MOST_BYTES, MOST_STEPS, MOST_CHOICES = 200_000, 30, 6
# tomllib's memory grows with the square of the parts in a dotted name.
_MOST_DOTS = 300
_MOST_BATCHES = 50
_STEP_KEYS = (
    *("title", "text", "question", "choices", "answer", "task", "explanation"),
    *("maths", "hide", "lock", "donor", "setup", "action", "goal"),
)
_ACTION_KEYS = (*scenes.KEYS, "keep_weights", "train", "step", "cross_validate", "draw", "ask")
_OnPad = Annotated[float, Meta(ge=0, le=100)]
_OnPlane = Annotated[float, Meta(ge=-1000, le=1000)]


@dataclass(frozen=True)
class Action:
    """What the learner is meant to do. “Do it for me” does it, in this order."""

    scene: Scene
    keep_weights: bool
    train: bool
    cross_validate: bool
    # On a pad that is 100 wide and 100 high.
    draw: tuple[Stroke, ...]
    ask: Position | None
    # How many batches to take, one at a time.
    step: int


@dataclass(frozen=True, eq=False)
class Step:
    title: Words
    text: Words
    # Without a question there are no choices, and the step begins with its task.
    question: Words
    choices: tuple[Words, ...]
    # The place of the right choice, from 0.
    answer: int
    task: Words
    explanation: Words
    maths: Maths
    hide: frozenset[str]
    lock: frozenset[str]
    # A network that is trained first, so that its weights can be kept.
    source_run: Scene | None
    setup: Scene
    # Whether the step opens with its setup already trained.
    trained: bool
    action: Action
    goal: Goal

    @property
    def needs_pretrained(self) -> bool:
        return self.setup.project.has_encoder or self.action.scene.project.has_encoder


@dataclass(frozen=True, eq=False)
class Lesson:
    name: str
    title: Words
    about: Words
    steps: tuple[Step, ...]
    summary: Words
    track: str

    @property
    def questions(self) -> int:
        return sum(bool(step.choices) for step in self.steps)


@cache
def built_in() -> tuple[Lesson, ...]:
    return tuple(read_lesson(path) for path in sorted(resources.path("lessons").glob(f"*{SUFFIX}")))


def read_lesson(path: Path) -> Lesson:
    with reading(path), path.open("rb") as file:
        stored = file.read(MOST_BYTES + 1)
    try:
        return _lesson(path.stem, Section(_parsed(stored)))
    except LessonError as mistake:
        raise unreadable(path, str(mistake)) from None


def _parsed(stored: bytes) -> dict[str, Any]:
    if len(stored) > MOST_BYTES:
        raise LessonError(_("A lesson file can hold up to {size} kB.").format(size=MOST_BYTES // 1000))
    try:
        text = decode(stored)
    except UnicodeError:
        raise LessonError(_("It is not text. Save it as UTF-8.")) from None
    for place, line in enumerate(text.split("\n"), 1):
        if line.count(".") > _MOST_DOTS:
            raise LessonError(_("Line {line} is too long. Split it into several.").format(line=place))
    try:
        # Text copied from a web page brings no-break spaces, which look like any other.
        return tomllib.loads(text.replace("\xa0", " "))
    except (ValueError, RecursionError) as error:
        cause = _("It is not valid TOML: {reason}. Text needs straight quotes, and numbers a decimal point.")
        raise LessonError(cause.format(reason=error)) from None


def _lesson(name: str, top: Section) -> Lesson:
    top.allow(("title", "about", "summary", "track", "hide", "lock", "steps"))
    top.require("title", "steps")
    tables = top.value(
        "steps",
        Annotated[list[dict[str, Any]], Meta(max_length=MOST_STEPS)],
        _("Begin each step with the line [[steps]]. There can be up to {most}.").format(most=MOST_STEPS),
    )
    hide, lock = top.options("hide", CONTROLS), top.options("lock", CONTROLS)
    steps: list[Step] = []
    for place, fields in enumerate(tables, 1):
        step = _step(Section(fields, place), steps[-1].action.scene if steps else None)
        steps.append(replace(step, hide=hide | step.hide, lock=lock | step.lock))
    track = top.option("track", TRACKS, "school")
    return Lesson(name, top.words("title"), top.words("about"), tuple(steps), top.words("summary"), track)


def _step(table: Section, before: Scene | None) -> Step:
    table.allow(_STEP_KEYS)
    table.require("title", "task", "explanation", "action")
    written, lent = table.inside("setup"), table.inside("donor")
    written.allow((*scenes.KEYS, "train"))
    lent.allow(scenes.KEYS)
    if before is None:
        written.require("example")
    setup = scenes.changed(before or Scene(Project()), written)
    source_run = scenes.changed(setup, lent) if lent.fields else None
    action = _action(table.inside("action"), setup)
    if source_run:
        source_run = scenes.on_other_pictures(source_run)
        _require_trainable(lent, source_run)
    if written.flag("train"):
        _require_trainable(written, setup)
    choices, answer = _choices(table)
    return Step(
        title=table.words("title"),
        text=table.words("text"),
        question=table.words("question"),
        choices=choices,
        answer=answer,
        task=table.words("task"),
        explanation=table.words("explanation"),
        maths=read_maths(table.listed("maths")),
        hide=table.options("hide", CONTROLS),
        lock=table.options("lock", CONTROLS),
        source_run=source_run,
        setup=setup,
        trained=written.flag("train"),
        action=action,
        goal=read_goal(table.inside("goal"), action.scene.project),
    )


def _choices(table: Section) -> tuple[tuple[Words, ...], int]:
    if not {"question", "choices", "answer"} & table.fields.keys():
        return (), 0
    table.require("question", "choices")
    listed = table.listed("choices")
    count = len(listed.fields)
    if not 2 <= count <= MOST_CHOICES:
        raise listed.mistake("", _("Give from 2 to {most} choices.").format(most=MOST_CHOICES))
    expected = _("Write the place of the right choice, from 1 to {count}, without quotes.").format(
        count=count
    )
    answer = table.value("answer", Annotated[int, Meta(ge=1, le=count)], expected)
    table.require("answer")
    return tuple(listed.words(place) for place in listed.fields), answer - 1


def _action(table: Section, setup: Scene) -> Action:
    table.allow(_ACTION_KEYS)
    scene = scenes.changed(setup, table)
    expected = _("Write a whole number from {low} to {high}, without quotes.").format(
        low=1, high=_MOST_BATCHES
    )
    batches = table.value("step", Annotated[int, Meta(ge=1, le=_MOST_BATCHES)], expected, 0)
    if table.flag("train") or batches:
        _require_trainable(table, scene)
    draw = table.value(
        "draw",
        tuple[Annotated[tuple[tuple[_OnPad, _OnPad], ...], Meta(min_length=1)], ...],
        _("Write strokes of points from 0 to 100, such as [[[30, 25], [70, 25], [45, 80]]]."),
        (),
    )
    ask = table.value("ask", tuple[_OnPlane, _OnPlane], _("Write a point, such as [1.5, -2]."))
    if draw and not input_kind(scene.project).takes_strokes:
        raise table.mistake("draw", _("Drawing needs a dataset of digits."))
    if ask and scene.project.source.kind != "points":
        raise table.mistake("ask", _("Asking about a point needs a dataset of points."))
    return Action(
        scene,
        table.flag("keep_weights"),
        table.flag("train"),
        table.flag("cross_validate"),
        draw,
        ask,
        batches,
    )


def _require_trainable(table: Section, scene: Scene) -> None:
    # The builder reports what is not known yet: this computer's memory, and a misfit with pictures to come.
    if scene.project.source.name != IMPORTED and (mistake := blocking(scene.project, float("inf"))):
        raise table.mistake("", f"{mistake.headline} {mistake.cause}")
