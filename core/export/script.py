"""The Keras script that trains a project, as a .py file or a notebook. It loads no data, so it is instant."""

import json
from collections.abc import Callable
from dataclasses import dataclass

from core.export import checksums, encoder, fitting, kept, model
from core.export.syntax import Lines, comment, imports, literal
from core.export.writers import input_writer, task_writer
from core.i18n import _, number
from core.project.kept_weights import kept_stages
from core.project.project import Project

WEIGHTS_FILE = "weights.npz"


@dataclass(frozen=True)
class Script:
    text: str
    # For each layer's id, its line in `text`, counted from 0.
    layer_lines: dict[int, int]


def data_file(project: Project) -> str:
    return f"data{input_writer(project).suffix}"


def _imports(project: Project, *more: str) -> Lines:
    inputs = input_writer(project)
    scalers = set() if kept_stages(project) else inputs.scaling_libraries()
    return imports(
        {
            "keras",
            "layers",
            "np",
            "plt",
            *inputs.libraries(),
            *scalers,
            *task_writer(project).libraries,
            *more,
        }
    )


def _about_splits(project: Project) -> Lines:
    if not project.data.has_test:
        lines = comment(_("The photos are split as in LayerLab. There are too few takes for a test part."))
    elif project.data.has_validation:
        lines = comment(_("These are the same three parts as in LayerLab."))
    else:
        lines = comment(_("These are the same two parts as in LayerLab. There is no validation part."))
    if project.data.limit:
        why = _("The training part is cut down to at most {count} samples.")
        lines += comment(why.format(count=number(project.data.limit)))
    return lines


def _steps(project: Project, path_of: Callable[[str], str]) -> list[tuple[str, Lines]]:
    """Each step's title and code. `path_of` gives code for the path of a file beside the script."""
    inputs, task = input_writer(project), task_writer(project)
    if kept_stages(project):
        scaling, weights = [*kept.load(path_of(WEIGHTS_FILE)), *inputs.scale_as_kept()], kept.assign(project)
    else:
        scaling, weights = inputs.scale(), []
    if project.has_encoder:
        scaling = [
            *(kept.load(path_of(WEIGHTS_FILE)) if weights else []),
            *encoder.load(path_of(encoder.FILE)),
        ]
        weights += encoder.compute_features(project)
    steps = [
        (_("Load the data"), inputs.load(path_of(data_file(project)), task)),
        (_("Split it"), [*_about_splits(project), *inputs.split()]),
        (_("Prepare it"), [*scaling, *task.targets()]),
        (_("Build the network"), [*model.build(project), *weights]),
        (_("Choose how it learns"), fitting.compile_model(project)),
        (_("Train it"), fitting.fit(project)),
        (_("Score it on data that it has never seen"), task.evaluate() if project.data.has_test else []),
        (_("Plot the loss"), fitting.plot(project)),
    ]
    needed = [(title, code) for title, code in steps if code]
    return [(f"{place}. {title}", code) for place, (title, code) in enumerate(needed, 1)]


def script(project: Project, prefix: str = "") -> Script:
    """The script expects its files in its own folder, with names that start with `prefix`."""
    lines = _imports(project, "Path")
    for title, code in _steps(project, lambda name: f"Path(__file__).with_name({literal(prefix + name)})"):
        lines += ["", *comment(title), *code]
    first = lines.index(model.CLOSING[-1]) + 1 - len(model.CLOSING) - len(project.layers)
    places = {layer.id: first + index for index, layer in enumerate(project.layers)}
    return Script("\n".join(lines) + "\n", places)


def notebook(project: Project, prefix: str) -> str:
    """The same steps as the text of an .ipynb file, with a cell for each."""
    where = _("Keep the data file beside this notebook. In Colab, upload it under “Files” first.")
    also = [_("The same goes for the file of kept weights.")] if kept_stages(project) else []
    if project.has_encoder:
        also.append(_("The same goes for the file of the pretrained network."))
    cells = [("markdown", [where, *also]), ("code", _imports(project))]
    for title, code in _steps(project, lambda name: literal(prefix + name)):
        cells += [("markdown", [f"## {title}"]), ("code", code)]
    stored: list[dict[str, object]] = [
        {"cell_type": kind, "id": f"cell-{place}", "metadata": {}, "source": "\n".join(lines)}
        | ({"execution_count": None, "outputs": []} if kind == "code" else {})
        for place, (kind, lines) in enumerate(cells)
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    metadata = {"kernelspec": kernel, "language_info": {"name": "python"}, "layerlab": checksums.LABEL}
    return json.dumps({"cells": stored, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}, indent=1)
