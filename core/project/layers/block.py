"""One card that stands for several plain layers. All that it says about itself follows from its parts."""

from collections.abc import Callable
from typing import Annotated, get_args

from msgspec.structs import replace

from core.i18n import N_
from core.project.layers.activation import Activation
from core.project.layers.base import BaseLayer, BlockPart, Route, Shape
from core.project.layers.batch_normalization import BatchNormalization
from core.settings import setting

Normalized = Annotated[
    bool,
    setting(N_("Batch normalization"), N_("Puts BatchNormalization between a layer and its activation.")),
]


def activated(layer: BaseLayer, activation: str, normalized: bool) -> list[BaseLayer]:
    """A Dense or Conv2D layer with its activation, and perhaps BatchNormalization between the two."""
    if not normalized:
        return [replace(layer, activation=activation)]
    return [replace(layer, activation="linear"), BatchNormalization(), *activation_layers(activation)]


def activation_layers(activation: str) -> list[BaseLayer]:
    return [] if activation == "linear" else [Activation(activation=activation)]


def by_route(parts: list[BlockPart]) -> list[list[BlockPart]]:
    """Those on the main route, those on the skip, those after the sum, and those of a second half."""
    return [[part for part in parts if part.route == route] for route in get_args(Route)]


def _end_of_main(parts: list[BlockPart]) -> Shape:
    return [part for part in parts if part.route == "main"][-1].output


class Block(BaseLayer, frozen=True, kw_only=True):
    def routes(self, shape: Shape) -> dict[Route, list[BaseLayer]]:
        """The plain layers on each route, for an input of `shape`."""
        raise NotImplementedError

    def parts(self, shape: Shape) -> list[BlockPart]:
        parts: list[BlockPart] = []
        for route, layers in self.routes(shape).items():
            given = _end_of_main(parts) if route in ("after", "second") else shape
            for place, layer in enumerate(layers, 1):
                name, output = f"{route}_{place}", layer.output_shape(given)
                parts.append(BlockPart(name, route, replace(layer, trainable=self.trainable), given, output))
                given = output
        return parts

    def is_causal(self, shape: Shape) -> bool:
        return all(part.layer.is_causal(part.input) for part in self.parts(shape))

    def output_shape(self, shape: Shape) -> Shape:
        return _end_of_main(self.parts(shape))

    def weight_shapes(self, shape: Shape) -> dict[str, Shape]:
        return self._gathered(shape, lambda part: part.layer.weight_shapes(part.input))

    def statistic_shapes(self, shape: Shape) -> dict[str, Shape]:
        return self._gathered(shape, lambda part: part.layer.statistic_shapes(part.input))

    def variable_shapes(self, shape: Shape) -> dict[str, Shape]:
        return self._gathered(shape, lambda part: part.layer.variable_shapes(part.input))

    def _gathered(self, shape: Shape, shapes_of: Callable[[BlockPart], dict[str, Shape]]) -> dict[str, Shape]:
        parts = self.parts(shape)

        def steps_to_the_sum(part: BlockPart) -> int:
            return sum(later.route == part.route for later in parts[parts.index(part) :])

        # Keras lists the layers of two branches by how far they are from where the branches meet.
        ordered = sorted(parts, key=lambda part: (part.route == "second", -steps_to_the_sum(part)))
        return {f"{part.name}/{path}": each for part in ordered for path, each in shapes_of(part).items()}
