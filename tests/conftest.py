"""Tests need no display, and never touch the user's own settings."""

import os
from pathlib import Path

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["LANGUAGE"] = "en"
# Off screen, Qt finds no fonts on Windows by itself, and measures every letter as a wide box.
if "WINDIR" in os.environ:
    os.environ.setdefault("QT_QPA_FONTDIR", str(Path(os.environ["WINDIR"], "Fonts")))

from core import i18n


@pytest.fixture(autouse=True)
def own_home(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("LAYERLAB_HOME", str(tmp_path_factory.mktemp("home")))
    yield
    i18n.set_language("en")


@pytest.fixture
def samples():
    """Public files that are not part of the repository."""
    folder = Path(__file__).parents[2] / "shared" / "data" / "samples"
    if not folder.is_dir():
        pytest.skip("the sample files are not beside this checkout")
    return folder
