"""Where LayerLab keeps its own files. LAYERLAB_HOME moves them all, for instance onto a USB stick."""

import os
import sys
from pathlib import Path

import platformdirs


def home() -> Path:
    return Path(os.environ.get("LAYERLAB_HOME") or platformdirs.user_data_dir("LayerLab", appauthor=False))


def log_file() -> Path:
    return home() / "layerlab.log"


def is_bundle() -> bool:
    return bool(getattr(sys, "frozen", False))


def own_command() -> list[str]:
    """What starts this copy of LayerLab."""
    # Not resolved: an environment's Python is a link to one that lacks our libraries.
    return [sys.executable] if is_bundle() else [sys.executable, str(Path(__file__).parents[1] / "main.py")]
