"""Points on a plane: generated patterns, and the points that the user paints over them."""

from dataclasses import replace
from typing import Annotated, Literal

import msgspec
import numpy as np
from msgspec import Meta
from numpy.random import Generator

from core.data.hand_made import COORDINATES, HAND_MADE, InputName
from core.data.identity import each_alone
from core.data.points import FOURTEEN
from core.data.sources.generated import GENERATED, Count, Noise, end_to_end, generate, generators
from core.data.sources.source import BaseSource, Description, Drawings, InputKindName, Meaning, Samples
from core.data.splits import Splits, SplitSettings, stratified_split
from core.i18n import N_, _
from core.problems import Problem

POINT_CLASSES = tuple("ABCDEF")
_Coordinate = Annotated[float, Meta(ge=-1e12, le=1e12)]
_ClassNumber = Annotated[int, Meta(ge=0, lt=len(POINT_CLASSES))]


def _described(title: str, about: str, **defaults: float) -> Description:
    return Description(title, about, GENERATED, {"scaling": "none", **defaults})


PATTERNS = {
    "blobs": _described(
        N_("Blobs"), N_("Two clouds that one straight line can separate."), count=100, noise=1.0
    ),
    "xor": _described(N_("XOR"), N_("Four clouds that no straight line can separate."), count=500, noise=0.9),
    "circles": _described(N_("Circles"), N_("One ring inside another."), count=500, noise=0.1),
    "moons": _described(N_("Moons"), N_("Two half circles, hooked into each other."), count=200, noise=0.2),
    "spiral": _described(N_("Spiral"), N_("Two arms wound round each other."), count=200, noise=0.0),
}


class PlaneSource(BaseSource, frozen=True, kw_only=True):
    is_generated = True

    # (x₁, x₂, class), in the order painted.
    painted: tuple[tuple[_Coordinate, _Coordinate, _ClassNumber], ...] = ()
    # What the network gets of each point. The samples themselves stay (x₁, x₂), whatever is chosen.
    inputs: Annotated[tuple[InputName, ...], Meta(min_length=1)] = COORDINATES

    @property
    def kind(self) -> InputKindName:
        return "points"

    @property
    def meaning(self) -> Meaning:
        highest = max((label for _x, _y, label in self.painted), default=0)
        chosen = tuple(name for name in HAND_MADE if name in self.inputs)
        return Meaning(
            shape=(2,),
            features=("x₁", "x₂"),
            classes=POINT_CLASSES[: max(2, highest + 1)],
            derived=() if chosen == COORDINATES else chosen,
        )

    def training_size(self, settings: SplitSettings, drawings: Drawings) -> int:
        return len(self.painted)

    def extends(self, other: BaseSource) -> bool:
        if not isinstance(other, PlaneSource) or other.classes != self.classes:
            return False
        return msgspec.structs.replace(self, painted=self.painted[: len(other.painted)]) == other

    def has_work_missing_from(self, other: BaseSource) -> bool:
        return not set(self.painted) <= set(painted_points(other))

    def unpainted(self, settings: SplitSettings) -> Samples:
        raise NotImplementedError

    def load(self, settings: SplitSettings, drawings: Drawings, shuffler: Generator) -> Samples:
        """Painted points take turns, so that each keeps its split as more points and classes are added."""
        samples = self.unpainted(settings)
        if not self.painted:
            return samples
        painted = np.array(self.painted, np.float32)
        labels = painted[:, 2].astype(np.int64)
        kinds = None if settings.split == "random" else len(POINT_CLASSES)
        added = stratified_split(labels, np.arange(len(labels)), settings.validation, settings.test, kinds)
        pairs = zip(samples.splits, added, strict=True)
        inputs = np.concatenate([samples.inputs, painted[:, :2]])
        return replace(
            samples,
            inputs=inputs,
            labels=np.concatenate([samples.labels, labels]),
            identity=each_alone(inputs),
            splits=Splits(*(np.concatenate([old, len(samples.labels) + new]) for old, new in pairs)),
        )


class PatternPoints(PlaneSource, frozen=True, kw_only=True):
    name: Literal["blobs", "xor", "circles", "moons", "spiral"]
    count: Count = 200
    noise: Noise = 0.0

    @property
    def description(self) -> Description:
        return PATTERNS[self.name]

    @property
    def unused_settings(self) -> tuple[str, ...]:
        return ("limit",)

    def training_size(self, settings: SplitSettings, drawings: Drawings) -> int:
        return self.count + len(self.painted)

    def unpainted(self, settings: SplitSettings) -> Samples:
        return generate(self.name, self.count, self.noise, settings)


class FourteenPoints(PlaneSource, frozen=True, kw_only=True):
    name: Literal["fourteen"] = "fourteen"

    @property
    def description(self) -> Description:
        about = N_("Few enough to follow by hand. Validation and test are drawn near them.")
        return _described(N_("Fourteen points"), about)

    def training_size(self, settings: SplitSettings, drawings: Drawings) -> int:
        return len(FOURTEEN) + len(self.painted)

    def unpainted(self, settings: SplitSettings) -> Samples:
        places, labels = FOURTEEN[:, :2], FOURTEEN[:, 2].astype(np.int64)
        nearby = [(generator.normal(places, 0.3), labels) for generator in generators(settings)[1:]]
        return end_to_end([(places, labels), *nearby])


class PaintedPoints(PlaneSource, frozen=True, kw_only=True):
    name: Literal["painted"] = "painted"

    @property
    def description(self) -> Description:
        return _described(N_("My points"), N_("Points that you paint in “Try it”, in up to six classes."))

    def unpainted(self, settings: SplitSettings) -> Samples:
        return end_to_end([(np.zeros((0, 2)), np.zeros(0, np.int64))] * 3)

    def load(self, settings: SplitSettings, drawings: Drawings, shuffler: Generator) -> Samples:
        samples = super().load(settings, drawings, shuffler)
        if not all(map(len, samples.splits)):
            raise Problem(
                _("Paint some points first."), _("Choose a class in “Try it”, and drag on the plane.")
            )
        return replace(samples, method=N_("The points take turns, in the order painted."))


def painted_points(source: BaseSource) -> tuple[tuple[float, float, int], ...]:
    return source.painted if isinstance(source, PlaneSource) else ()
