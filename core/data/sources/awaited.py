"""The user's own data where it is only named: in a lesson, or in an exported model."""

from typing import Literal

from numpy.random import Generator

from core.data.images.image_set import White
from core.data.sources.source import (
    IMPORTED,
    BaseSource,
    Description,
    Drawings,
    InputKindName,
    Meaning,
    Samples,
    TaskName,
)
from core.data.splits import SplitSettings
from core.data.tables.table import Use
from core.i18n import N_, _
from core.problems import Problem

_NOTHING = Meaning(shape=(0,))


class AwaitedData(BaseSource, frozen=True, kw_only=True):
    name: Literal["imported"] = IMPORTED
    file_name: str = ""
    columns: tuple[Use, ...] = ()
    # Enough for an exported model of pictures to answer without them.
    input_kind: InputKindName = "table"
    outline: Meaning = _NOTHING
    noted_white: White = 0

    @property
    def kind(self) -> InputKindName:
        return self.input_kind

    @property
    def task_name(self) -> TaskName:
        return "next-character" if self.kind in ("book", "names") else super().task_name

    @property
    def description(self) -> Description:
        return Description(N_("My own data"), "", "", {"scaling": "standard"})

    @property
    def meaning(self) -> Meaning:
        return self.outline

    @property
    def white(self) -> float | None:
        return self.noted_white or super().white

    def training_size(self, settings: SplitSettings, drawings: Drawings) -> int:
        return 0

    def load(self, settings: SplitSettings, drawings: Drawings, shuffler: Generator) -> Samples:
        raise Problem(_("None of your own data is open."), _("Open a table or a folder of pictures first."))
