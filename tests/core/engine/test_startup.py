import os
import subprocess
import sys
from pathlib import Path

import pytest

from core.engine import startup
from core.problems import Problem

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


@pytest.mark.parametrize(
    ("package", "code", "words"),
    [
        (
            "tensorflow",
            "raise ImportError('libstdc++.so.6: cannot open')",
            ["“tensorflow”", "libstdc++.so.6"],
        ),
        ("keras", "import numpy; numpy.core_of_old", ["AttributeError", "core_of_old"]),
        ("keras", "raise ValueError('dtype size changed')", ["“keras”", "ValueError: dtype size changed"]),
        ("keras", "import left_out", ["“left_out” is missing"]),
        ("keras", "raise ImportError('a page of advice') from OSError('the cause')", ["the cause"]),
    ],
)
def test_any_failure_to_load_is_named(package, code, words, tmp_path):
    (tmp_path / "keras.py").write_text("import tensorflow")
    (tmp_path / f"{package}.py").write_text(code)
    loading = "from core.engine import startup as s; s._open_large_libraries = lambda: None; s.load()"
    last_line = python(loading, PYTHONPATH=str(tmp_path)).stderr.splitlines()[-1]
    assert "Problem: TensorFlow could not be loaded." in last_line
    assert all(word in last_line for word in words), last_line


@pytest.mark.parametrize(("machine", "wanted"), [("AMD64", "1"), ("x86_64", "1"), ("arm64", None)])
def test_onednn_is_on_for_every_x86_processor(machine, wanted, monkeypatch):
    monkeypatch.setattr(startup.platform, "machine", lambda: machine)
    monkeypatch.setattr(os, "environ", {})
    startup._set_environment()
    assert os.environ.get("TF_ENABLE_ONEDNN_OPTS") == wanted


@pytest.mark.parametrize(("physical", "allowed", "cores"), [(16, 32, 16), (16, 3, 3), (None, 4, 1)])
def test_only_the_cores_that_the_process_may_use_are_counted(physical, allowed, cores, monkeypatch):
    monkeypatch.setattr(startup.psutil, "cpu_count", lambda logical: physical)
    monkeypatch.setattr(startup.psutil.Process, "cpu_affinity", lambda _self: range(allowed), raising=False)
    assert startup.cores() == cores


def test_a_processor_without_avx_is_explained(monkeypatch):
    monkeypatch.setattr(startup.platform, "machine", lambda: "AMD64")
    monkeypatch.setattr(startup, "processor_has", lambda _feature: False)
    with pytest.raises(Problem, match="AVX"):
        startup._load_once.__wrapped__()
