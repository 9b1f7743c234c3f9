"""The built-in examples, each a TOML file in resources/examples."""

import tomllib
from dataclasses import dataclass
from functools import cache

import msgspec

import resources
from core.data.sources import SOURCES
from core.i18n import _
from core.problems import Problem
from core.project.data import Data
from core.project.project import Project

DEFAULT = "digits"


@dataclass(frozen=True)
class Example:
    name: str
    order: int
    # Both in English; `_` translates them.
    title: str
    about: str
    project: Project
    # The dataset on whose card it stands on the start page. Unless its file names another, that is its own.
    card: str


def _read(name: str, text: str) -> Example:
    fields = tomllib.loads(text)
    order, title, about = fields.pop("order"), fields.pop("title"), fields.pop("about")
    settings = fields.pop("data")
    source = SOURCES[settings.pop("source")]
    card = fields.pop("card", source.name)
    data = msgspec.to_builtins(Data.of(source))
    for setting, value in settings.items():
        (data["source"] if setting in source.__struct_fields__ else data)[setting] = value
    fields["data"] = data
    fields["layers"] = [{"id": id, **layer} for id, layer in enumerate(fields["layers"], 1)]
    return Example(name, order, title, about, msgspec.convert(fields, Project), card)


@cache
def examples() -> list[Example]:
    found = [_read(file.stem, file.read_text("utf-8")) for file in resources.path("examples").glob("*.toml")]
    return sorted(found, key=lambda example: example.order)


def families() -> list[list[Example]]:
    """The examples of each card. The first is the one that the card opens, and the rest are its variants."""
    cards: dict[str, list[Example]] = {}
    for each in sorted(examples(), key=lambda each: each.name != DEFAULT):
        cards.setdefault(each.card, []).append(each)
    return [
        sorted(family, key=lambda each: each.name not in (DEFAULT, card)) for card, family in cards.items()
    ]


def example(name: str) -> Example:
    for candidate in examples():
        if candidate.name == name:
            return candidate
    raise Problem(
        _("There is no example called “{name}”.").format(name=name),
        _("The examples are: {names}.").format(names=", ".join(known.name for known in examples())),
    )
