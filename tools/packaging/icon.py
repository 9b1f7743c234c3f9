"""Make resources/icons/app.ico, which Windows and macOS need, from app.svg."""

from pathlib import Path

from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

ICONS = Path(__file__).resolve().parents[2] / "resources" / "icons"
SIDE = 256


def main() -> None:
    canvas = QImage(SIDE, SIDE, QImage.Format.Format_RGBA8888)
    canvas.fill(0)
    with QPainter(canvas) as painter:
        QSvgRenderer(str(ICONS / "app.svg")).render(painter)
    Image.frombytes("RGBA", (SIDE, SIDE), bytes(canvas.constBits())).save(ICONS / "app.ico")


if __name__ == "__main__":
    main()
