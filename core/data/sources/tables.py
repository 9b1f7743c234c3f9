"""Tables: the built-in ones and the user's own, with the user's word on their columns."""

from functools import cache, lru_cache
from typing import Literal

from numpy.random import Generator

import resources
from core.data.shared import Shared
from core.data.sources.generated import GENERATED
from core.data.sources.named_splits import named_settings
from core.data.sources.source import (
    IMPORTED,
    BaseSource,
    Description,
    Drawings,
    InputKindName,
    Meaning,
    Samples,
)
from core.data.sources.table_samples import split_table
from core.data.sources.table_words import TABLE_WORDS
from core.data.splits import SplitSettings
from core.data.tables.table import Layout, Table, Use, layout
from core.data.tables.table_notes import table_notes
from core.i18n import N_, _


def _described(title: str, about: str, credit: str, **defaults: object) -> Description:
    return Description(title, about, credit, {"scaling": "standard", **defaults})


TABLES = {
    "iris": _described(
        N_("Iris flowers"),
        N_("Four measurements, in centimetres, of 150 flowers of three species."),
        N_("Iris: R. A. Fisher, 1936, and E. Anderson. CC BY 4.0."),
        scaling="min-max",
        validation=2 / 15,
        test=1 / 3,
    ),
    "penguins": _described(
        N_("Penguins"),
        N_("344 penguins of three species, with numbers, categories and gaps."),
        N_("Palmer penguins: Horst, Hill and Gorman; Palmer Station LTER. CC0."),
    ),
    "breast-cancer": _described(
        N_("Breast cancer"),
        N_("Nine marks given to each of 699 biopsies, benign or malignant."),
        N_("Breast cancer: W. H. Wolberg, University of Wisconsin. CC BY 4.0."),
    ),
    "auto-mpg": _described(
        N_("Car fuel use"),
        N_("392 cars, and how many miles each goes on a gallon."),
        N_("Auto MPG: R. Quinlan, 1993; StatLib. CC BY 4.0."),
    ),
    "coin-flips": _described(
        N_("Coin flips"),
        N_("200 made-up parcels, each listed three times, with a random answer. For showing a leak."),
        GENERATED,
    ),
}


class TableSource(BaseSource, frozen=True, kw_only=True):
    split_choices = ("auto", "groups", "time", "random")

    columns: tuple[Use, ...] = ()

    @property
    def table(self) -> Table:
        raise NotImplementedError

    @property
    def layout(self) -> Layout:
        return layout(self.table, self.columns)

    @property
    def kind(self) -> InputKindName:
        return "table"

    @property
    def meaning(self) -> Meaning:
        return _meaning(self.layout)

    @property
    def notes(self) -> list[str]:
        return table_notes(self.table, self.columns)

    @property
    def unused_settings(self) -> tuple[str, ...]:
        return named_settings(self.table.split)

    def training_size(self, settings: SplitSettings, drawings: Drawings) -> int:
        return settings.training_share_of(self.table.rows)

    def load(self, settings: SplitSettings, drawings: Drawings, shuffler: Generator) -> Samples:
        return split_table(self.layout, settings, shuffler, self.table.split)


class BuiltInTable(TableSource, frozen=True, kw_only=True):
    name: Literal["iris", "penguins", "breast-cancer", "auto-mpg", "coin-flips"]

    @property
    def table(self) -> Table:
        return builtin_table(f"{self.name.replace('-', '_')}.csv")

    @property
    def description(self) -> Description:
        return TABLES[self.name]

    def shown(self, name: str) -> str:
        return _(name) if name in TABLE_WORDS else name

    @property
    def feature_names(self) -> list[str]:
        """A one-hot input is named “column = category”."""
        return [" = ".join(map(self.shown, feature.split(" = "))) for feature in self.features]

    @property
    def exported_classes(self) -> list[str]:
        """They must match the table's own cells."""
        return list(self.classes)


class OwnTable(TableSource, frozen=True, kw_only=True):
    name: Literal["imported"] = IMPORTED
    contents: Shared[Table]

    @property
    def table(self) -> Table:
        return self.contents.value

    @property
    def description(self) -> Description:
        return _described(N_("My own data"), "", "")

    @property
    def title(self) -> str:
        return self.table.name


@cache
def builtin_table(file: str) -> Table:
    from core.data.tables.table_reader import read_shipped_table

    return read_shipped_table(resources.path("datasets", file))


@lru_cache(maxsize=4)
def _meaning(used: Layout) -> Meaning:
    target, features = used.target, used.features
    return Meaning(
        shape=(len(features),),
        features=features,
        classes=target.categories if target else (),
        target=target.name if target else "",
    )
