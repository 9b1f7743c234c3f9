import os
import subprocess
import sys
from pathlib import Path

import pytest

from core.engine import devices, startup
from core.problems import Problem
from core.project.examples import example

ROOT = Path(__file__).parents[3]


def python(code, **environment):
    command = [sys.executable, "-c", code]
    return subprocess.run(command, cwd=ROOT, env=os.environ | environment, capture_output=True, text=True)


def test_loading_is_quiet_and_ignores_other_programs_settings(tmp_path):
    (tmp_path / "keras.json").write_text('{"backend": "jax", "image_data_format": "channels_first"}')
    (tmp_path / "pandas.py").write_text("imported = True")
    code = """
import sys
from core.engine import startup
assert "tensorflow" not in sys.modules
from core.engine.libraries import keras
assert keras.config.image_data_format() == "channels_last"
assert "pandas" not in sys.modules
import pandas
from core.samples.dataset import load
from core.engine.trainer import prepare
from core.project.examples import example
prepare(example("iris").project, load(example("iris").project))
"""
    done = python(code, KERAS_HOME=str(tmp_path), KERAS_BACKEND="jax", PYTHONPATH=str(tmp_path))
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_a_broken_tensorflow_is_explained(tmp_path):
    (tmp_path / "tensorflow.py").write_text("raise ImportError('libstdc++.so.6: cannot open shared object')")
    done = python("from core.engine.startup import load; load()", PYTHONPATH=str(tmp_path))
    last_line = done.stderr.splitlines()[-1]
    assert "Problem: TensorFlow could not be loaded." in last_line
    assert "libstdc++.so.6" in last_line


def test_a_processor_without_avx_is_explained(monkeypatch):
    monkeypatch.setattr(startup.platform, "machine", lambda: "AMD64")
    monkeypatch.setattr(startup, "processor_has", lambda _feature: False)
    with pytest.raises(Problem, match="AVX"):
        startup._load_once.__wrapped__()


def test_auto_keeps_tiny_networks_off_the_gpu(monkeypatch):
    monkeypatch.setattr(devices, "gpus", lambda: ["GPU:0"])
    assert [devices.choose(example(name).project) for name in ("spiral", "digits")] == ["CPU", "GPU:0"]
    assert devices.choose(example("digits").project, "CPU") == "CPU"


def test_a_missing_device_offers_the_cpu():
    with pytest.raises(Problem) as caught:
        devices.choose(example("iris").project, "GPU:99")
    assert caught.value.remedy == "use-cpu"


@pytest.mark.parametrize(("system", "word"), [("win32", "WSL2"), ("darwin", "macOS")])
def test_it_says_why_there_is_no_gpu(monkeypatch, system, word):
    monkeypatch.setattr(sys, "platform", system)
    assert word in devices.why_no_gpu()
