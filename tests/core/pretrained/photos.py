"""Made-up photos that the pretrained network can tell apart."""

import numpy as np
from PIL import Image

from core.jobs import training
from core.project.project import Project
from core.runs.run import Run
from core.samples import dataset
from core.samples.importing import read_data, with_imported


def mosaics():
    """The inputs of timm_outputs.json: every 40th mean of timm's last maps, and every 40th logit."""
    rng = np.random.default_rng(0)
    tiles = [np.kron(rng.integers(0, 256, (n, n, 3)), np.ones((224 // n, 224 // n, 1))) for n in (4, 14, 56)]
    return np.array(tiles, np.uint8)


def pattern(name, rng, side=224):
    down, across = np.indices((side, side)) / rng.uniform(2.5, 4.5) + rng.uniform(0, 9, (2, 1, 1))
    turn = rng.uniform(0, np.pi)
    u, v = down * np.cos(turn) + across * np.sin(turn), down * np.sin(turn) - across * np.cos(turn)
    mask = {
        "stripes": np.sin(u) > 0,
        "checks": np.sin(u) * np.sin(v) > 0,
        "dots": np.sin(u) + np.sin(v) > 1.2,
    }
    return np.where(mask[name][..., None], rng.integers(150, 256, 3), rng.integers(0, 90, 3)).astype(np.uint8)


def write_photos(folder, each=8, side=224):
    rng = np.random.default_rng(0)
    for name in ("checks", "dots", "stripes"):
        (folder / name).mkdir(parents=True)
        for count in range(each):
            Image.fromarray(pattern(name, rng, side)).save(folder / name / f"{count}.png")
    return folder


def project_of(folder, size=None, colour=True):
    return with_imported(Project(), read_data(write_photos(folder), size, colour))


def trained(project):
    return training.train(Run(project=project.for_training), dataset.load(project), "CPU", lambda share: None)
