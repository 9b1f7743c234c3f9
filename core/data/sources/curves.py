"""Generated curves to fit: one input, and a number to predict."""

from typing import Literal

from numpy.random import Generator

from core.data.sources.generated import GENERATED, Count, Noise, generate
from core.data.sources.source import BaseSource, Description, Drawings, InputKindName, Meaning, Samples
from core.data.splits import SplitSettings
from core.i18n import N_


def _described(title: str, about: str) -> Description:
    return Description(title, about, GENERATED, {"scaling": "none"})


CURVES = {
    "line": _described(N_("Curve: line"), N_("Predict y from x along a straight line.")),
    "wave": _described(N_("Curve: wave"), N_("Predict y from x along a wave.")),
    "steps": _described(N_("Curve: stairs"), N_("Predict y from x up a flight of stairs.")),
}


class CurvePoints(BaseSource, frozen=True, kw_only=True):
    is_generated = True

    name: Literal["line", "wave", "steps"]
    count: Count = 120
    noise: Noise = 0.15

    @property
    def kind(self) -> InputKindName:
        return "curve"

    @property
    def description(self) -> Description:
        return CURVES[self.name]

    @property
    def meaning(self) -> Meaning:
        return Meaning(shape=(1,), features=("x",), target="y")

    @property
    def unused_settings(self) -> tuple[str, ...]:
        return ("limit",)

    def training_size(self, settings: SplitSettings, drawings: Drawings) -> int:
        return self.count

    def load(self, settings: SplitSettings, drawings: Drawings, shuffler: Generator) -> Samples:
        return generate(self.name, self.count, self.noise, settings)
