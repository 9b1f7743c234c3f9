"""Why did it say that: the steps from ink to input, the pixels that mattered, and where it still reads."""

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from core.arrays import Array
from core.data.handwriting.digits import Prepared, Steps
from core.i18n import _, percent
from core.jobs import saliency
from core.jobs.weights import Model, in_pieces
from gui.state.reader_choice import ReaderChoice
from gui.style import theme
from gui.threads.worker import Worker
from gui.widgets.basics import Line, column, configured, describe, row
from gui.widgets.gallery import Picture
from gui.widgets.picture_key import PictureKey
from gui.widgets.view import View

# A third of white, which is how ink that did not matter is drawn.
_DIM_INK = "#555555"


def _tinted(strength: Array, colour: str) -> Array:
    layer = np.empty((*strength.shape, 4), np.uint8)
    layer[...] = theme.rgba(colour)
    layer[..., 3] = 255 * np.nan_to_num(strength).clip(0, 1)
    return layer


def _reach_text(share: float) -> str:
    return _("Read in {share} of places").format(share=percent(share, 0))


class Why(View):
    steps_changed = Signal()
    picture_changed = Signal()

    def __init__(self, worker: Worker, reader: ReaderChoice) -> None:
        super().__init__()
        self._worker, self._reader = worker, reader
        self._prepared: Prepared | None = None
        self._switches: dict[str, QCheckBox] = {}
        self._tiles = row(gap=6)
        self._stages = [
            self._tile(Line(_("Raw")), _("The whole pad."), PictureKey(_("white: ink"))),
            self._step(
                "crop",
                _("Crop"),
                _("Cuts away the empty space. Switch it off to see what happens."),
                _("no margins"),
            ),
            self._step(
                "scale",
                _("Scale"),
                _("Fits the drawing into 20×20 pixels, with MNIST’s pen width."),
                _("resized"),
            ),
            self._step(
                "centre",
                _("Centre"),
                _("Puts the ink’s centre of mass in the middle of 28×28. This is the network’s input."),
                _("the input"),
            ),
        ]
        self._tiles.addSpacing(theme.px(8))
        mattered = Line(_("What mattered"))
        mattered.setMinimumWidth(mattered.fontMetrics().horizontalAdvance(mattered.text()) + 1)
        self._mattered = self._tile(
            mattered,
            _("Blue marks the ink whose removal hurts the guess most."),
            PictureKey(_("little"), (_DIM_INK, theme.DARK.marker), _("much")),
        )
        self._reach = Line(_("Where it reads"))
        self._places = self._tile(
            self._reach,
            _("Each cell moves the drawing there without centring. Light cells are still read right."),
            PictureKey(_("lost"), ("black", theme.DARK.good), _("read")),
        )
        self._reach.setMinimumWidth(self._reach.fontMetrics().horizontalAdvance(_reach_text(1)))
        self._mattered.setObjectName("what-mattered")
        self._places.setObjectName("position-map")
        self.setLayout(self._tiles)

    def _tile(self, caption: QWidget, help: str, key: PictureKey) -> Picture:
        picture = Picture("", least=48)
        describe(picture, caption.property("text"), help)
        if isinstance(caption, Line):
            caption.setAlignment(Qt.AlignmentFlag.AlignCenter)
        under = row((caption, 1)) if isinstance(caption, Line) else row(None, caption, None, gap=0)
        caption.setFixedHeight(theme.px(20))
        self._tiles.addLayout(column((picture, 1), under, key, gap=1), 1)
        return picture

    def _step(self, name: str, title: str, help: str, shows: str) -> Picture:
        switch = self._switches[name] = configured(QCheckBox(title), objectName=f"step-{name}", checked=True)
        describe(switch, title, help)
        switch.toggled.connect(self.steps_changed)
        key = PictureKey(shows)
        switch.toggled.connect(lambda is_on: key.say(shows if is_on else _("skipped")))
        return self._tile(switch, help, key)

    @property
    def steps(self) -> Steps:
        return Steps(**{name: switch.isChecked() for name, switch in self._switches.items()})

    @property
    def picture(self) -> Array | None:
        """The network's input that is being explained."""
        return self._prepared.picture if self._prepared else None

    def show_stages(self, prepared: Prepared | None) -> None:
        for index, picture in enumerate(self._stages):
            picture.show_picture(*([prepared.stages[index]] if prepared else []))
        if prepared is None:
            self.explain(None)

    def explain(self, prepared: Prepared | None) -> None:
        self._prepared, weights = prepared, self._reader.weights
        self.picture_changed.emit()
        if prepared is None:
            self._mattered.show_picture()
            self._places.show_picture()
            self._reach.setText(_("Where it reads"))
        elif weights and self.isVisible():
            picture = prepared.picture

            def question(model: Model) -> tuple[Array, Array, Array]:
                probabilities = in_pieces(model.answers, self._worker.answer_urgent)
                return (
                    picture,
                    saliency.importance(probabilities, picture),
                    saliency.position_map(probabilities, picture),
                )

            self._worker.ask(self, "why", weights, question, self._show)

    def _show(self, found: tuple[Array, Array, Array]) -> None:
        picture, mattered, places = found
        if self._prepared:
            self._mattered.show_picture(picture // 3, _tinted(mattered, theme.DARK.marker))
            self._places.show_picture(np.zeros(places.shape), _tinted(places, theme.DARK.good))
            self._reach.setText(_reach_text(float((places > 0.5).mean())))

    def came_into_view(self) -> None:
        self.explain(self._prepared)
