"""The Keras script that trains a project, as a .py file or a notebook. It loads no data, so it is instant."""

import json
from dataclasses import dataclass

from core.export import fitting, loading, model
from core.export.syntax import Lines, comment, imports, literal
from core.i18n import _
from core.project.project import Project


@dataclass(frozen=True)
class Script:
    text: str
    # For each layer's id, its line in `text`, counted from 0.
    layer_lines: dict[int, int]


def data_suffix(project: Project) -> str:
    return ".npz" if len(project.source.shape) == 3 else ".csv"


def _imports(project: Project, *more: str) -> Lines:
    scores = ["r2_score"] if not project.source.classes else []
    return imports({"keras", "layers", "plt", *loading.needed_names(project), *scores, *more})


def _steps(project: Project, path: str) -> list[tuple[str, Lines]]:
    """Each step's title and code. `path` is code that gives the data file's path."""
    steps = [
        (_("Load the data"), loading.load(project, path)),
        (_("Split it"), loading.split(project)),
        (_("Prepare it"), loading.prepare(project)),
        (_("Build the network"), model.build(project)),
        (_("Choose how it learns"), fitting.compile_model(project)),
        (_("Train it"), fitting.fit(project)),
        (_("Score it on data that it has never seen"), fitting.evaluate(project)),
        (_("Plot the loss"), fitting.plot()),
    ]
    needed = [(title, code) for title, code in steps if code]
    return [(f"{place}. {title}", code) for place, (title, code) in enumerate(needed, 1)]


def script(project: Project, data_file: str = "") -> Script:
    """The script expects `data_file` in its own folder."""
    name = data_file or f"data{data_suffix(project)}"
    lines = _imports(project, "Path")
    for title, code in _steps(project, f"Path(__file__).with_name({literal(name)})"):
        lines += ["", *comment(title), *code]
    first = lines.index(model.CLOSING[-1]) + 1 - len(model.CLOSING) - len(project.layers)
    places = {layer.id: first + index for index, layer in enumerate(project.layers)}
    return Script("\n".join(lines) + "\n", places)


def notebook(project: Project, data_file: str) -> str:
    """The same steps as the text of an .ipynb file, with a cell for each."""
    where = _("Keep the data file beside this notebook. In Colab, upload it under “Files” first.")
    cells = [("markdown", [where]), ("code", _imports(project))]
    for title, code in _steps(project, literal(data_file)):
        cells += [("markdown", [f"## {title}"]), ("code", code)]
    stored: list[dict[str, object]] = [
        {"cell_type": kind, "id": f"cell-{place}", "metadata": {}, "source": "\n".join(lines)}
        | ({"execution_count": None, "outputs": []} if kind == "code" else {})
        for place, (kind, lines) in enumerate(cells)
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    metadata = {"kernelspec": kernel, "language_info": {"name": "python"}}
    return json.dumps({"cells": stored, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}, indent=1)
