"""The trained weights that a project keeps, as a file beside its script and the code that loads it."""

from typing import Any, BinaryIO

import numpy as np
from msgspec.structs import asdict

from core.export.languages import Language
from core.export.syntax import WIDTH, Lines, comment
from core.export.writers import input_writer
from core.i18n import _
from core.project.kept_weights import kept_stages
from core.project.project import Project
from core.runs.checkpoint import Checkpoint


def write_weights(file: BinaryIO, project: Project, start: Checkpoint) -> None:
    """Each weight under its name in a checkpoint, and each field of the preparation under its own."""
    names = [name for stage in kept_stages(project) for name in stage.variable_shapes]
    arrays: dict[str, Any] = {name: start.variables[name] for name in names}
    np.savez(file, **arrays, **asdict(start.preparation))


def load(path: str, language: Language) -> Lines:
    """`path` is code that gives the file's path."""
    why = _("The weights that were kept in LayerLab only work with the scaling that they learned under.")
    return [*comment(why), language.load_arrays("kept", path)]


def assign(project: Project, language: Language) -> Lines:
    lines = comment(_("These layers start from their trained weights, and not at random."))
    first = len(input_writer(project).first_layers())
    for stage in kept_stages(project):
        place = first + project.index_of(stage.layer)
        opening, closing = language.pick(
            python=(f"model.layers[{place}].set_weights([", "])"),
            r=(f"model$layers[[{place + 1}]] |> set_weights(list(", "))"),
        )
        arrays = [f"kept[{language.literal(name)}]" for name in stage.variable_shapes]
        whole = f"{opening}{', '.join(arrays)}{closing}"
        lines += [whole] if len(whole) <= WIDTH else language.one_to_a_line(opening, arrays, closing)
    return lines
