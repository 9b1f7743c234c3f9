"""Handing the same work to each contestant, in a fresh process of its own."""

import json
import os
import pickle
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from core.project.project import Project
from core.project.stages import loss_name, stages
from core.samples.dataset import SPLITS, load

HERE = Path(__file__).resolve().parent
PEERS = {
    "PyTorch": ["with_torch.py"],
    "tuned PyTorch": ["with_torch.py", "tuned"],
    "JAX": ["with_jax.py"],
    "scikit-learn": ["with_sklearn.py"],
}
# As it is before the engine loads and adds its own settings.
_USERS_ENVIRONMENT = dict(os.environ)
HEADER = "| Work | Measured | Result |\n|---|---|---|"
# What makes every contestant's libraries behave as on another processor.
PROCESSORS = {
    "native": {},
    "avx2": {
        "ONEDNN_MAX_CPU_ISA": "AVX2",
        # XLA's own library of matrix products ignores the limit, so they go to oneDNN, which heeds it.
        "XLA_FLAGS": "--xla_cpu_max_isa=AVX2 --xla_cpu_experimental_ynn_fusion_type=-individual_dot,-dot",
        "ATEN_CPU_CAPABILITY": "avx2",
        "MKL_ENABLE_INSTRUCTIONS": "AVX2",
        "OPENBLAS_CORETYPE": "Haswell",
        "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR",
    },
    "no-onednn": {"TF_ENABLE_ONEDNN_OPTS": "0"},
}


@dataclass(frozen=True)
class Result:
    work: str
    measured: str
    result: str

    def line(self) -> str:
        return f"| {self.work} | {self.measured} | {self.result} |"


@dataclass(frozen=True)
class Timing:
    # When each epoch ended, in seconds from the start of building the model, validation included.
    ends: list[float]
    # On the test part, at the end, where it was measured.
    accuracy: float | None
    peak_bytes: int = 0

    @property
    def whole(self) -> float:
        return self.ends[-1]

    @property
    def steady(self) -> float:
        """The median epoch, leaving out the first, which traces."""
        return statistics.median(np.diff(self.ends).tolist())


@dataclass(frozen=True)
class Contest:
    folder: Path
    # The Python of the environment that has PyTorch, JAX and scikit-learn.
    peers: Path | None
    turns: int
    processor: str = "native"

    @property
    def has_bfloat16(self) -> bool:
        return self.processor == "native"

    def ours(self, *projects: Project) -> list[Timing]:
        return [Timing(**fields) for fields in self.ask_layerlab("time", projects)]

    def general_path(self, *projects: Project) -> list[Timing]:
        """LayerLab without the shortcuts of core/engine/fast."""
        return [Timing(**fields) for fields in self.ask_layerlab("time-general", projects)]

    def ask_layerlab(self, question: str, projects: tuple[Project, ...]) -> list[Any]:
        job = self.folder / "projects.pickle"
        if not self.has_bfloat16:
            projects = tuple(project.with_training(precision="float32") for project in projects)
        job.write_bytes(pickle.dumps(projects))
        command = [sys.executable, HERE / "with_layerlab.py", question, job]
        return answers(command, _USERS_ENVIRONMENT | PROCESSORS[self.processor])

    def keras(self, *projects: Project, until: float = 0) -> list[Timing]:
        """With `until`, it stops at that test accuracy, though not before the second epoch."""
        jobs = [self._job(project, number, until) for number, project in enumerate(projects)]
        return self._others([sys.executable, HERE / "with_keras.py", *jobs])

    def peer(self, name: str, project: Project) -> Timing:
        script, *options = PEERS[name]
        return self._others([self.peers, HERE / script, self._job(project, 0, 0), *options])[0]

    def _others(self, command: list[Any]) -> list[Timing]:
        environment = untuned_environment() | PROCESSORS[self.processor]
        return [Timing(**fields) for fields in answers(command, environment)]

    def _job(self, project: Project, number: int, until: float) -> Path:
        """The prepared data and a description of the network, which need nothing of LayerLab's to read."""
        dataset, path = load(project), self.folder / f"job{number}.npz"
        arrays: dict[str, Any] = {}
        width = stages(project)[-1].output[-1]
        for part in SPLITS:
            rows = dataset.rows(part)
            arrays[f"x_{part}"] = dataset.preparation.apply(dataset.inputs[rows])
            arrays[f"y_{part}"] = dataset.labels[rows]
            arrays[f"targets_{part}"] = dataset.task.targets(dataset.labels[rows], width, dataset.preparation)
        job = {
            "layers": project.layers,
            "keras": _keras_description(project),
            "training": project.training,
            "metric": dataset.task.metric.name,
            "loss": loss_name(project),
            "until": until,
        }
        np.savez(path, job=msgspec.json.encode(job).decode(), **arrays)
        return path


def _keras_description(project: Project) -> str:
    from core.engine.model_export import plain_model

    return plain_model(project, None).to_json()


def untuned_environment() -> dict[str, str]:
    return {name: value for name, value in _USERS_ENVIRONMENT.items() if not name.startswith("OPENBLAS_")}


def answers(command: list[Any], environment: dict[str, str]) -> list[Any]:
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(done.stderr)
    return [json.loads(line) for line in done.stdout.splitlines()]
