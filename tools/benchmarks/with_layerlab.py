"""LayerLab's turn: `time` and `time-general` train each project, and `grow` sees if memory grows."""

import json
import pickle
import sys
import time
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from core.engine.fast import shortcuts
from core.engine.predictor import Predictor
from core.engine.trainer import Trainer
from core.project.project import Project
from core.samples.dataset import load


def peak_bytes() -> int:
    if sys.platform == "win32":
        return int(psutil.Process().memory_info().peak_wset)
    if sys.platform == "linux":
        # getrusage would count the parent's peak too.
        return 1024 * int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def timed(project: Project) -> dict[str, object]:
    dataset, ends = load(project), []
    began = time.perf_counter()
    trainer = Trainer(project, dataset, "CPU")
    while not trainer.done:
        if trainer.advance(trainer.steps_per_epoch - trainer.step % trainer.steps_per_epoch).ended:
            ends.append(time.perf_counter() - began)
    return {"ends": ends, "accuracy": trainer.score(dataset.test).accuracy, "peak_bytes": peak_bytes()}


def growth(projects: list[Project]) -> list[int]:
    """The resident bytes before the first project, and after each one."""
    datasets = {data: load(data) for data in {project.data_only for project in projects}}
    sizes = [psutil.Process().memory_info().rss]
    for project in projects:
        dataset = datasets[project.data_only]
        trainer = Trainer(project, dataset, "CPU")
        while not trainer.done:
            trainer.advance()
        Predictor(project, trainer.checkpoint()).predict(dataset.inputs[:100])
        sizes.append(psutil.Process().memory_info().rss)
    return sizes


if __name__ == "__main__":
    given = pickle.loads(Path(sys.argv[2]).read_bytes())
    if sys.argv[1] == "time-general":
        shortcuts.AVAILABLE = False
    for answer in [growth(given)] if sys.argv[1] == "grow" else map(timed, given):
        print(json.dumps(answer))
