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


@pytest.fixture
def pretrained(own_home):
    """The pretrained network, in this test's own folder. .ci/run downloads the file that it copies."""
    from core.data.pretrained import weights_file

    downloaded = Path(__file__).parents[1] / "build" / "pretrained" / "models" / weights_file.FILE_NAME
    if not downloaded.is_file():
        pytest.skip("first run: LAYERLAB_HOME=build/pretrained layerlab download")
    return weights_file.install_from(downloaded)
