"""A state of the app that a lesson asks for, written as changes to the state before it."""

import tempfile
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from core.data.images.image_set import LARGEST_SIZE, SMALLEST_SIZE, ImageSet
from core.i18n import _, language
from core.lessons.addresses import PARTS, Address, addresses, checked, setting_value
from core.lessons.controls import SWITCHES, TABS
from core.lessons.section import Section
from core.project.examples import example, examples
from core.project.layers import KINDS, Layer
from core.project.project import MOST_LAYERS, Project
from core.settings import settings_of

KEYS = ("example", "shapes", "layers", *PARTS, "tab", "switches")
_SHAPES = ("circle", "square", "star", "triangle")
_PICTURES_OF_EACH_SHAPE = 100


@dataclass(frozen=True)
class Shapes:
    """The generated pictures that stand in for a folder of photos."""

    size: int
    colour: bool
    # The English name of a shape to leave out.
    without: str
    # A source run gets pictures of its own, so that nothing it learned from is validated on later.
    for_source_run: bool = False


@dataclass(frozen=True)
class Scene:
    # With `shapes`, it lacks their pictures until `loaded` is called.
    project: Project
    shapes: Shapes | None = None
    # Empty keeps whichever tab is open.
    tab: str = ""
    switches: dict[str, bool] = field(default_factory=dict)
    # The settings that were changed on the way here.
    changed: tuple[Address, ...] = ()

    def loaded(self) -> Project:
        """It may take a second or two, so it is not for the GUI thread."""
        if self.shapes is None:
            return self.project
        return replace(self.project, imported=_image_set(self.shapes, language()))


@lru_cache(maxsize=4)
def _image_set(shapes: Shapes, _names_in: str) -> ImageSet:
    from core.data.images.folder_reader import read_image_set
    from core.data.images.shapes import write_shapes

    each = _PICTURES_OF_EACH_SHAPE
    with tempfile.TemporaryDirectory() as folder:
        written, chosen = write_shapes(Path(folder, "all"), 2 * each), Path(folder, "chosen")
        # Under their English names, so that classes and split are the same in every language.
        for shape in set(_SHAPES) - {shapes.without}:
            (chosen / shape).mkdir(parents=True)
            files = sorted((written / _(shape)).iterdir())
            for file in files[each:] if shapes.for_source_run else files[:each]:
                file.rename(chosen / shape / file.name)
        image_set = read_image_set(chosen, shapes.size, shapes.colour)
    return replace(image_set, name=_("shapes"), classes=tuple(map(_, image_set.classes)))


def changed(before: Scene, section: Section) -> Scene:
    project, shapes = before.project, before.shapes
    if name := section.option("example", [each.name for each in examples()]):
        # The same lesson should give the same numbers on every computer in the room.
        project = example(name).project.with_training(precision="float32")
    if "shapes" in section.fields:
        shapes = _shapes(section.inside("shapes"))
        project = project.with_source("imported").with_data(scaling="min-max")
    if "layers" in section.fields:
        project = replace(project, layers=_layers(section.listed("layers")))
    found = list(addresses(section, project))
    for address, table in found:
        project = address.write(project, checked(table, address.name, address, project))
    return Scene(
        project,
        shapes if project.data.source == "imported" else None,
        section.option("tab", TABS),
        switches(section),
        tuple(address for address, _table in found),
    )


def switches(section: Section) -> dict[str, bool]:
    table = section.inside("switches")
    table.allow(SWITCHES)
    return {name: table.flag(name) for name in table.fields}


def _shapes(table: Section) -> Shapes:
    table.allow(("size", "colour", "without"))
    expected = _("Write a whole number from {low} to {high}, without quotes.")
    size = table.value(
        "size",
        Annotated[int, Meta(ge=SMALLEST_SIZE, le=LARGEST_SIZE)],
        expected.format(low=SMALLEST_SIZE, high=LARGEST_SIZE),
        28,
    )
    return Shapes(size, table.flag("colour"), table.option("without", _SHAPES))


def _layers(listed: Section) -> tuple[Layer, ...]:
    if len(listed.fields) > MOST_LAYERS:
        raise listed.mistake("", _("A network can have up to {most} layers.").format(most=MOST_LAYERS))
    return tuple(_layer(listed.inside(place), int(place)) for place in listed.fields)


def _layer(table: Section, id: int) -> Layer:
    table.require("kind")
    kind = KINDS[table.option("kind", KINDS)]
    table.allow(("kind", "locked", *settings_of(kind)))
    values = {
        name: setting_value(table, name, kind, name) for name in settings_of(kind) if name in table.fields
    }
    return kind(id=id, trainable=not table.flag("locked"), **values)
