"""Time next-character networks beside PyTorch, on any long text.

python tools/bench_text.py TEXT --peers PYTHON [--loss LOSS]
"""

import argparse
import os
import pickle
import sys
import tempfile
from collections.abc import Iterator
from functools import reduce
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from benchmarks.contest import HEADER, HERE, Result, answers, untuned_environment

from core.data.sequences.corpus import HELD_OUT
from core.data.sequences.text_reader import read_text
from core.data.sequences.tokens import encode
from core.data.shared import Shared
from core.data.sources.texts import OwnText
from core.project.data import Data
from core.project.layers import GRU, LSTM, Embedding, Layer, LayerNormalization, Positions, Transformer
from core.project.project import Project
from core.project.suggestions import epochs_for, training_samples
from core.samples.input_kinds import suggested

_STEPS_IN_A_ROUND = 40
_NORM, _BLOCK = LayerNormalization(), Transformer()
STEADY: dict[str, list[Layer]] = {
    "GRU 128": [Embedding(output_dim=32), GRU(units=128, return_sequences=True)],
    "LSTM 128": [Embedding(output_dim=32), LSTM(units=128, return_sequences=True)],
    "2 Transformer blocks of width 64": [Embedding(output_dim=64), Positions(), _BLOCK, _BLOCK, _NORM],
}


def stacked(empty: Project, layers: list[Layer]) -> Project:
    return reduce(Project.append, [*layers, empty.task.output_layer()], empty)


def transformer(empty: Project) -> Project:
    """Without the first LayerNormalization, the blocks' outputs drown the small starting vectors."""
    block = Transformer(expansion=2)
    project = stacked(empty, [Embedding(output_dim=64), Positions(), _NORM, block, block, _NORM])
    epochs = epochs_for(2600, training_samples(empty), 16, least=1, most=20)
    return project.with_training(batch_size=16, epochs=epochs, learning_rate=0.008, schedule="warm-up")


class TextContest:
    def __init__(self, path: Path, peers: Path, folder: Path) -> None:
        self._peers, self._folder = peers, folder
        self._corpus = read_text(path, as_list=False)
        self.empty = Project(data=Data.of(OwnText(contents=Shared(self._corpus))))

    def ours(self, question: str, *jobs: tuple[Project, float]) -> list[Any]:
        path = self._folder / "jobs.pickle"
        path.write_bytes(pickle.dumps(jobs))
        return answers([sys.executable, HERE / "with_layerlab_text.py", question, path], dict(os.environ))

    def theirs(self, question: str, *projects: Project) -> list[Any]:
        """PyTorch gets the same tokens, and the same parts of the text to train and to validate on."""
        vocabulary, path = self._corpus.vocabulary, self._folder / "job.npz"
        tokens = encode(self._corpus.text, vocabulary).astype(np.int64)
        train, validation, _test = np.split(tokens, [round(len(tokens) * (1 - n * HELD_OUT)) for n in (2, 1)])
        networks = [
            {
                "layers": project.layers,
                "context": project.source.shape[0],
                "batch_size": project.training.batch_size,
                "steps": _STEPS_IN_A_ROUND,
            }
            for project in projects
        ]
        described = msgspec.json.encode(networks).decode()
        np.savez(path, train=train, validation=validation, tokens=len(vocabulary), networks=described)
        return answers([self._peers, HERE / "with_torch_text.py", question, path], untuned_environment())


def steady_steps(contest: TextContest) -> Iterator[Result]:
    projects = [stacked(contest.empty, layers).with_training(epochs=1000) for layers in STEADY.values()]
    all_ours = contest.ours("steps", *((project, _STEPS_IN_A_ROUND) for project in projects))
    for name, ours, theirs in zip(STEADY, all_ours, contest.theirs("steps", *projects), strict=True):
        measured = f"LayerLab {_time(ours, 'ms')}, PyTorch {_time(theirs, 'ms')}"
        ratio = theirs["seconds"] / ours["seconds"]
        yield Result(f"{name}, steady step", measured, f"{ratio:.2f}×")


def to_the_loss(contest: TextContest, loss: float | None) -> Iterator[Result]:
    recipe = None if loss else contest.theirs("nanogpt")[0]
    wanted = recipe["loss"] if recipe else loss or 0.0
    if recipe:
        yield Result("nanoGPT's CPU recipe", _time(recipe, "s"), f"loss {wanted:.3f}")
    rows = {"Suggested network": suggested(contest.empty), "Transformer": transformer(contest.empty)}
    for name, project in rows.items():
        (ours,) = contest.ours("reach", (project, wanted))
        measured = f"{_time(ours, 's')}, loss {ours['loss']:.3f} after {ours['steps']} steps"
        if ours["loss"] > wanted:
            yield Result(f"{name}, to that loss", measured, "not reached")
        elif recipe:
            ratio = recipe["seconds"] / ours["seconds"]
            yield Result(f"{name}, to that loss", measured, f"{ratio:.1f}×")
        else:
            yield Result(f"{name}, to a loss of {wanted}", measured, "")


def _time(timing: dict[str, float], unit: str) -> str:
    scale = 1000 if unit == "ms" else 1
    return f"{scale * timing['seconds']:.1f} {unit} ({scale * timing['cpu_seconds']:.1f} of CPU)"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("text", type=Path, help="a long text")
    parser.add_argument("--peers", type=Path, required=True, help="a Python that has PyTorch")
    parser.add_argument("--loss", type=float, help="train to this loss, and leave nanoGPT's recipe out")
    options = parser.parse_args()
    print(HEADER)
    with tempfile.TemporaryDirectory() as folder:
        contest = TextContest(options.text, options.peers, Path(folder))
        for rows in (steady_steps(contest), to_the_loss(contest, options.loss)):
            for result in rows:
                print(result.line(), flush=True)


if __name__ == "__main__":
    main()
