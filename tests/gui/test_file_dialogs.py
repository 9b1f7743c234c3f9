import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog


@pytest.mark.parametrize(
    ("method", "arguments"),
    [("file", ["*.csv"]), ("files", ["*.csv"]), ("folder", []), ("destination", ["a", {".csv": "CSV"}])],
)
def test_qts_own_file_dialog_is_in_the_users_language(app, method, arguments):
    app.window.prefer("language", "pt_BR")
    app.pause(0.01)
    labels = []

    def read_and_cancel():
        dialog = QApplication.activeModalWidget()
        labels.extend(
            map(dialog.labelText, (QFileDialog.DialogLabel.LookIn, QFileDialog.DialogLabel.FileType))
        )
        dialog.reject()

    # Twice deferred, so that it comes after whatever opening the dialog defers.
    QTimer.singleShot(0, lambda: QTimer.singleShot(0, read_and_cancel))
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    try:
        assert not getattr(app.window.files.dialogs, method)("Title", *arguments)
    finally:
        QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs, False)
    assert labels == ["&Procurar em:", "Arquivos do &tipo:"]
