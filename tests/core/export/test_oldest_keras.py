"""Exported models load in the oldest Keras that the manual promises. `.ci/run` installs it."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from core.engine.predictor import Predictor
from core.export.exporting import export
from core.project.examples import example
from core.project.layers import KINDS, Conv2D, Flatten, LeakyReLU, ZeroPadding2D
from core.runs.run import Run
from core.samples.dataset import load
from tests.core.engine.projects import AGAINST_KERAS, THREE, on_pictures, trained
from tests.core.engine.sequences import SEQUENCES

OLDEST = Path(os.environ.get("OLDEST_KERAS", Path(__file__).parents[3] / "build" / "oldest-keras"))
LOADING = """
import json, pathlib, keras, numpy as np
answers = {}
for folder in pathlib.Path().iterdir():
    described = keras.models.model_from_json((folder / "m.json").read_text())
    described.load_weights(folder / "m.weights.h5")
    models = [described, *(keras.saving.load_model(folder / name) for name in ("m.keras", "m.h5"))]
    answers[folder.name] = [model(np.load(folder / "x.npy")).numpy().tolist() for model in models]
print(json.dumps([keras.__version__, answers]))
"""


@pytest.mark.skipif(not (OLDEST / "keras").is_dir(), reason="the oldest Keras is not installed")
def test_every_kind_of_layer_and_file_loads_and_answers_the_same(tmp_path):
    projects = {name: AGAINST_KERAS[name] for name in ("Adam", "RMSprop", "pictures", "more pictures")}
    projects |= {name: AGAINST_KERAS[name] for name in ("residual rows", "blocks of pictures")}
    projects["perceptron"] = example("perceptron").project
    projects["borders"] = on_pictures(ZeroPadding2D(), Conv2D(filters=2), LeakyReLU(), Flatten(), THREE)
    projects["decoder"] = AGAINST_KERAS["decoder"]
    projects |= {name: SEQUENCES[name] for name in ("recurrent", "convolutions", "attention")}
    assert {layer.kind for project in projects.values() for layer in project.layers} == set(KINDS)
    wanted = {}
    for name, project in projects.items():
        checkpoint, inputs = trained(project)[0], load(project).inputs[:8]
        run, folder = Run(project=project, state="finished", checkpoint=checkpoint), tmp_path / name
        folder.mkdir()
        for to, file in (
            ("keras", "m.keras"),
            ("h5", "m.h5"),
            ("json", "m.json"),
            ("weights", "m.weights.h5"),
        ):
            export(project, run, to, folder / file)
        np.save(folder / "x.npy", inputs.astype(np.float32))
        scaling = checkpoint.preparation
        wanted[name] = (
            Predictor(project, checkpoint).predict(inputs) * scaling.target_spread + scaling.target_offset
        )
    environment = os.environ | {"PYTHONPATH": str(OLDEST.resolve())}
    done = subprocess.run([sys.executable, "-c", LOADING], cwd=tmp_path, env=environment, capture_output=True)
    assert done.returncode == 0, done.stderr.decode(errors="replace")[-2000:]
    version, answers = json.loads(done.stdout)
    assert version == "3.10.0"
    for name, outputs in wanted.items():
        np.testing.assert_allclose(answers[name], [outputs] * 3, atol=1e-4, err_msg=name)
