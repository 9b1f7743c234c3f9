"""What the diagram says about the input and about each layer."""

from dataclasses import dataclass
from itertools import zip_longest

from core.i18n import _, ngettext, number
from core.project.checks import Mistake, mistakes
from core.project.layers import Layer, Shape, shape_text
from core.project.project import Project
from core.project.stages import Stage, stages
from gui.widgets.fold import Fold, folds_of


@dataclass(frozen=True)
class Node:
    """The input, a layer, or the output layer that is still missing."""

    title: str
    summary: str = ""
    # Of the tensor that leaves it. None from the first layer that cannot take its input.
    shape: Shape | None = None
    layer: Layer | None = None
    parameters: int = 0
    fold: Fold | None = None
    mistake: Mistake | None = None
    holds_tokens: bool = False

    @property
    def drawn_shape(self) -> Shape | None:
        """A text's tokens are drawn as a sequence with one channel."""
        return (*self.shape, 1) if self.shape and self.holds_tokens else self.shape

    @property
    def is_offer(self) -> bool:
        return self.layer is None and self.mistake is not None

    @property
    def description(self) -> str:
        counted = ngettext("{count} parameter", "{count} parameters", self.parameters)
        lines = [
            f"{self.layer.kind if self.layer else self.title} {self.summary}".strip(),
            self.fold.text if self.fold else "",
            shape_text(self.shape) if self.shape else "",
            counted.format(count=number(self.parameters)) if self.parameters else "",
            self.mistake.headline if self.mistake else "",
        ]
        return "\n".join(line for line in lines if line)


def nodes_of(project: Project, known: list[Mistake] | None = None) -> list[Node]:
    """A caller that has the project's mistakes already gives them as `known`."""
    working = stages(project)
    found = {mistake.index: mistake for mistake in reversed(mistakes(project) if known is None else known)}
    shape = project.source.input_shape
    nodes = [
        Node(_("Input"), shape=shape if min(shape) else None, holds_tokens=bool(project.source.vocabulary))
    ]
    for index, (layer, stage, fold) in enumerate(zip_longest(project.layers, working, folds_of(project))):
        nodes.append(_layer_node(layer, stage, fold, found.get(index)))
    whole = found.get(None)
    # A network at the limit is offered the removal of a layer instead, which only its message may do.
    if whole and whole.name == "no-output" and len(whole.fixed.layers) > len(project.layers):
        nodes.append(Node(_("Output"), _("click to add"), mistake=whole))
    return nodes


def _layer_node(layer: Layer, stage: Stage | None, fold: Fold | None, mistake: Mistake | None) -> Node:
    return Node(
        layer.short_name or layer.kind,
        layer.summary(),
        stage.output if stage and min(stage.input) else None,
        layer,
        stage.parameters + layer.fixed_parameters if stage else 0,
        fold,
        mistake,
    )
