"""Photos a second through the pretrained network: LayerLab, Keras's `predict` and PyTorch.

python tools/bench_features.py [--peers PYTHON] [--photos FOLDER]

It needs `layerlab download`. The peers' Python needs PyTorch and timm.
"""

import argparse
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
# The others get the environment as it is now. `core` changes it, and must come before NumPy, as in the app.
ENVIRONMENT = dict(os.environ)

import core  # noqa: F401, I001
import numpy as np

PHOTOS, TURNS = 256, 3
# Each in a fresh process, with its library's own settings. They print their photos a second.
OTHERS = """
import sys, time, numpy as np
photos = np.random.default_rng(0).integers(0, 256, ({count}, 224, 224, 3)).astype("float32")
{setup}
def rate(batch):
    run(photos[: 2 * batch], batch)
    began = time.perf_counter()
    run(photos, batch)
    return len(photos) / (time.perf_counter() - began)
print(max(rate(batch) for batch in {batches}))
"""
KERAS = """
import keras
model = keras.applications.MobileNetV3Large((224, 224, 3), include_top=False, pooling="avg", weights=None)
def run(photos, batch):
    model.predict(photos, batch_size=batch, verbose=0)
"""
TORCH = """
import torch, timm
model = timm.create_model("mobilenetv3_large_100").eval().to(memory_format=torch.channels_last)
def run(photos, batch):
    with torch.inference_mode(), torch.autocast("cpu", torch.bfloat16):
        for x in torch.from_numpy(photos).permute(0, 3, 1, 2).split(batch):
            model.forward_features(x).mean((2, 3))
"""


def rate_of(python: str | Path, setup: str, batches: tuple[int, ...]) -> float:
    code = OTHERS.format(count=PHOTOS, setup=setup, batches=batches)
    done = subprocess.run([python, "-c", code], capture_output=True, text=True, env=ENVIRONMENT)
    if done.returncode:
        sys.exit(done.stderr)
    return float(done.stdout.split()[-1])


def our_rate() -> float:
    from core.engine.encoder.features import features_of

    # New photos each time, so that none is cached.
    photos = np.random.default_rng().integers(0, 256, (PHOTOS + 32, 224, 224, 3), np.uint8)
    features_of(photos[:32])
    began = time.perf_counter()
    features_of(photos[32:])
    return PHOTOS / (time.perf_counter() - began)


def from_a_folder(folder: Path) -> None:
    """As in the window, TensorFlow has loaded and the pretrained network has been readied."""
    from core.engine.encoder.features import warm_up
    from core.jobs import explaining, training
    from core.jobs.weights import model_of
    from core.project.project import Project
    from core.runs.run import Run
    from core.samples import dataset, importing

    began = time.perf_counter()
    warm_up()
    print(f"Readying the pretrained network: {time.perf_counter() - began:.2f} s")
    began = time.perf_counter()
    project = importing.with_imported(Project(), importing.read_data(folder))
    data = dataset.load(project)
    run = training.train(Run(project=project), data, "CPU", lambda share: None)
    print(f"{len(data.labels)} photos, to a trained network: {time.perf_counter() - began:.2f} s")
    times = []
    for photo in data.inputs[:60]:
        began = time.perf_counter()
        explaining.explain(model_of(project, run.checkpoint), photo, data)
        times.append(1000 * (time.perf_counter() - began))
    print(f"An answer with its heat map: {statistics.median(times):.0f} ms, at most {max(times[1:]):.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--peers", type=Path, help="a Python that has PyTorch and timm")
    parser.add_argument("--photos", type=Path, help="a folder of labelled photos, to time training on")
    options = parser.parse_args()
    if options.photos:
        from_a_folder(options.photos)
    contestants = {
        "LayerLab": our_rate,
        "Keras predict": lambda: rate_of(sys.executable, KERAS, (32,)),
    }
    if options.peers:
        contestants["PyTorch, channels-last bfloat16"] = lambda: rate_of(options.peers, TORCH, (8, 32))
    # A machine's speed drifts, so they take turns.
    turns = [[measure() for measure in contestants.values()] for _turn in range(TURNS)]
    for name, rate in zip(contestants, np.median(turns, axis=0), strict=True):
        print(f"{name}: {rate:.0f} photos a second")


if __name__ == "__main__":
    main()
