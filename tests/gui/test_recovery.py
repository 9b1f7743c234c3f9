"""Recovery on a USB stick, in a network home, and on a disk that refuses it."""

import errno
import os

import pytest

from core.files import project_file
from core.paths import home

ELSEWHERE = "4242\nLayerLab\nlab-pc-07\n0123456789abcdef\nfedcba9876543210\n"


@pytest.mark.parametrize("origin", [r"Q:\aulas\frutas.layerlab", "/no/such/stick/frutas.layerlab"])
def test_work_left_by_a_crash_on_another_computer_is_offered(launch, origin):
    first = launch()
    first.open("xor", epochs=7)
    first.window.close()
    (copy,) = (home() / "recovery").glob("*.layerlab")
    copy.with_suffix(".lock").write_text(ELSEWHERE)
    copy.with_suffix(".path").write_text(origin)

    app = launch()
    assert "“frutas”" in app.find("recovery").headline.text()
    app.click("fix", app.find("recovery"))
    app.settle()
    assert app.document.project.training.epochs == 7
    assert app.document.path is None, "Save must ask for a place on this computer"


def test_a_full_disk_is_reported_for_as_long_as_it_lasts(app, monkeypatch):
    def full(_descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        app.open("xor", epochs=7)
        app.wait(lambda: app.all("recovery"))
        app.set("setting-epochs", 8)
        assert "No recovery copy" in app.all("recovery")[0].headline.text()
    app.wait(lambda: not app.all("recovery"))
    (copy,) = (home() / "recovery").glob("*.layerlab")
    assert project_file.load(copy).project.training.epochs == 8
