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
from core.project.stages import loss_name
from core.samples.dataset import SPLITS, load

HERE = Path(__file__).resolve().parent
PEERS = {
    "PyTorch": ["with_torch.py"],
    "tuned PyTorch": ["with_torch.py", "tuned"],
    "scikit-learn": ["with_sklearn.py"],
}


@dataclass(frozen=True)
class Result:
    work: str
    measured: str
    result: str
    target: str = ""
    # None where there is no target, or it could not be measured.
    met: bool | None = None

    def line(self) -> str:
        predictions = {True: "yes", False: "**no**", None: ""}[self.met]
        return f"| {self.work} | {self.measured} | {self.result} | {self.target} | {predictions} |"


@dataclass(frozen=True)
class Timing:
    # When each epoch ended, in seconds from the start of building the model, validation included.
    ends: list[float]
    # On the test part, at the end.
    accuracy: float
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
    # The Python of the environment that has PyTorch and scikit-learn.
    peers: Path | None
    turns: int

    def ours(self, *projects: Project) -> list[Timing]:
        return [Timing(**fields) for fields in self.ask_layerlab("time", projects)]

    def general_path(self, *projects: Project) -> list[Timing]:
        """LayerLab without the shortcuts of core/engine/fast."""
        return [Timing(**fields) for fields in self.ask_layerlab("time-general", projects)]

    def ask_layerlab(self, question: str, projects: tuple[Project, ...]) -> list[Any]:
        job = self.folder / "projects.pickle"
        job.write_bytes(pickle.dumps(projects))
        return answers([sys.executable, HERE / "with_layerlab.py", question, job], dict(os.environ))

    def keras(self, *projects: Project, until: float = 0) -> list[Timing]:
        """With `until`, it stops at that test accuracy, though not before the second epoch."""
        jobs = [self._job(project, number, until) for number, project in enumerate(projects)]
        return self._others([sys.executable, HERE / "with_keras.py", *jobs])

    def peer(self, name: str, project: Project) -> Timing:
        script, *options = PEERS[name]
        return self._others([self.peers, HERE / script, self._job(project, 0, 0), *options])[0]

    def _others(self, command: list[Any]) -> list[Timing]:
        return [Timing(**fields) for fields in answers(command, untuned_environment())]

    def _job(self, project: Project, number: int, until: float) -> Path:
        """The prepared data and a description of the network, which need nothing of LayerLab's to read."""
        dataset, path = load(project), self.folder / f"job{number}.npz"
        arrays: dict[str, Any] = {}
        for part in SPLITS:
            arrays[f"x_{part}"] = dataset.preparation.apply(dataset.inputs[dataset.rows(part)])
            arrays[f"y_{part}"] = dataset.labels[dataset.rows(part)]
        job = {
            "layers": project.layers,
            "training": project.training,
            "loss": loss_name(project),
            "until": until,
        }
        np.savez(path, job=msgspec.json.encode(job).decode(), **arrays)
        return path


def untuned_environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if not name.startswith("OPENBLAS_")}


def answers(command: list[Any], environment: dict[str, str]) -> list[Any]:
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(done.stderr)
    return [json.loads(line) for line in done.stdout.splitlines()]
