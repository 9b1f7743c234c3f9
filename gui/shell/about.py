"""Help ▸ About: versions, the device, credits and licences."""

import platform
import sys

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLabel, QWidget

from core import VERSION
from core.data.sources.picture_sets import PICTURE_SETS
from core.data.sources.series import SERIES
from core.data.sources.tables import TABLES
from core.data.sources.texts import TOWNS_CREDIT
from core.i18n import _
from gui.state.lab import Lab
from gui.style import theme
from gui.style.icons import icon
from gui.widgets.basics import button, column, configured, label, row, scrolling

# (name, module, licence). A version is shown once its module has loaded.
_LIBRARIES = (
    ("TensorFlow", "tensorflow", "Apache 2.0"),
    ("Keras", "keras", "Apache 2.0"),
    ("Qt for Python (PySide6)", "PySide6", "LGPL 3"),
    ("FFmpeg", "", "LGPL 2.1"),
    ("pyqtgraph", "pyqtgraph", "MIT"),
    ("NumPy", "numpy", "BSD"),
    ("Pillow", "PIL", "MIT-CMU"),
    ("pillow-heif", "pillow_heif", "BSD; libheif: LGPL 3; x265: GPL 2"),
    ("python-calamine", "python_calamine", "MIT"),
    ("chardet", "chardet", "0BSD"),
    ("msgspec", "msgspec", "BSD"),
)


def about_sections(lab: Lab) -> dict[str, list[str]]:
    versions = [
        f"{name} {getattr(sys.modules.get(module), '__version__', '')}".strip() + f" ({licence})"
        for name, module, licence in _LIBRARIES
    ]
    pens = _(
        "The digit reader also learned from the pen digits of Alpaydin and Alimoglu, "
        "Boğaziçi University, 1998. CC BY 4.0."
    )
    characters = _(
        "It learned what is no digit from Omniglot’s characters, "
        "by Lake, Salakhutdinov and Tenenbaum, 2015. MIT licence."
    )
    pretrained = _(
        "The pretrained network, and the names of its classes: MobileNetV3 from Ross Wightman’s timm, "
        "trained on ImageNet. Apache 2.0."
    )
    shipped = (*PICTURE_SETS.values(), *TABLES.values(), *SERIES.values())
    credits = dict.fromkeys(_(each.credit) for each in shipped)
    return {
        _("Device"): [
            f"CPU: {platform.system()} {platform.machine()}",
            *(lab.worker.gpus or [lab.worker.why_no_gpu()]),
        ],
        _("Versions and licences"): [
            f"LayerLab {VERSION} (MIT)",
            f"Python {platform.python_version()} (PSF)",
            *versions,
        ],
        _("Data"): [*credits, _(TOWNS_CREDIT), pretrained, pens, characters],
    }


def show_about(parent: QWidget, lab: Lab) -> None:
    dialog = configured(QDialog(parent), objectName="about", windowTitle=_("About LayerLab"))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    body = column(gap=4)
    for title, lines in about_sections(lab).items():
        text = label("\n".join(lines), wrap=True)
        text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        body.addLayout(column(label(title, "title"), text, gap=2))
        body.addSpacing(theme.px(8))
    heading = row(QLabel(pixmap=icon("app").pixmap(theme.px(44))), label("LayerLab", "hero"), None, gap=12)
    dialog.setLayout(
        column(heading, scrolling(body), row(None, button(_("Close"), dialog.accept)), gap=12, margin=18)
    )
    dialog.resize(theme.px(560), min(theme.px(600), parent.height()))
    dialog.open()
