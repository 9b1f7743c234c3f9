"""The convolution explorer: a kernel that the user can edit slides over a picture, step by step."""

from pathlib import Path

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QResizeEvent
from PySide6.QtWidgets import QFileDialog, QGridLayout, QLineEdit, QWidget

from core.arrays import Array
from core.data.handwriting import digits
from core.i18n import _, number, parse_number
from core.inside.windows import KERNELS, TEXTBOOK_EDGE, KernelWindow, convolved, window_on
from core.project.layers.slide import Slide
from core.project.project import Project
from core.samples.suffixes import PICTURE_SUFFIXES
from gui.files.dialogs import kind, translate_next_dialog
from gui.panels.inside.part import Part
from gui.panels.inside.subject import Subject
from gui.style import theme
from gui.style.icons import icon
from gui.widgets.basics import Choice, button, column, configured, describe, icon_button, row
from gui.widgets.inside import ink
from gui.widgets.inside.sliding import Sliding, SlidingScene
from gui.widgets.pad import CANVAS, Pad
from gui.widgets.painting import CENTRE

_SIDE = 3
_PHOTO_SIDE = 96
_LARGEST_ENTRY = 1e6
# Playing takes about this long, with steps no slower or faster than these.
_PLAY_MS, _SLOWEST_MS, _FASTEST_MS = 12_000, 700, 30
_ROOMY = 700


class ConvolutionPart(Part):
    takes_input = False

    def __init__(self, subject: Subject) -> None:
        super().__init__(subject, "convolution", _("Convolution"))
        self._choices = self.lab.inside.convolution
        self._drawing = np.zeros((digits.SIDE, digits.SIDE))
        # None stands for the strongest pixel of the result.
        self._pixel: tuple[int, int] | None = None
        self._unfinished = False
        self._sliding, self._pad = Sliding("convolution-window"), Pad("convolution-pad")
        self._sliding.pointed.connect(self._point)
        self._pad.setMaximumHeight(theme.px(140))
        self._pad.hint = _("Draw here")
        self._pad.setMinimumSize(theme.px(84), theme.px(84))
        self._pad.changed.connect(self._read_pad)
        self._timer = QTimer(self)
        self._timer.timeout.connect(lambda: self._advance(max(1, self._places() * _FASTEST_MS // _PLAY_MS)))
        self._play = button(_("Play"), self._toggle, symbol="play", name="convolution-play")
        step = button(_("Step"), self._step, "primary", name="convolution-step")
        pictures = [
            ("edge", _("Textbook edge")),
            ("input", _("The current input")),
            ("drawing", _("A drawing")),
        ]
        self._source = self._choice("picture", _("Picture"), [*pictures, ("photo", _("A photo…"))])
        self._source.activated.connect(self._choose_picture)
        self._preset = self._choice("preset", _("Kernel"), [(name, _(name)) for name in KERNELS])
        self._preset.setPlaceholderText(_("Your own"))
        self._preset.activated.connect(self._choose_preset)
        strides = [(stride, _("Stride {pixels}").format(pixels=stride)) for stride in (1, 2, 3)]
        self._stride = self._choice("stride", _("Strides"), strides)
        self._padding = self._choice(
            "padding", _("Padding"), [("valid", _("No padding")), ("same", _("Zero padding"))]
        )
        for choice in (self._stride, self._padding):
            choice.activated.connect(self._restart)
        self._drawing_tools = QWidget()
        self._drawing_tools.setLayout(
            row(
                (self._pad, 1),
                column(icon_button("trash", _("Clear the drawing"), self._pad.clear), None),
                gap=2,
            )
        )
        self._entries = [self._entry(index) for index in range(_SIDE**2)]
        self._controls = QWidget()
        self._controls.setLayout(
            column(
                self._preset,
                self._entry_grid(),
                self._stride,
                self._padding,
                (self._drawing_tools, 4),
                None,
                gap=6,
            )
        )
        self.fill(
            row(self._source.fitted(), None, self._play, step),
            (row(self._controls, (column((self._sliding, 1), self.working, gap=4), 1), gap=10), 1),
        )
        self._restore()
        self.follow(self._redraw, self.lab.focus.changed)

    def _restore(self) -> None:
        self._source.choose(self._choices.picture)
        self._preset.choose(self._choices.preset)
        self._stride.choose(self._choices.stride)
        self._padding.choose(self._choices.padding)
        self._show_kernel()
        if self._choices.strokes:
            self._pad.show_drawing(self._choices.strokes)
            self._read_pad()

    def suits(self, project: Project) -> bool:
        return len(project.source.shape) == 3

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._controls.setFixedWidth(theme.px(176 if self.width() > theme.px(_ROOMY) else 136))

    def hideEvent(self, event: QHideEvent) -> None:
        self._set_playing(False)

    def _choice(
        self, name: str, title: str, options: list[tuple[str, str]] | list[tuple[int, str]]
    ) -> Choice:
        return configured(Choice(title, options), objectName=f"convolution-{name}")

    def _entry(self, index: int) -> QLineEdit:
        entry = configured(QLineEdit(), objectName=f"kernel-{index}", alignment=CENTRE, maxLength=8)
        place = _("Kernel, row {row}, column {column}")
        describe(entry, place.format(row=index // _SIDE + 1, column=index % _SIDE + 1))
        entry.textEdited.connect(lambda text: self._edit(index, text))
        entry.editingFinished.connect(self._show_kernel)
        return entry

    def _entry_grid(self) -> QGridLayout:
        grid = QGridLayout()
        grid.setSpacing(theme.px(3))
        for index, entry in enumerate(self._entries):
            grid.addWidget(entry, *divmod(index, _SIDE))
        return grid

    def _edit(self, index: int, text: str) -> None:
        """What is not a number changes nothing, and is put back when the box is left."""
        value = parse_number(text)
        if value is not None and abs(value) <= _LARGEST_ENTRY:
            self._choices.kernel.flat[index] = value
            self._choices.preset = None
            self._preset.setCurrentIndex(-1)
            self._redraw()

    def _show_kernel(self) -> None:
        for entry, value in zip(self._entries, self._choices.kernel.flat, strict=True):
            entry.setText(number(value, "g"))

    def _choose_preset(self) -> None:
        self._choices.preset = self._preset.currentData()
        self._choices.kernel = KERNELS[self._preset.currentData()].copy()
        self._show_kernel()
        self._redraw()

    def _choose_picture(self) -> None:
        if self._source.currentData() == "photo":
            kinds = kind(_("Pictures"), PICTURE_SUFFIXES)
            translate_next_dialog()
            if name := QFileDialog.getOpenFileName(self, _("Open a picture"), "", kinds)[0]:
                self.lab.loader.run(
                    self, lambda: _grey_photo(Path(name)), self._keep_photo, self.lab.notices.report
                )
            if self._choices.photo is None:
                self._source.choose("edge")
        self._restart()

    def _keep_photo(self, photo: Array) -> None:
        self._choices.photo = photo
        self._source.choose("photo")
        self._restart()

    def _read_pad(self) -> None:
        self._choices.strokes = self._pad.strokes
        steps = digits.Steps(crop=False, scale=False, centre=False)
        prepared = digits.from_strokes(self._pad.strokes, steps, CANVAS, self._pad.pen_width)
        self._drawing = _shares(prepared.picture) if prepared else np.zeros_like(self._drawing)
        self._unfinished = False
        self._redraw()

    def _picture(self) -> Array:
        chosen, current = self._source.currentData(), self.lab.focus.current
        if chosen == "input" and current and current[0].ndim == 3:
            return _shares(current[0])
        if chosen == "photo" and self._choices.photo is not None:
            return self._choices.photo
        return self._drawing if chosen == "drawing" else TEXTBOOK_EDGE

    def _places(self) -> int:
        return self._sliding.scene.result.size if self._sliding.scene else 1

    def _restart(self) -> None:
        self._choices.picture = self._source.currentData()
        self._choices.stride = self._stride.currentData()
        self._choices.padding = self._padding.currentData()
        self._set_playing(False)
        self._pixel, self._unfinished = None, False
        self._redraw()

    def _point(self, row: int, column: int) -> None:
        if not self._timer.isActive():
            self._pixel, self._unfinished = (row, column), False
            self._redraw()

    def _step(self) -> None:
        self._set_playing(False)
        self._advance(1)

    def _advance(self, by: int) -> None:
        """The first step clears the result, which then fills in pixel by pixel."""
        if scene := self._sliding.scene:
            columns, last = scene.result.shape[1], scene.result.size - 1
            index = min(last, scene.pixel[0] * columns + scene.pixel[1] + by) if self._unfinished else 0
            self._pixel, self._unfinished = divmod(index, columns), index < last
            if index == last:
                self._set_playing(False)
            self._redraw()

    def _toggle(self) -> None:
        self._set_playing(not self._timer.isActive())

    def _set_playing(self, playing: bool) -> None:
        self._play.setText(_("Pause") if playing else _("Play"))
        self._play.setAccessibleName(self._play.text())
        self._play.setIcon(icon("pause" if playing else "play"))
        if playing:
            self._timer.start(min(_SLOWEST_MS, max(_FASTEST_MS, _PLAY_MS // self._places())))
            self._advance(1)
        else:
            self._timer.stop()

    def _redraw(self) -> None:
        picture, slide = (
            self._picture(),
            Slide(_SIDE, self._stride.currentData(), self._padding.currentData()),
        )
        result = convolved(picture, self._choices.kernel, slide)
        pixel = self._pixel or divmod(int(np.abs(result).argmax()), result.shape[1])
        row, column = (min(place, side - 1) for place, side in zip(pixel, result.shape, strict=True))
        window = window_on(picture, self._choices.kernel.copy(), slide, row, column)
        scene = SlidingScene(
            _("Picture"), picture, slide, _("Result"), result, (row, column), window, None, self._unfinished
        )
        self._sliding.show_scene(scene)
        self._drawing_tools.setVisible(self._source.currentData() == "drawing")
        self.say(
            _("Point at a pixel of the result, or step through them. You can type into the kernel."),
            _written_out(window),
        )


def _written_out(window: KernelWindow) -> str:
    assert window.kernel is not None
    pairs = zip(window.patch.flat, window.kernel.flat, strict=True)
    terms = " + ".join(f"{ink.shorter(pixel)}×{ink.factor(weight)}" for pixel, weight in pairs)
    return f"{terms} = {ink.shorter(window.total)}"


def _grey_photo(path: Path) -> Array:
    from core.data.images.pictures import open_picture
    from core.data.images.pixels import fit_picture

    image = open_picture(path, _PHOTO_SIDE)
    width, height = (max(_SIDE, round(side * _PHOTO_SIDE / max(image.size))) for side in image.size)
    return _shares(fit_picture(image, (height, width, 1)))


def _shares(pixels: Array) -> Array:
    """Grey levels from 0 to 1, with no more digits than are written out, so that the sums can be checked."""
    return np.asarray((pixels.mean(axis=-1) / 255).round(2))
