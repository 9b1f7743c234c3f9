"""`layerlab export --to report`: the same report, with no window."""

import os
import sys
from pathlib import Path

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication

from core.atomic_write import replacing, require_writable
from core.files.work import Work
from core.i18n import _
from core.problems import Problem
from gui.report.findings import comparable, measured, run_to_report
from gui.report.manuscript import manuscript_of
from gui.report.pdf import Printing

# A file does not say which runs were ticked, so the latest are compared.
_MOST_COMPARED = 7


def export_report(work: Work, path: Path) -> None:
    from core.engine import startup

    compared = comparable(run_to_report(work), work.runs)[-_MOST_COMPARED:]
    require_writable(path)
    _start_qt()
    startup.load()
    printing = Printing(manuscript_of(measured(work, compared, "auto", lambda: None)))
    while (contents := printing.advance()) is None:
        pass
    with replacing(path) as file:
        file.write(contents)


def _start_qt() -> None:
    if QApplication.instance() is None:
        # A desktop's theme would look for a display.
        os.environ.pop("QT_QPA_PLATFORMTHEME", None)
        # Windows needs no display to draw, and only its own platform knows its fonts.
        QApplication(["layerlab", "-platform", "windows" if sys.platform == "win32" else "offscreen"])
        QApplication.setStyle("Fusion")
    if not QFontDatabase.families():
        cause = _("On Debian or Ubuntu, install it with: sudo apt install {packages}")
        raise Problem(
            _("The report needs a font, and none is installed."), cause.format(packages="fonts-dejavu-core")
        )
