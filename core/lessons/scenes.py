"""A state of the app that a lesson asks for, written as changes to the state before it."""

import dataclasses
from dataclasses import dataclass, field
from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import replace

from core.data.hand_made import HAND_MADE
from core.data.images.image_set import LARGEST_SIZE, SMALLEST_SIZE
from core.data.sources.photos import SHAPES, GeneratedShapes
from core.data.sources.plane import PlaneSource
from core.i18n import _
from core.lessons.addresses import PARTS, Address, addresses, checked, setting_value
from core.lessons.controls import BUTTONS, INSIDE_PARTS, SWITCHES, TABS
from core.lessons.section import Section
from core.project.data import Data
from core.project.examples import example, examples
from core.project.layers import KINDS, Layer, Pretrained
from core.project.project import MOST_LAYERS, Project
from core.settings import settings_of

KEYS = (
    "example",
    "shapes",
    "inputs",
    "layers",
    *PARTS,
    "tab",
    "inside",
    "typed",
    "temperature",
    "switches",
    "press",
)
_KINDS = KINDS | {"Pretrained": Pretrained}


@dataclass(frozen=True)
class Scene:
    project: Project
    # Empty keeps whichever tab is open.
    tab: str = ""
    switches: dict[str, bool] = field(default_factory=dict)
    # The settings that were changed on the way here.
    changed: tuple[Address, ...] = ()
    # The part of the Inside tab to turn to, and a text to send through the network. Empty changes nothing.
    inside: str = ""
    typed: str = ""
    temperature: float | None = None
    press: str = ""


def changed(before: Scene, section: Section) -> Scene:
    project = before.project
    if name := section.option("example", [each.name for each in examples()]):
        # The same lesson should give the same numbers on every computer in the room.
        project = example(name).project.with_training(precision="float32")
    if "shapes" in section.fields:
        shapes = _shapes(section.inside("shapes"))
        project = replace(project, data=Data.of(shapes, split_seed=project.data.split_seed))
    if "layers" in section.fields:
        project = replace(project, layers=_layers(section.listed("layers")))
    found = list(addresses(section, project))
    for address, table in found:
        project = address.write(project, checked(table, address.name, address, project))
    if "inputs" in section.fields:
        project = project.with_data(inputs=hand_made_inputs(section, project))
    inside = section.option("inside", INSIDE_PARTS)
    typed = section.value("typed", str, _("Write a text in quotes."), "")
    if typed and not project.source.vocabulary:
        raise section.mistake("typed", _("Only a network that reads text can be given one."))
    return Scene(
        replace(project, left=()),
        section.option("tab", TABS) or ("inside" if inside else ""),
        switches(section),
        tuple(address for address, _table in found),
        inside,
        typed,
        temperature(section, "temperature"),
        section.option("press", BUTTONS),
    )


def hand_made_inputs(section: Section, project: Project) -> tuple[str, ...]:
    if not isinstance(project.source, PlaneSource):
        raise section.mistake("inputs", _("Choosing inputs needs a dataset of points."))
    section.require("inputs")
    chosen = section.options("inputs", HAND_MADE)
    return tuple(name for name in HAND_MADE if name in chosen)


def temperature(section: Section, key: str) -> Any:
    expected = _("Write a number from {low} to {high}, without quotes.").format(low=0, high=2)
    return section.value(key, Annotated[float, Meta(ge=0, le=2)], expected)


def switches(section: Section) -> dict[str, bool]:
    table = section.inside("switches")
    table.allow(SWITCHES)
    return {name: table.flag(name) for name in table.fields}


def _shapes(table: Section) -> GeneratedShapes:
    table.allow(("size", "colour", "without"))
    expected = _("Write a whole number from {low} to {high}, without quotes.")
    size = table.value(
        "size",
        Annotated[int, Meta(ge=SMALLEST_SIZE, le=LARGEST_SIZE)],
        expected.format(low=SMALLEST_SIZE, high=LARGEST_SIZE),
        28,
    )
    without: Any = table.option("without", SHAPES)
    return GeneratedShapes(side=size, colour=table.flag("colour"), without=without)


def _layers(listed: Section) -> tuple[Layer, ...]:
    if len(listed.fields) > MOST_LAYERS:
        raise listed.mistake("", _("A network can have up to {most} layers.").format(most=MOST_LAYERS))
    return tuple(_layer(listed.inside(place), int(place)) for place in listed.fields)


def _layer(table: Section, id: int) -> Layer:
    table.require("kind")
    kind = _KINDS[table.option("kind", _KINDS)]
    table.allow(("kind", "locked", *settings_of(kind)))
    values = {
        name: setting_value(table, name, kind, name) for name in settings_of(kind) if name in table.fields
    }
    return kind(id=id, trainable=not (table.flag("locked") or kind.is_encoder), **values)


def on_other_pictures(scene: Scene) -> Scene:
    """For a source run, so that nothing it learns from is validated on later."""
    if not isinstance(scene.project.source, GeneratedShapes):
        return scene
    return dataclasses.replace(scene, project=scene.project.with_data(second_set=True))
