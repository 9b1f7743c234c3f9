import threading
from pathlib import Path

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QFileDialog

from core.data.pretrained import download
from core.problems import Problem
from tests.core.pretrained.photos import write_photos
from tests.gui.test_own_data import drop


def load(app, folder, before=lambda dialog: None):
    def answer():
        dialog = QApplication.activeModalWidget()
        try:
            before(dialog)
            app.click("load-pictures")
        finally:
            dialog.close()

    QTimer.singleShot(50, answer)
    drop(app, folder)


def test_any_size_can_be_typed_and_a_download_can_fail_or_be_cancelled(app, tmp_path, monkeypatch):
    go_on = threading.Event()

    def failing(progress):
        progress(0.5)
        go_on.wait(10)
        raise Problem("No connection", "")

    def before(dialog):
        for text, is_valid in (
            ("225", False),
            ("7", False),
            ("30x40", False),
            ("big", False),
            ("37 x 37", True),
        ):
            dialog.side.setEditText(text)
            assert app.find("load-pictures").isEnabled() == is_valid
        app.click("download-pretrained")
        app.wait(lambda: app.lab.pretrained.share == 0.5)
        app.click("cancel-pretrained")
        go_on.set()
        assert app.lab.pretrained.share is None
        app.click("download-pretrained")
        app.wait(lambda: app.find("pretrained-offer").headline.text() == "No connection", 10)

    monkeypatch.setattr(download, "download", failing)
    load(app, write_photos(tmp_path / "photos"), before)
    assert app.document.project.source.shape == (37, 37, 3) and not app.document.project.has_encoder


@pytest.mark.parametrize("in_the_dialog", [True, pytest.param(False, marks=pytest.mark.slow)])
def test_it_comes_from_a_folder_trains_and_is_seen_inside(
    app, pretrained, tmp_path, monkeypatch, in_the_dialog
):
    (tmp_path / "stick").mkdir()
    pretrained.rename(tmp_path / "stick" / "model.safetensors")
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *given: str(tmp_path / "stick"))

    def copy(dialog=None):
        app.click("copy-pretrained")
        app.wait(lambda: not app.all("pretrained-offer"))

    load(app, write_photos(tmp_path / "photos"), copy if in_the_dialog else lambda dialog: None)
    if not in_the_dialog:
        app.click("starting-point")
        copy()
    assert app.document.project.has_encoder and Path(pretrained).is_file()
    assert "4,193,675 in all, 3,843 trainable" in app.find("totals").text()
    app.tab("inside")
    app.wait(lambda: "%" in app.find("inside-part-pretrained").guesses.accessibleDescription())
    app.train()
    assert app.state == "finished" and app.document.run.history[-1].train.accuracy == 1
    app.tab("inside")
    app.click("inside-features")
    app.settle()
    assert app.find("inside-part-representation") and app.lab.notices.current is None
    app.click("starting-point")
    assert not app.document.project.has_encoder
