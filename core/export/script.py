"""The Keras script that trains a project, in Python or R or as a notebook. It loads no data."""

import json
from collections.abc import Callable
from dataclasses import dataclass

from core.export import checksums, encoder, fitting, kept, model
from core.export.languages import PYTHON, Language
from core.export.syntax import Lines, comment, imports, literal
from core.export.tasks.writer import TaskWriter
from core.export.writers import input_writer, task_writer
from core.i18n import _, number
from core.project.kept_weights import kept_stages
from core.project.project import Project
from core.project.tasks.task import Task

WEIGHTS_FILE = "weights.npz"


@dataclass(frozen=True)
class Script:
    text: str
    # For each layer's id, its line in `text`, counted from 0.
    layer_lines: dict[int, int]


def data_file(project: Project) -> str:
    return f"data{input_writer(project).suffix}"


def _imports(task: TaskWriter, *more: str) -> Lines:
    inputs = input_writer(task.project)
    scalers = set() if kept_stages(task.project) else inputs.scaling_libraries()
    return imports(
        {
            "keras",
            "layers",
            "np",
            "plt",
            *inputs.libraries(),
            *scalers,
            *task.libraries,
            *more,
        }
    )


def _about_splits(project: Project) -> Lines:
    if not project.data.has_test:
        lines = comment(_("The samples are split as in LayerLab. They are too alike for a test part."))
    elif project.data.has_validation:
        lines = comment(_("These are the same three parts as in LayerLab."))
    else:
        lines = comment(_("These are the same two parts as in LayerLab. There is no validation part."))
    if project.data.limit:
        why = _("The training part is cut down to at most {count} samples.")
        lines += comment(why.format(count=number(project.data.limit)))
    return lines


def _steps(task: TaskWriter, path_of: Callable[[str], str]) -> list[tuple[str, Lines]]:
    """Each step's title and code. `path_of` gives code for the path of a file beside the script."""
    project, language = task.project, task.language
    inputs = input_writer(project, language)
    if kept_stages(project):
        loading, weights = kept.load(path_of(WEIGHTS_FILE), language), kept.assign(project, language)
        scaling = inputs.scale_as_kept()
    else:
        loading, scaling, weights = [], inputs.scale(), []
    if project.has_encoder:
        scaling = encoder.load(path_of(encoder.FILE), language)
        weights += encoder.compute_features(project, language)
    steps = [
        (_("Load the data"), inputs.load(path_of(data_file(project)), task)),
        (_("Split it"), [*_about_splits(project), *inputs.split()]),
        (_("Prepare it"), [*loading, *scaling, *task.targets()]),
        (_("Build the network"), [*model.build(project, language), *weights]),
        (_("Choose how it learns"), fitting.compile_model(task)),
        (_("Train it"), fitting.fit(task)),
        (_("Score it on data that it has never seen"), task.evaluate() if project.data.has_test else []),
        (_("Plot the loss"), fitting.plot(project, language)),
    ]
    needed = [(title, code) for title, code in steps if code]
    return [(f"{place}. {title}", code) for place, (title, code) in enumerate(needed, 1)]


def script(
    project: Project, prefix: str = "", language: Language = PYTHON, judged_as: Task | None = None
) -> Script:
    """The script expects its files in its own folder, with names that start with `prefix`."""

    def path_of(name: str) -> str:
        text = language.literal(prefix + name)
        return language.pick(python=f"Path(__file__).with_name({text})", r=text)

    task = task_writer(project, language, judged_as)
    where = _(
        "Run this from the folder that holds its data. "
        "In RStudio: Session > Set Working Directory > To Source File Location."
    )
    lines = language.pick(python=_imports(task, "Path"), r=[*comment(where), "library(keras3)"])
    for title, code in _steps(task, path_of):
        lines += ["", *comment(title), *code]
    closing = model.closing(language)
    first = lines.index(closing[-1]) + 1 - len(closing) - len(project.layers)
    places = {layer.id: first + index for index, layer in enumerate(project.layers)}
    return Script("\n".join(lines) + "\n", places)


def notebook(project: Project, prefix: str, judged_as: Task) -> str:
    """The same steps as the text of an .ipynb file, with a cell for each."""
    where = _("Keep the data file beside this notebook. In Colab, upload it under “Files” first.")
    also = [_("The same goes for the file of kept weights.")] if kept_stages(project) else []
    if project.has_encoder:
        also.append(_("The same goes for the file of the pretrained network."))
    task = task_writer(project, PYTHON, judged_as)
    cells = [("markdown", [where, *also]), ("code", _imports(task))]
    for title, code in _steps(task, lambda name: literal(prefix + name)):
        cells += [("markdown", [f"## {title}"]), ("code", code)]
    stored: list[dict[str, object]] = [
        {"cell_type": kind, "id": f"cell-{place}", "metadata": {}, "source": "\n".join(lines)}
        | ({"execution_count": None, "outputs": []} if kind == "code" else {})
        for place, (kind, lines) in enumerate(cells)
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    metadata = {"kernelspec": kernel, "language_info": {"name": "python"}, "layerlab": checksums.LABEL}
    return json.dumps({"cells": stored, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}, indent=1)
