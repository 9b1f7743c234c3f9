"""Scripts that start from trained weights."""

import json

import numpy as np
import pytest
from msgspec.structs import replace

from core.engine.predictor import Predictor
from core.export.exporting import export
from core.export.script import script
from core.jobs.training import dataset_of, scores
from core.project.examples import example
from core.project.kept_weights import keeping
from core.project.provenance import Provenance
from core.project.training import Augmentation
from core.samples import dataset
from tests.core.export.scripts import (
    run_script,
    run_until_built,
)
from tests.core.export.test_exporting import finished, image_set_project
from tests.core.jobs.test_kept_weights import locked, trained


def test_locked_layers_keep_their_weights_and_score_as_in_the_app(tmp_path, capsys):
    spiral = example("spiral").project
    first = trained(spiral)
    hidden = range(len(spiral.layers) - 1)
    project = locked(spiral, first, *hidden).with_training(epochs=12, learning_rate=0.05, batch_size=32)
    variables, score = run_script(project, tmp_path, capsys)
    for place in hidden:
        kernel = first.checkpoint.variables[f"{project.layers[place].id}/kernel"]
        np.testing.assert_array_equal(variables["model"].layers[place].kernel, kernel)
    wanted = scores(trained(project), dataset.load(project), ["test"])["test"].accuracy
    assert score > 0.95 and score == pytest.approx(wanted, abs=0.03)
    on_screen = script(project).text
    assert "set_weights" in on_screen
    assert (tmp_path / "lesson.py").read_text("utf-8").replace("lesson_python_", "").startswith(on_screen)


@pytest.mark.parametrize("name", ["penguins", "mpg-network", "album"])
def test_kept_weights_come_with_their_scaling_and_a_split_that_they_never_saw(name, tmp_path):
    earlier = image_set_project() if name == "album" else example(name).project
    earlier = earlier.with_training(augmentation=Augmentation(flip=name == "album"))
    checkpoint = replace(finished(earlier).checkpoint, provenance=Provenance(seen=dataset.load(earlier).seen))
    project = keeping(earlier, checkpoint.as_trained(earlier)).with_data(split_seed=99, scaling="none")
    variables = run_until_built(project, tmp_path)
    data = dataset_of(project, checkpoint)
    assert not np.array_equal(data.test, dataset.load(project).test)
    np.testing.assert_array_equal(variables["y_test"], data.labels[data.test])
    outputs = Predictor(earlier, checkpoint).predict(data.inputs[data.test])
    np.testing.assert_allclose(variables["model"](variables["x_test"], training=False), outputs, atol=1e-5)
    if "y_std" in variables:
        targets = data.task.targets(data.labels[data.train], 1, checkpoint.preparation)
        np.testing.assert_allclose(variables["y_train"], targets[:, 0], atol=1e-6)


def test_a_notebook_loads_the_kept_weights(tmp_path, monkeypatch):
    run = finished(example("iris").project)
    path = export(
        locked(run.project, run, 0).with_training(epochs=1), None, "notebook", tmp_path / "a.ipynb"
    )[0]
    monkeypatch.chdir(tmp_path)
    variables = {}
    for cell in json.loads(path.read_text())["cells"]:
        if cell["cell_type"] == "code":
            exec(cell["source"], variables)
    np.testing.assert_array_equal(variables["model"].layers[0].kernel, run.checkpoint.variables["1/kernel"])
