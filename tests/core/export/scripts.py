"""Running an exported script, and holding it against the app."""

import runpy

import numpy as np
from msgspec.structs import asdict, replace
from PIL import Image

from core.engine.trainer import Trainer
from core.export.exporting import export
from core.project.project import Project
from core.samples import dataset
from core.samples.importing import read_data, with_imported
from core.settings import settings_of

HOSTILE = [
    'say "hi"',
    "it's",
    "two\nlines",
    "ação",
    "NA",
    "007",
    "=1+1",
    "a;=b",
    "{x}\\",
    '"""\nexit(3)#',
    "a\rb",
]


def stacked(project, *layers):
    project = replace(project, layers=())
    for layer in layers:
        project = project.append(layer)
    return project


def app_score(project):
    data = dataset.load(project)
    trainer = Trainer(project, data)
    while not trainer.done:
        trainer.advance()
    return trainer.score(data.test)


def run_script(project, folder, capsys):
    """The script's variables, and the number on the last line that it printed."""
    path = export(project, None, "python", folder / "lesson.py")[0]
    variables = runpy.run_path(str(path))
    return variables, float(capsys.readouterr().out.splitlines()[-1].split()[-1])


def run_until_built(project, folder):
    path = export(project, None, "python", folder / "lesson.py")[0]
    variables = {"__file__": str(path)}
    exec(path.read_text("utf-8").partition("history = ")[0], variables)
    return variables


def assert_same_inputs(variables, project):
    data = dataset.load(project)
    for name, rows in (("train", data.train), ("val", data.validation), ("test", data.test)):
        given = variables[f"x_{name}"]
        given = variables["scale"](given) if "scale" in variables else given
        np.testing.assert_allclose(given, data.preparation.apply(data.inputs[rows]), atol=1e-4)
    if project.source.has_scribbles:
        np.testing.assert_array_equal(variables["y_test"], np.eye(10)[data.labels[data.test]])
    elif data.task.source.classes:
        np.testing.assert_array_equal(variables["y_test"], data.labels[data.test])


def photos(folder, count=20):
    rng = np.random.default_rng(0)
    for name, colour in (("maçã's", (180, 60, 60)), ("pear", (60, 180, 60)), ("plum", (60, 60, 180))):
        (folder / name).mkdir(parents=True)
        for index in range(count):
            pixels = rng.normal(colour, 30, (40, 56, 3)).clip(0, 255).astype(np.uint8)
            Image.fromarray(pixels).save(folder / name / f"{index}.png")
    return with_imported(Project(), read_data(folder, size=16))


def variants(kind):
    yield kind()
    yield kind(trainable=False)
    for name, setting in settings_of(kind).items():
        usual = asdict(kind())[name]
        others = [not usual] if isinstance(usual, bool) else [3 if isinstance(usual, int) else 0.5]
        for value in set(setting.choices) - {"threshold"} or others:
            yield kind(**{name: value})
    if "l1" in settings_of(kind):
        yield kind(l1=0.1, l2=0.2)
