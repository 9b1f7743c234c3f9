"""Naming one setting of a project, as in `training.epochs` or `layer.2.units`."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, get_args, get_type_hints

from msgspec.structs import replace

from core.data.sources import SOURCES, Source
from core.i18n import N_, _
from core.lessons.section import Section
from core.project.data import Data
from core.project.project import Project
from core.settings import Setting, settings_of

PARTS = ("data", "training", "augmentation", "layer")


@dataclass(frozen=True)
class Address:
    part: str
    name: str
    setting: Setting
    # The layer's place in the stack, from 0.
    index: int = 0

    @property
    def label(self) -> str:
        if self.part != "layer":
            return _(self.setting.label)
        return _("{setting} of layer {number}").format(setting=_(self.setting.label), number=self.index + 1)

    def read(self, project: Project) -> Any:
        """None if the project has no such layer."""
        if self.part == "data":
            return project.source.name if self == DATASET else project.data.setting(self.name)
        return getattr(_owner(project, self.part, self.index), self.name, None)

    def write(self, project: Project, value: Any) -> Project:
        change = {self.name: value}
        match self.part:
            case "data":
                if self == DATASET:
                    return project.with_source(value)
                # A setting that this dataset lacks changes nothing.
                return project if self.read(project) is None else project.with_data(**change)
            case "training":
                return project.with_training(**change)
            case "augmentation":
                return project.with_training(augmentation=replace(project.training.augmentation, **change))
        return project.with_layer(self.index, **change)


_DATASET_CHOICES = {name: source.description.title for name, source in SOURCES.items()}
DATASET = Address(
    "data", "source", Setting(N_("Dataset"), N_("What the network learns from."), choices=_DATASET_CHOICES)
)


def _declaring(project: Project, part: str, index: int) -> dict[str, type]:
    """For each setting of this part, the class that declares it."""
    kinds = (*get_args(Source), Data) if part == "data" else (type(_owner(project, part, index)),)
    return {name: kind for kind in kinds for name in settings_of(kind)}


def _owner(project: Project, part: str, index: int) -> object:
    if part == "layer":
        return project.layers[index] if index < len(project.layers) else None
    return project.training.augmentation if part == "augmentation" else getattr(project, part)


def addresses(section: Section, project: Project) -> Iterator[tuple[Address, Section]]:
    """Every setting that `section` names, with the table that holds it."""
    layers = section.inside("layer")
    places = [str(place + 1) for place in range(len(project.layers))]
    for place in layers.fields:
        if place not in places:
            text = _("There is no such layer. They count from 1, and the network has {count}.")
            raise layers.mistake(place, text.format(count=len(places)))
    tables = [(part, 0, section.inside(part)) for part in PARTS[:-1]]
    tables += [("layer", int(place) - 1, layers.inside(place)) for place in layers.fields]
    for part, index, table in tables:
        declared = {DATASET.name: DATASET.setting} if part == "data" else {}
        declared |= {name: settings_of(kind)[name] for name, kind in _declaring(project, part, index).items()}
        table.allow(declared)
        # In the declared order: a dataset comes first, because it brings settings of its own.
        for name in (name for name in declared if name in table.fields):
            yield Address(part, name, declared[name], index), table


def checked(table: Section, key: str, address: Address, project: Project) -> Any:
    """The field `key`, which must be a value that the setting at `address` can have."""
    if address == DATASET:
        return table.option(key, SOURCES)
    return setting_value(
        table, key, _declaring(project, address.part, address.index)[address.name], address.name
    )


def setting_value(table: Section, key: str, kind: type, name: str) -> Any:
    setting = settings_of(kind)[name]
    if setting.choices:
        return table.option(key, setting.choices)
    if not setting.high:
        return table.flag(key)
    if setting.whole:
        expected = _("Write a whole number from {low} to {high}, without quotes.")
    else:
        expected = _("Write a number from {low} to {high}, without quotes.")
    # As the file must spell them, whatever the language.
    limits = {"low": f"{setting.low:.10g}", "high": f"{setting.high:.10g}"}
    return table.value(key, get_type_hints(kind, include_extras=True)[name], expected.format(**limits))
