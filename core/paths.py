"""Where LayerLab keeps its own files. LAYERLAB_HOME moves them all, for instance onto a USB stick."""

import os
from pathlib import Path

import platformdirs


def home() -> Path:
    return Path(os.environ.get("LAYERLAB_HOME") or platformdirs.user_data_dir("LayerLab", appauthor=False))


def log_file() -> Path:
    return home() / "layerlab.log"
