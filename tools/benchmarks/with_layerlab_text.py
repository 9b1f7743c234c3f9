"""LayerLab's turn on a text: `reach` trains until a validation loss, and `steps` times steady steps."""

import json
import pickle
import statistics
import sys
import time
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from core.arrays import Array
from core.engine.trainer import Trainer
from core.project.project import Project
from core.samples.dataset import load

STEPS_BETWEEN_LOOKS = 50


def clocks() -> Array:
    return np.array([time.perf_counter(), time.process_time()])


def train(trainer: Trainer, steps: int) -> Array:
    """The wall-clock and CPU seconds that it took."""
    began, last = clocks(), trainer.step + steps
    while trainer.step < last and not trainer.done:
        trainer.advance(last - trainer.step)
    return np.asarray(clocks() - began)


def reach(project: Project, wanted: float) -> dict[str, float]:
    """Tracing and compiling count. The clock stops for the looks at the loss between epochs."""
    dataset, began = load(project), clocks()
    trainer = Trainer(project, dataset, "CPU")
    spent, loss = clocks() - began, np.inf
    while loss > wanted and not trainer.done:
        spent += train(trainer, STEPS_BETWEEN_LOOKS)
        loss = trainer.score(dataset.validation).loss
    return {"seconds": spent[0], "cpu_seconds": spent[1], "loss": loss, "steps": trainer.step}


def steady_step(project: Project, steps: int) -> dict[str, float]:
    """The median of five rounds, after one to warm up."""
    trainer = Trainer(project, load(project), "CPU")
    rounds = [train(trainer, steps) / steps for _round in range(6)]
    seconds, cpu_seconds = map(statistics.median, zip(*rounds[1:], strict=True))
    return {"seconds": seconds, "cpu_seconds": cpu_seconds}


if __name__ == "__main__":
    given = pickle.loads(Path(sys.argv[2]).read_bytes())
    for job in given:
        print(json.dumps(reach(*job) if sys.argv[1] == "reach" else steady_step(*job)))
